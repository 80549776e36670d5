import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from fastdhc import InputError, datasets


@pytest.fixture
def site(tu_folder, tmp_path, monkeypatch):
    """A server on loopback that has the set TOY, and can be made to cut its transfer."""
    content = Path(shutil.make_archive(tu_folder, "zip", tmp_path, "TOY")).read_bytes()
    state = SimpleNamespace(n_requests=0, n_sent=len(content), n_declared=len(content))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.n_requests += 1
            if self.path != "/TOY.zip":
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(state.n_declared))
            self.end_headers()
            self.wfile.write(content[: state.n_sent])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("FASTDHC_TU_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("FASTDHC_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        server.shutdown()


def test_downloads_once(site):
    assert datasets.load("TOY").targets.tolist() == [1, -1, 1]
    assert len(datasets.load("TOY")) == 3
    assert site.n_requests == 1


@pytest.mark.parametrize("announced", [False, True])
def test_a_cut_transfer_is_not_cached(site, announced):
    whole = site.n_sent
    site.n_sent, site.n_declared = whole // 2, whole // 2 if announced else whole
    with pytest.raises(ConnectionError, match="try again"):
        datasets.load("TOY")
    site.n_sent = site.n_declared = whole
    assert len(datasets.load("TOY")) == 3


def test_missing_set(site):
    with pytest.raises(InputError, match="no data set 'toy'"):
        datasets.load("toy")
    with pytest.raises(InputError, match="not the name"):
        datasets.load("../TOY")


def test_local_copy_comes_first(site, tu_folder, tmp_path, monkeypatch):
    shutil.copytree(tu_folder, tmp_path / "data" / "tu" / "TOY")
    monkeypatch.setenv("FASTDHC_DATA", str(tmp_path / "data"))
    assert len(datasets.load("TOY")) == 3
    assert site.n_requests == 0
