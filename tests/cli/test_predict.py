import csv
import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import files

HERE = Path()
BLANK = files.png(np.full((50, 50), 255, np.uint8))


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_json_has_the_public_fields(digitpad):
    run = digitpad("predict", "./7.png", "--json", "--k", 3)
    (record,) = run.records

    assert (run.status, run.err) == (0, "")
    assert (record["file"], record["digit"]) == ("./7.png", "7")
    assert record["verdict"] in ("sure", "unsure")
    assert 0.5 < record["confidence"] <= 1
    distances = [near["distance"] for near in record["neighbours"]]
    assert len(distances) == 3
    assert distances == sorted(distances)
    for near in record["neighbours"]:
        assert isinstance(near["id"], str)
        assert near["label"] == "7"
        assert near["source"] in ("mnist", "strokes", "font")


def test_bad_files_get_their_own_lines_and_stop_nothing(digitpad):
    files.write(HERE, {"empty.png": "", "blank.png": BLANK, "none/README": "no images"})
    names = ["empty.png", "7.png", "gone.png", "blank.png", "none", "0.png"]
    run = digitpad("predict", *names, "--json")

    assert run.status == 1
    assert [record["file"] for record in run.records] == names
    assert [record.get("digit") for record in run.records] == [None, "7", None, None, None, "0"]
    assert run.records[0] == {"file": "empty.png", "error": "empty.png: the file is empty"}
    assert run.records[3]["verdict"] == "blank"
    assert "holds no images" in run.records[4]["error"]
    assert len(run.err.splitlines()) == 3


def test_impossible_names_stop_nothing(digitpad):
    records = digitpad("predict", "", "x" * 300, "7.png", "--json").records
    assert [record.get("digit") for record in records] == [None, None, "7"]
    assert "name is empty" in digitpad("evaluate", "").err


def test_a_folder_gives_its_images_in_natural_order_and_no_litter(digitpad):
    seven = files.photo("7")
    images = {
        "s/2.PNG": seven,
        "s/10.png": seven,
        "s/scan": seven,
        "s/a/b/c.txt": files.text_bitmap(files.IMAGES[4]),
    }
    files.write(HERE, images | {"s/._2.PNG": "x", "s/Thumbs.db": "x", "s/README.txt": "Scans."})
    run = digitpad("predict", "s/", "--json")

    assert run.status == 0
    assert [(record["file"].replace(os.sep, "/"), record["digit"]) for record in run.records] == [
        (name, "7") for name in images
    ]


def test_every_page_of_a_tiff_is_answered(digitpad):
    first, *others = (Image.open(f"{digit}.png") for digit in "701")
    first.save("pages.tif", save_all=True, append_images=others)
    records = digitpad("predict", "pages.tif", "7.png", "--json").records
    assert [(r.get("page"), r["digit"]) for r in records] == [
        (1, "7"),
        (2, "0"),
        (3, "1"),
        (None, "7"),
    ]


def test_answers_keep_their_files_across_batches(digitpad, monkeypatch):
    monkeypatch.setattr("digitpad.recognition.batch._FILES_AT_ONCE", 2)
    names = ["7.png", "x", "y", "z", "0.png", "1.png", "7.png"]
    records = digitpad("predict", *names, "--json").records
    assert [record.get("digit", "-") for record in records] == list("7---017")


def test_names_stay_text_on_the_terminal_and_in_csv(digitpad):
    control = "\x9b" if os.name == "nt" else "\x1b"  # Windows allows only the 8-bit one in a name
    names = ["=1+1.png", f"[red]{control}[2J.png"]
    files.write(HERE, dict.fromkeys(names, files.photo("7")))
    run = digitpad("predict", *names, "gone.png", "--csv", "out.csv")
    rows = table(Path("out.csv").read_text("utf-8-sig"))

    assert f"[red]\\x{ord(control):x}[2J.png: 7" in run.out
    assert control not in run.out
    assert (rows[0]["file"], rows[0]["digit"], rows[0]["error"]) == ("'=1+1.png", "7", "")
    assert "no such file" in rows[2]["error"]


@pytest.mark.parametrize("command", ["predict", "read"])
def test_a_run_that_read_nothing_writes_nothing(digitpad, command):
    Path("old.csv").write_text("by hand")
    for target in ("old.csv", "new.csv"):
        run = digitpad(command, "typo", "--csv", target, "--force")
        assert (run.status, f"{target} was not written" in run.err) == (1, True)
    assert (Path("old.csv").read_text(), Path("new.csv").exists()) == ("by hand", False)


def test_csv_replaces_no_file_without_force_not_even_its_own_table(digitpad):
    for arguments, status, digit in (("7.png", 0, "7"), ("0.png", 1, "7"), ("0.png -f", 0, "0")):
        assert digitpad("predict", *arguments.split(), "--csv", "out.csv").status == status
        assert [row["digit"] for row in table(Path("out.csv").read_text())] == [digit]

    slip = digitpad("predict", "--csv", "0.png", "1.png", "7.png")
    assert (slip.status, slip.out) == (1, "")
    assert "--force" in slip.err
    assert Path("0.png").read_bytes() == files.photo("0")
    assert digitpad("predict", "7.png", "--csv", "0.png", "--force").status == 0


def test_show_draws_the_bitmap_and_each_neighbour(digitpad):
    out = digitpad("predict", "7.png", "--show", "--k", 2, "--metric", "HAMMING").out
    assert out.count("┌") == 3
    assert out.count(" pixels") == 2
    assert "█" in out


def test_train_replaces_the_exemplars_and_shows_their_labels(digitpad):
    files.write(HERE, {"set/sept/a.png": files.photo("7", 1), "set/zéro/a.png": files.photo("0")})
    run = digitpad("predict", "7.png", "--train", "set", "--k", 1, "--json")

    assert run.records[0]["digit"] == "sept"
    assert run.records[0]["neighbours"][0]["source"] == "set"
    assert "sept (1), zéro (1)" in run.err
    too_many = digitpad("predict", "7.png", "--train", "set", "--k", 3)
    assert too_many.status == 1
    assert "only 2 exemplars" in too_many.err


def test_read_gives_the_whole_number_and_predict_points_to_it(digitpad):
    number = 255 - np.hstack([files.grey(digit, side=96) for digit in "707"])
    files.write(HERE, {"number.png": files.png(number), "blank.png": BLANK})

    records = digitpad("read", "number.png", "blank.png", "--json").records
    assert [(record["file"], record["text"]) for record in records] == [
        ("number.png", "707"),
        ("blank.png", ""),
    ]
    assert table(digitpad("read", "number.png", "--csv", "-").out)[0]["text"] == "707"
    assert "digitpad read" in digitpad("predict", "number.png").out


@pytest.mark.parametrize(
    "options",
    [
        "--k 0",
        "--k x",
        "--metric nope",
        "--vote all",
        "--p 0.5",
        "--p nan",
        "--smoothing -1",
        "--json --csv -",
    ],
)
def test_bad_usage_exits_with_2(digitpad, options):
    run = digitpad("predict", "7.png", *options.split())
    assert (run.status, run.out) == (2, "")
    assert "Error" in run.err


@pytest.mark.parametrize("command", ["predict", "read"])
def test_files_that_are_read_ahead_keep_their_order_pages_and_errors(
    digitpad, monkeypatch, command
):
    monkeypatch.setattr("digitpad.recognition.files._BYTES_WORTH_A_THREAD", 0)
    pages = [Image.open(f"{digit}.png") for digit in "10"]
    pages[0].save("two.tif", save_all=True, append_images=pages[1:])
    Path("cut.png").write_bytes(Path("7.png").read_bytes()[:60])
    names = ["7.png", "two.tif", "cut.png", "0.png", "gone.png", *["1.png", "7.png"] * 4]
    records = digitpad(command, *names, "--json").records
    answers = [record.get("digit", record.get("text", "-")) for record in records]
    assert "".join(answers) == "710-0-" + "17" * 4
    assert "damaged" in records[3]["error"]


def test_a_picture_past_the_limit_of_marks_stops_no_other(digitpad, monkeypatch):
    monkeypatch.setattr("digitpad.finder.survey._MOST_PIXELS", 9000)
    Image.fromarray(255 - np.hstack([files.grey("7", side=96)] * 6)).save("777.png")
    run = digitpad("read", "777.png", "7.png", "--json")
    assert run.status == 1
    assert run.records[0]["error"].startswith("777.png: the picture is past the limit")
    assert run.records[1]["text"] == "7"
