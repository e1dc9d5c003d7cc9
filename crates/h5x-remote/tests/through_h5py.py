"""Writes files to the server of scripts/with-minio, or reads them back through the ros3 driver."""

import os
import sys

import h5py
import numpy as np
import pytest

ENDPOINT = os.environ["AWS_ENDPOINT_URL"]
KEYS = {"aws_region": b"us-east-1", "secret_id": b"testkey", "secret_key": b"testsecret"}
VALUES = np.random.default_rng(1).random((1500, 2000))
URL = "s3://private/run/a.h5"


def write():
    with pytest.raises(FileNotFoundError):
        h5py.File(URL)
    with h5py.File("s3://private/run/b.h5", "a") as file:
        file["x"] = [1, 2, 3]
    with h5py.File(URL, "w") as file:
        file.create_dataset("values", data=VALUES, chunks=(100, 500), fletcher32=True)
        file["values"].attrs["units"] = "volt"
        file["linked"] = h5py.ExternalLink("b.h5", "x")
        file.flush()
        with pytest.raises(FileNotFoundError):
            h5py.File(URL)
    with pytest.raises(FileExistsError):
        h5py.File(URL, "x")
    with pytest.raises(OSError, match="cannot be edited"):
        h5py.File(URL, "r+")
    with h5py.File(URL) as file:
        assert list(file["linked"]) == [1, 2, 3]


def read():
    for url, keys in [(URL, {}), (URL, KEYS), (f"{ENDPOINT}/private/run/a.h5", KEYS)]:
        with h5py.File(url, driver="ros3", **keys) as file:
            assert file.driver == "ros3"
            assert np.array_equal(file["values"], VALUES)
            assert file["values"].attrs["units"] == "volt"
    with pytest.raises(OSError):
        h5py.File(URL, driver="ros3", **KEYS | {"secret_key": b"wrong"})


assert ENDPOINT.startswith("http://127.0.0.1:")
{"write": write, "read": read}[sys.argv[1]]()
