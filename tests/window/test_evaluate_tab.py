import csv

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from digitpad.lab.catalogue import EXPERIMENTS
from digitpad.recognition.exemplars import open_exemplars
from digitpad.recognition.settings import Settings
from digitpad_app.window.kit.export import save_figure
from digitpad_app.window.lab.evaluate_tab import EvaluateTab
from support import files
from support.lab import digit_set, digits, photograph_set, save
from support.window import settle


@pytest.fixture
def tab(session, show, tmp_path):
    tab = show(EvaluateTab(session))
    tab.data.open(save(digit_set(), tmp_path / "digits.npz"))
    settle(tab)
    return tab


def choose(tab, name):
    tab.experiment.setCurrentIndex(tab.experiment.findData(name))


def run(tab, name):
    choose(tab, name)
    tab.run_button.click()
    settle(tab)
    return tab.reports[name]


def test_it_opens_on_handwriting_that_the_metric_has_never_seen(session, show):
    tab = show(EvaluateTab(session))
    settle(tab)
    view = tab.reports["confusion"]
    assert view.isVisible()
    assert 0 < view.report.summary["errors"] < 180
    assert not view.notes.text()
    tab.data.choose("pad")
    assert "flatters" in run(tab, "confusion").notes.text()


def test_a_result_says_when_the_settings_have_left_it_behind(tab, session):
    run(tab, "confusion")
    assert not tab.outdated.isVisible()
    session.set_settings(Settings(metric="hamming"))
    assert tab.outdated.isVisible()
    run(tab, "confusion")
    assert not tab.outdated.isVisible()


def test_a_cell_lists_its_samples_and_a_sample_opens_with_its_neighbours(tab):
    view = run(tab, "confusion")
    scores, confusion = view.report.outcome.scores, view.views["Confusion"]
    assert confusion.samples.count() == scores.errors
    cell = confusion.matrix.visualRect(confusion.matrix.model().index(7, 7))
    QTest.mouseClick(confusion.matrix.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    assert confusion.samples.count() == scores.confusion["7"]["7"]
    confusion.samples.select_row(2)
    assert confusion.neighbours.count() == 1 + Settings.k
    assert confusion.neighbours.tile(0).tip == confusion.samples.tile(2).tip


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_view_of_every_experiment_exports(tab, session, name, tmp_path):
    tab.data.open(save(photograph_set(), tmp_path / "photographs.npz"))
    settle(tab)
    tab.form.features.choices["histogram"].setChecked(True)
    view = run(tab, name)
    assert view.report.used["features"] == "histogram"
    for page in range(view.pages.count()):
        view.pages.setCurrentIndex(page)
        for name in ("view.png", "view.csv"):
            save_figure(session, view.export.figure(), tmp_path / name)
        settle(session)
        assert len(Image.open(tmp_path / "view.png").getcolors(1 << 24)) > 3
        header, *rows = csv.reader((tmp_path / "view.csv").read_text().splitlines())
        assert {len(row) for row in rows} == {len(header)}


def test_one_click_gives_the_pad_what_tune_chose(tab, session):
    tab.form.metrics.choices["jaccard"].setChecked(True)
    view = run(tab, "tune")
    view.offers[0].click()
    chosen = view.report.summary
    assert session.settings == Settings(k=chosen["k"], metric="jaccard", vote=chosen["vote"])
    assert not tab.outdated.isVisible()
    tab.form.folds.setValue(3)
    assert tab.outdated.isVisible()


def test_a_condensed_set_is_saved_and_used(tab, session, tmp_path):
    run(tab, "condense").save_exemplars(tmp_path / "small.npz")
    assert len(session.setup.exemplars()) == len(open_exemplars(tmp_path / "small.npz")) == 30
    assert session.train_path == tmp_path / "small.npz"


def test_cancelling_leaves_no_report_and_the_tab_usable(tab):
    choose(tab, "robustness")
    tab.run()
    assert tab.worker.busy
    tab.worker.cancel()
    run(tab, "confusion")
    assert list(tab.reports) == ["confusion"]


def test_a_folder_of_digits_is_tested_against_the_pad_as_evaluate_does(tab, tmp_path):
    tab.data.open(files.write(tmp_path / "class", files.named("{label}/{n}.png")))
    settle(tab)
    assert tab.data.found.text() == "6 samples labelled 0, 1, 7."
    assert run(tab, "confusion").report.used["train"] == "builtin"


def test_a_bad_set_is_named_and_the_old_one_stays(tab, session, tmp_path, qtbot):
    (tmp_path / "notes.zip").write_text("no archive")
    with qtbot.waitSignal(session.warned) as warning:
        tab.data.open(tmp_path / "notes.zip")
    assert "notes.zip" in warning.args[0]
    assert run(tab, "confusion").report.used["set"] == "digits.npz"


def test_the_bitmap_excludes_other_features_and_their_options(tab):
    form = tab.form
    form.features.choices["hog"].setChecked(True)
    form.pca.setValue(8)
    assert form.options(Settings()).pca == 8
    form.features.choices["bitmap"].setChecked(True)
    options = form.options(Settings())
    assert (options.features, options.pca, form.pca.isVisible()) == (("bitmap",), 0, False)


def test_a_misread_sample_opens_on_the_pad(tab, session, qtbot):
    view = run(tab, "confusion")
    outcome = view.report.outcome
    with qtbot.waitSignal(tab.sample_opened, timeout=60_000):
        view.views["Confusion"].to_pad.click()
    settle(session)
    assert (session.prediction.bitmap == outcome.sample(outcome.rows(None)[0]).picture).all()


def test_the_users_own_samples_are_tested_writer_by_writer(tab, session):
    pool = digits(40, writers=2)
    for label, bitmap, writer in zip(pool.labels, pool.bitmaps(), pool.writers, strict=True):
        session.store.add(str(label), bitmap, writer=str(writer))
    tab.data.choose("mine")
    report = run(tab, "writers").report
    assert report.used["train"] == "builtin"
    assert sorted(row["writer"] for row in report.records()) == ["writer 0", "writer 1"]


def test_a_tables_label_is_asked_for_and_its_misread_rows_are_shown(tab, tmp_path):
    rows = [["town", "size", "sex"], *(["ab"[n % 2], f"{n}.5", "fm"[n // 20]] for n in range(40))]
    tab.data.open(files.write(tmp_path, {"t.csv": files.csv_text(rows)}) / "t.csv")
    settle(tab)
    tab.data.label_box.activated.emit(tab.data.label_box.findData("town"))
    settle(tab)
    assert tab.data.found.text() == "40 samples labelled a, b."
    confusion = run(tab, "confusion").views["Confusion"]
    assert ": size " in confusion.sample_title.text()
    assert not confusion.to_pad.isVisible()
