"""The xarray engine, on files that netCDF-C, h5netcdf and h5py write."""

import io
import pickle

import h5py
import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from netcdf_comparison import RAW, assert_like_h5netcdf


def weather(start="2020-01-01"):
    random = np.random.default_rng(1)
    heat = random.normal(280, 5, (6, 5, 4)).astype("f4")
    heat[1, 2] = np.nan
    return xr.Dataset(
        {
            "heat": (("time", "y", "x"), heat, {"units": "°K", "range": [1.5, 2.5]}),
            "packed": (("y", "x"), random.random((5, 4))),
            "station": ("y", ["a", "Tromsø", "", "dd", "e"]),
            "code": ("x", np.array([b"ab", b"c", b"", b"def"])),
            "is_wet": ("x", [True, False, True, True]),
            "note": ((), "alone"),
            "height": ((), 2.0, {"names": ["one", "two"], "nothing": ""}),
        },
        {"time": pd.date_range(start, periods=6), "x": [10, 20, 30, 40], "lat": ("y", range(5))},
        {"title": "Weather", "version": 3},
    )


def write_weather(path, engine="netcdf4", **options):
    encoding = {
        "heat": {"zlib": True, "complevel": 3, "shuffle": True, "chunksizes": (2, 5, 3)},
        "packed": {"dtype": "i2", "scale_factor": 0.001, "_FillValue": -1},
    }
    weather(**options).to_netcdf(path, engine=engine, encoding=encoding, unlimited_dims=["time"])
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.nc"


@pytest.mark.parametrize("writer", ["netcdf4", "h5netcdf"])
@pytest.mark.parametrize("options", [{}, RAW, {"drop_variables": "heat"}])
def test_xarray_files(path, writer, options):
    assert_like_h5netcdf(write_weather(path, writer), **options)


def test_netcdf_features(path):
    with netCDF4.Dataset(path, "w") as file:
        for name, size in (("x", 3), ("time", None), ("site", 2), ("letters", 4)):
            file.createDimension(name, size)
        file.createVariable("x", "f4", ("site",))[:] = [1, 2]
        file.createVariable("site", "S1", ("site", "letters"))[:] = [list("abcd"), list("efgh")]
        file.createVariable("time", "i4", ("time",))[:2] = [5, 6]
        file.createVariable("big", ">i4", ("x",), endian="big")[:] = [1, 2, 3]
        sky = file.createEnumType("u1", "sky_type", {"clear": 0, "cloudy": 1})
        pair = np.dtype([("number", "f8"), ("word", "S1", 8)], align=True)
        file.createVariable("pairs", file.createCompoundType(pair, "pair"), ("x",))
        file.setncatts({"none": np.array([], "f4"), "letter": "a"})
        inner = file.createGroup("outer/inner")
        inner.createVariable("sky", sky, ("time",), fill_value=0)[:4] = np.ones(4, "u1")
    assert_like_h5netcdf(path)
    assert_like_h5netcdf(path, group="outer")
    with xr.open_dataset(path, engine="h5x", group="/outer/inner/") as dataset:
        assert dataset.sky.encoding["dtype"].metadata["enum_name"] == "sky_type"
    with pytest.raises(OSError, match="no group /outer/other"):
        xr.open_dataset(path, engine="h5x", group="outer/other")


def test_rows_of_different_lengths(path):
    with netCDF4.Dataset(path, "w") as file:
        site = file.createDimension("site", 2)
        ragged = file.createVariable("ragged", file.createVLType("i4", "row"), (site,))
        ragged[0], ragged[1] = np.arange(2, dtype="i4"), np.arange(3, dtype="i4")
    with xr.open_dataset(path, engine="h5x") as dataset:
        assert dataset.ragged[1].values.item().tolist() == [0, 1, 2]
        assert [row.tolist() for row in dataset.ragged.values] == [[0, 1], [0, 1, 2]]


def test_big_endian_records(path):
    with h5py.File(path, "w") as file:
        file["rows"] = np.array([(1, 2.5), (3, 4.5)], ">i2,>f8")
    assert xr.load_dataset(path, engine="h5x").rows.values.tolist() == [(1, 2.5), (3, 4.5)]


KEYS = [
    0,
    -1,
    3,
    slice(None),
    slice(None, None, -2),
    slice(3, 5),
    slice(2, 2),
    [4, 0, 0],
    [],
    [3, 4],
]


@pytest.mark.parametrize("rows", [5, 2, 0])
def test_indexing_also_past_what_is_stored(path, rows):
    expected = xr.DataArray(np.arange(25.0).reshape(5, 5), dims=("t", "x"))
    expected[rows:] = -9
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("t", None), file.createDimension("x", 5)
        file.createVariable("longest", "i1", ("t",))[:] = range(5)
        file.createVariable("a", "f8", ("t", "x"), fill_value=-9)[:rows] = expected[:rows]
        file.createVariable("words", str, ("t",))[0] = "é"
    with xr.open_dataset(path, engine="h5x", decode_cf=False, cache=False) as dataset:
        for t in KEYS:
            for x in KEYS:
                xr.testing.assert_equal(dataset.a[t, x], expected[t, x])
        points = xr.DataArray([4, 1, 1], dims="point")
        xr.testing.assert_equal(dataset.a[points, points], expected[points, points])
        assert dataset.words.values.tolist() == ["é", "", "", "", ""]


@pytest.mark.parametrize("phony_dims", ["access", "sort"])
def test_axes_without_scales(path, phony_dims):
    with h5py.File(path, "w") as file:
        file["x"] = [1, 2, 3]
        file["x"].make_scale()
        for name, shape in {
            "a": (4, 3),
            "b": (3, 3, 4),
            "g/c": (4, 4),
            "g/h/d": 2,
            "i/e": 7,
        }.items():
            file[name] = np.ones(shape)
    assert_like_h5netcdf(path, phony_dims=phony_dims)
    assert_like_h5netcdf(path, phony_dims=phony_dims, group="i")


def test_files_that_netcdf_would_not_write(path):
    with h5py.File(path, "w") as file:
        file["axes/depth"], file["edges"], file["grid"] = [1, 2], range(4), np.ones((2, 3))
        for name, scales in {"half": ["axes/depth"], "unfit": ["grid", "edges"]}.items():
            file[name] = np.ones((2, 3))
            for axis, scale in enumerate(scales):
                file[name].dims[axis].attach_scale(file[scale])
        file["loop"], file["broken"] = file["/"], h5py.SoftLink("/nowhere")
        h5py.h5d.create(file.id, b"clock", h5py.h5t.UNIX_D32LE, h5py.h5s.create_simple((2,)))
        file["25°".encode("latin-1")] = 7
        h5py.h5a.create(file.id, b"clock", h5py.h5t.UNIX_D32LE, h5py.h5s.create_simple((2,)))
        file["void"] = h5py.Empty("f4")
        file.attrs["units"] = np.bytes_("°C".encode())
    with pytest.warns(UserWarning, match="is left out") as caught:
        tree = xr.open_datatree(path, engine="h5x")
    with tree:
        assert len(caught) == 4
        assert tree["25\udcb0"] == 7
        assert tree.groups == ("/", "/axes")
        assert tree["half"].dims == ("depth", "phony_dim_1")
        assert tree["unfit"].dims == tree["grid"].dims == ("phony_dim_0", "phony_dim_1")
        assert tree.attrs == {"units": "°C"}


def test_a_dimension_that_another_hides(path):
    with netCDF4.Dataset(path, "w") as file:
        outer, group = file.createDimension("x", 2), file.createGroup("g")
        group.createVariable("a", "i4", (outer,))[:] = [1, 2]
        group.createVariable("b", "i4", (group.createDimension("x", 3),))[:] = [3, 4, 5]
    dataset = xr.load_dataset(path, engine="h5x", group="g")
    assert (dataset.a.values.tolist(), dataset.b.values.tolist()) == ([1, 2], [3, 4, 5])


@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_dask_chunks_follow_the_file(tmp_path, scheduler):
    starts = ["2020-01-01", "2020-01-07"]
    paths = [write_weather(tmp_path / f"{start}.nc", start=start) for start in starts]
    with xr.set_options(file_cache_maxsize=1):
        with xr.open_mfdataset(paths, engine="h5x", data_vars="minimal", compat="equals") as all:
            assert all.heat.chunks == ((2,) * 6, (5,), (3, 1))
            heat = all.heat.compute(scheduler=scheduler)
    xr.testing.assert_identical(heat, xr.concat([weather(s).heat for s in starts], "time"))


def test_closing_lets_the_file_be_replaced(path):
    with xr.open_dataset(write_weather(path), engine="h5x") as dataset:
        pickled = pickle.dumps(dataset)
    xr.testing.assert_identical(pickle.loads(pickled).heat.load(), weather().heat)
    dataset.load().close()
    dataset.to_netcdf(path)
    with xr.open_dataset(path, engine="netcdf4") as copy:
        xr.testing.assert_identical(copy, dataset)
        assert (copy.heat.encoding["complevel"], copy.heat.encoding["chunksizes"]) == (3, (2, 5, 3))


@pytest.mark.parametrize("kind", [bytes, memoryview, io.BytesIO])
def test_files_in_memory(path, kind):
    image = kind(write_weather(path).read_bytes())
    xr.testing.assert_identical(xr.load_dataset(image, engine="h5x").heat, weather().heat)


def test_guessing(path, tmp_path):
    engine = xr.backends.list_engines()["h5x"]
    assert engine.guess_can_open(write_weather(path))
    xr.Dataset({"a": 1.0}).to_netcdf(tmp_path / "3.nc", format="NETCDF3_CLASSIC")
    assert not engine.guess_can_open(tmp_path / "3.nc")
    assert not engine.guess_can_open(tmp_path)
