import numpy as np
import pytest
from PIL import Image

from digitpad.bitmap.normalise import normalise
from digitpad.datasets.open import open_dataset
from digitpad.datasets.sections import Role, Unlabelled
from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from support import files
from support.files import IMAGES, LABELS, csv_rows, csv_text, named, write

PNG = files.png(IMAGES[0])


def images_at(folder, names):
    return write(folder, dict.fromkeys(names.split(), PNG))


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("7/writer1_3.png 8/writer2_3.png", "7 8"),
        ("7/20240105_001.png 8/20240105_002.png", "7 8"),
        ("7/1_1.png 8/1_2.png", "7 8"),
        ("7/ada/a.png 8/bob/a.png", "7 8"),
        ("7/a.png", "7"),
        ("7_1.png", "7"),
        ("ada/7_1.png bob/8_1.png", "7 8"),
        ("7_ada_1.png 8_bob_1.png", "7 8"),
        ("7_1(1).png 8_1.png", "7 8"),
        ("all/cat_1.png all/minus_sign_1.png", "cat minus_sign"),
        ("七/a.png 八/a.png", "七 八"),
        ("10/a.png 11/a.png", "10 11"),
        ("bus/a.png train/a.png", "bus train"),
        ("cat/IMG_001.png dog/IMG_002.png", "cat dog"),
    ],
)
def test_labels_come_from_folders_or_names(names, labels, tmp_path):
    dataset = open_dataset(images_at(tmp_path, names))
    assert dataset.train is None
    assert dataset.test.labels.tolist() == labels.split()


@pytest.mark.parametrize(
    "names",
    [
        "20240105_001.png 20240105_002.png",
        "20240105_001.png 20240106_001.png",
        "IMG_0001.jpg DSC_0002.jpg",
        "receipt_1.png receipt_2.png",
        "2024-01-05/a.png 2024-01-06/a.png",
        "100APPLE/IMG_1.png 101APPLE/IMG_2.png",
        "train/a.png test/b.png",
        "1.png 2.png",
    ],
)
def test_dates_and_camera_names_are_not_labels(names, tmp_path):
    with pytest.raises(Unlabelled, match="digitpad predict"):
        open_dataset(images_at(tmp_path, names))


def test_an_image_without_a_label_is_reported(tmp_path):
    part = open_dataset(images_at(tmp_path, "7/a.png 8/a.png preview.png")).test
    assert len(part) == 2
    assert "preview.png: neither its name nor its folder" in part.damaged[0]


@pytest.mark.parametrize(
    ("names", "writers"),
    [
        ("7/writer1-3.png 8/writer2-3.png", ["writer1", "writer2"]),
        ("class/ada/7_1.png class/bob/7_1.png", ["ada", "bob"]),
        ("ada/7/a.png bob/7/a.png", ["ada", "bob"]),
        ("train/7_1.png test/7_1.png", None),
        ("all/7_1.png all/8_1.png", None),
    ],
)
def test_writers_are_kept_where_known(names, writers, tmp_path):
    found = open_dataset(images_at(tmp_path, names)).writers
    assert (found if found is None else found.tolist()) == writers


def few(files_by_name):
    return dict(list(files_by_name.items())[:2])


TWO_PARTS = {
    "the book": named("trainingDigits/{label}_{n}.png") | few(named("testDigits/{label}_{n}.png")),
    "one folder down": named("my_test/Train/{label}/{n}.png")
    | few(named("my_test/TEST/{label}/{n}.png")),
    "validation": named("train/{label}/{n}.png") | few(named("val/{label}/{n}.png")),
    "two zips": {
        "train.zip": files.zipped(named("{label}/{n}.png")),
        "test.zip": files.zipped(few(named("{label}/{n}.png"))),
    },
    "two tables": {
        "mnist_train.csv": csv_text(csv_rows()),
        "mnist_test.csv": csv_text(csv_rows()[:3]),
    },
    "keras": {
        "m.npz": files.npz(x_train=IMAGES, y_train=LABELS, x_test=IMAGES[:2], y_test=LABELS[:2])
    },
}


@pytest.mark.parametrize("layout", TWO_PARTS)
def test_parts_are_found_by_their_usual_names(layout, tmp_path):
    dataset = open_dataset(write(tmp_path, TWO_PARTS[layout]))

    assert dataset.train.labels.tolist() == LABELS
    assert dataset.test.labels.tolist() == LABELS[:2]
    assert len(dataset) == 8
    assert len(open_dataset(tmp_path, only=Role.TRAIN)) == 6
    assert len(open_dataset(tmp_path, only=Role.TEST)) == 2


def test_kaggles_unlabelled_test_table_is_left_out_with_a_note(tmp_path):
    unlabelled = csv_text([row[1:] for row in csv_rows()])
    write(tmp_path, {"train.csv": csv_text(csv_rows()), "test.csv": unlabelled})

    for only in (None, Role.TEST):
        dataset = open_dataset(tmp_path, only=only)
        assert dataset.train is None
        assert dataset.test.labels.tolist() == LABELS
        assert len(dataset.notes) == 1
        assert "test.csv" in dataset.notes[0]


def test_samples_outside_both_parts_are_left_out_with_a_note(tmp_path):
    dataset = open_dataset(images_at(tmp_path, "train/7_1.png test/7_1.png extra/7_1.png"))
    assert len(dataset) == 2
    assert dataset.notes == ("extra: left out, being neither training nor test data",)


def test_a_link_back_up_repeats_nothing(tmp_path):
    (images_at(tmp_path, "7/a.png 8/a.png") / "7" / "loop").symlink_to(tmp_path)
    assert len(open_dataset(tmp_path).test) == 2


@pytest.mark.parametrize("side", [32, 300])
@pytest.mark.parametrize("mode", ["1", "L", "P", "RGBA", "I;16"])
def test_a_sample_gets_the_bitmap_that_its_file_gets(side, mode, tmp_path):
    Image.fromarray(255 - files.grey("7", side=side)).convert(mode).save(tmp_path / "7_1.png")
    bitmaps = open_dataset(tmp_path).test.bitmaps()
    assert bitmaps.any()
    np.testing.assert_array_equal(bitmaps[0], normalise(to_ink(tmp_path / "7_1.png")))


def test_raw_pixels_of_two_sizes_are_refused(tmp_path):
    write(tmp_path, {"0_1.png": PNG, "7_1.png": files.photo("7")})
    with pytest.raises(InputError, match=r"32x32 grey.*96x96 grey"):
        open_dataset(tmp_path).test.raw()


@pytest.mark.parametrize(
    ("name", "train", "test", "labels", "writers"),
    [
        ("book/digits.zip", 1934, 946, 10, None),
        ("optdigits", 3823, 1797, 10, None),
        ("pendigits", 7494, 3498, 10, 44),
        ("mnist", 60000, 10000, 10, None),
        ("scans.zip", 0, 1400, 10, 7),
        ("symbols.zip", 0, 1600, 8, None),
        ("cifar10", 5000, 1000, 10, None),
    ],
)
def test_public_sets_have_their_published_sizes(name, train, test, labels, writers, public_data):
    dataset = open_dataset(public_data / name)

    assert (len(dataset.train or ()), len(dataset.test)) == (train, test)
    assert len(dataset.test.label_counts()) == labels
    assert dataset.damaged == ()
    assert (dataset.writers is None and not writers) or (len(set(dataset.writers)) == writers)
