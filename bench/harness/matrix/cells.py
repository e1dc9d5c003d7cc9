"""Timing one feature through each interface, beside libhdf5 through the nearest one."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from .. import libraries, tools
from ..libraries import DROP_IN, H5X, LIBHDF5, LIBRARIES, STOCK, Failure, Library, Measurement
from ..places import DATA
from ..workloads import Tool
from .features import feature_of
from .through_python import DIRECT, content

SCRIPT = "harness.matrix.through_python"
H5PY = Library(SCRIPT, (STOCK,))
COMMAND, COLD = "Command", "C, first run"
# Each runner of h5x, and its baseline.
RUNNERS = {
    "Rust": (LIBRARIES[H5X], LIBRARIES[LIBHDF5]),
    "Rust, one thread": (LIBRARIES[libraries.H5X_SERIAL], LIBRARIES[LIBHDF5]),
    "C": (LIBRARIES[libraries.H5X_C], LIBRARIES[LIBHDF5]),
    "h5py": (Library(SCRIPT, (DROP_IN,)), H5PY),
    "Python": (Library(SCRIPT, (DIRECT,)), H5PY),
}
INTERFACES = (*RUNNERS, COLD, COMMAND)
REPEATS = {"tiny": 30, "large": 12}
# A first run happens once in a process, so the best of this many processes counts.
COLD_REPEATS = 3


@dataclass(frozen=True)
class Cell:
    """The seconds that h5x and libhdf5 took. h5x has none if it failed."""

    subject: str
    interface: str
    size: str
    ours: float | None
    stock: float

    @property
    def ratio(self) -> float:
        return self.stock / self.ours if self.ours else 0


def check_written(written: Path, source: Path) -> None:
    key = feature_of(source)[1]
    with h5py.File(written) as copy, h5py.File(source) as original:
        found, wanted = copy["data"][key], original["data"][key]
        # Scale-offset rounds again, and long doubles have padding.
        is_near = wanted.dtype.kind == "f" and np.allclose(found, wanted, rtol=0, atol=0.011)
        if not is_near and content(found) != content(wanted):
            raise Failure("wrong values")


def run(library: Library, operation: str, file: Path, repeat: int) -> Measurement | None:
    """`None` stands for a failure."""
    written = DATA / f"written-{os.getpid()}.h5"
    files = [written, file] if operation == "write-data" else [file]
    try:
        measurement = libraries.start(library, library.modes[0], operation, repeat, *files)
        if written in files:
            check_written(written, file)
    except Failure as failure:
        print(f"{operation} {file.name}, {library}: {failure}", file=sys.stderr)
        return None
    finally:
        written.unlink(missing_ok=True)
    return measurement


def first_run(library: Library, known: Measurement, operation: str, file: Path) -> float:
    others = (run(library, operation, file, 1) for _ in range(COLD_REPEATS - 1))
    return min(each.seconds[0] for each in (known, *others) if each)


def command_for(operation: str, file: Path) -> Tool | None:
    """The tools can select strides, but not lists or points."""
    key = feature_of(file)[1] if operation != "read-file" else ()
    if not isinstance(key, tuple) or key:
        return None
    if operation == "write-data":
        return Tool("repack-matrix", "", (), str(file), writes_file=True)
    return Tool("dump-matrix", "", (), str(file))


def time_command(tool: Tool, name: str, repeat: int) -> float | None:
    try:
        seconds = [tools.run_once(tool, name)[0]]
        while len(seconds) < min(repeat, 5) and sum(seconds) < 0.3:
            seconds.append(tools.run_once(tool, name)[0])
    except Failure:
        return None
    return min(seconds)


def measure(
    subject: str, operation: str, file: Path, size: str, interfaces: list[str]
) -> Iterator[Cell]:
    """A cell for each of the interfaces that has the operation, and in which libhdf5 can do it."""
    repeat, baselines = REPEATS[size], {}
    for interface, (library, baseline) in RUNNERS.items():
        if interface not in interfaces or (DIRECT in library.modes and operation == "write-data"):
            continue
        if baseline.runner not in baselines:
            baselines[baseline.runner] = run(baseline, operation, file, repeat)
        if not (stock := baselines[baseline.runner]):
            continue
        ours = run(library, operation, file, repeat)
        if ours and operation != "write-data" and set(ours.digests) != set(stock.digests):
            print(f"{operation} {file.name}, {interface}: wrong values", file=sys.stderr)
            ours = None
        yield Cell(subject, interface, size, ours.best if ours else None, stock.best)
        if interface == "C":
            first = first_run(library, ours, operation, file) if ours else None
            yield Cell(subject, COLD, size, first, first_run(baseline, stock, operation, file))
    if COMMAND in interfaces and (tool := command_for(operation, file)):
        if seconds := time_command(tool, LIBHDF5, repeat):
            yield Cell(subject, COMMAND, size, time_command(tool, H5X, repeat), seconds)
