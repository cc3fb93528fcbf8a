"""Keeps an API key in the environment from silently replacing a subscription login, and billing for it."""

import re
from collections.abc import Callable

from aunx.lanes.contract import Lane
from aunx.lanes.job import Job

_OWN_HOSTS = r"https?://(?:localhost|127\.0\.0\.1|\[::1\]|api\.anthropic\.com|api\.openai\.com)(?:[:/]|$)"


def prefer_subscription(
    lane: Lane, job: Job, keys: set[str], is_subscribed: Callable[[dict[str, str]], bool], base_url: str | None
) -> None:
    """Withhold these variables if there is a login to use instead. Someone with only a key keeps it."""
    key = " and ".join(sorted(name for name in keys if job.env.get(name)))
    if not key or lane.settings.auth == "key":
        return
    without = {name: value for name, value in job.env.items() if name not in keys}
    if not is_subscribed(without):
        return
    choice = f'`auth = "key"` in your personal [lanes.{lane.name}]'
    if base_url and not re.match(_OWN_HOSTS, base_url):
        # The key is the gateway's, and the login's token is not for a third party to see.
        job.notes.append(f"used {key} with your gateway, not your subscription; {choice} hides this note")
    else:
        job.env = without
        job.notes.append(f"used your subscription, not {key}; {choice} uses the key")
