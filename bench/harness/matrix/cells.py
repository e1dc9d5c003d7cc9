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
# A machine's speed drifts, so the runners take turns, each time in a new process.
TURNS = 3
REPEATS = {"tiny": 60, "large": 4}
COMMAND_REPEATS = 10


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


def command_for(operation: str, file: Path) -> Tool | None:
    """`repack` takes no selection, so the tools run only on whole datasets."""
    if operation != "read-file":
        feature, key = feature_of(file)
        if not isinstance(key, tuple) or key or not feature.dumped:
            return None
    if operation == "write-data":
        return Tool("repack-matrix", "", (), str(file), writes_file=True)
    return Tool("dump-matrix", "", (), str(file))


def time_command(tool: Tool, name: str) -> float | None:
    try:
        seconds = [tools.run_once(tool, name)[0]]
        while len(seconds) < COMMAND_REPEATS and sum(seconds) < 0.3:
            seconds.append(tools.run_once(tool, name)[0])
    except Failure:
        return None
    return min(seconds)


def take_turns(
    runners: list[Library], operation: str, file: Path, repeat: int
) -> list[list[Measurement]]:
    """The runs of each runner's processes, or none for a runner that fails."""
    results: list[list[Measurement]] = [[] for _ in runners]
    for turn in range(TURNS):
        for runner, runs in zip(runners, results, strict=True):
            if len(runs) == turn and (measurement := run(runner, operation, file, repeat)):
                runs.append(measurement)
    return [runs if len(runs) == TURNS else [] for runs in results]


def measure(
    subject: str, operation: str, file: Path, size: str, interfaces: list[str]
) -> Iterator[Cell]:
    """A cell for each of the interfaces that has the operation, and in which libhdf5 can do it."""
    is_write = operation == "write-data"
    pairs = {
        interface: pair
        for interface, pair in RUNNERS.items()
        if interface in interfaces and not (is_write and DIRECT in pair[0].modes)
    }
    runners: list[Library] = []
    for pair in pairs.values():
        runners += [runner for runner in pair if runner not in runners]
    results = take_turns(runners, operation, file, REPEATS[size])
    for interface, pair in pairs.items():
        ours, stock = (results[runners.index(runner)] for runner in pair)
        if not stock:
            continue
        if not is_write and any(set(each.digests) != set(stock[0].digests) for each in ours):
            print(f"{operation} {file.name}, {interface}: wrong values", file=sys.stderr)
            ours = []
        best = min((each.best for each in ours), default=None)
        yield Cell(subject, interface, size, best, min(each.best for each in stock))
        if interface == "C":
            first = min((each.seconds[0] for each in ours), default=None)
            yield Cell(subject, COLD, size, first, min(each.seconds[0] for each in stock))
    if COMMAND in interfaces and (tool := command_for(operation, file)):
        if seconds := time_command(tool, LIBHDF5):
            yield Cell(subject, COMMAND, size, time_command(tool, H5X), seconds)
