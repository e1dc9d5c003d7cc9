"""By default a file reaches no raw bytes outside its folder, and no server."""

import contextlib
import socketserver
import threading

import h5py
import h5x
import pytest

SECRET = b"a secret"


@pytest.fixture
def server(monkeypatch):
    """A server that notes its callers. It stands for S3 too."""
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *_: server.calls.append(1)) as server:
        server.calls, server.host = [], f"127.0.0.1:{server.server_address[1]}"
        for name, value in [
            ("AWS_ENDPOINT_URL", f"http://{server.host}"),
            ("AWS_ENDPOINT_URL_S3", f"http://{server.host}"),
            ("AWS_ACCESS_KEY_ID", "id"),
            ("AWS_SECRET_ACCESS_KEY", "key"),
            ("NO_PROXY", "127.0.0.1"),
            ("H5X_REMOTE_TIMEOUT", "1"),
        ]:
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Where the file goes. The secret is beside its folder, in the working directory."""
    (tmp_path / "in").mkdir()
    (tmp_path / "secret").write_bytes(SECRET)
    (tmp_path / "in/link").symlink_to("../secret")
    (tmp_path / "in/up").symlink_to("..")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "in/a.h5"


def write_file(path, name):
    """Writes a file that uses `name` in each way that it can."""
    with h5py.File(path, "w") as file:
        file.create_dataset("raw", (8,), "u1", external=[(name, 0, 8)])
        file["link"] = h5py.ExternalLink(name, "/")
        for dataset, source in [("virtual", name), ("through", ".")]:
            layout = h5py.VirtualLayout((8,), "u1")
            layout[:] = h5py.VirtualSource(source, "raw", (8,))
            file.create_virtual_dataset(dataset, layout)


@pytest.mark.parametrize(
    "name",
    [
        "../secret",
        "secret",
        "link",
        "up/secret",
        "{outside}/secret",
        "http://{host}/f",
        "https://{host}/f",
        "s3://bucket/f",
    ],
)
def test_a_name_leads_to_no_secret_and_no_server(path, server, name):
    write_file(path, name.format(outside=path.parent.parent, host=server.host))
    with path.open("rb") as stream:
        for source in [path, path.read_bytes(), stream]:
            with h5x.File(source) as file:
                for member in ["raw", "link", "virtual", "through"]:
                    with pytest.raises((OSError, KeyError)):
                        file[member][()]
    assert server.calls == []


def test_what_the_caller_allows_is_reached(path, server):
    write_file(path, "../secret")
    with h5x.File(path, allowed_folders=[path.parent.parent]) as file:
        assert bytes(file["through"][()]) == SECRET
    url = f"http://{server.host}/f"
    write_file(path, url)
    with h5x.File(path, allowed_folders=[url]) as file, contextlib.suppress(OSError, KeyError):
        file["link"]
    assert server.calls
