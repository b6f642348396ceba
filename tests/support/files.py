"""Small data sets in every format, all holding the same samples, and a way to run commands."""

import gzip
import io
import json
import struct
import subprocess
import sys
import tarfile
import zipfile
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from digitpad.ink.text_bitmap import format_bitmap

PATHS = {
    "0": [(16, 4), (9, 9), (8, 21), (15, 28), (23, 22), (24, 10), (16, 4)],
    "1": [(17, 3), (15, 28)],
    "7": [(7, 5), (25, 5), (13, 28)],
}
LABELS = ["0", "0", "1", "1", "7", "7"]
COMMAND = [sys.executable, "-m", "digitpad_app"]


def grey(label, shift=0, side=32):
    """White ink on black, as in MNIST."""
    image = Image.new("L", (side, side))
    points = [((x + shift) * side / 32, y * side / 32) for x, y in PATHS[label]]
    ImageDraw.Draw(image).line(points, 255, max(1, side * 3 // 32), "curve")
    return np.asarray(image)


IMAGES = np.array([grey(label, row % 2) for row, label in enumerate(LABELS)])


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def photo(label, shift=0):
    return png(255 - grey(label, shift, side=96))


def idx(values):
    header = struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape)
    return header + values.astype(np.uint8).tobytes()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred(contents, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as bundle:
        for name, content in contents.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            bundle.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def csv_rows(header=True):
    names = ["label", *(f"pixel{n}" for n in range(IMAGES[0].size))]
    rows = [[label, *map(str, image.ravel())] for label, image in zip(LABELS, IMAGES, strict=True)]
    return [names, *rows] if header else rows


def csv_text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def optdigits():
    header = (
        f"BU handwritten digit database\n\nentwidth = 32\nentheight = 32\nntot = {len(LABELS)}\n"
    )
    samples = zip(LABELS, IMAGES, strict=True)
    return header + "".join(f"{format_bitmap(image > 0)} {label}\n" for label, image in samples)


def unipen():
    lines = ['.LEXICON "0" "1" "7"', ".HIERARCHY DIGIT", ""]
    for row, label in enumerate(LABELS):
        lines += [f'.SEGMENT DIGIT {row} ? "{label}"', f".COMMENT {label} {row % 2 + 1} {row}"]
        lines += [".PEN_DOWN", *(f" {x * 10} {400 - y * 10}" for x, y in PATHS[label])]
        lines += [".PEN_UP", ".DT 100", ""]
    return "\n".join(lines)


def cifar():
    return b"".join(
        bytes([int(label)]) + image.tobytes() + bytes(2048)
        for label, image in zip(LABELS, IMAGES, strict=True)
    )


def named(pattern, encode=png):
    return {
        pattern.format(label=label, n=n): encode(image)
        for n, (label, image) in enumerate(zip(LABELS, IMAGES, strict=True))
    }


def text_bitmap(image):
    return format_bitmap(image > 0)


def mnist(part="t10k"):
    return {
        f"{part}-images-idx3-ubyte": idx(IMAGES),
        f"{part}-labels-idx1-ubyte": idx(np.array(LABELS, np.uint8)),
    }


def gzipped(files):
    return {f"{name}.gz": gzip.compress(content, mtime=0) for name, content in files.items()}


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_process(*arguments, command=COMMAND, **options):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=300,
        **options,
    )
    return Run(done.returncode, done.stdout, done.stderr)
