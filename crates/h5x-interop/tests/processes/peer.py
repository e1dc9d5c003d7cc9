"""libhdf5 as another process, for the tests beside this file. It answers each line with a line."""

import sys

import h5py
import numpy as np

COLUMNS = 6


def rows(first, end):
    return np.arange(first * COLUMNS + 1, end * COLUMNS + 1, dtype="<u4").reshape(-1, COLUMNS)


def answer(*words):
    print(*words, flush=True)


def first_rows(words):
    return {name: int(first) for name, first in (word.split("=") for word in words)}


def follow(path, *words):
    """For each number, checks that many last rows of each dataset, and says how many it has."""
    firsts = first_rows(words)
    with h5py.File(path, "r", swmr=True) as file:
        datasets = {name: file[name] for name in firsts}
        answer("ready")
        for tail in map(int, sys.stdin):
            counts = []
            for name, dataset in datasets.items():
                dataset.refresh()
                end = len(dataset)
                first = max(end - tail, firsts[name])
                np.testing.assert_array_equal(dataset[first:end], rows(first, end), name)
                counts.append(end - firsts[name])
            answer(*counts)


def write(path, cache_size, *words):
    """For each number, adds that many rows to each dataset."""
    with h5py.File(path, "w", libver="latest", rdcc_nbytes=int(cache_size)) as file:
        datasets = [
            file.create_dataset(
                name,
                (first, COLUMNS),
                "<u4",
                maxshape=(None, None if "tree" in name else COLUMNS),
                chunks=(4, 2),
                **({"shuffle": True, "compression": 1} if "filtered" in name else {}),
            )
            for name, first in first_rows(words).items()
        ]
        file.swmr_mode = True
        answer("ready")
        for count in map(int, sys.stdin):
            for dataset in datasets:
                first = len(dataset)
                dataset.resize(first + count, axis=0)
                dataset[first:] = rows(first, first + count)
                dataset.flush()
            answer("flushed")


def hold(path, mode):
    """Keeps the file open until the input ends."""
    try:
        file = h5py.File(path, mode)
    except BlockingIOError:
        answer("locked")
    except OSError as error:
        answer("marked" if "already open for write" in str(error) else error)
    else:
        answer("open")
        sys.stdin.read()
        file.close()


{"follow": follow, "write": write, "hold": hold}[sys.argv[1]](*sys.argv[2:])
