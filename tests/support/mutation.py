"""Seeded damage to a valid file of each kind that digitpad parses itself."""

import random
import tempfile
import warnings
from pathlib import Path

import numpy as np

from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.store.exchange import export_samples
from digitpad.store.samples import Store
from support import files, table_files
from support.files import IMAGES, LABELS

_HOSTILE = [
    b"\0",
    b"\xff" * 4,
    b"\x7f\xff\xff\xff",
    b"\n",
    b'"',
    b",",
    b"-1",
    b"nan",
    b"9" * 40,
    b"1e999",
]


def originals():
    """For each parser, the files of a valid input and how it is read. The first file is damaged."""
    small = [files.grey(label, side=8) for label in LABELS]
    rows = [[label, *map(str, image.ravel())] for label, image in zip(LABELS, small, strict=True)]
    header = ["label", *(f"pixel{n}" for n in range(64))]
    features = [[f"{n}.5", str(n * n), "xy"[n % 2]] for n in range(8)]
    pictures, codes = table_files.image_column(list(map(files.png, small))), np.array(LABELS, int)
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "samples.sqlite"))
        for label, image in zip(LABELS, IMAGES, strict=True):
            store.add(label, image > 0, image, writer="Ada")
        export_samples(store, Path(folder, "set"), "txt")
        export_samples(store, Path(folder, "set.npz"), "npz")
        exported = {
            file.name: file.read_bytes()
            for file in sorted(Path(folder, "set").iterdir(), reverse=True)
        }
        ours = {"set.npz": Path(folder, "set.npz").read_bytes()}
        database = {"samples.sqlite": store.path.read_bytes()}
    texts = files.named("{label}_{n}.txt", lambda image: files.text_bitmap(image).encode())
    sets = {
        "idx images": files.mnist(),
        "idx labels": dict(reversed(files.mnist().items())),
        "idx gzip": files.gzipped(files.mnist()),
        "optdigits": {"o.tra": files.optdigits().encode()},
        "unipen": {"p.tra": files.unipen().encode()},
        "csv": {"s.csv": files.csv_text([header, *rows]).encode()},
        "csv without a header": {"s.csv": files.csv_text(rows, ";").encode()},
        "npz": {"s.npz": files.npz(x=small, y=LABELS)},
        "features": {"s.csv": files.csv_text([["a", "b", "kind"], *features]).encode()},
        "workbook": {"s.xlsx": table_files.workbook([["a", "b", "kind"], *features])},
        "parquet": {"s.parquet": table_files.parquet({"image": pictures, "label": codes})},
        "libsvm": {"s.libsvm": table_files.libsvm(np.reshape(small, (len(small), -1)), codes)},
        "npy": {"x.npy": table_files.npy(small), "y.npy": table_files.npy(codes)},
        "exported npz": ours,
        "cifar": {"test_batch.bin": files.cifar()},
        "zip": {"s.zip": files.zipped(texts)},
        "tar": {"s.tar": files.tarred(texts, "w")},
        "image files": files.named("{label}/{n}.png"),
        "manifest": exported,
    }
    return {name: (contents, _read_set) for name, contents in sets.items()} | {
        "text bitmap": ({"7.txt": texts["7_4.txt"]}, lambda folder: to_ink(folder / "7.txt")),
        "store": (database, _use_store),
    }


def mutated(data, seed):
    rng = random.Random(seed)
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4, 16])):
        # Headers and trailers are where the sizes are.
        near = min(len(data), int(rng.expovariate(1 / 80)))
        at = rng.choice([near, len(data) - near, rng.randint(0, len(data))])
        span = slice(at, at + rng.choice([1, 1, 4, 40, 1000]))
        hostile = rng.choice(_HOSTILE)
        match rng.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[span]
            case 2:
                data[at:at] = data[span] * rng.choice([1, 9])
            case 3:
                data[at:at] = hostile
            case 4 | 5:
                data[at : at + len(hostile)] = hostile
            case _:
                data[at : at + 1] = rng.randbytes(1)
    return bytes(data)


def try_mutant(original, seed, folder):
    """True if the damaged input was read, False if it was clearly refused; anything else raises."""
    contents, read = original
    target = next(iter(contents))
    files.write(folder, contents | {target: mutated(contents[target], seed)})
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            read(folder)
    except InputError as refusal:
        assert "\n" not in str(refusal), f"seed {seed}: {refusal!r}"
        return False
    except Exception as error:
        error.add_note(f"{target}, seed {seed}")
        raise
    return True


def _read_set(folder):
    part = open_dataset(folder)
    if part.is_table:
        assert len(part.ids) == len(part.features) > 0 and np.isfinite(part.features).all()
        return
    assert len(part.ids) == len(part.labels) == len(part.bitmaps()) > 0
    assert all(image.dtype == "uint8" and image.size for image in part.images)


def _use_store(folder):
    store = Store(folder / "samples.sqlite")
    samples = store.samples()
    assert all(sample.bitmap.shape == (32, 32) for sample in samples)
    store.hidden(), store.revision()
    store.restore(store.remove([sample.id for sample in samples[:1]]))
    store.add("7", IMAGES[4] > 0)
