import subprocess
import sys

import h5py
import h5x
import numpy as np
import pytest

CUBE = np.arange(12 * 10 * 8, dtype="f4").reshape(12, 10, 8)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The path of a small file that libhdf5 wrote."""
    path = tmp_path_factory.mktemp("sample") / "sample.h5"
    with h5py.File(path, "w") as file:
        file["contiguous"] = CUBE
        file.create_dataset("run/chunked", data=CUBE, chunks=(5, 4, 3), compression="gzip")
        file["run"].attrs["title"] = "héllo"
        file["words"] = np.array(["one", "zwölf", ""], dtype=h5py.string_dtype())
        file["records"] = np.array([(1, 0.5, b"a"), (2, 1.5, b"bc")], dtype="i2,>f8,S2")
        file["scalar"] = 7
        file["empty"] = h5py.Empty("f4")
    return path


@pytest.fixture
def file(sample):
    with h5x.File(sample) as opened:
        yield opened


@pytest.fixture
def python(tmp_path):
    """Runs a script in a new process, and returns what it prints."""

    def run(script, *arguments, through=()):
        (tmp_path / "script.py").write_text(script)
        command = [*through, sys.executable, "script.py", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
