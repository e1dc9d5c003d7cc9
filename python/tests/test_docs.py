"""Runs the manual's commands and Python examples, with local files in place of URLs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5netcdf
import h5py
import hdf5plugin
import numpy as np
import pytest

DOCS = Path(__file__).parents[2] / "docs"
FOLDER_URL = re.compile(r"\w+://[\w.]+/(data/)?")
# These need a shell's folders or a file that MPI wrote, never end, or show an error.
LEFT_OUT = ("h5x completions", "grid.h5", "h5x watch", "frmaes")


def blocks(page, languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```$", page.read_text(), re.M | re.S)


COMMANDS = [
    command
    for page in sorted(DOCS.glob("*.md"))
    for block in blocks(page, "sh|console|text")
    for command in re.findall(r"^(?:\$ )?(h5x .*)", block, re.M)
    if not any(part in command for part in LEFT_OUT)
]


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    frames = np.arange(1, 1 + 2 * 512 * 512, dtype="u4").reshape(2, 512, 512)
    with h5py.File(folder / "run.h5", "w") as file:
        file.create_dataset("frames", data=frames, compression="gzip")
        file["detector/frames"] = file["latest"] = file["frames"]
        for name in ("data", "before", "after", "dark", "detector/counts", "scratch/old"):
            file[name] = np.eye(100)
        file["monitor/current"] = np.arange(50.0)
        file["events"] = np.ones(20, [("time", "f8"), ("energy", "f4")])
    for name in ("raw", "data", "expected", "actual", "a", "b", "old", "new"):
        shutil.copy(folder / "run.h5", folder / f"{name}.h5")
    with h5py.File(folder / "zfp.h5", "w") as file:
        file.create_dataset("data", data=np.eye(8), **hdf5plugin.Zfp(reversible=True))
    for day, name in enumerate(("day", "ocean", "2024-01", "2024-02")):
        with h5netcdf.File(folder / f"{name}.nc", "w") as file:
            file.dimensions = {"time": 1, "y": 4, "x": 5}
            file.create_variable("time", ("time",), data=[day])
            for path in ("sst", "surface/sst"):
                file.create_variable(path, ("time", "y", "x"), data=np.ones((1, 4, 5)))
    return folder


@pytest.fixture
def folder(inputs, tmp_path):
    return shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_succeeds(command, folder):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HDF5_PLUGIN_PATH": hdf5plugin.PLUGIN_PATH}
    local = FOLDER_URL.sub("", command)
    done = subprocess.run(["bash", "-c", local], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_the_commands_are_found():
    assert len(COMMANDS) > 30


@pytest.mark.parametrize(
    ("page", "check"), [("python", "batch.sum() == 15"), ("xarray", "year.sst.sum() == 40")]
)
def test_the_python_examples_of_a_page_run_in_order(page, check, folder, python):
    script = FOLDER_URL.sub("", "\n".join(blocks(DOCS / f"{page}.md", "python")))
    python(f"{script}\nassert {check}")
