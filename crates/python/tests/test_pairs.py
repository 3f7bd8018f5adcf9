"""`jostle.pairs`, against SciPy and a double loop."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial import cKDTree

import jostle


def double_loop(xy, radius, box=(None, None)):
    radius = np.broadcast_to(radius, len(xy))
    offsets = xy[:, None] - xy
    for axis, period in enumerate(box):
        if period:
            offsets[..., axis] -= period * np.round(offsets[..., axis] / period)
    return np.argwhere(np.triu((offsets**2).sum(axis=2) < (radius[:, None] + radius) ** 2, 1))


@pytest.mark.parametrize("box", [None, (300, 200)])
@pytest.mark.parametrize("radius", [0.2, 0.5, 1.5])
def test_it_finds_exactly_scipys_pairs(rng, box, radius):
    xy = rng.uniform(0, (300, 200), (50_000, 2))
    expected = cKDTree(xy, boxsize=box).query_pairs(2 * radius, output_type="ndarray")
    found = jostle.pairs(xy, radius, box)
    assert found.dtype == np.int64
    assert found.flags.writeable
    assert_array_equal(found, expected[np.lexsort(expected.T[::-1])])


@pytest.mark.parametrize("box", [(None, None), (20, 9), (None, 9), (20, None), (1.5, 0.3)])
def test_any_mix_of_sizes_matches_a_double_loop(rng, box):
    for count in [*range(12), 40, 100, 500]:
        for spread in 1, 3, 100, 1e12:
            xy = rng.uniform(-15, 25, (count, 2))
            radius = rng.uniform(0.5, 6) * spread ** -rng.random(count) * (rng.random(count) > 0.1)
            assert_array_equal(jostle.pairs(xy, radius, box), double_loop(xy, radius, box))


def test_small_discs_far_from_the_origin_keep_their_digits(rng):
    xy = (5e8, -9e8) + rng.random((600, 2)) * 1e-3
    expected = double_loop(xy, 2e-5)
    assert len(expected) > 100
    assert_array_equal(jostle.pairs(xy, 2e-5), expected)


def test_outliers_and_lines_are_found_whole():
    line = np.column_stack([np.zeros(100_000), np.arange(100_000)])
    expected = np.column_stack([np.arange(99_999), np.arange(1, 100_000)])
    for xy in line, line[:, ::-1]:
        assert_array_equal(jostle.pairs(np.vstack([xy, (1e9, -1e9)]), 0.6), expected)


def test_touching_is_not_overlap():
    lattice = np.argwhere(np.ones((8, 8)))
    assert jostle.pairs(lattice, 0.5, box=8).shape == (0, 2)
    padded = jostle.pairs(lattice, 0.5 + 1e-12, box=8)
    assert set(map(tuple, padded.tolist())) == cKDTree(lattice, boxsize=8).query_pairs(1)
    assert jostle.pairs(np.zeros((5, 2)), [0, -0.0, 0, 0, 0]).shape == (0, 2)


def test_the_limit_on_pairs_is_exact():
    for box in None, (1, 1):
        assert len(jostle.pairs(np.zeros((100, 2)), 1, box, max_pairs=4950)) == 4950
        with pytest.raises(ValueError, match="more than 4949 pairs"):
            jostle.pairs(np.zeros((100, 2)), 1, box, max_pairs=4949)
    for count in 1, 2, 3:
        total = count * (count - 1) // 2
        assert len(jostle.pairs(np.zeros((count, 2)), 1, 1, max_pairs=total)) == total


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(0, 0), (np.nan, 0)], 1), "row 1: position"),
        (([(0, 0), (0, 2e9)], 1), "row 1: position"),
        (([(0, 0), (1, 0)], [1, -1]), "row 1: radius is -1"),
        (([(0, 0), (1, 0)], [1, 1, 1]), "radius has 3 rows"),
        (([(0, 0), (1,)], 1), "row 1"),
        ((np.zeros((4, 3)), 1), r"xy has shape \(4, 3\)"),
        ((np.zeros((4, 3, 2)), 1), "one axis of rows"),
        (([(0, 0)], 1, (0, 5)), "box"),
        (([(0, 0)], 1, (np.nan, 5)), "box"),
        (([(0, 0)], 1, (1, 2, 3)), "box"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        jostle.pairs(*arguments)
