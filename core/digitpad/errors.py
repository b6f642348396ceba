"""Errors that are meant for the user to read."""


class InputError(ValueError):
    """A file, a value or a setting cannot be used. The message is one line that names the cause."""


def system_cause(error: OSError) -> str:
    """What the system said, to end a sentence with."""
    return (error.strerror or str(error)).lower()


def import_cause(error: ImportError) -> str:
    """One line on a dependency that is missing or broken, and how to mend it."""
    package = (error.name or "").partition(".")[0] or "a library"
    detail = next((line.strip() for line in str(error).splitlines() if line.strip()), "no cause")
    return f"cannot load {package} ({detail}); install digitpad again, in a fresh environment"
