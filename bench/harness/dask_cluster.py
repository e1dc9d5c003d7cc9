"""A Dask cluster on loopback reduces a dataset of many netCDF-4 files."""

import gc
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import s3fs
import xarray as xr
from dask.distributed import Client, LocalCluster

from .inputs import COMPRESSED, planes
from .places import DATA
from .slow_link import SlowLink

FILES, HOURS = 32, 16
PLACES = ("disk", "s3", "far-s3")
FIELDS = ("easy", "hard")
REDUCTIONS = ("max", "mean")


def write_files() -> list[Path]:
    paths = [DATA / "dask" / f"{number:02}.nc" for number in range(FILES)]
    for number, path in enumerate(paths):
        if path.exists():
            continue
        hours = range(number * HOURS, (number + 1) * HOURS)
        fields = zip(FIELDS, planes(np.random.default_rng(number), hours), strict=True)
        dataset = xr.Dataset(
            {name: (("time", "y", "x"), values, {"units": "K"}) for name, values in fields},
            {
                "time": ("time", hours, {"units": "hours since 2020-01-01"}),
                "y": np.arange(512.0),
                "x": np.arange(512.0),
            },
        )
        encoding = {"zlib": True, "complevel": 4, "chunksizes": COMPRESSED["chunks"]}
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        dataset.to_netcdf(unfinished, engine="netcdf4", encoding=dict.fromkeys(FIELDS, encoding))
        unfinished.rename(path)
    return paths


class Reduction:
    def __init__(self, names: list[str], field: str, method: str, options: dict[str, Any]) -> None:
        self.open = partial(xr.open_mfdataset, names, chunks=-1, **options)
        self.field, self.method = field, method
        self.result: xr.DataArray | None = None

    def __call__(self, with_h5x: bool) -> float:
        began = time.perf_counter()
        with self.open(engine="h5x" if with_h5x else "h5netcdf") as dataset:
            result = getattr(dataset[self.field], self.method)("time").compute()
        seconds = time.perf_counter() - began
        if self.result is not None and not result.identical(self.result):
            raise SystemExit(f"the {self.method} of {self.field} differs between the engines")
        self.result = result
        return seconds


def workloads(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, Callable[[bool], float]]]:
    jobs = {"-".join(("dask", *job)): job for job in product(PLACES, FIELDS, REDUCTIONS)}
    jobs = {name: job for name, job in jobs.items() if is_wanted(name)}
    if not jobs:
        return
    paths = [str(path) for path in write_files()]
    urls = [f"s3://private/{Path(path).name}" for path in paths]
    if any(place != "disk" for place, _, _ in jobs.values()):
        s3fs.S3FileSystem().put(paths, urls)
    endpoints = {"s3": os.environ["AWS_ENDPOINT_URL"], "far-s3": SlowLink.to_minio().url}
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, Client(cluster):
        for name, (place, field, method) in jobs.items():
            if place == "disk":
                yield name, Reduction(paths, field, method, {})
            else:
                options = {"storage_options": {"endpoint_url": endpoints[place]}}
                yield name, Reduction(urls, field, method, options)
    # An h5py file on a Python object must be closed before the interpreter ends, or it crashes.
    gc.collect()
