import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from support import files
from support.files import IMAGES, LABELS, csv_rows, csv_text, named, write

CODES = np.array(LABELS, np.uint8)
FLAT = IMAGES.reshape(len(IMAGES), -1)


def table(rows, **options):
    return {"set.csv": csv_text(rows, **options)}


def scaled(rows, spell):
    return [[label, *(spell(int(cell) / 255) for cell in cells)] for label, *cells in rows]


SAME_SAMPLES = {
    "named text": named("{label}_{n}.txt", files.text_bitmap),
    "named png": named("{label}_{n}.png"),
    "upper case": named("{label}_{n}.PNG"),
    "no extension": named("{label}/{n}"),
    "label folders": named("{label}/img_{n}.png"),
    "zip": {"set.ZIP": files.zipped(named("digits/{label}/{n}.png"))},
    "zip from Windows": {"set.zip": files.zipped(named("digits\\{label}\\{n}.png"))},
    "tar": {"set.tar.gz": files.tarred(named("./{label}/{n}.png"))},
    "typed text": named(
        "{label}_{n}.TXT",
        lambda image: "\ufeff" + csv_text(files.text_bitmap(image).split(), " ", "\r\n") + "\r\n",
    ),
    "idx": files.mnist(),
    "idx gzip": files.gzipped(files.mnist()),
    "idx beside its gzip": files.mnist() | files.gzipped(files.mnist()),
    "idx unpacked by a browser": {f"{name}.gz": data for name, data in files.mnist().items()},
    "idx with dots": {name.replace("-idx", ".idx"): data for name, data in files.mnist().items()},
    "emnist": {
        "emnist-digits-images-idx3-ubyte": files.idx(IMAGES.transpose(0, 2, 1)),
        "emnist-digits-labels-idx1-ubyte": files.idx(CODES),
    },
    "optdigits": {"optdigits-orig.windep": files.optdigits()},
    "optdigits from Windows": {"o.txt": "\ufeff" + files.optdigits().replace("\n", "\r\n\r\n")},
    "optdigits without a header": {"o.dat": files.optdigits().split("= 6\n")[1]},
    "npz": {"set.npz": files.npz(images=IMAGES, labels=CODES)},
    "npz flat floats": {"set.npz": files.npz(X=FLAT / 255, y=CODES.astype(float))},
    "npz from -1 to 1": {"set.npz": files.npz(x=IMAGES[:, None] / 127.5 - 1, y=CODES[:, None])},
    "npz one-hot": {"set.npz": files.npz(arr_0=IMAGES[..., None], arr_1=np.eye(10)[CODES])},
    "npz by column": {"set.npz": files.npz(data=np.asfortranarray(IMAGES), target=LABELS)},
    "csv": table(csv_rows()),
    "csv without a header": table(csv_rows(header=False)),
    "csv gzip": {"set.csv.gz": gzip.compress(csv_text(csv_rows()).encode())},
    "csv from Excel": {"SET.CSV": "\ufeff" + csv_text([*csv_rows(), [""] * 9, []], ";", "\r\n")},
    "csv as Unicode text": {"set.txt": csv_text(csv_rows(), "\t", "\r\n").encode("utf-16")},
    "csv in UTF-16": {"set.csv": csv_text(csv_rows()).encode("utf-16")},
    "csv with tabs": {"set.txt": csv_text(csv_rows(), "\t")},
    "csv with spaces": table(csv_rows(header=False), separator=" "),
    "csv padded": table(csv_rows(), separator=", ", end=",\n"),
    "csv quoted": table([[f'"{cell}"' for cell in row] for row in csv_rows()]),
    "csv with a title": table([["Digits, 2027", *[""] * 1024], [], *csv_rows()]),
    "csv with a title only": table([["My digits"], *csv_rows(header=False)]),
    "csv with the header again": table(csv_rows()[:3] + csv_rows()[:1] + csv_rows()[3:]),
    "csv label last": table([[*row[1:], row[0]] for row in csv_rows()]),
    "csv label last, no header": table([[*row[1:], row[0]] for row in csv_rows(header=False)]),
    "csv with an index": table([[str(n - 1) if n else "", *r] for n, r in enumerate(csv_rows())]),
    "csv with numbered columns": table([list(map(str, range(1025))), *csv_rows(header=False)]),
    "csv from savetxt": table([[f"{int(c):.18e}" for c in row] for row in csv_rows(header=False)]),
    "csv with sorted columns": table(zip(*sorted(zip(*csv_rows(), strict=True)), strict=True)),
    "csv with remarks": table(
        [[*row, "" if n % 2 else "note"] for n, row in enumerate(csv_rows())]
    ),
    "csv with a footer": table([*csv_rows(), ["Total", *["900"] * 1024], ["Exported on Monday"]]),
    "csv of fractions": table(scaled(csv_rows(header=False), str)),
    "csv with decimal commas": table(
        scaled(csv_rows(header=False), lambda value: f"{value:.2f}".replace(".", ",")),
        separator=";",
    ),
}
LITTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "._7_1.png": b"\0\5\x16\7",
    "__MACOSX/7/._1.png": b"\0\5\x16\7",
    "Thumbs.db": b"\xd0\xcf\x11\xe0",
    "paper.pdf": b"%PDF-1.4\n",
    "README.txt": "Digits written in 2027.\n",
    "sample_submission.csv": "ImageId,Label\n1,0\n",
}


@pytest.mark.parametrize("form", SAME_SAMPLES)
def test_every_form_gives_the_same_samples_despite_litter(form, tmp_path):
    dataset = open_dataset(write(tmp_path, SAME_SAMPLES[form] | LITTER))

    assert dataset.train is None
    assert dataset.test.labels.tolist() == LABELS
    assert dataset.test.damaged == dataset.notes == ()
    np.testing.assert_array_equal(list(dataset.test.images), IMAGES)


@pytest.mark.parametrize("form", ["zip", "tar", "idx gzip", "optdigits", "npz", "csv"])
def test_a_set_opens_by_its_one_file(form, tmp_path):
    write(tmp_path, SAME_SAMPLES[form])
    assert open_dataset(tmp_path / next(iter(SAME_SAMPLES[form]))).test.labels.tolist() == LABELS


@given(
    images=arrays(np.uint8, (4, 5, 5), elements=st.integers(17, 255)),
    labels=st.lists(st.text('ab,;é"字', min_size=1, max_size=4), min_size=4, max_size=4),
    separator=st.sampled_from(",;\t"),
)
def test_csv_keeps_any_pixels_and_labels(images, labels, separator, tmp_path):
    rows = [["label", *(f"p{n}" for n in range(25))]]
    for label, image in zip(labels, images, strict=True):
        rows.append(['"' + label.replace('"', '""') + '"', *map(str, image.ravel())])
    part = open_dataset(write(tmp_path, table(rows, separator=separator)) / "set.csv").test
    assert part.labels.tolist() == labels
    np.testing.assert_array_equal(list(part.images), images)


def test_unipen_is_upright_and_knows_its_writers(tmp_path):
    part = open_dataset(write(tmp_path, {"pen.tes": files.unipen()})).test

    assert part.labels.tolist() == LABELS
    assert part.writers.tolist() == ["pen.tes 1", "pen.tes 2"] * 3
    seven = part.images[4] > 127
    assert seven[:8].sum() > 2 * seven[-8:].sum()


def test_unipen_segments_may_follow_their_strokes(tmp_path):
    lines = files.unipen().splitlines()
    lines.sort(key=lambda line: line.startswith(".SEGMENT"))
    part = open_dataset(write(tmp_path, {"pen.dat": "\n".join(lines)})).test
    assert [len(trace.strokes[0]) for trace in part.pictures] == [7, 7, 2, 2, 3, 3]


def test_cifar_batches_are_colour_planes_with_named_classes(tmp_path):
    batches = {f"cifar/{name}.bin": files.cifar() for name in ("data_batch_1", "data_batch_2")}
    dataset = open_dataset(write(tmp_path, batches | {"cifar/test_batch.bin": files.cifar()}))

    assert len(dataset.train) == 12
    assert dataset.test.labels.tolist()[::2] == ["airplane", "automobile", "horse"]
    np.testing.assert_array_equal(dataset.test.images[4][..., 0], IMAGES[4])
    assert not dataset.test.images[4][..., 1:].any()


def replaced_line(text, number, line):
    lines = text.splitlines()
    lines[number - 1] = line
    return "\n".join(lines)


TEXTS = SAME_SAMPLES["named text"]
CSV = csv_text(csv_rows())
ONE_DAMAGED = {
    "0_1.txt: line 3": TEXTS | {"0_1.txt": replaced_line(TEXTS["0_1.txt"], 3, "0" * 31)},
    "0_1.txt: the file is empty": TEXTS | {"0_1.txt": ""},
    "0_1.png: the image is truncated": SAME_SAMPLES["named png"]
    | {"0_1.png": files.png(IMAGES[1])[:60]},
    "line 3: has 3 values, not 1,025": {"s.csv": replaced_line(CSV, 3, "0,0,0")},
    "line 3: 'x' is not a pixel": {"s.csv": replaced_line(CSV, 3, "0,x" + ",0" * 1023)},
    "line 3: '300' is not a pixel": {"s.csv": replaced_line(CSV, 3, "0,300" + ",0" * 1023)},
    "'9' is not a pixel value from 0 to 1": {
        "s.csv": replaced_line(
            csv_text(scaled(csv_rows(header=False), lambda v: str(v / 2))), 2, "0,9" + ",0" * 1023
        )
    },
    "line 3: has no label": {"s.csv": replaced_line(CSV, 3, ",0" * 1024)},
    "line 40: expected 32 bits": {"o.tra": replaced_line(files.optdigits(), 40, "0" * 31 + "2")},
    "line 71: the bitmap above": {"o.tra": replaced_line(files.optdigits(), 40, "")},
    "line 20: expected a point": {"p.tra": replaced_line(files.unipen(), 20, "1 x")},
    "x-1: holds NaN": {
        "s.npz": files.npz(x=IMAGES * np.array([1, np.nan, 1, 1, 1, 1])[:, None, None], y=CODES)
    },
}


@pytest.mark.parametrize("message", ONE_DAMAGED)
def test_a_damaged_sample_is_reported_and_the_others_are_kept(message, tmp_path):
    part = open_dataset(write(tmp_path, ONE_DAMAGED[message])).test

    assert part.labels.tolist() == LABELS[1:]
    assert len(part.damaged) == 1
    assert message in part.damaged[0]


IDX_IMAGES, IDX_LABELS = files.mnist()
REFUSED = {
    "labels file is not beside it": {IDX_IMAGES: files.idx(IMAGES)},
    "name the images file": {IDX_LABELS: files.idx(CODES)},
    "holds 5 labels": files.mnist() | {IDX_LABELS: files.idx(CODES[:5])},
    "is cut short for the 6 samples": files.mnist() | {IDX_IMAGES: files.idx(IMAGES)[:-1]},
    "limit of 2,000,000 samples": files.mnist()
    | {IDX_IMAGES: struct.pack(">4I", 0x803, 10**9, 28, 28)},
    "limit of 2,000 MB": files.mnist() | {IDX_IMAGES: struct.pack(">4I", 0x803, 6, 10**5, 10**5)},
    "limit of 2,000,000 characters": {"s.csv.gz": gzip.compress(b"0," * 2_000_000)},
    "limit of 1,000 characters": table([*csv_rows(), ["7" * 100_000, *["0"] * 1024]]),
    "no column of labels": table([row[1:] for row in csv_rows()]),
    "not a square image": table([row[:-7] for row in csv_rows()]),
    "not text in a known encoding": {"s.csv": CSV.encode("utf-16")[:-1]},
    "pickled objects": {"s.npz": files.npz(x=IMAGES, y=np.array(LABELS, object))},
    "no array named images": {"s.npz": files.npz(weights=IMAGES)},
    "download the binary version": {"data_batch_1": b"\x80\x02}"},
    "damaged or cut short": {"s.zip": files.zipped(TEXTS)[:-30]},
    "several archives": {"a.zip": files.zipped(TEXTS), "b.zip": files.zipped(TEXTS)},
    "the file is empty": {"digits.dat": ""},
    "gzip -d": {"optdigits-orig.tra.Z": b"\x1f\x9d\x90BU"},
    "no data set found": {"README": "Nothing here."},
    "no sample could be read": {"0_1.png": "oops", "1_1.png": "oops"},
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause_in_one_line(message, tmp_path):
    with pytest.raises(InputError, match=message) as refusal:
        open_dataset(write(tmp_path, REFUSED[message]))
    assert "\n" not in str(refusal.value)


def test_a_zip_is_refused_by_its_declared_size_before_it_is_unpacked(tmp_path):
    data = bytearray(files.zipped(TEXTS))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 4_100_000_000)
    with pytest.raises(InputError, match="limit of 4,000 MB"):
        open_dataset(write(tmp_path, {"s.zip": bytes(data)}))
