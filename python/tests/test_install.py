"""PyPI's wheels on the drop-in library, by `h5x run` and by `h5x.install`."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

COMMAND = Path(sys.executable).with_name("h5x")

CLIENTS = """
import multiprocessing, re, sys, warnings
from pathlib import Path

def use_clients():
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", "numpy.ndarray size changed")
    import h5py, hdf5plugin, netCDF4, numpy as np, tables
    data = np.arange(5000.0)
    with h5py.File("h5py.h5", "w") as file:
        file.create_dataset("data", data=data, **hdf5plugin.Blosc2())
    with netCDF4.Dataset("netcdf.h5", "w") as file:
        file.createDimension("x", len(data))
        file.createVariable("data", "f8", "x", zlib=True)[:] = data
    with tables.open_file("tables.h5", "w") as file:
        file.create_carray("/", "data", obj=data, filters=tables.Filters(4))
    with h5py.File("h5py.h5") as a, netCDF4.Dataset("netcdf.h5") as b:
        assert (a["data"][:] == data).all() and (b["data"][:] == data).all()
    with tables.open_file("tables.h5") as file:
        assert (file.root.data[:] == data).all()
    loaded = set(re.findall(r"/\\S*/libhdf5(?:-\\w+)?\\.so\\S*", Path("/proc/self/maps").read_text()))
    return [path.split("site-packages/")[-1] for path in loaded]

if __name__ == "__main__":
    if "install" in sys.argv:
        import h5x
        h5x.install()
    if sys.argv[-1] in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(sys.argv[-1]).Pool(1) as pool:
            print(*pool.apply(use_clients))
    else:
        print(*use_clients())
    if "install" in sys.argv:
        h5x.install()
"""


@pytest.mark.parametrize(
    ("through", "arguments"),
    [
        ([COMMAND, "run"], []),
        ([COMMAND, "run"], ["install"]),
        ([], ["install"]),
        ([], ["install", "fork"]),
        ([], ["install", "spawn"]),
        ([], ["install", "forkserver"]),
    ],
)
def test_clients_run_on_h5x_alone(python, through, arguments, tmp_path):
    import hdf5plugin  # noqa: F401

    assert python(CLIENTS, *arguments, through=through) == "h5x/lib/libhdf5.so\n"
    for name in ["h5py.h5", "netcdf.h5", "tables.h5"]:
        with h5py.File(tmp_path / name) as file:
            assert np.array_equal(file["data"], np.arange(5000.0))
            assert file["data"].id.get_storage_size() < 20_000


@pytest.mark.parametrize("client", ["h5py", "netCDF4", "tables"])
def test_too_late(python, client):
    script = f"""
import os, {client}, h5x
try:
    h5x.install()
except RuntimeError as error:
    print(error, "LD_AUDIT" in os.environ)
"""
    said = python(script)
    assert "too late" in said and f"{client.lower()}.libs/libhdf5-" in said
    assert said.endswith("False\n")


def test_a_wheel_for_an_older_hdf5_is_named(python, tmp_path):
    (tmp_path / "old.libs").mkdir()
    (tmp_path / "old.libs/libhdf5-0b47eb58.so.310.5.1").touch()
    script = """
import warnings, h5x
with warnings.catch_warnings(record=True) as seen:
    h5x.install()
print(*[warning.message for warning in seen])
"""
    assert "old.libs/libhdf5-0b47eb58.so.310.5.1, which is older" in python(script)


def test_the_command(sample):
    listing = subprocess.run([COMMAND, "ls", sample], capture_output=True, text=True, check=True)
    assert "Dataset {12, 10, 8}" in listing.stdout
