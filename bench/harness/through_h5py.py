"""A runner: the workloads through unmodified h5py, on whichever libhdf5 is loaded.

Its arguments are LIBRARY OPERATION REPEAT FILE [INPUT], and it prints one line of JSON.
"""

import json
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .inputs import ATTRIBUTES, COMPRESSED, RECORD, object_contents, write_objects

TIME_BUDGET_SECONDS = 3
# The members of a row in memory: aligned, and in another order than in the file.
MEMBERS = ("id", "time", "weight", "energy", "count", "channel", "flag")

# What is timed, and what turns its result into the values to check.
Work = tuple[Callable[[], Any], Callable[[Any], NDArray[Any] | bytes]]


def reading(
    file: Path, read: Callable[[Any], Any], values: Callable[[Any], Any] = np.asarray
) -> Work:
    def work() -> Any:
        with h5py.File(file) as opened:
            return read(opened)

    return work, values


def writing(file: Path, write: Callable[[Any], object]) -> Work:
    def work() -> None:
        with h5py.File(file, "w") as opened:
            write(opened)

    file.unlink(missing_ok=True)
    return work, lambda _: b""


def read_each(dataset: Any, keys: Iterable[Any]) -> list[Any]:
    return [dataset[key] for key in keys]


def append(file: Any, values: NDArray[np.float64]) -> None:
    dataset = file.create_dataset("data", (0,), "f8", maxshape=(None,), chunks=(1024,))
    for row, value in enumerate(values):
        dataset.resize((row + 1,))
        dataset[row] = value


def visit(file: Any) -> list[tuple[Any, ...]]:
    members = (dataset.attrs for group in file.values() for dataset in group.values())
    return [(found["index"], found["scale"], found["label"]) for found in members]


def read_whole(file: Path, name: str) -> Any:
    with h5py.File(file) as opened:
        return opened[name][()]


def prepare(operation: str, file: Path, source: Path) -> Work:
    match operation:
        case "read":
            return reading(file, lambda f: f["data"][()])
        case "read-into":
            out = np.full((256, 512, 512), np.nan, np.float32)
            return reading(file, lambda f: f["data"].read_direct(out), lambda _: out)
        case "read-slabs":
            starts = np.fromfile(source, np.uint64).reshape(-1, 3).tolist()
            slabs = [np.s_[t : t + 4, y : y + 16, x : x + 16] for t, y, x in starts]
            return reading(file, lambda f: read_each(f["data"], slabs))
        case "read-series":
            return reading(file, lambda f: f["data"][:, 200, 300])
        case "read-rows":
            return reading(file, lambda f: read_each(f["data"], range(200_000)))
        case "read-f64":
            return reading(file, lambda f: f["data"].astype("f8")[()])
        case "read-records":
            aligned = np.dtype([(name, RECORD[name]) for name in MEMBERS], align=True)
            return reading(
                file,
                lambda f: f["data"].astype(aligned)[()],
                lambda rows: rows[list(RECORD.names or ())].astype(RECORD),
            )
        case "read-times":
            return reading(file, lambda f: f["data"].fields("time")[()], np.ascontiguousarray)
        case "read-strings":
            return reading(file, lambda f: f["data"][()], lambda all: b"\n".join([*all, b""]))
        case "visit-objects":
            return reading(file, visit, lambda found: np.array(found, ATTRIBUTES))
        case "open-small":
            return lambda: [read_whole(file, f"d{n % 10}") for n in range(5000)], np.asarray
        case "read-two":
            threads = ThreadPoolExecutor(2)
            return lambda: list(threads.map(read_whole, [file] * 2, "ab")), np.asarray
        case "write-field":
            field = np.fromfile(source, np.float32).reshape(256, 512, 512)
            return writing(file, lambda f: f.create_dataset("data", data=field, **COMPRESSED))
        case "write-strings":
            strings = np.array(source.read_text().splitlines(), h5py.string_dtype())
            return writing(file, lambda f: f.create_dataset("data", data=strings))
        case "create-objects":
            contents = object_contents()
            return writing(file, lambda f: write_objects(f, *contents))
        case "append":
            values = np.fromfile(source, np.float64)
            return writing(file, lambda f: append(f, values))
    raise SystemExit(f"there is no operation {operation}")


def check_loaded(library: Path) -> None:
    loaded = set(re.findall(r"/.*/libhdf5\.so.*", Path("/proc/self/maps").read_text()))
    if loaded != {str(library.resolve())}:
        raise SystemExit(f"this process has loaded {loaded}, and not just {library}")


def print_times(prepared: Callable[[], Work], repeat: int) -> None:
    seconds: list[float] = []
    digests = []
    while len(seconds) < repeat and sum(seconds) < TIME_BUDGET_SECONDS:
        work, values = prepared()
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
        found = values(result)
        digests.append(zlib.crc32(found if isinstance(found, bytes) else found.data))
        del work, values, result, found
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(json.dumps({"seconds": seconds, "digests": digests, "peak_bytes": int(peak) * 1024}))


def main(library: str, operation: str, repeat: str, file: str, source: str = "") -> None:
    check_loaded(Path(library))
    print_times(lambda: prepare(operation, Path(file), Path(source)), int(repeat))


if __name__ == "__main__":
    main(*sys.argv[1:])
