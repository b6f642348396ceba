"""Floors under the default accuracy on real paper, a little below what docs/accuracy.md reports."""

import json
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

from digitpad import Recognizer


@pytest.mark.parametrize(("name", "step", "floor"), [("cheques", 4, 0.87), ("cells", 3, 0.98)])
def test_most_pictures_are_right_and_few_are_wrong_without_a_flag(public_data, name, step, floor):
    recognizer, outcomes = Recognizer(taught=False), []
    with zipfile.ZipFile(public_data / "paper" / f"{name}.zip") as archive:
        for file, truth in list(json.loads(archive.read("truth.json")).items())[::step]:
            reading = recognizer.read(Image.open(archive.open(file)))
            outcomes.append((re.sub(r"\D", "", reading.text) == truth["text"], reading.unsure))
    right, flagged = np.array(outcomes).T
    assert right.mean() >= floor
    assert np.count_nonzero(~right & ~flagged) <= 2
