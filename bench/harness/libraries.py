"""Building and starting the runners, and checking what they read and wrote."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from . import expected
from .places import BENCH, DATA, PROJECT, reference
from .workloads import Workload

H5X, H5X_SERIAL, LIBHDF5 = "h5x", "h5x-serial", "libhdf5"
H5X_C, H5PY, H5PY_ON_H5X = "h5x-c", "h5py", "h5py-on-h5x"
# The runners that work on either libhdf5, and the modes that say on which.
C_PROGRAM, H5PY_SCRIPT = "bench-c", "harness.through_h5py"
STOCK, DROP_IN = "stock", "drop-in"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Library:
    """A column of the report: the fastest of some modes of one runner."""

    runner: str
    modes: tuple[str, ...] = ("default",)
    environment: dict[str, str] = field(default_factory=dict)


PEERS = {
    "rust-hdf5": Library("bench-peers", ("rust-hdf5/mapped", "rust-hdf5/pread")),
    "hdf5-pure": Library("bench-peers", ("hdf5-pure/buffered", "hdf5-pure/streaming")),
    "hdf5-reader": Library("bench-peers", ("hdf5-reader/parallel", "hdf5-reader/serial")),
}
LIBRARIES = {
    H5X: Library("bench-h5x"),
    H5X_SERIAL: Library("bench-h5x", environment={"H5X_THREADS": "1"}),
    LIBHDF5: Library(C_PROGRAM, (STOCK,)),
    **PEERS,
    H5X_C: Library(C_PROGRAM, (DROP_IN,)),
    H5PY: Library(H5PY_SCRIPT, (STOCK,)),
    H5PY_ON_H5X: Library(H5PY_SCRIPT, (DROP_IN,)),
}


@dataclass
class Measurement:
    """What one process did."""

    seconds: list[float]
    peak_bytes: int
    output_bytes: int = 0
    digests: list[int] = field(default_factory=list)
    file_bytes: int | None = None

    @property
    def best(self) -> float:
        return min(self.seconds)


class Failure(Exception):
    """A run that gave no result, or a wrong one. The message is short enough for a table."""


# None stands for a workload that the library does not offer.
Result = Measurement | Failure | None


@cache
def build(package: str, program: str, workspace: Path = BENCH) -> Path:
    """Builds one package at a time, so that no library gains or loses by another's features."""
    command = ["cargo", "build", "--quiet", "--release", "--package", package]
    subprocess.run([*command, "--target-dir", "target"], cwd=workspace, check=True)
    return workspace / "target" / "release" / program


@cache
def build_c_program() -> Path:
    """It is built once, against the stock library."""
    program, libraries = BENCH / "target" / C_PROGRAM, reference("lib")
    program.parent.mkdir(exist_ok=True)
    options = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{reference('include')}"]
    links = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lhdf5", "-l:libz.so.1"]
    subprocess.run(["cc", *options, *BENCH.glob("c/*.c"), *links, "-o", program], check=True)
    return program


def command_of(library: Library, mode: str) -> tuple[list[str | Path], dict[str, str]]:
    """How to start a runner, and what to add to its environment."""
    program: list[str | Path]
    if library.runner.startswith(f"{__package__}."):
        program = [sys.executable, "-m", library.runner]
    elif library.runner == C_PROGRAM:
        program = [build_c_program()]
    else:
        program = [build(library.runner, library.runner)]
    if mode == STOCK:
        return [*program, reference("lib", "libhdf5.so")], library.environment
    if mode == DROP_IN:
        ours = build("h5x-capi", "libhdf5.so", PROJECT)
        return [*program, ours], library.environment | {"LD_PRELOAD": str(ours)}
    return [*program, mode], library.environment


def start(
    library: Library, mode: str, operation: str, repeat: int, *files: Path
) -> Measurement | None:
    command, environment = command_of(library, mode)
    command += [operation, str(repeat), *files]
    try:
        output = subprocess.check_output(
            command, env=os.environ | environment, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"over {TIMEOUT_SECONDS} s") from None
    except subprocess.CalledProcessError:
        raise Failure("failed") from None
    fields = json.loads(output)
    return Measurement(**fields) if fields else None


def check_values(measurement: Measurement | None, operation: str, file: str) -> None:
    if not measurement or set(measurement.digests) != {expected.DIGESTS[f"{operation} {file}"]}:
        raise Failure("wrong values")


def read_back(written: Path, operation: str, original: str) -> None:
    """Checks that libhdf5 finds in a written file what the original holds."""
    check_values(start(LIBRARIES[LIBHDF5], STOCK, operation, 1, written), operation, original)


def measure_mode(library: Library, mode: str, workload: Workload, repeat: int) -> Result:
    written = DATA / f"written-{os.getpid()}.h5"
    file = written if workload.read_back else DATA / workload.file
    inputs = [DATA / workload.input] if workload.input else []
    try:
        measurement = start(library, mode, workload.operation, repeat, file, *inputs)
        if measurement and workload.read_back:
            measurement.file_bytes = written.stat().st_size
            for operation in workload.read_back:
                read_back(written, operation, workload.file)
        elif measurement:
            check_values(measurement, workload.operation, workload.file)
    except Failure as failure:
        print(f"{workload.name}, {library.runner} {mode}: {failure}", file=sys.stderr)
        return failure
    finally:
        written.unlink(missing_ok=True)
    return measurement


def warm(name: str) -> None:
    """Brings an input file into the page cache, so that no library pays for being first."""
    with (DATA / name).open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass


def measure(workload: Workload, names: list[str], repeat: int) -> dict[str, Result]:
    """Runs a workload through each of the named libraries, one process for each mode."""
    if not workload.read_back:
        warm(workload.file)
    results: dict[str, Result] = {}
    for name in names:
        library = LIBRARIES[name]
        modes = [measure_mode(library, mode, workload, repeat) for mode in library.modes]
        measured = [mode for mode in modes if isinstance(mode, Measurement)]
        failure = next((mode for mode in modes if isinstance(mode, Failure)), None)
        results[name] = min(measured, key=lambda mode: mode.best) if measured else failure
    return results
