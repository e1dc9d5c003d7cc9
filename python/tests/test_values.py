"""h5py writes every kind of type and object, and judges what h5x.File returns."""

import h5py
import h5x
import hdf5plugin
import numpy as np
import pytest
from beside_h5py import compare, plain

TEXT, BYTES = h5py.string_dtype(), h5py.string_dtype("ascii")
COLOUR = h5py.enum_dtype({"RED": 0, "GREEN": 1, "BLUE": -42}, basetype=">i2")
INNER = np.dtype([("flag", "?"), ("pair", "i2", (2,))])
PADDED = np.dtype({"names": ["b", "a"], "formats": ["f8", "u1"], "offsets": [8, 1], "itemsize": 24})


def ragged(base, *rows):
    array = np.empty(len(rows), h5py.vlen_dtype(base))
    for number, row in enumerate(rows):
        array[number] = np.array(row, base)
    return array


VALUES = {
    **{
        order + code: np.arange(6).astype(order + code).reshape(2, 3)
        for order in "<>"
        for code in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
    },
    "long double": np.array([1, 3], "g") / 3,
    "bool": np.array([True, False]),
    "enum": np.array([0, -42, 5], COLOUR),
    "fixed": np.array([b"ab", b"", b"a\0c"]),
    "fixed utf-8": np.array(["é".encode()], h5py.string_dtype("utf-8", 4)),
    "text": np.array([["é", ""], ["b", "c"]], TEXT),
    "bytes": np.array([b"\xff", b"a"], BYTES),
    "opaque": np.array([b"abc", b"def"], "V3"),
    "date": np.array(["2020-02-29"], h5py.opaque_dtype("M8[s]")),
    "nested": np.array([(1, (True, [2, 3]), 4j)], [("n", ">u4"), ("in", INNER), ("z", "c8")]),
    "padded": np.array([(1.5, 2), (2.5, 3)], PADDED),
    "with text": np.array([(1, "é", 2.0)], [("n", "i1"), ("text", TEXT), ("x", "f4")]),
    "with texts": np.array([(["a", "b"], 1)], [("texts", TEXT, (2,)), ("n", "i1")]),
    "ragged": ragged("i4", [1, 2], [], [3]),
    "ragged records": ragged(INNER, [(True, [1, 2])], [(False, [3, 4])] * 2),
    "no rows": np.zeros((0, 3)),
    "number": np.float32(2.5),
    "word": "é",
    "nothing": h5py.Empty("i2"),
}


def assert_like_h5py(path):
    comparison = compare(path)
    assert comparison.differences == []
    assert comparison.count > 20


@pytest.mark.parametrize("name", VALUES)
def test_types(name, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["data"] = file.attrs["value"] = VALUES[name]
        file["type"] = file["data"].dtype
    assert_like_h5py(tmp_path / "a.h5")


@pytest.mark.parametrize("libver", ["earliest", "latest"])
def test_structure(libver, tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["deep/data"] = np.arange(4)
    with h5py.File(tmp_path / "a.h5", "w", libver=libver) as file:
        ordered = file.create_group("ordered", track_order=True)
        for name in ["z", "é", "a", b"\xff", *"0918273645"]:
            ordered[name] = ordered.attrs[name] = 1
        grid = file.create_dataset("grid", data=np.eye(6), chunks=(4, 4), maxshape=(None, 9))
        file["again"], file["ordered/loop"] = grid, file
        file["soft"], file["broken"] = h5py.SoftLink("/ordered"), h5py.SoftLink("/none")
        file["outside"] = h5py.ExternalLink("other.h5", "/deep/data")
        file["cycle"] = h5py.SoftLink("/cycle")
        file["lost"] = h5py.ExternalLink("none.h5", "/")
        file["x"] = np.arange(6.0)
        file["x"].make_scale("metres")
        grid.dims[1].attach_scale(file["x"])
        grid.dims[0].label = "time"
        file["objects"] = np.array([grid.ref, ordered.ref, h5py.Reference()], h5py.ref_dtype)
        regions = [grid.regionref[1:3, ::2], grid.regionref[np.eye(6) > 0], grid.regionref[2]]
        file["regions"] = np.array(regions, h5py.regionref_dtype)
        file.create_dataset("arrays", (3,), "(2,2)i2")[1] = [[1, 2], [3, 4]]
        file.create_dataset("arrays of words", (1,), np.dtype((TEXT, (2,))))
        file.create_dataset("unwritten", (3,), "f4", fillvalue=np.nan)
        file.create_dataset("no words", (3,), TEXT, fillvalue="none")
        layout = h5py.VirtualLayout((6,), "i8")
        layout[1:5] = h5py.VirtualSource("other.h5", "deep/data", (4,))
        file.create_virtual_dataset("virtual", layout, fillvalue=-1)
        file.create_dataset("raw", data=np.arange(3), external=str(tmp_path / "raw.bin"))
        for number, options in enumerate(
            [
                {"compression": "gzip", "compression_opts": 7, "shuffle": True, "fletcher32": True},
                {"compression": "lzf"},
                {"compression": "szip", "compression_opts": ("ec", 8)},
                {"scaleoffset": 0},
                hdf5plugin.Zstd(),
                hdf5plugin.Blosc(),
                hdf5plugin.Blosc2(),
            ]
        ):
            file.create_dataset(f"filtered/{number}", data=np.arange(999), chunks=(200,), **options)
    assert_like_h5py(tmp_path / "a.h5")


@pytest.mark.parametrize(
    "ask",
    [
        lambda file: file["contiguous"].astype("u1")[2:5],
        lambda file: file["run/chunked"].astype(">f8")[1, 2, 3],
        lambda file: file["words"].asstr()[:],
        lambda file: file["words"].asstr("latin-1")[1],
        lambda file: file["words"].astype("T")[:],
        lambda file: file["words"].astype("S3")[:],
        lambda file: file["records"]["f1"],
        lambda file: file["records"]["f2", 1, "f0"],
        lambda file: file["records"].fields(["f2", "f0"])[:],
        lambda file: file["records"].fields("f1").dtype,
        lambda file: file["records"].astype([("f0", "f4")])[:],
        lambda file: np.asarray(file["scalar"]),
        lambda file: np.asarray(file["contiguous"], "i8"),
        lambda file: np.asarray(file["words"].asstr()),
        lambda file: np.array(list(file["run/chunked"])),
        lambda file: list(file["run/chunked"].iter_chunks()),
        lambda file: list(file["run/chunked"].iter_chunks(np.s_[4:11, 3:5, 2:3])),
        lambda file: [name in file for name in ["run", "/run/chunked", "/", ".", "", "a/b"]],
        lambda file: "scalar/below" in file,
        lambda file: (file["run/chunked"].parent.name, file["run"].parent.name, file.parent.name),
        lambda file: (file.filename, file.mode, file.userblock_size, file["run"].file == file),
        lambda file: (file.get("none", 5), file.get("run", getclass=True).__name__),
        lambda file: (dict(file["run"].attrs), file.attrs.get("none"), list(reversed(file))),
        lambda file: file.visititems(lambda name, it: it.name if "/" in name else None),
        lambda file: [(name, type(it).__name__) for name, it in file.items()],
        lambda file: file[file["run/chunked"].ref].name,
        lambda file: len({file["run"], file["/run"], file["run/chunked"].parent, file}),
    ],
)
def test_spelling(ask, sample, file):
    with h5py.File(sample) as judge:
        assert plain(ask(file)) == plain(ask(judge))


def test_checks_of_dtypes():
    for dtype in [TEXT, BYTES, COLOUR, np.dtype("S3"), h5py.vlen_dtype("i2"), np.dtype("f4")]:
        for check in ["string", "vlen", "enum", "opaque"]:
            name = f"check_{check}_dtype"
            assert getattr(h5x, name)(dtype) == getattr(h5py, name)(dtype)


def test_conversions_that_only_numpy_knows(file):
    assert file["contiguous"].astype(bool)[0, 0, :2].tolist() == [False, True]
    assert file["words"].astype("U5")[1] == "zwölf"


def test_a_tag_cannot_make_pointers_of_bytes(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        opaque = h5py.h5t.create(h5py.h5t.OPAQUE, 8)
        opaque.set_tag(b"NUMPY:|O")
        h5py.h5d.create(file.id, b"data", opaque, h5py.h5s.create_simple((2,)))
    assert h5x.File(tmp_path / "a.h5")["data"][:].dtype == "V8"
