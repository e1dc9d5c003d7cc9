"""Under scripts/with-ceph: librados shares a process with what needs conda's newer libcrypto."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import hdf5plugin

H5X, URL = sys.argv[1], "rados://h5x/plugin.h5"
assert Path(os.environ["CEPH_CONF"]).with_name("start-osd").exists()
os.environ["HDF5_PLUGIN_PATH"] = hdf5plugin.PLUGIN_PATH

with tempfile.NamedTemporaryFile() as local:
    with h5py.File(local.name, "w") as file:
        file.create_dataset("x", data=[7] * 1000, **hdf5plugin.Blosc2())
    subprocess.run(["rados", "-p", "h5x", "--striper", "put", "plugin.h5", local.name], check=True)
    subprocess.run([H5X, "diff", URL, local.name], check=True)

EDIT = f"""
import h5py
with h5py.File("{URL}", "r+") as file:
    file["y"] = [1, 2, 3]
assert list(h5py.File("{URL}")["y"]) == [1, 2, 3]
import ssl
"""
del os.environ["HDF5_PLUGIN_PATH"]
subprocess.run([H5X, "run", sys.executable, "-c", EDIT], check=True)
