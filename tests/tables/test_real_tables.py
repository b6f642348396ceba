"""Photos of real tables, where the public data sets are at hand."""

import json
import zipfile

import cv2
import numpy as np
import pytest

from digitpad.tables import find_grids
from support.tables import writing_everywhere


def pictures(path):
    with zipfile.ZipFile(path) as archive:
        for name, truth in json.loads(archive.read("truth.json")).items():
            data = np.frombuffer(archive.read(name), np.uint8)
            yield name, cv2.imdecode(data, cv2.IMREAD_GRAYSCALE), truth


@pytest.mark.parametrize("name", ["grids.zip", "field.zip", "cheques.zip"])
def test_tables_have_their_rows_and_columns_and_nothing_else_is_a_table(public_data, name):
    wrong = []
    for picture, grey, truth in pictures(public_data / "paper" / name):
        shapes = [grid.shape for grid in find_grids(grey, writing_everywhere(grey))]
        if "cells" in truth:
            right = shapes[:1] == [np.shape(truth["cells"])]
        elif picture.startswith("comb-boxes"):
            right = all(rows == 1 for rows, _ in shapes)
        else:
            right = not shapes
        wrong += [] if right else [(picture, shapes)]
    assert wrong == []
