"""Whom a message in a channel is addressed to."""

import re

_FOR_OTHERS = re.compile(r"<!(?:channel|here|everyone)\b|\A\W*(?:\w+\W+)?<[@!]")


def is_for_others(raw_text: str) -> bool:
    """It calls the whole channel, or opens with somebody's name. Takes Slack's markup."""
    return bool(_FOR_OTHERS.search(raw_text))
