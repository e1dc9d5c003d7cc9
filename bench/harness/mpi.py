"""Times one MPI program on h5x and on the stock parallel libhdf5, and prints Markdown."""

import argparse
import json
import os
import subprocess
import sys
import zlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import h5py
import numpy as np

from . import expected
from .places import BENCH, DATA, PROJECT
from .report import milliseconds, print_cells, ratio_cell

MPI = Path(os.environ["H5X_MPI"])
PROGRAM = BENCH / "target" / "bench-mpi"
OUTPUT = DATA / "mpi-output.h5"
SHAPE = (256, 512, 512)
DATASETS = 10_000
TIME_BUDGET = 6


@dataclass(frozen=True)
class Workload:
    """An operation of `c/mpi/operations.c`, and how many times faster it must be on h5x."""

    operation: str
    title: str
    target: float
    field: str = "easy"

    @property
    def name(self) -> str:
        return self.operation + ("-hard" if self.field == "hard" else "")


WORKLOADS = (
    Workload("write-chunks", "Write compressed, easy field", 3),
    Workload("write-chunks", "Write compressed, hard field", 3, "hard"),
    Workload("write-shared-chunks", "Write compressed, every chunk shared", 3),
    Workload("read-chunks", "Read compressed, easy field", 3),
    Workload("read-chunks", "Read compressed, hard field", 3, "hard"),
    Workload("read-shared-chunks", "Read compressed, every chunk shared", 3),
    Workload("create-empty", "Create 10,000 datasets", 3),
    Workload("create-filled", "Create and write 10,000 datasets", 1),
    Workload("write-slabs", "Write contiguous slabs", 1),
    Workload("write-alone", "Write contiguous slabs, independently", 1),
    Workload("write-rows", "Write interleaved rows of 2 KiB", 1),
    Workload("write-columns", "Write interleaved elements", 1),
)


def build_library() -> Path:
    """It has a folder of its own, so that the other benchmarks keep the serial library."""
    target = PROJECT / "target" / "mpi"
    command = ["cargo", "build", "--quiet", "--release", "-p", "h5x-capi", "--features", "mpi"]
    subprocess.run([*command, "--target-dir", str(target)], cwd=PROJECT, check=True)
    return target / "release" / "libhdf5.so"


def build_program() -> None:
    PROGRAM.parent.mkdir(exist_ok=True)
    sources = [BENCH / "c" / "main.c", BENCH / "c" / "mpi" / "operations.c"]
    options = ["-O2", "-Wall", "-Wextra", "-Werror", f"-Wl,-rpath,{MPI / 'lib'}"]
    links = ["-lhdf5", "-l:libz.so.1", "-o", str(PROGRAM)]
    subprocess.run([MPI / "bin" / "mpicc", *options, *sources, *links], check=True)


def check(workload: Workload, ranks: int, digests: list[int]) -> bool:
    """Whether the ranks read the field's values, or libhdf5 finds what they were to write."""
    if workload.operation.startswith("read"):
        field = np.fromfile(DATA / f"{workload.field}.f32", np.float32).reshape(SHAPE)
        edges = [SHAPE[1] * rank // ranks for rank in range(ranks + 1)]
        shares = (
            field[:, rank::ranks]
            if "shared" in workload.operation
            else field[:, edges[rank] : edges[rank + 1]]
            for rank in range(ranks)
        )
        return sorted(digests) == sorted(zlib.crc32(share.tobytes()) for share in shares)
    with h5py.File(OUTPUT) as file:
        if workload.operation.startswith("write"):
            return zlib.crc32(file["data"][...]) == expected.DIGESTS[f"read {workload.field}.h5"]
        is_filled = workload.operation == "create-filled"
        return len(file) == DATASETS and all(
            np.array_equal(file[f"d{n:05}"], (n + np.arange(ranks)) * is_filled)
            for n in range(0, DATASETS, 99)
        )


def run(workload: Workload, library: Path, ranks: int, checks: bool) -> float:
    """The seconds that the slowest rank takes."""
    if workload.operation.startswith("read"):
        files = [DATA / f"{workload.field}.h5"]
    else:
        files = [OUTPUT, DATA / f"{workload.field}.f32"]
    launcher = [str(MPI / "bin" / "mpiexec.gforker"), "-n", str(ranks)]
    program = ["env", f"LD_PRELOAD={library}", str(PROGRAM), str(library)]
    environment = os.environ | {"UCX_TLS": "self,sm", "LD_LIBRARY_PATH": str(MPI / "lib")}
    command = [*launcher, *program, workload.operation, "1", *map(str, files)]
    output = subprocess.check_output(command, env=environment, text=True)
    reports = [json.loads(line) for line in output.splitlines()]
    if checks and not check(workload, ranks, [report["digests"][0] for report in reports]):
        sys.exit(f"{workload.name} gives wrong values on {library}")
    OUTPUT.unlink(missing_ok=True)
    return max(float(report["seconds"][0]) for report in reports)


def measure(workload: Workload, libraries: list[Path], ranks: int, repeat: int) -> list[float]:
    """The best time of each library. They take turns, and a slow one stops early."""
    times: dict[Path, list[float]] = {library: [] for library in libraries}
    for _ in range(repeat):
        for library, own in times.items():
            if sum(own) < TIME_BUDGET:
                own.append(run(workload, library, ranks, checks=not own))
    return [min(own) for own in times.values()]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-mpi", description=__doc__)
    names = ", ".join(workload.name for workload in WORKLOADS)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="WORKLOAD", help=names)
    parser.add_argument("-n", "--repeat", type=int, default=5, help="runs of each (5)")
    parser.add_argument("--ranks", type=int, default=2, help="the number of ranks (2)")
    parser.add_argument("--library", type=Path, help="a build of h5x, in place of a fresh one")
    arguments = parser.parse_args()
    chosen = [w for w in WORKLOADS if any(fnmatchcase(w.name, it) for it in arguments.patterns)]
    if not chosen or min(arguments.repeat, arguments.ranks) < 1:
        parser.error("there is nothing to run")
    libraries = [(arguments.library or build_library()).resolve(), MPI / "lib" / "libhdf5.so"]
    build_program()
    expected.prepare("inputs")

    print_cells("Job", "h5x, ms", "libhdf5, ms", "Times faster / target")
    print("|---|--:|--:|--:|")
    has_missed = False
    for workload in chosen:
        ours, stock = measure(workload, libraries, arguments.ranks, arguments.repeat)
        ratio = ratio_cell(stock / ours, workload.target)
        print_cells(workload.title, milliseconds(ours), milliseconds(stock), ratio)
        has_missed |= stock / ours < workload.target
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
