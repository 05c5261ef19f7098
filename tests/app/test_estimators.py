"""The adapters that need no browser, against the real libraries."""

import cv2
import numpy as np
import pytest
import sklearn.cluster

from referee.app.adapters.clusters import KMeans
from referee.app.adapters.geometry import similarity


@pytest.mark.parametrize("seed", range(20))
def test_a_similarity_is_opencvs(seed):
    random = np.random.default_rng(seed)
    before = random.uniform(0, 200, (60, 2)).astype(np.float32)
    after = before @ [[0.99, 0.05], [-0.05, 0.99]] + [3, -2] + random.normal(0, 0.3, (60, 2))
    after[: 2 * seed] += random.normal(0, 9, (2 * seed, 2))
    after = after.astype(np.float32)
    real, agreeing = cv2.estimateAffinePartial2D(before, after, None, cv2.RANSAC, 0.7, 100)
    fit, mask = similarity(before, after, 0.7, 100)
    assert np.array_equal(mask, agreeing)
    np.testing.assert_allclose(fit, real, atol=1e-3)


def test_one_point_has_no_similarity():
    assert similarity(np.ones((5, 2)), np.ones((5, 2)), 0.7, 100)[0] is None


@pytest.mark.parametrize("seed", range(20))
def test_two_groups_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    count = 3 + seed
    colours = np.array([[0.2, 0.2, 0.7], [0.5, 0.3, 0.2]])[np.arange(count) % 3 // 2]
    colours += random.normal(0, 0.06, (count, 3))
    weights = random.uniform(0.2, 3, count)
    ours, real = (
        kind(2, n_init=5, random_state=0).fit_predict(colours, sample_weight=weights)
        for kind in (KMeans, sklearn.cluster.KMeans)
    )
    assert list(ours == ours[0]) == list(real == real[0])
