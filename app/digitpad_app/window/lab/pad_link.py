"""What the lab takes from the pad, and gives to it."""

from digitpad import Dataset
from digitpad.arrays import Ink
from digitpad.datasets import NothingTaught, taught_samples
from digitpad.ink import drawing_of
from digitpad_app.window.model.engine import Setup
from digitpad_app.window.model.session import Session

PAD, MINE = "pad", "mine"
CHOICES = {PAD: "The pad's exemplars", MINE: "My samples"}


def samples_of(choice: str, setup: Setup) -> Dataset:
    """For one of `CHOICES`. It may be slow, so a worker calls it."""
    if choice == PAD and not setup.taught_alone:
        return setup.exemplars()
    if not (samples := taught_samples(setup.store)):
        raise NothingTaught
    return samples


def open_on_pad(session: Session, ink: Ink) -> None:
    session.edit("Open", drawing_of(ink))
    session.set_one_digit(True)
