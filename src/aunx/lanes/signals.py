"""Names a failure from a vendor's own words. A model's answer is never searched."""

import re

from aunx.lanes.contract import Outcome


def _status(codes: str) -> str:
    return rf"(?:^|api error: |\bstatus:? |\bhttp |\berror(?: code)?:? |\bcode\W{{1,3}})(?:{codes})\b"


# In order: a 400 may be a bad key or an empty balance, and a 401 may call itself an invalid request.
_SIGNALS: dict[Outcome, tuple[str, ...]] = {
    "auth": (
        _status("401|403"),
        r"authentication[_ ](?:error|failed|required)|permission_error|unauthenticated|unauthorized",
        r"(?:invalid|incorrect|missing|no)[ _]api[ _]key|api key not valid|invalid auth method|no auth type",
        r"not logged in|not signed in|please run /login|failed to authenticate|not authenticated|no_credential",
        r"(?:oauth|refresh|access) (?:token|session).{0,80}(?:expired|revoked)|missing environment variable",
    ),
    "quota": (
        _status("402|429"),
        r"rate[_ ]limit|usage[_ ]limit|hit your .{0,20}limit|too many requests|resource_exhausted| 429\b",
        r"(?<!disk )quota|(?:insufficient|more|out of) credits|credit balance",
    ),
    "rejected": (
        _status("400|404|413|422"),
        r"invalid_request_error|(?:unknown|unexpected) (?:option|argument|feature flag)|invalid (?:model|effort)",
        r"model is not supported|model_not_found|model.{0,80}(?:not found|does not exist)|modelnotfound",
        r"no endpoints found|failed to parse grammar|not a valid json schema",
        r"context window|context size|prompt is too long|input_too_large",
        r"not running in a trusted directory|nested interactive",
    ),
    "refused": (r"content[_ -]filter|blocked due to safety|tool-call budget",),
    "empty": (r"empty response|structured[_ ]output",),
}


def outcome_in(text: str) -> Outcome | None:
    if not text:
        return None
    text = text[-65536:].lower()
    return next((name for name, signs in _SIGNALS.items() if re.search("|".join(signs), text, re.MULTILINE)), None)
