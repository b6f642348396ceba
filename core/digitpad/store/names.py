"""What a label, a writer's name or a collection's name may be."""

import re

from digitpad.errors import InputError

MAX_TEXT_LENGTH = 100

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def checked_text(text: str, what: str) -> str:
    text = " ".join(str(text).split())
    if not text or len(text) > MAX_TEXT_LENGTH or _UNPRINTABLE.search(text):
        raise InputError(
            f"a {what} is 1 to {MAX_TEXT_LENGTH} printable characters, not {text[:30]!r}"
        )
    return text
