"""Runs jobs of extreme size, and a tenth of each, and prints their time and peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .libraries import H5X, LIBRARIES, Failure, Measurement, build, start
from .places import DATA, PROJECT
from .report import print_cells
from .workloads import MEGABYTE

# Ten times the job may take this many times as long: indexes deepen, and caches stop helping.
GROWTH_LIMIT = 20
# Shorter times say nothing about growth.
SHORTEST_SECONDS = 0.02
PERIOD = 1009


def last_number(file: Any, _: int) -> bool:
    data = file["data"]
    return bool(data[(-1,) * data.ndim] == (data.size - 1) % PERIOD)


@dataclass(frozen=True)
class Case:
    """A job of `bench/h5x/src/scale.rs`, and how libhdf5 tells that its file is right."""

    title: str
    size: int
    is_right: Callable[[Any, int], bool] = last_number
    # The kernel takes a tenth of such a file into memory, and makes the whole wait for the disk.
    is_disk_bound: bool = False


CASES = {
    "field": Case("The field, compressed, 2.7 GB", 2560 << 18),
    "contiguous": Case("A contiguous dataset of 4.4 GB", 1_100_000_000, is_disk_bound=True),
    "chunk": Case("One chunk of 4.4 GB", 1_100_000_000, is_disk_bound=True),
    "chunks": Case("10 million chunks", 10_000_000),
    "rows": Case("2 million rows, one by one", 2_000_000),
    "compounds": Case("20 million compounds", 20_000_000, lambda f, n: f["data"][-1][0] == n - 1),
    "strings": Case("10 million strings", 10_000_000, lambda f, n: int(f["data"][-1]) == n - 1),
    "objects": Case(
        "A million objects in one group",
        1_000_000,
        lambda f, n: len(f) == n and f[f"d{n - 1}"].attrs["index"] == n - 1,
    ),
    "attributes": Case("100,000 attributes", 100_000, lambda f, n: len(f.attrs) == n),
    "sparse": Case("A sparse dataset of 10^12", 10**12, lambda f, _: f["data"][0, :9].sum() == 1),
    "sources": Case("A virtual dataset of 10,000 sources", 10_000),
    "files": Case("1,000 open files", 1000, lambda f, _: not len(f)),
}
STEPS = ("Write", "Read", "`repack`", "`diff`")


def run_tool(*arguments: str | Path) -> Measurement:
    command = [build("h5x-cli", "h5x", PROJECT), *arguments]
    began = time.perf_counter()
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Failure(f"`{arguments[0]}` failed")
    return Measurement([time.perf_counter() - began], usage.ru_maxrss * 1024)


def judge(name: str, size: str, file: str) -> None:
    import h5py  # Only in this child: a tool's peak memory starts from that of its parent.

    with h5py.File(file) as opened:
        sys.exit(not CASES[name].is_right(opened, int(size)))


def measure(name: str, size: int) -> tuple[list[Measurement], list[float]]:
    """Each step's measurement, and the seconds of it whose growth is judged."""
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        file, copy = Path(folder, "file.h5"), Path(folder, "copy.h5")
        steps: list[Callable[[], Measurement | None]] = [
            lambda: start(LIBRARIES[H5X], f"{name}={size}", "grow", 1, file),
            lambda: start(LIBRARIES[H5X], f"{name}={size}", "verify", 1, file),
            lambda: run_tool("repack", file, copy),
            lambda: run_tool("diff", file, copy),
        ]
        measurements, seconds = [], []
        for step in steps:
            before = os.times().children_user
            if not (measurement := step()):
                raise Failure("no result")
            measurements.append(measurement)
            in_user_code = os.times().children_user - before
            seconds.append(in_user_code if CASES[name].is_disk_bound else measurement.best)
        if subprocess.call([sys.executable, "-m", __spec__.name, "--judge", name, str(size), copy]):
            raise Failure("libhdf5 finds other values")
    return measurements, seconds


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-scale", description=__doc__)
    parser.add_argument("cases", nargs="*", choices=list(CASES), help="default: all")
    parser.add_argument("--judge", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.judge:
        judge(*arguments.judge)
    DATA.mkdir(parents=True, exist_ok=True)
    build(LIBRARIES[H5X].runner, LIBRARIES[H5X].runner)
    build("h5x-cli", "h5x", PROJECT)
    print("Seconds, with peak memory in MiB in brackets.\n")
    print_cells("Case", *STEPS, "Ten times the job takes")
    print(f"|---|{'---:|' * (len(STEPS) + 1)}")
    missed = False
    for name in arguments.cases or CASES:
        case = CASES[name]
        try:
            _, tenth = measure(name, case.size // 10)
            steps, whole = measure(name, case.size)
        except Failure as failure:
            print_cells(case.title, f"**{failure}**")
            missed = True
            continue
        pairs = zip(tenth, whole, strict=True)
        growth = max(large / max(small, SHORTEST_SECONDS) for small, large in pairs)
        missed |= growth > GROWTH_LIMIT
        cells = (f"{step.best:.2f} ({step.peak_bytes / MEGABYTE:.0f})" for step in steps)
        print_cells(case.title, *cells, f"{max(growth, 1):.1f}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
