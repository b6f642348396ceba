"""Every Python example in the README and the manual runs, in a folder with the files it names."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import digitpad
from support import files

ROOT = Path(__file__).parents[1]
EXAMPLE = re.compile(r"^```py(?:thon|con)?\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if EXAMPLE.search(page.read_text("utf-8"))
]


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, digits in {
        "seven.png": "7",
        "zero.png": "0",
        "one.png": "1",
        "number.png": "707",
    }.items():
        Image.fromarray(255 - np.hstack([files.grey(d, side=96) for d in digits])).save(name)
    samples = {
        f"{part}/{digit}_{n}.png": files.png(files.grey(digit, n % 5 - 2))
        for part, count in (("train", 10), ("test", 2))
        for digit in "017"
        for n in range(count)
    }
    files.write(tmp_path, {"digits.zip": files.zipped(samples)})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(page, example_files):
    names = {}
    for code in EXAMPLE.findall(page.read_text("utf-8")):
        if code.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(session, clear_globs=False).failed == 0
            names = session.globs
        else:
            exec(compile(code, str(page), "exec"), names)


@pytest.mark.parametrize("name", ["KNN", "Dataset", "Recognizer", "open_dataset"])
def test_the_examples_in_public_docstrings_hold(name):
    failed, tried = doctest.testmod(import_module(getattr(digitpad, name).__module__))
    assert failed == 0 < tried


def test_the_example_of_a_vote_holds():
    failed, tried = doctest.testmod(import_module("digitpad.search.neighbours"))
    assert failed == 0 < tried
