"""NumPy judges the indexes."""

import random

import numpy as np
import pytest
from beside_h5py import plain
from conftest import CUBE


@pytest.fixture(params=["contiguous", "run/chunked"])
def cube(file, request):
    return file[request.param]


def random_part(draw, length, kinds):
    bound = lambda: draw.choice([None, draw.randint(-length - 2, length + 2)])  # noqa: E731
    position = lambda: draw.randrange(-length, length)  # noqa: E731
    match draw.choice(kinds):
        case "integer":
            return draw.choice([int, np.int8, np.array])(position())
        case "slice":
            return slice(bound(), bound(), draw.choice([None, 1, 2, 5, 99, -1, -3]))
        case "list":
            return draw.choice([list, np.array])([position() for _ in range(draw.randint(1, 15))])
        case "mask":
            return np.array([draw.random() < 0.3 for _ in range(length)])


def test_basic_indexes(cube):
    draw = random.Random(1)
    for _ in range(500):
        index = [random_part(draw, length, ["integer", "slice"]) for length in CUBE.shape]
        start = draw.randint(0, 3)
        if draw.random() < 0.5:
            index[start : draw.randint(start, 3)] = [...]
        if draw.random() < 0.3:
            index.insert(draw.randint(0, len(index)), None)
        expected = CUBE[tuple(index)]
        assert plain(cube[tuple(index)]) == plain(expected[()]), index


def test_lists_select_along_their_own_axes(cube):
    draw = random.Random(2)
    for _ in range(500):
        index = [random_part(draw, n, ["integer", "slice", "list", "mask"]) for n in CUBE.shape]
        expected = CUBE
        for axis in reversed(range(3)):
            expected = expected[(slice(None),) * axis + (index[axis],)]
        assert plain(cube.oindex[tuple(index)]) == plain(expected), index
        if sum(np.ndim(part) for part in index) < 2:
            assert plain(cube[tuple(index)]) == plain(expected), index


@pytest.mark.parametrize(
    "index",
    [
        [],
        range(2, 5),
        CUBE % 7 == 0,
        CUBE < 0,
        np.array([[3, 1], [1, 0]]),
        np.array([9, 2, 9], ">u8"),
        np.arange(10)[::-3],
        (slice(None, None, -1), [[2], [1]], slice(None, None, -2)),
    ],
)
def test_other_indexes(cube, index):
    assert plain(cube[index]) == plain(CUBE[index])


@pytest.mark.parametrize(
    ("index", "error"),
    [
        (12, IndexError),
        (-13, IndexError),
        (2**70, IndexError),
        ([0, 12], IndexError),
        (np.array([2**64 - 1], "u8"), IndexError),
        ((0, 0, 0, 0), ValueError),
        ((..., ...), ValueError),
        (slice(None, None, 0), ValueError),
        ("field", ValueError),
        (1.0, TypeError),
        ([1.0], TypeError),
        (([0], [0]), TypeError),
        (np.ones(3, bool), TypeError),
        (np.ones((12, 10), bool), TypeError),
    ],
)
def test_wrong_indexes(cube, index, error):
    with pytest.raises(error):
        cube[index]


@pytest.mark.parametrize(
    ("shape", "source", "place"),
    [
        (CUBE.shape, None, None),
        ((10, 8), 3, None),
        ((4, 10, 8), np.s_[5], np.s_[2]),
        ((20, 20), np.s_[:, 2, 1:7], np.s_[3:15, 2:20:3]),
        ((3, 10, 8), np.s_[[7, 0, 7]], None),
        ((12, 10, 8), np.s_[1:3], np.s_[[9, 4]]),
        ((5, 8), np.s_[0, 0], None),
        ((5, 8), np.s_[0, :0], np.s_[:0]),
    ],
)
@pytest.mark.parametrize(("dtype", "order"), [("f4", "C"), (">i8", "C"), ("f4", "F"), ("O", "C")])
def test_read_direct(cube, shape, source, place, dtype, order):
    found, expected = (np.full(shape, -1, dtype, order) for _ in range(2))
    cube.read_direct(found, source, place)
    expected[... if place is None else place] = CUBE[... if source is None else source]
    assert np.array_equal(found, expected)


def test_read_direct_refuses(cube):
    with pytest.raises(ValueError, match="broadcast"):
        cube.read_direct(np.zeros((8, 10, 12), "f4"))
    frozen = np.frombuffer(bytes(32), "f4")
    with pytest.raises(ValueError, match="read-only"):
        cube.read_direct(frozen, np.s_[1, 1])
    assert not frozen.any()
