"""Random rows, one at a time, from two threads or forked workers, as a training loader reads."""

import multiprocessing
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import h5x
import numpy as np
from numpy.typing import NDArray

from .places import DATA

WORKERS = 2
CHECKED_ROWS = 200
POOLS: dict[str, Callable[[int], ThreadPoolExecutor | ProcessPoolExecutor]] = {
    "threads": ThreadPoolExecutor,
    "forks": partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("fork")),
}


class Table(NamedTuple):
    shape: tuple[int, ...]
    dtype: str
    options: dict[str, Any]
    reads: int

    def values(self) -> NDArray[Any]:
        levels = np.random.default_rng(3).integers(0, 32, self.shape, np.uint8)
        return levels.astype(self.dtype)


TABLES = {
    "contiguous": Table((250_000, 128), "f4", {}, 100_000),
    "chunked": Table((250_000, 128), "f4", {"chunks": (256, 128)}, 20_000),
    "compressed": Table((250_000, 128), "f4", {"chunks": (256, 128), "compression": 4}, 5_000),
    "images": Table((10_000, 64, 64, 3), "u1", {"chunks": (1, 64, 64, 3), "compression": 4}, 5_000),
}


def work(path: Path, with_h5x: bool, rows: list[int]) -> tuple[float, float, int]:
    """Returns when it began and ended, and a digest of some rows."""
    began = time.monotonic()
    with (h5x.File if with_h5x else h5py.File)(path) as file:
        dataset = file["data"]
        for row in rows:
            dataset[row]
        ended = time.monotonic()
        return began, ended, zlib.crc32(np.stack([dataset[row] for row in rows[:CHECKED_ROWS]]))


def run(path: Path, pool: str, rows: list[list[int]], digests: list[int], with_h5x: bool) -> float:
    with POOLS[pool](WORKERS) as workers:
        began, ended, found = zip(*workers.map(partial(work, path, with_h5x), rows))
    if list(found) != digests:
        raise SystemExit(f"{path.name}: wrong values")
    return float(max(ended) - min(began))


def workloads(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, Callable[[bool], float]]]:
    for name, table in TABLES.items():
        pools = [pool for pool in POOLS if is_wanted(f"loader-{name}-{pool}")]
        if not pools:
            continue
        path, values = DATA / f"loader-{name}.h5", table.values()
        if not path.exists():
            DATA.mkdir(parents=True, exist_ok=True)
            with h5py.File(unfinished := path.with_suffix(".part"), "w") as file:
                file.create_dataset("data", data=values, **table.options)
            unfinished.rename(path)
        # No row comes twice, as in one epoch.
        order = np.random.default_rng(4).permutation(len(values))
        rows = order[: WORKERS * table.reads].reshape(WORKERS, -1).tolist()
        digests = [zlib.crc32(values[each[:CHECKED_ROWS]]) for each in rows]
        del values
        for pool in pools:
            yield f"loader-{name}-{pool}", partial(run, path, pool, rows, digests)
