"""Pictures with the faults of real paper. Their ink is from CC0 scans (kensanata/numbers)."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from digitpad import Recognizer

CASES = Path(__file__).with_name("cases")
TRUTH = json.loads((CASES / "truth.json").read_text(encoding="utf-8"))

MISREAD = {"broken-strokes-2.png", "comb-1.png", "show-through-1.png", "tiny-1.png", "tilted-1.png"}
"""The last has a 1 with a long flag, and the others a 9 whose loop is a slit. Each reads as a 7."""


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


@pytest.mark.parametrize("name", TRUTH)
def test_each_case_is_read_right_or_is_known_and_flagged(recognizer, name):
    reading = recognizer.read(CASES / name)
    assert reading.text == TRUTH[name] or (name in MISREAD and reading.unsure)


def test_no_part_of_a_dense_sheet_is_passed_over(recognizer, public_data):
    with ZipFile(public_data / "paper" / "field.zip") as archive:
        sheet = Image.open(archive.open("page-60.png"))
        assert len(recognizer.read(sheet).marks) == pytest.approx(5000, rel=0.01)
