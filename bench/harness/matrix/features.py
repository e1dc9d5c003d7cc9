"""The features of the matrix, and the generator of their files."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from numpy.typing import NDArray

from ..places import DATA

# The package's annotations hide its public names.
PLUGINS: Any = hdf5plugin
COLUMNS = 500
# The rows of each size of input.
SIZES = {"tiny": 4, "large": 4000}
NESTED = np.dtype([("place", [("x", "f4"), ("y", ">i2")]), ("flags", "u1", 5), ("tag", "S8")])
RECORD = np.dtype([("id", "i4"), ("name", h5py.string_dtype()), ("vector", "f4", 3)])


def floats(rows: int) -> NDArray[Any]:
    """Random walks, kept to two decimals as an instrument might."""
    steps = np.random.default_rng(1).normal(size=(rows, COLUMNS))
    return np.round(steps.cumsum(axis=1), 2).astype("f4")


def integers(rows: int) -> NDArray[Any]:
    return (floats(rows) * 10).astype("i4")


def ragged(rows: int, item: Callable[[int], Any]) -> NDArray[Any]:
    values = np.empty(rows * 10, object)
    for index in range(len(values)):
        values[index] = item(index)
    return values


def run_of(index: int) -> NDArray[Any]:
    return np.arange(index % 9 + 1, dtype="i4")


def runs_of(index: int) -> NDArray[Any]:
    return ragged(1, lambda part: run_of(index + part))[: index % 3 + 2]


def records(rows: int) -> NDArray[Any]:
    return np.array([(n, f"sample {n}", (n, 1, 2)) for n in range(rows * 10)], RECORD)


def nested(rows: int) -> NDArray[Any]:
    values = np.ones(rows * 100, NESTED)
    values["place"]["x"] = floats(rows)[:, :100].ravel()
    return values


Maker = Callable[[Any, int], object]


def plain(values: Callable[[int], Any] = floats, **options: Any) -> Maker:
    return lambda file, rows: file.create_dataset("data", data=values(rows), **options)


def tiled(**options: Any) -> Maker:
    return lambda file, rows: plain(chunks=(min(rows, 100), 100), **options)(file, rows)


def short_floats(size: int, exponent: int, **options: Any) -> Maker:
    def make(file: Any, rows: int) -> None:
        datatype, mantissa = h5py.h5t.IEEE_F32LE.copy(), size * 8 - 1 - exponent
        datatype.set_fields(size * 8 - 1, mantissa, exponent, 0, mantissa)
        datatype.set_precision(size * 8)
        datatype.set_size(size)
        datatype.set_ebias(2 ** (exponent - 1) - 1)
        plain(dtype=h5py.Datatype(datatype), **options)(file, rows)

    return make


def packed_bits(file: Any, rows: int) -> None:
    datatype, creation = h5py.h5t.STD_I32LE.copy(), h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    datatype.set_precision(20)
    creation.set_filter(h5py.h5z.FILTER_NBIT)
    plain(integers, dtype=h5py.Datatype(datatype), chunks=True, dcpl=creation)(file, rows)


def virtual(file: Any, rows: int) -> None:
    layout, step = h5py.VirtualLayout((rows, COLUMNS), "f4"), max(rows // 50, 2)
    for start in range(0, rows, step):
        source = Path(file.filename).with_name(f"source-{rows}-{start}.h5")
        with h5py.File(source, "w") as part:
            part["data"] = floats(step) + start
        layout[start : start + step] = h5py.VirtualSource(source.name, "data", (step, COLUMNS))
    file.create_virtual_dataset("data", layout)


def external(file: Any, rows: int) -> None:
    raw = Path(file.filename).with_suffix(".raw")
    plain(external=[(raw, 0, rows * COLUMNS * 4)])(file, rows)


def unwritten(file: Any, rows: int) -> None:
    file.create_dataset("data", (rows, COLUMNS), "f4", chunks=True, fillvalue=3)


def references(file: Any, rows: int) -> None:
    targets = [file.create_group(f"g{n}").ref for n in range(rows // 4)]
    file.create_dataset("data", data=targets * 40, dtype=h5py.ref_dtype)


def objects(file: Any, rows: int) -> None:
    for n in range(rows // 2):
        file.create_dataset(f"g{n % 7}/h{n % 5}/d{n}", data=run_of(n)).attrs["units"] = "m"


def attributes(file: Any, rows: int) -> None:
    group = file.create_group("g", track_order=True)
    for n in range(rows // 2):
        group.attrs[f"a{n}"] = (n, f"text {n}", run_of(n))[n % 3]


def picks(length: int, share: int) -> list[int]:
    return sorted(np.random.default_rng(2).choice(length, length // share, replace=False).tolist())


@dataclass(frozen=True)
class Feature:
    """A file whose dataset `data` is read and written, or with no `element` a file to read whole.

    `element` names the type in memory. With `f64` the library converts to it.
    """

    make: Maker
    element: str | None = "f32"
    key: Callable[[int], Any] = field(default=lambda _: ())
    writable: bool = True
    dumped: bool = True


FILTERS: dict[str, dict[str, Any]] = {
    "deflate": {"compression": "gzip"},
    "shuffle and deflate 9": {"compression": "gzip", "compression_opts": 9, "shuffle": True},
    "shuffle": {"shuffle": True},
    "Fletcher-32": {"fletcher32": True},
    "szip": {"compression": "szip"},
    "scale-offset": {"scaleoffset": 2},
    "LZF": {"compression": "lzf"},
    "LZ4": {"compression": PLUGINS.LZ4()},
    "Zstandard": {"compression": PLUGINS.Zstd()},
    "Blosc": {"compression": PLUGINS.Blosc()},
    "bitshuffle": {"compression": PLUGINS.Bitshuffle()},
    "bzip2": {"compression": PLUGINS.BZip2()},
}
KEYS: dict[str, Callable[[int], Any]] = {
    "strides": lambda _: np.s_[::3, ::2],
    "a column": lambda _: np.s_[:, 7],
    "listed rows": lambda rows: np.s_[picks(rows, 4), :],
    "listed columns": lambda _: np.s_[:, picks(COLUMNS, 10)],
    "points": lambda rows: np.random.default_rng(3).random((rows, COLUMNS)) < 0.03,
}
LAYOUTS = {"contiguous": plain(), "compressed": tiled(compression="gzip")}
FEATURES = {
    "contiguous": Feature(plain()),
    "chunked": Feature(tiled()),
    **{name: Feature(tiled(**options)) for name, options in FILTERS.items()},
    "N-bit": Feature(packed_bits, "i32"),
    **{
        f"{key} of {layout}": Feature(LAYOUTS[layout], key=KEYS[key])
        for key, layout in itertools.product(KEYS, LAYOUTS)
    },
    "big-endian": Feature(plain(dtype=">f4"), "f64"),
    "half floats": Feature(plain(dtype="f2"), "f64"),
    "24-bit floats": Feature(short_floats(3, 7), "f64"),
    "long doubles": Feature(plain(dtype=np.longdouble), "f64"),
    "booleans": Feature(plain(lambda rows: floats(rows) > 0), "bool"),
    "fixed strings": Feature(plain(lambda rows: integers(rows).astype("S8")), "tag"),
    "strings": Feature(
        plain(lambda rows: ragged(rows, str), dtype=h5py.string_dtype()), element="string"
    ),
    "sequences": Feature(
        plain(lambda rows: ragged(rows, run_of), dtype=h5py.vlen_dtype("i4")), element="list"
    ),
    "nested sequences": Feature(
        plain(lambda rows: ragged(rows, runs_of), dtype=h5py.vlen_dtype(h5py.vlen_dtype("i4"))),
        element="lists",
    ),
    "nested compounds": Feature(plain(nested), "nested"),
    "compounds with strings": Feature(plain(records), "record"),
    # h5dump searches the file for each reference, which takes minutes.
    "references": Feature(references, "reference", writable=False, dumped=False),
    "virtual": Feature(virtual, writable=False),
    "external": Feature(external, writable=False),
    "unwritten": Feature(unwritten, writable=False),
    "objects": Feature(objects, None, writable=False),
    "attributes": Feature(attributes, None, writable=False),
}


def path_of(name: str, size: str) -> Path:
    return DATA / "matrix" / f"{name.replace(' ', '_')}.{size}.h5"


def feature_of(path: Path) -> tuple[Feature, Any]:
    """The feature that a file was generated for, and its NumPy key."""
    name, size = path.stem.split(".")
    feature = FEATURES[name.replace("_", " ")]
    return feature, feature.key(SIZES[size])


def boxes(key: Any, rows: int) -> Iterator[int]:
    """The start, stride and count in both axes of each hyperslab in the union that `key` is."""

    def ranges(index: Any, length: int) -> list[range]:
        if isinstance(index, slice):
            return [range(length)[index]]
        return [range(at, at + 1) for at in np.atleast_1d(index)]

    for down, across in itertools.product(ranges(key[0], rows), ranges(key[1], COLUMNS)):
        yield from (down.start, across.start, down.step, across.step, len(down), len(across))


def describe(feature: Feature, rows: int) -> str:
    """What the runners in C and Rust find beside a file: the element, and the selection."""
    key = feature.key(rows)
    if isinstance(key, np.ndarray):
        words = ["points", *np.argwhere(key).ravel()]
    else:
        words = ["boxes", *boxes(key, rows)] if key else ["all"]
    return " ".join(map(str, [feature.element, *words]))


def generate() -> Iterator[tuple[str, str, bytes]]:
    """The baseline of each cell says what its values must be, so there are none to yield."""
    (DATA / "matrix").mkdir(exist_ok=True)
    for (name, feature), (size, rows) in itertools.product(FEATURES.items(), SIZES.items()):
        with h5py.File(path_of(name, size), "w") as file:
            feature.make(file, rows)
        path_of(name, size).with_suffix(".txt").write_text(describe(feature, rows))
    yield from ()
