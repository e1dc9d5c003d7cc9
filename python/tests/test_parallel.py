"""Threads and forks."""

import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import h5py
import h5x
import numpy as np
import pytest

ROWS = np.arange(2048 * 512, dtype="i4").reshape(2048, 512)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("rows", data=ROWS, chunks=(32, 512), compression="gzip")
    return path


def test_other_threads_run_during_a_read(path):
    dataset, reading, seen = h5x.File(path)["rows"], False, threading.Event()

    def watch():
        while not seen.wait(0.001):
            if reading:
                seen.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL now changes hands only when it is given up.
    try:
        dataset[0]
        threading.Thread(target=watch).start()
        reading = True
        assert any(dataset[:].size and seen.is_set() for _ in range(200))
    finally:
        seen.set()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("source", [str, lambda path: io.BytesIO(path.read_bytes())])
def test_threads_share_a_dataset(path, source):
    dataset = h5x.File(source(path))["rows"]
    order = np.random.default_rng(0).integers(len(ROWS), size=2000)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(dataset.__getitem__, order)), ROWS[order])


def test_closing_during_reads_ends_them_with_an_error(path):
    file = h5x.File(path)
    dataset, started = file["rows"], threading.Event()

    def read():
        while np.array_equal(dataset[:], ROWS):
            started.set()

    with ThreadPoolExecutor(1) as pool:
        reads = pool.submit(read)
        started.wait()
        file.close()
        assert "closed" in str(reads.exception())


def test_forks_while_other_threads_read(python, path):
    script = """
import fcntl, os, random, signal, sys, threading, h5x
file = h5x.File(sys.argv[1])
rows, done = file["rows"], threading.Event()

def read():
    while not done.is_set():
        rows[:200], h5x.File(sys.argv[1])["rows"][random.randrange(2040) :: 700]

threads = [threading.Thread(target=read) for _ in range(2)]
for thread in threads:
    thread.start()
codes = set()
for _ in range(30):
    if (child := os.fork()) == 0:
        signal.alarm(100)
        is_right = rows[:600][-1, 0] == 599 * 512 and file["rows"][77, 1] == 77 * 512 + 1
        file.close()
        os._exit(0 if is_right else 1)
    codes.add(os.waitpid(child, 0)[1])
done.set()
for thread in threads:
    thread.join()
try:
    fcntl.flock(open(sys.argv[1]), fcntl.LOCK_EX | fcntl.LOCK_NB)
except BlockingIOError:
    print(codes, "still locked", rows[5, 0])
"""
    assert python(script, path) == "{0} still locked 2560\n"
