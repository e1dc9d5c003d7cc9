"""A runner: the matrix through h5py on whichever libhdf5 is loaded, or through `h5x.File`.

Its arguments are those of `through_h5py`, with `h5x.File` as one more LIBRARY.
"""

import sys
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..through_h5py import Work, check_loaded, print_times, writing
from .features import feature_of

DIRECT = "h5x.File"


def content(values: Any) -> bytes:
    """The same bytes for the same values, whatever their padding and addresses."""
    if not isinstance(values, np.ndarray):
        return repr(values).encode() if isinstance(values, bytes | str) else b"%d" % bool(values)
    if names := values.dtype.names:
        return b"".join(content(values[name]) for name in names)
    if values.dtype == object:
        return b"".join(b"%d" % zlib.crc32(content(value)) for value in values.flat)
    return values.tobytes()


def read_data(file: Any, path: Path) -> Callable[[], Any]:
    feature, key = feature_of(path)

    def read() -> Any:
        with file(path) as opened:
            data = opened["data"]
            return (data.astype("f8") if feature.element == "f64" else data)[key]

    return read


def read_file(file: Any, path: Path) -> bytes:
    found = []

    def read(_: str, item: Any) -> None:
        found.extend(item.attrs.values())
        if hasattr(item, "shape"):
            found.append(item[()])

    with file(path) as opened:
        read("/", opened)
        opened.visititems(read)
    return b"%d" % len(found)


def write_data(path: Path, source: Path) -> Work:
    values, key = read_data(h5py.File, source)(), feature_of(source)[1]
    with h5py.File(source) as file:
        data = file["data"].id
        like = data.get_type().copy(), data.get_space(), data.get_create_plist()

    def write(file: Any) -> None:
        h5py.Dataset(h5py.h5d.create(file.id, b"data", *like))[key] = values

    return writing(path, write)


def main(library: str, operation: str, repeat: str, file: str, source: str = "") -> None:
    if library != DIRECT:
        check_loaded(Path(library))
    opener = import_module("h5x" if library == DIRECT else "h5py").File
    works: dict[str, Callable[[], Work]] = {
        "read-data": lambda: (read_data(opener, Path(file)), content),
        "read-file": lambda: (lambda: read_file(opener, Path(file)), bytes),
        "write-data": lambda: write_data(Path(file), Path(source)),
    }
    print_times(works[operation], int(repeat))


if __name__ == "__main__":
    main(*sys.argv[1:])
