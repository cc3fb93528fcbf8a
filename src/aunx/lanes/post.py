"""One HTTP exchange, as a script: in a process of its own, a deadline or an interrupt can end it at any point.

stdin has the request as JSON. stdout gets the status on one line, then the body.
"""

import json
import sys
import urllib.request
from http.client import HTTPException


def main() -> None:
    wanted = json.load(sys.stdin.buffer)
    # Only these handlers, so a redirect is never followed and an error's body comes back like any other.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if wanted["direct"] else None))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    body = None if wanted["body"] is None else json.dumps(wanted["body"]).encode()
    try:
        with opener.open(urllib.request.Request(wanted["url"], body, wanted["headers"])) as response:
            sys.stdout.buffer.write(b"%d\n" % response.status)
            while chunk := response.read(1 << 16):
                sys.stdout.buffer.write(chunk)
    except (OSError, HTTPException, ValueError) as error:
        sys.exit(str(getattr(error, "reason", error)))


if __name__ == "__main__":
    main()
