from pathlib import Path

import numpy as np
import pytest

from digitpad.store.samples import Store
from support import files


def test_a_taught_label_wins_until_it_is_removed(digitpad):
    taught = digitpad("teach", "9", "7.png", "--writer", "Ada", "--json")
    id = taught.records[0]["id"]
    assert digitpad("exemplars", "list", "--json").records == [
        {"id": id, "label": "9", "writer": "Ada"}
    ]

    (answer,) = digitpad("predict", "7.png", "--json").records
    assert answer["digit"] == "9"
    taught = {"id": id, "label": "9", "distance": 0, "source": "taught", "scale": 0.9}
    assert answer["neighbours"][0] == taught
    assert digitpad("read", "7.png", "--json").records[0]["text"] == "9"
    assert digitpad("predict", "7.png", "--json", "--no-taught").records[0]["digit"] == "7"

    assert digitpad("exemplars", "remove", id, "nope").status == 1
    assert digitpad("exemplars", "remove", id).status == 0
    assert digitpad("predict", "7.png", "--json").records[0]["digit"] == "7"


def test_a_contradiction_is_pointed_out(digitpad):
    assert digitpad("teach", "7", "7.png").err == ""
    assert "contradicts its neighbours, which say 0" in digitpad("teach", "7", "0.png").err


def test_blank_and_bad_files_are_not_taught_but_the_rest_are(digitpad):
    files.write(Path(), {"blank.png": files.png(np.zeros((9, 9), np.uint8))})
    run = digitpad("teach", "7", "blank.png", "gone.png", "7.png", "--json")

    assert run.status == 1
    assert ["error" in record for record in run.records] == [True, True, False]
    assert len(Store().samples()) == 1


@pytest.mark.parametrize("label", ["0.png", " "])
def test_a_forgotten_label_is_bad_usage(digitpad, label):
    assert digitpad("teach", label, "7.png").status == 2
    assert Store().samples() == []


@pytest.mark.parametrize("format", ["txt", "png", "npz"])
def test_export_and_import_move_samples_to_another_home(digitpad, format, monkeypatch):
    digitpad("teach", "7", "7.png")
    export = ("exemplars", "export", f"mine.{format}", "--format", format)
    assert digitpad(*export).status == 0
    assert "add --force" in digitpad(*export).err
    assert digitpad(*export, "--force").status == 0

    monkeypatch.setenv("DIGITPAD_HOME", "elsewhere")
    added = [
        digitpad("exemplars", "import", f"mine.{format}", "--json").records[0]["added"]
        for _ in "12"
    ]
    assert added == [1, 0]
    assert digitpad("predict", "7.png", "--json").records[0]["neighbours"][0]["distance"] == 0


def test_with_a_damaged_store_predict_goes_on_and_teach_refuses(digitpad):
    path = Store().path
    path.write_text("not a database")

    answer = digitpad("predict", "7.png", "--json")
    assert (answer.status, answer.records[0]["digit"]) == (0, "7")
    assert str(path) in answer.err
    for command in (["teach", "7", "7.png", "0.png"], ["exemplars", "list"]):
        refused = digitpad(*command)
        assert (refused.status, refused.out) == (1, "")
        assert refused.err.count(f"{path}: the file is damaged") == 1
    assert path.read_text() == "not a database"
