"""Compares the xarray engine with h5netcdf. As a program, it does so on each file that is named."""

import sys
import warnings

import numpy as np
import xarray as xr

ENCODING = (
    "chunksizes",
    "contiguous",
    "dtype",
    "fletcher32",
    "original_shape",
    "preferred_chunks",
    "shuffle",
    "source",
    "zlib",
)

RAW = dict.fromkeys(["concat_characters", "decode_coords", "decode_times", "mask_and_scale"], False)


def load(path, engine, **options):
    groups = xr.open_groups(path, engine=engine, **{"phony_dims": "access", **options})
    try:
        return {name: dataset.load() for name, dataset in groups.items()}
    finally:
        for dataset in groups.values():
            dataset.close()


def assert_same_attributes(ours, theirs):
    assert list(ours) == list(theirs)
    for name, value in theirs.items():
        assert type(ours[name]) is type(value) or isinstance(value, bytes), name
        assert repr(ours[name]) == repr(value) or ours[name] == value, name


def assert_same(ours, theirs):
    """Stricter than `identical`, which looks at neither types, order nor encodings."""
    assert list(ours.variables) == list(theirs.variables)
    assert list(ours.coords) == list(theirs.coords)
    assert ours.encoding["unlimited_dims"] == theirs.encoding["unlimited_dims"]
    assert_same_attributes(ours.attrs, theirs.attrs)
    for name, expected in theirs.variables.items():
        variable = ours.variables[name]
        assert (variable.sizes, variable.dims) == (expected.sizes, expected.dims), name
        assert variable.dtype == expected.dtype, name
        assert_same_attributes(variable.attrs, expected.attrs)
        for key in ENCODING:
            assert variable.encoding.get(key) == expected.encoding.get(key), (name, key)
        if variable.dtype.hasobject or variable.dtype.names:
            # xarray cannot compare arrays of arrays, or find NaN in records.
            np.testing.assert_equal(variable.values.tolist(), expected.values.tolist())
        else:
            xr.testing.assert_equal(variable, expected)


def assert_same_groups(ours, theirs):
    assert list(ours) == list(theirs)
    for name, expected in theirs.items():
        assert_same(ours[name], expected)


def assert_like_h5netcdf(path, **options):
    assert_same_groups(load(path, "h5x", **options), load(path, "h5netcdf", **options))


def main(paths):
    warnings.simplefilter("ignore")
    failures = 0
    for path in paths:
        for way, options in {"decoded": {}, "raw": RAW}.items():
            results = []
            for engine in ("h5x", "h5netcdf"):
                try:
                    results.append(load(path, engine, **options))
                except Exception as error:
                    results.append(error)
            ours, theirs = results
            if isinstance(theirs, Exception):
                verdict = "both fail" if isinstance(ours, Exception) else "only h5netcdf fails"
                verdict += f": {ours if isinstance(ours, Exception) else theirs!r}"
            else:
                try:
                    assert not isinstance(ours, Exception), repr(ours)
                    assert_same_groups(ours, theirs)
                    verdict = "identical"
                except AssertionError as error:
                    failures += 1
                    verdict = f"DIFFERENT: {str(error)[:300]!r}"
            print(f"{path}\t{way}\t{verdict}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
