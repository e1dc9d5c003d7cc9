"""Writes the second file of each pair that `diff` compares, from the files of `inputs.py`."""

import shutil
from collections.abc import Iterator

import h5py

from .inputs import Finding
from .places import DATA


def generate() -> Iterator[Finding]:
    for name in "easy", "records", "strings", "objects":
        shutil.copyfile(DATA / f"{name}.h5", DATA / f"{name}-copy.h5")

    shutil.copyfile(DATA / "easy.h5", DATA / "easy-changed.h5")
    with h5py.File(DATA / "easy-changed.h5", "r+") as file:
        field = file["data"][...]
        for position in (3, 5, 7), (100, 200, 300), (255, 511, 511):
            file["data"][position] += 1

    with h5py.File(DATA / "easy-rechunked.h5", "w") as file:
        file.create_dataset("data", data=field, chunks=(4, 256, 256), shuffle=True, compression=1)
    # The stock tool's report is the check, so there are no values to expect.
    yield from ()
