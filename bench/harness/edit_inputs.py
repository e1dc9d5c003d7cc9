"""Writes the files that the editing workloads change, and notes what must be found in them after.

`runner/src/edits.rs` describes the same changes.
"""

from collections.abc import Iterator

import h5py
import numpy as np

from .inputs import Finding
from .places import DATA

# What h5py writes by default, and what libhdf5 2 does.
FORMATS = ("earliest", "v108")


def generate() -> Iterator[Finding]:
    small = np.fromfile(DATA / "slabs.u64", np.uint64).reshape(-1, 3)[:200]
    large = np.array([(t, 0, 0) for t in range(4, 256, 32)])
    for name, starts, shape in ("small", small, (4, 16, 16)), ("large", large, (8, 512, 512)):
        field = np.fromfile(DATA / "easy.f32", np.float32).reshape(256, 512, 512)
        noise = np.arange(len(starts) * np.prod(shape), dtype=np.uint32) * 2654435761 >> 26
        for start, slab in zip(starts.tolist(), noise.reshape(-1, *shape), strict=True):
            box = tuple(slice(first, first + n) for first, n in zip(start, shape, strict=True))
            field[box] = 280 + slab / 128
        yield "read", f"{name}-slabs-overwritten", field

    for version in FORMATS:
        for count in 1000, 100_000, 1_000_000:
            write_many(count, version)
    yield "read-object-values", "half-deleted", np.arange(1, 100_000, 2, dtype=np.float32) * 10
    yield "read-added", "added", np.arange(20, dtype=np.float32)


def write_many(count: int, version: str) -> None:
    """One group of datasets, each of which holds the number in its name."""
    space = h5py.h5s.create_simple((1,))
    options = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    options.set_obj_track_times(False)
    with h5py.File(DATA / f"{count}-{version}.h5", "w", libver=(version, "latest")) as output:
        group = output.create_group("many").id
        for number in range(0, 1_000_000, 1_000_000 // count):
            dataset = h5py.h5d.create(group, b"d%06d" % number, h5py.h5t.IEEE_F32LE, space, options)
            dataset.write(space, space, np.array([number], np.float32))
