"""Writes the input files with h5py's defaults, and notes what each operation must find in them.

The expected values come from the arrays in memory, so no HDF5 reader has a part in them.
`runner/src/values.rs` describes the same data.
"""

from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .places import DATA

# An operation, a file, and the values that the one finds in the other.
Finding = tuple[str, str, NDArray[Any] | bytes]

COMPRESSED = {"chunks": (16, 128, 128), "shuffle": True, "compression": 4}
RECORD = np.dtype(
    [
        ("id", "<i8"),
        ("time", "<f8"),
        ("energy", "<f4"),
        ("flag", "u1"),
        ("count", "<i4"),
        ("weight", "<f8"),
        ("channel", "<i2"),
    ]
)
ATTRIBUTES = np.dtype([("index", "<i8"), ("scale", "<f8"), ("label", "S8")])


def generate() -> Iterator[Finding]:
    random = np.random.default_rng(5)
    for part in fields, tables, strings, objects:
        yield from part(random)


def write(file: str, datasets: dict[str, Any], **options: Any) -> None:
    with h5py.File(DATA / file, "w") as output:
        for name, values in datasets.items():
            output.create_dataset(name, data=values, **options)


def planes(random: np.random.Generator, times: range) -> tuple[NDArray[Any], NDArray[Any]]:
    """A part of the field, rounded so that it is easy to compress, and hard."""
    y, x = np.ogrid[:512, :512]
    easy, hard = np.empty((2, len(times), 512, 512), np.float32)
    for at, t in enumerate(times):
        plane = 280 + 15 * np.sin(x / 90 + t / 40) * np.cos(y / 70)
        plane += 4 * np.sin((x + y) / 23 - t / 9) + random.normal(0, 0.1, plane.shape)
        easy[at], hard[at] = np.round(plane * 128) / 128, np.round(plane, 2)
    return easy, hard


def fields(random: np.random.Generator) -> Iterator[Finding]:
    easy, hard = planes(random, range(256))
    for name, field in ("easy", easy), ("hard", hard):
        field.tofile(DATA / f"{name}.f32")
        write(f"{name}.h5", {"data": field}, **COMPRESSED)
        yield "read", f"{name}.h5", field

    write("contiguous.h5", {"data": easy})
    yield "read", "contiguous.h5", easy
    yield "read-into", "contiguous.h5", easy

    starts = random.integers(0, (253, 497, 497), (2000, 3))
    starts.astype(np.uint64).tofile(DATA / "slabs.u64")
    slabs = [easy[t : t + 4, row : row + 16, col : col + 16] for t, row, col in starts]
    yield "read-slabs", "easy.h5", np.stack(slabs)
    yield "read-series", "easy.h5", easy[:, 200, 300]

    write("two.h5", {"a": easy[:64], "b": easy[64:128]}, **COMPRESSED)
    yield "read-two", "two.h5", easy[:128]

    write("floats.h5", {"data": hard.ravel()[:5_000_000]})


def tables(random: np.random.Generator) -> Iterator[Finding]:
    grid = random.random((6400, 1000), np.float32)
    write("small-chunks.h5", {"data": grid}, chunks=(8, 8))
    yield "read", "small-chunks.h5", grid

    rows = random.random((200_000, 16), np.float32)
    for file, chunks in ("rows-contiguous.h5", None), ("rows-chunked.h5", (1000, 16)):
        write(file, {"data": rows}, chunks=chunks)
        yield "read-rows", file, rows

    counts = random.integers(-(2**15), 2**15, 32 << 20, np.int16)
    write("big-endian.h5", {"data": counts.astype(">i2")})
    yield "read-f64", "big-endian.h5", counts.astype("<f8")

    records = np.empty(2_000_000, RECORD)
    for name in RECORD.names or ():
        records[name] = random.random(len(records)) * 250
    write("records.h5", {"data": records})
    yield "read-records", "records.h5", records
    yield "read-times", "records.h5", records["time"]

    appended = random.random(100_000)
    appended.tofile(DATA / "appended.f64")
    yield "read-f64", "appended.h5", appended

    small = random.random((10, 100), np.float32)
    write("small.h5", {f"d{index}": values for index, values in enumerate(small)})
    yield "open-small", "small.h5", np.tile(small, (500, 1))


def strings(random: np.random.Generator) -> Iterator[Finding]:
    lengths = random.integers(9, 38, 1_000_000)
    tail = "abcdefghijklmnopqrstuvwxyzABC"
    values = [f"{index:07}-{tail}"[:length] for index, length in enumerate(lengths)]
    text = "".join(f"{value}\n" for value in values).encode()
    (DATA / "strings.txt").write_bytes(text)
    write("strings.h5", {"data": values}, dtype=h5py.string_dtype())
    yield "read-strings", "strings.h5", text


def object_contents() -> tuple[NDArray[Any], NDArray[Any]]:
    """The values and the attributes of each small dataset."""
    indexes = np.arange(500 * 99)
    values = (indexes[:, None] + np.arange(4)).astype(np.float32)
    return values, np.array([(index, index / 2, f"n{index:07}") for index in indexes], ATTRIBUTES)


def write_objects(output: Any, values: NDArray[Any], attributes: NDArray[Any]) -> None:
    for number, members in enumerate(np.arange(len(values)).reshape(-1, 99)):
        group = output.create_group(f"g{number:03}")
        for member, index in enumerate(members):
            dataset = group.create_dataset(f"d{member:02}", data=values[index])
            for name in ATTRIBUTES.names or ():
                dataset.attrs[name] = attributes[name][index]


def objects(_: np.random.Generator) -> Iterator[Finding]:
    values, attributes = object_contents()
    with h5py.File(DATA / "objects.h5", "w") as output:
        write_objects(output, values, attributes)
    yield "visit-objects", "objects.h5", attributes
    yield "read-object-values", "objects.h5", values
