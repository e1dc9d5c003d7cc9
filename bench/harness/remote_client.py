"""Runs one workload on one file through h5py, and prints the seconds and a digest of the values."""

import ctypes
import json
import sys
import time
import zlib
from collections.abc import Callable

import h5py
import s3fs

from .places import reference


def without_block_cache(url: str) -> h5py.File:
    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    access.set_fapl_ros3()
    call = ctypes.CDLL(str(reference("lib", "libhdf5.so"))).H5Pset_fapl_ros3_block_caching
    call.argtypes = [ctypes.c_int64, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_bool]
    if call(access.id, 0, 0, True) < 0:
        raise OSError("the block cache could not be turned off")
    return h5py.File(h5py.h5f.open(url.encode(), h5py.h5f.ACC_RDONLY, access))


def opener(way: str) -> Callable[[str], h5py.File]:
    """Whatever can be set up before the first request is, outside the timed part."""
    if way == "s3fs":
        system = s3fs.S3FileSystem()
        system.connect()
        return lambda url: h5py.File(system.open(url))
    if way == "ros3":
        return lambda url: h5py.File(url, driver="ros3")
    return without_block_cache if way == "ros3-uncached" else h5py.File


def listing(file: h5py.File) -> bytes:
    lines: list[str] = []

    def describe(name: str, found: h5py.HLObject) -> None:
        shape = (found.shape, found.dtype) if isinstance(found, h5py.Dataset) else ()
        lines.append(f"{name} {shape} {dict(found.attrs)}")

    file.visititems(describe)
    return "\n".join(lines).encode()


def main() -> None:
    way, workload, name = sys.argv[1:]
    open_file = opener(way)
    start = time.perf_counter()
    with open_file(name) as file:
        values = listing(file) if workload == "list" else file["wanted"][...]
    print(json.dumps([time.perf_counter() - start, zlib.crc32(values)]))


if __name__ == "__main__":
    main()
