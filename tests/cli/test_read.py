import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

from digitpad import Recognizer
from support import files
from support.readings import reading

SHEET = reading([["0042"]], [["12", "", "7.50?"], ["?", "", ""], ["-3", "9/10", "1"]], turned=90)


@pytest.fixture
def sheet(monkeypatch):
    monkeypatch.setattr(Recognizer, "read", lambda *_, **__: SHEET)


def test_json_has_numbers_tables_and_the_turn(digitpad, sheet):
    (record,) = digitpad("read", "7.png", "--json").records
    assert (record["text"], record["turned"]) == ("0042\n12 7.50\n-3 9/10 1", 90)
    assert record["numbers"][2] == {
        "text": "7.50",
        "confidence": 0.5,
        "unsure": True,
        "line": 1,
        "box": [360, 310, 440, 340],
    }
    assert record["tables"] == [
        {
            "box": [50, 300, 500, 450],
            "cells": [["12", "", "7.50"], ["", "", ""], ["-3", "9/10", "1"]],
            "unsure": [[False, False, True], [True, False, False], [False] * 3],
        }
    ]


def test_plain_output_names_the_doubts_and_the_turn(digitpad, sheet):
    assert digitpad("read", "7.png").out.splitlines()[-2:] == [
        "  unsure of 7.50 in line 2, 1 empty cell",
        "  (turned 90 degrees clockwise)",
    ]


def test_each_number_gets_a_row(digitpad, sheet):
    run = digitpad("read", "7.png", "gone.png", "--csv", "-", "--per-number")
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert [row["text"] for row in rows] == ["0042", "12", "7.50", "-3", "9/10", "1", ""]
    assert ",".join(rows[2].values()) == "7.png,7.50,0.5,True,1,1,1,3,360,310,440,340,,"
    assert (rows[0]["unsure"], rows[0]["table"], rows[-1]["file"]) == ("False", "", "gone.png")


def test_a_workbook_holds_the_grid_beside_a_csv_table(digitpad, sheet):
    run = digitpad("read", "7.png", "gone.png", "--xlsx", "a.xlsx", "--csv", "a.csv")
    cells = openpyxl.load_workbook("a.xlsx").active
    assert (run.status, len(Path("a.csv").read_text().splitlines()) > 2) == (1, True)
    assert list(cells.values)[1:5] == [
        ("7.png", None, None, None, "0042", None, None),
        ("7.png", None, 1, 1, 12, None, 7.5),
        ("7.png", None, 1, 2, None, None, None),
        ("7.png", None, 1, 3, -3, "9/10", 1),
    ]
    assert "no such file" in cells["E6"].value
    coloured = [cell.coordinate for row in cells for cell in row if cell.fill.fill_type]
    assert coloured == ["G3", "E4", "E6"]


def test_a_workbook_replaces_no_file_unasked_or_with_nothing(digitpad, sheet):
    Path("a.xlsx").write_text("by hand")
    refused = digitpad("read", "7.png", "--xlsx", "a.xlsx", "--csv", "a.csv")
    assert (refused.status, refused.out, "--force" in refused.err) == (1, "", True)
    assert "a.xlsx was not written" in digitpad("read", "typo", "--xlsx", "a.xlsx", "-f").err
    assert (Path("a.xlsx").read_text(), Path("a.csv").exists()) == ("by hand", False)
    assert digitpad("read", "7.png", "--xlsx", "a.xlsx", "-f").status == 0
    assert sorted(path.name for path in Path().iterdir()) == ["0.png", "1.png", "7.png", "a.xlsx"]


def test_a_region_is_read_alone_and_the_unexpected_is_flagged(digitpad):
    gap = np.zeros((96, 300), np.uint8)
    ink = np.hstack([files.grey("7", side=96), gap, files.grey("0", side=96)])
    Image.fromarray(255 - ink).save("two.png")

    def read(*options):
        return digitpad("read", "two.png", "--json", *options).records[0]

    assert [read("--region", part)["text"] for part in ("0,0,.5,1", "0.5, 0, 1, 1")] == ["7", "0"]
    assert [each["unsure"] for each in read("--expect", "[0-9]{8}")["numbers"]] == [True, True]
    nothing = read("--region", "0.4,0,0.6,1", "--expect", "7")
    assert (nothing["text"], nothing["unsure"]) == ("", True)


@pytest.mark.parametrize(
    "options",
    [
        "--region 0,0,1",
        "--region 0,0,100,50",
        "--region 0.5,0,0.2,1",
        "--region nan,0,1,1",
        "--expect (",
        "--per-number",
        "--xlsx -",
        "--xlsx a --csv ./a",
    ],
)
def test_bad_usage_exits_with_2(digitpad, options):
    run = digitpad("read", "7.png", *options.split())
    assert (run.status, run.out, options.split()[0] in run.err) == (2, "", True)
