"""Errors that are meant for the user to read."""


class InputError(ValueError):
    """A file, a value or a setting cannot be used. The message is one line that names the cause."""


def system_cause(error: OSError) -> str:
    """What the system said, to end a sentence with."""
    return (error.strerror or str(error)).lower()
