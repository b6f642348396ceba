"""Folders of real scans and of phone-sized photos, through the commands and the window."""

import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from timing.harness import BENCHMARKS, DIGITPAD, duration, run_python, table

sys.path.insert(0, str(BENCHMARKS.parent / "tests"))

from support.handwriting import digit_strokes
from support.scenes import uneven_light

_SCANS = 700
_PHOTOS = 30
_PHONE_SIZE = (4000, 3000)


def _write_scans(data, folder):
    with zipfile.ZipFile(data / "scans.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".png")]
        archive.extractall(folder, names[:: len(names) // _SCANS][:_SCANS])


def _write_photos(folder):
    folder.mkdir()
    for number in range(_PHOTOS):
        rng = np.random.default_rng(number)
        photo = uneven_light(digit_strokes(str(number % 10), rng), rng)
        photo.resize(_PHONE_SIZE, Image.Resampling.BILINEAR).save(folder / f"{number}.jpg")


def folders(options):
    def row(name, folder, count):
        runs = [run_python(*DIGITPAD, verb, folder, "--json") for verb in ("predict", "read")]
        assert [len(run.records) for run in runs] == [count, count]
        runs.append(run_python("-m", "timing.probes.folder", folder))
        assert runs[-1].records == [{"rows": count}]
        cells = (f"{duration(run.seconds / count)}, {run.megabytes:.0f} MB" for run in runs)
        return [f"{count} {name}", *cells]

    with tempfile.TemporaryDirectory() as scratch:
        scans, photos = Path(scratch, "scans"), Path(scratch, "photos")
        _write_scans(options.data, scans)
        _write_photos(photos)
        sets = ("small scans", scans, _SCANS), ("generated 12-megapixel photos", photos, _PHOTOS)
        header = ["folder", "`predict`", "`read`", "the Folder tab"]
        title = "Pictures: whole process, time a file and peak memory"
        table(title, header, (row(*each) for each in sets))
