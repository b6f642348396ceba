"""How long work reports on itself and is stopped."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total). It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user stopped the work."""


def silent(done: int, total: int) -> None:
    """The `Progress` of a caller that is not watching."""
