"""One description of a figure serves a file and a notebook, with no Qt and no display."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from digitpad import Dataset, InputError, Recognizer, open_dataset
from digitpad.lab.catalogue import run_experiment
from digitpad.lab.options import Options
from digitpad.numbers.reading import Number, Reading
from digitpad.plots.figure import Column, Gallery, Matrix, Table
from digitpad.plots.plot import Line, Plot
from digitpad.recognition.settings import Settings
from support import files
from support.lab import digit_set

NOTEBOOK = Path(__file__).parents[2] / "docs" / "lesson.ipynb"
ODD = "$a_$<b>&\x01"

RUN_CELLS = """
import ast, json, sys
sys.modules["PySide6"] = None
names = {}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        body = ast.parse("".join(cell["source"])).body
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), cell["id"], "exec"), names)
        shown = last and eval(compile(ast.Expression(last.value), cell["id"], "eval"), names)
        if shown is not None:
            print("shown", type(shown).__name__, "<img" in shown._repr_html_())
"""


def texts_of(path):
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


def test_the_students_notebook_runs_without_qt_and_its_solutions_hold(tmp_path):
    command = [sys.executable, "-c", RUN_CELLS, NOTEBOOK]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    shown = {line for line in done.stdout.splitlines() if line.startswith("shown")}
    assert shown >= {f"shown {kind} True" for kind in ("Dataset", "Prediction", "Report")}
    assert not any(cell.get("outputs") for cell in json.loads(NOTEBOOK.read_bytes())["cells"])


def test_a_slide_has_its_legend_its_winner_and_its_settings(tmp_path):
    report = run_experiment("tune", digit_set(), Options(metrics=("hamming", "hog")))
    figure = report.figures()[0]
    figure.save(tmp_path / "tune.svg")
    figure.save(tmp_path / "tune.PNG")
    for words in ("Hamming", "HOG", "best: ", f"{report.settings.vote} vote", "5 folds", "seed 0"):
        assert words in texts_of(tmp_path / "tune.svg")
    assert report.settings_line() == (
        "Trained on 300 samples of digits and tested on 100 others, with k from 1 to 20, "
        "the Hamming and HOG metrics, validation on 5 folds and seed 0."
    )
    assert Image.open(tmp_path / "tune.PNG").size == (1920, 1080)
    assert figure.to_frame().shape == (40, 4)
    assert report.to_frame()["validation_error"][0] == report.summary["validation_error"]
    for name, cause in (("tune.svg", "already exists"), ("tune.jpg", r"\.svg or \.png")):
        with pytest.raises(InputError, match=cause):
            figure.save(tmp_path / name)


@pytest.mark.parametrize(
    "figure",
    [
        Plot("", ODD, "y", [Line(f"_{ODD}", [0], [0.5], bars=True)], x_names=[ODD]),
        Gallery("", [ODD], [ODD], [np.zeros((4, 6), bool)]),
        Matrix("", [ODD, "b"], {ODD: {"b": 2}}),
        Table([Column("a", ODD)], [{"a": ODD}]),
    ],
    ids=repr,
)
def test_a_users_text_stays_text(figure, tmp_path):
    figure.save(tmp_path / "odd.svg")
    assert ODD[:-1] in texts_of(tmp_path / "odd.svg")
    assert "<b>" not in figure._repr_html_()


def test_long_names_that_start_alike_stay_apart():
    names = [f"pendigits-orig.tes {number}" for number in (1, 13)]
    plot = Plot(
        "", "writer", "error", [Line("error", [0, 1], [0.1, 0.2], bars=True)], x_names=names
    )
    assert [text for _, text in plot.x_ticks()] == ["pendig…g.tes 1", "pendig….tes 13"]


def test_reprs_are_short_and_a_notebook_gets_pictures():
    table = Dataset.of_features([[1, 2], [3, 4]], ["<i>", "b"], ["x", "y"])
    assert "<i>" not in table._repr_html_()
    assert table.to_frame().to_dict("list") == {"x": [1, 3], "y": [2, 4], "label": ["<i>", "b"]}
    assert digit_set().to_frame()["part"].value_counts().to_dict() == {"train": 300, "test": 100}
    prediction = Recognizer(k=50).predict(files.grey("7", side=96))
    assert len(prediction.figure().pictures) == 51
    report = run_experiment("confusion", digit_set(), Options(Settings(metric="hamming")))
    blank = Recognizer().predict(np.zeros((9, 9)))
    for shown in (open_dataset("builtin"), prediction, blank, report):
        assert len(repr(shown)) < 300
        assert "data:image/png" in shown._repr_html_()


def test_a_reading_shows_the_upright_picture_under_its_boxes():
    picture = np.full((60, 20), 255, np.uint8)
    picture[0, 0] = 0
    numbers = (Number("12", 1, False, 0, (1, 2, 9, 8)), Number("7", 0.4, True, 0, (30, 2, 39, 8)))
    reading = Reading("12 7", (), numbers, turned=90, size=(60, 20), source=picture)
    paper, sure, sure_texts, unsure, _ = reading.figure().layers
    assert np.argwhere(paper.pixels[::-1, :, 0] == 0).tolist() == [[0, 59]]
    assert (np.nanmax(sure.xy, axis=0).tolist(), sure_texts.texts) == ([9, 8], ["12"])
    assert unsure.colour != sure.colour
    assert "data:image/png" in Recognizer().read(files.grey("7", side=96))._repr_html_()
