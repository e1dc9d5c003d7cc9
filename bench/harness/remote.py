"""Times reading from S3 beside ros3 and s3fs, and prints the results as Markdown."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
import s3fs

from .libraries import build
from .places import PROJECT, stock_tool
from .slow_link import SlowLink

H5X, LOCAL = "h5x", "local"
TARGET_RATIO = 3


class Run(NamedTuple):
    seconds: float
    digest: int
    requests: int
    moved: int


def write_many(path: Path) -> int:
    """500 datasets of 128 KiB with three attributes each. Returns the bytes that may be moved."""
    random = np.random.default_rng(1)
    with h5py.File(path, "w") as file:
        for number in range(500):
            name = f"run{number // 50}/signal{number}"
            dataset = file.create_dataset(name, data=random.random(16384))
            dataset.attrs.update(units="volt", gain=number / 7, channel=number)
    return path.stat().st_size // 10


def write_compressed(path: Path) -> int:
    """A deflated dataset of 64 MiB between two others. Returns the bytes that may be moved."""
    random = np.random.default_rng(2)
    with h5py.File(path, "w") as file:
        for name, rows in (("before", 1024), ("wanted", 4096), ("after", 1024)):
            values = random.normal(280, 1, (rows, 4096)).round(1).astype("f4")
            file.create_dataset(name, data=values, chunks=(256, 256), compression="gzip")
        return int(file["wanted"].id.get_storage_size() * 1.1)


class Workload(NamedTuple):
    write: Callable[[Path], int]
    peers: tuple[str, ...]


WORKLOADS = {
    "dump": Workload(write_many, ("ros3",)),
    "list": Workload(write_many, ("ros3", "ros3-uncached", "s3fs")),
    "read": Workload(write_compressed, ("ros3", "ros3-uncached", "s3fs")),
}


def run_dump(way: str, name: str, environment: dict[str, str]) -> tuple[float, int]:
    """Times a whole process that prints all objects and attributes."""
    command: list[str | Path] = [stock_tool("h5dump")]
    if way == H5X:
        command = [build("h5x-cli", "h5x", PROJECT), "dump"]
    elif way != LOCAL:
        command.append(f"--filedriver={way}")
    start = time.perf_counter()
    output = subprocess.check_output([*command, "--onlyattr", name], env=environment)
    return time.perf_counter() - start, zlib.crc32(output.replace(name.encode(), b""))


def run(way: str, workload: str, name: str, link: SlowLink) -> Run:
    environment = os.environ | {"AWS_ENDPOINT_URL": link.url}
    if workload == "dump":
        return Run(*run_dump(way, name, environment), *link.take_counts())
    if way == H5X:
        environment["LD_PRELOAD"] = str(build("h5x-capi", "libhdf5.so", PROJECT))
    command = [sys.executable, "-m", "harness.remote_client", way, workload, name]
    seconds, digest = json.loads(subprocess.check_output(command, env=environment))
    return Run(seconds, digest, *link.take_counts())


def compare(workload: str, repeat: int, link: SlowLink) -> bool:
    """Prints a workload's rows, and returns whether h5x meets its targets."""
    url, (write, peers) = f"s3://private/{workload}.h5", WORKLOADS[workload]
    with tempfile.NamedTemporaryFile() as local:
        allowed = write(Path(local.name))
        s3fs.S3FileSystem().put_file(local.name, url)
        expected = run(LOCAL, workload, local.name, link).digest
        names = {H5X: url, f"{H5X} on a local file": local.name} | dict.fromkeys(peers, url)
        best = {}
        for label, name in names.items():
            runs: list[Run] = []
            while len(runs) < repeat and sum(each.seconds for each in runs) < 5:
                runs.append(run(label.split()[0], workload, name, link))
            if any(each.digest != expected for each in runs):
                sys.exit(f"{workload}, {label}: wrong values")
            best[label] = min(runs)
    ours = best[H5X]
    for way, (seconds, _, requests, moved) in best.items():
        cells = f"{seconds:.3f} | {seconds / ours.seconds:.1f} | {requests} | {moved / 1e6:.1f}"
        print(f"| {workload} | {way} | {cells} | {allowed / 1e6:.1f} |", flush=True)
    is_fast = min(best[way].seconds for way in peers) >= TARGET_RATIO * ours.seconds
    return is_fast and ours.moved <= allowed


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-remote", description=__doc__)
    parser.add_argument("-n", "--repeat", type=int, default=5, help="runs of each (5)")
    parser.add_argument("workloads", nargs="*", choices=WORKLOADS, help="by default, all")
    parser.add_argument("--rate", type=float, default=math.inf, help="MB/s of each connection")
    arguments = parser.parse_args()
    link = SlowLink.to_minio(arguments.rate * 1e6)
    print("| Workload | Through | Seconds | Times h5x's | Requests | MB moved | MB allowed |")
    print("|---|---|--:|--:|--:|--:|--:|")
    chosen = arguments.workloads or WORKLOADS
    missed = [workload for workload in chosen if not compare(workload, arguments.repeat, link)]
    if missed:
        print(f"\nh5x misses its target in: {', '.join(missed)}")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
