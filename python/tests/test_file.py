"""Opening, closing, pickling, showing and comparing files."""

import ast
import copy
import io
import os
import pickle
import shutil
import threading
from collections.abc import Mapping
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import h5py
import h5x
import numpy as np
import pytest
from conftest import CUBE


@pytest.fixture
def server(sample):
    """Serves the sample under any name, from a thread that needs the GIL."""
    content = sample.read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self)
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            part = content[first : last + 1]
            self.send_response(206)
            self.send_header(
                "Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(content)}"
            )
            self.send_header("Content-Length", len(part))
            self.send_header("ETag", '"1"')
            self.send_header("Last-Modified", self.date_time_string(0))
            self.end_headers()
            self.wfile.write(part)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize(
    "source",
    [
        str,
        os.fsencode,
        Path.read_bytes,
        lambda path: bytearray(path.read_bytes()),
        lambda path: io.BytesIO(path.read_bytes()),
    ],
)
def test_sources(sample, source):
    dataset = h5x.File(source(sample))["run/chunked"]
    assert np.array_equal(dataset, CUBE)
    assert np.array_equal(pickle.loads(pickle.dumps(dataset)), CUBE)


def test_url(server):
    file = h5x.File(f"{server.url}/a.h5?signature=hidden")
    assert np.array_equal(pickle.loads(pickle.dumps(file["contiguous"])), CUBE)
    assert all(request.path.endswith("hidden") for request in server.requests)
    assert "hidden" not in file.filename + repr(file) + file._repr_html_()


def test_s3(server):
    options = {"endpoint_url": server.url, "key": "dummy", "secret": "dummy", "region": "here"}
    file = h5x.File("s3://bucket/a.h5", storage_options=options)
    assert np.array_equal(pickle.loads(pickle.dumps(file))["run/chunked"], CUBE)
    assert len(server.requests) >= 2
    assert all("Credential=dummy/" in it.headers["Authorization"] for it in server.requests)


def test_failures_to_open(sample, tmp_path):
    (tmp_path / "text").write_text("no HDF5")
    with pytest.raises(FileNotFoundError, match="none.h5"):
        h5x.File(tmp_path / "none.h5")
    with pytest.raises(OSError, match="HDF5"):
        h5x.File(tmp_path / "text")
    with pytest.raises(OSError, match="binary"):
        h5x.File(io.StringIO("text" * 999))
    with pytest.raises(ValueError, match="only reads"):
        h5x.File(sample, "w")
    with pytest.raises(TypeError, match="driver"):
        h5x.File(sample, driver="core")
    with pytest.raises(TypeError, match="endpoint_url"):
        h5x.File(sample, storage_options={"endpoint": "typo"})
    with h5py.File(tmp_path / "busy.h5", "w") as writer:
        writer.flush()
        with pytest.raises(BlockingIOError):
            h5x.File(tmp_path / "busy.h5")
        assert len(h5x.File(tmp_path / "busy.h5", locking=False)) == 0


def test_damage_is_not_taken_for_absence(sample):
    with h5py.File(sample) as file:
        address = h5py.h5o.get_info(file["scalar"].id).addr
    damaged = bytearray(sample.read_bytes())
    damaged[address : address + 8] = b"\xff" * 8
    with pytest.raises(OSError, match="scalar"):
        h5x.File(damaged).get("scalar")


def test_closing_frees_the_file_though_handles_remain(sample, tmp_path):
    path = shutil.copy(sample, tmp_path)
    descriptors = len(os.listdir("/proc/self/fd"))
    with h5x.File(path) as file:
        group, dataset = file["run"], file["contiguous"]
        view, attributes = dataset.astype("f8"), group.attrs
        assert file and group and dataset and isinstance(group, Mapping)
    assert len(os.listdir("/proc/self/fd")) == descriptors
    assert not (file or group or dataset)
    assert repr(dataset) == "<Closed HDF5 dataset>"
    for use in [lambda: dataset[0], lambda: view[0], lambda: file["run"], lambda: list(attributes)]:
        with pytest.raises(ValueError, match="closed"):
            use()
    file.close()
    h5py.File(path, "r+").close()


def test_pickles_hold_a_reference(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with h5py.File("links.h5", "w") as file:
        file["out"] = h5py.ExternalLink(sample, "/run")
        file["data"] = np.zeros(10_000)
    file = h5x.File("links.h5")
    objects = [file, file["data"], file[file["data"].ref], file["out/chunked"], file["out"].file]
    pickles = list(map(pickle.dumps, objects))
    monkeypatch.chdir("/")
    for original, pickled in zip(objects, pickles, strict=True):
        for again in [pickle.loads(pickled), copy.deepcopy(original)]:
            assert (type(again), again, again.name) == (type(original), original, original.name)
        assert len(pickled) < 1000


def test_views_pickle(file):
    for view in [
        file["words"].asstr(),
        file["records"].fields("f1"),
        file["contiguous"].astype("i1").oindex,
    ]:
        assert np.array_equal(pickle.loads(pickle.dumps(view))[[1, 0]], view[[1, 0]])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.open, self.text = set(), [], ""
        self.feed(html)
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        self.tags.update([tag], dict(attributes))
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        self.text += text


def test_names_stay_text_in_a_notebook(tmp_path):
    markup = '<img src=x onerror="a()">&lt;'
    with h5py.File(tmp_path / markup, "w") as file:
        file.create_group(markup).attrs[markup] = "<b>"
        file[markup][markup] = np.zeros(3, [(markup, "i1")])
        file["link"] = h5py.SoftLink(markup)
    page = Page(h5x.File(tmp_path / markup)._repr_html_())
    assert page.tags == {"div", "details", "summary", "span", "style", "open"}
    assert page.text.count(markup) >= 5


def test_a_long_tree_is_cut(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for number in range(600):
            file.create_group(f"outer/{number:03}")
    text = Page(h5x.File(tmp_path / "a.h5")._repr_html_()).text
    assert "400/" in text and "599/" not in text and "and more" in text


def test_diff(sample, file, tmp_path):
    other = shutil.copy(sample, tmp_path)
    assert h5x.diff(sample, other) == h5x.Diff("equal", [], [str(sample), other])
    with h5py.File(other, "r+") as changed:
        changed["run/chunked"][1, 2, 3] += 0.5
        changed.attrs["date"] = "today"
    result = h5x.diff(file, other)
    assert result and result.verdict == "different"
    date, values = result.findings
    assert (date["attribute"], date["outcome"]) == ("date", "only_in_second")
    assert values["paths"] == ["/run/chunked"] * 2
    assert values["examples"] == [{"position": [1, 2, 3], "values": [99.0, 99.5]}]
    assert set(values) == set(h5x.Finding.__annotations__)
    assert not h5x.diff(sample, other, atol=0.5, exclude_attributes=["d*"])
    assert not h5x.diff(sample, other, exclude=["chunked"], exclude_attributes=["d*"])
    assert not h5x.diff(file["contiguous"], file["run/chunked"])
    with pytest.raises(ValueError):
        h5x.diff(sample, other, rtol=-1)


def test_the_stub_names_what_the_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")} - set(dir(Mapping))

    def declared(node):
        named = [getattr(it, "name", None) or getattr(it, "target", None) for it in node.body]
        return public(getattr(name, "id", name) for name in named if name)

    stub = ast.parse(Path(h5x.__file__).with_name("_h5x.pyi").read_text())
    assert declared(stub) == public(dir(h5x._h5x)) <= set(h5x.__all__)
    for node in stub.body:
        if isinstance(node, ast.ClassDef) and public([node.name]):
            assert declared(node) == public(vars(getattr(h5x, node.name)))
