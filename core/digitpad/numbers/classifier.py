"""What reading a number needs of a `Recognizer`."""

from typing import Protocol

from digitpad.arrays import Bitmap, Ink
from digitpad.prediction import Prediction


class Classifier(Protocol):
    def predict_ink(self, ink: Ink) -> Prediction: ...

    def predict_bitmaps(self, bitmaps: Bitmap) -> list[Prediction]: ...
