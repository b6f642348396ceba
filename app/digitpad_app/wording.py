"""Numbers in words, the same in the window and on the command line."""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(confidence: float) -> str:
    """Never rounded up to 100%, which no estimate deserves."""
    return f"{min(int(confidence * 100), 99)}%"
