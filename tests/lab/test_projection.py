import numpy as np
import pytest
from scipy.spatial.distance import pdist

from digitpad.bitmap.bits import unpack
from digitpad.features.metrics import METRICS
from digitpad.lab.projection import Projection
from digitpad.recognition.settings import Settings
from support.lab import digits


@pytest.fixture(scope="module")
def exemplars():
    return digits(100).normalised()


@pytest.mark.parametrize("method", ["pca", "mds"])
@pytest.mark.parametrize("metric", METRICS)
def test_a_copy_lands_on_its_exemplar_and_a_digit_keeps_together(exemplars, metric, method):
    projection = Projection(exemplars, Settings(metric=metric), method)
    size = np.ptp(projection.xy)
    np.testing.assert_allclose(
        projection.place(exemplars.take(slice(3))), projection.xy[:3], atol=size / 1000
    )
    apart, alike = pdist(projection.xy), pdist(exemplars.labels.astype(int)[:, None]) == 0
    assert apart[alike].mean() < 0.7 * apart[~alike].mean()


def test_mds_keeps_the_metrics_distances_better_than_pca(exemplars):
    true = np.sqrt(pdist(unpack(exemplars.packed).reshape(100, -1), "cityblock"))
    settings = Settings(metric="euclidean", smoothing=0)
    pca, mds = (pdist(Projection(exemplars, settings, method).xy) for method in ("pca", "mds"))
    assert np.square(mds - true).sum() < 0.7 * np.square(pca - true).sum()
