"""Times h5py on h5x in RADOS beside `rados bench`, and prints the results as Markdown."""

import argparse
import ctypes
import os
import re
import subprocess
import sys
import time

import h5py
import numpy as np
from numpy.typing import NDArray

POOL = "h5x"
URL = f"rados://{POOL}/bench.h5"
OBJECT_MIB = 4
TARGET = 0.8
CHUNKS = {"contiguous": None, "1 MiB chunks": (1 << 20,)}


def rados(*arguments: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    return subprocess.check_output(["rados", "-p", POOL, *arguments], env=environment, text=True)


def time_rados_bench(mib: int) -> tuple[float, float]:
    """The MiB per second of its writes and reads, with its default of 16 objects under way."""
    reports = [
        rados("bench", "600", "write", "--no-cleanup", f"--max-objects={mib // OBJECT_MIB}"),
        rados("bench", "600", "seq", "--no-verify"),
    ]
    rados("cleanup")
    write, read = (re.findall(r"^Bandwidth \(MB/sec\): +(\S+)", it, re.M)[0] for it in reports)
    return float(write), float(read)


def time_h5x(values: NDArray[np.uint8], chunks: tuple[int] | None) -> tuple[float, float]:
    """The same, with opening and closing. Like `rados bench`, it reads into memory that is mapped."""
    found = np.ones_like(values)
    start = time.perf_counter()
    with h5py.File(URL, "w") as file:
        file.create_dataset("values", data=values, chunks=chunks)
    written = time.perf_counter()
    with h5py.File(URL, "r") as file:
        file["values"].read_direct(found)
    read = time.perf_counter()
    if not np.array_equal(found, values):
        sys.exit("wrong values")
    if ctypes.CDLL(None).H5Fdelete(URL.encode(), ctypes.c_int64(0)) < 0:
        sys.exit("the file could not be deleted")
    mib = values.nbytes / 2**20
    return mib / (written - start), mib / (read - written)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-ceph", description=__doc__)
    parser.add_argument("-n", "--repeat", type=int, default=5, help="runs of each (5)")
    parser.add_argument("--mib", type=int, default=512, help="the size of the data (512)")
    arguments = parser.parse_args()
    values = np.random.default_rng(1).integers(0, 256, arguments.mib << 20, np.uint8)
    rounds = [
        [time_rados_bench(arguments.mib), *(time_h5x(values, it) for it in CHUNKS.values())]
        for _ in range(arguments.repeat)
    ]
    theirs, *ours = np.median(rounds, axis=0)
    print("| Job | h5x, MiB/s | `rados bench`, MiB/s | Share |\n|---|--:|--:|--:|")
    for layout, speeds in zip(CHUNKS, ours, strict=True):
        for job, speed, peer in zip(("Write", "Read"), speeds, theirs, strict=True):
            print(f"| {job}, {layout} | {speed:.0f} | {peer:.0f} | {speed / peer:.0%} |")
    return int((ours / theirs).min() < TARGET)


if __name__ == "__main__":
    sys.exit(main())
