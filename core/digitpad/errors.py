"""Errors that are meant for the user to read."""

from traceback import walk_tb


class InputError(ValueError):
    """A file, a value or a setting cannot be used. The message is one line that names the cause."""


def system_cause(error: OSError) -> str:
    """What the system said, to end a sentence with."""
    return (error.strerror or str(error)).lower()


def import_cause(error: Exception) -> str | None:
    """One line on the dependency whose import raised `error`; None for any other error.

    A broken library raises more than `ImportError`: a missing DLL is an `OSError`, for one.
    """
    modules = [
        frame.f_globals.get("__name__", "")
        for frame, _ in walk_tb(error.__traceback__)
        if frame.f_code.co_name == "<module>"
    ]
    if isinstance(error, ImportError):
        modules.append(error.name or "a library")
    foreign = [name for name in modules if not name.startswith(("digitpad", "__main__"))]
    if not foreign:
        return None
    package = foreign[0].partition(".")[0]
    detail = str(error).strip().partition("\n")[0]
    return f"cannot load {package} ({detail}); install digitpad again, in a fresh environment"
