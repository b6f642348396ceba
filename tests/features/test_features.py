from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from digitpad.bitmap.bits import pack
from digitpad.datasets.named import builtin
from digitpad.features.deformation import deformation
from digitpad.features.embedding import embed, open_embedder
from digitpad.features.hog import hog
from digitpad.features.metrics import METRICS
from digitpad.features.smoothing import smooth
from digitpad_assets import FOLDER


@st.composite
def bitmaps(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    return rng.random((32, 32)) < draw(st.sampled_from([0, 0.02, 0.3, 0.9, 1]))


def test_the_shipped_vectors_are_those_of_the_shipped_bitmaps():
    some = builtin().take(slice(None, None, 450))
    gaps = embed(some.packed).astype(int) - some.derived["learned"]
    assert np.abs(gaps).max() <= 1  # another processor may round the other way
    assert np.count_nonzero(gaps) < gaps.size / 100


def test_the_assets_have_every_source_and_stay_within_20_megabytes():
    exemplars = builtin()
    assert set(exemplars.sources) == {"mnist", "strokes", "font"}
    assert len(set(exemplars.ids)) == len(exemplars) == 90_000
    assert sum(file.stat().st_size for file in FOLDER.glob("*.*")) < 20_000_000


@pytest.mark.parametrize("name", METRICS)
def test_a_vector_does_not_depend_on_its_batch(name):
    packed, metric = builtin().packed[::2000], METRICS[name]
    alone = np.vstack([metric.vectors(packed[n : n + 1], 1.0) for n in range(len(packed))])
    np.testing.assert_array_equal(metric.vectors(packed, 1.0), alone)


@given(bitmaps(), st.floats(0.3, 3))
def test_smoothing_is_a_gaussian_blur(bitmap, sigma):
    plain = ndimage.gaussian_filter(255.0 * bitmap, sigma, mode="constant", truncate=8)
    np.testing.assert_allclose(smooth(pack(bitmap), sigma).reshape(32, 32), plain, atol=2.5)


@given(bitmaps(), bitmaps())
def test_deformation_agrees_with_its_definition(query, exemplar):
    def gradients(bitmap):
        framed = np.pad(bitmap.astype(int), 5)
        return np.array([ndimage.sobel(framed, axis, mode="constant") for axis in (0, 1)])

    ours, theirs = gradients(query), gradients(exemplar)
    costs = [
        ndimage.convolve(((ours - np.roll(theirs, (dy, dx), (1, 2))) ** 2).sum(0), np.ones((3, 3)))
        for dy in range(-2, 3)
        for dx in range(-2, 3)
    ]
    plain = np.sqrt(np.min(costs, axis=0)[5:-5, 5:-5].sum())
    assert deformation(pack(query), pack(exemplar)[np.newaxis])[0, 0] == pytest.approx(plain)


def test_hog_files_an_edge_under_its_direction_and_its_place():
    image = np.zeros((1, 24, 36))
    image[0, :, 33:] = 1
    histograms = hog(image).reshape(8, 6, 6)
    assert np.linalg.norm(histograms) == pytest.approx(1, abs=1e-3)
    assert not histograms[1:].any()
    assert (histograms[0].argmax(axis=1) == 5).all()
    np.testing.assert_allclose(
        hog(image.transpose(0, 2, 1)).reshape(8, 6, 6)[2].T, histograms[0], atol=1e-5
    )


def test_a_large_batch_may_follow_a_first_small_one():
    """On Windows, this ends the process if OpenCV 5 runs both on one net."""
    network, packed = open_embedder(FOLDER / "embedding.onnx"), builtin().packed[:32]
    for count in (1, 12, 13, 32, 1):
        np.testing.assert_array_equal(embed(packed[:count], network), embed(packed)[:count])


def test_threads_may_embed_at_once():
    parts = np.split(builtin().packed[:512], 8)
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(embed, parts)), list(map(embed, parts)))
