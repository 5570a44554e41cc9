import hashlib
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from companion import downloads
from companion.cli import setup
from companion.cli.main import main
from companion.downloads import HubFile, Unavailable
from companion.voice import piper
from tests.voice.conftest import piper_voice  # noqa: F401

WEIGHTS = bytes(range(256)) * 4000
FILE = HubFile(
    "us/model", "abc", "deep/weights.bin", f"sha256:{hashlib.sha256(WEIGHTS).hexdigest()}"
)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.ranges.append(self.headers["Range"])
        if self.path not in hub.files:
            return self.send_error(404)
        resumes = self.headers["Range"] and hub.resumes
        start = int(self.headers["Range"].removeprefix("bytes=")[:-1]) if resumes else 0
        body = hub.files[self.path][start:]
        self.send_response(206 if resumes else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return self.wfile.write(body[: hub.breaks_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {"/us/model/resolve/abc/deep/weights.bin": WEIGHTS}
        server.ranges, server.resumes, server.breaks_after = [], True, None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(folder):
    return downloads.download(FILE, folder, lambda *_: None)


def test_a_broken_download_goes_on_where_it_stopped(hub, tmp_path):
    hub.breaks_after = 400_000
    progress = []
    path = downloads.download(FILE, tmp_path, lambda *step: progress.append(step))
    assert path.read_bytes() == WEIGHTS
    assert hub.ranges == [None, "bytes=400000-", "bytes=800000-"]
    assert progress[-1] == (len(WEIGHTS), len(WEIGHTS))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("resumes", [True, False])
def test_a_wrong_beginning_on_the_disk_is_fetched_again(hub, tmp_path, resumes):
    hub.resumes = resumes
    (tmp_path / "weights.bin.partial").write_bytes(b"other bytes")
    assert fetch(tmp_path).read_bytes() == WEIGHTS


def test_a_download_that_gets_nowhere_is_given_up(hub, tmp_path):
    hub.resumes, hub.breaks_after = False, 10
    with pytest.raises(Unavailable, match="broke off"):
        fetch(tmp_path)
    assert not (tmp_path / "weights.bin").exists()


def test_a_wrong_checksum_leaves_nothing(hub, tmp_path):
    hub.files = dict.fromkeys(hub.files, b"<html>Log in to the hotel's network</html>")
    with pytest.raises(Unavailable, match="checksum"):
        fetch(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_folder_is_searched_for_the_right_file(tmp_path):
    for name, content in (("a", b"another model"), ("b/c", WEIGHTS)):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / FILE.name).write_bytes(content)
    assert downloads.find(FILE, tmp_path) == tmp_path / "b/c" / FILE.name
    with pytest.raises(Unavailable, match="checksum"):
        downloads.find(FILE, tmp_path / "a")


@pytest.mark.usefixtures("hub")
def test_models_that_cannot_be_had_are_warnings(capsys):
    assert main(["setup", "--json"]) == 0
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(x["name"], x["installed"]) for x in lines] == [
        ("second-opinion", False),
        ("voice", False),
    ]
    assert err.count("warning") == err.count("answered 404") == 2


def test_a_missing_folder_is_a_wrong_call(tmp_path, capsys):
    assert main(["setup", "--from", str(tmp_path / "usb")]) == 2
    assert "usb: no such folder" in capsys.readouterr().err


def serve_voice(hub, monkeypatch, model, settings):
    checksum = f"md5:{hashlib.md5(model).hexdigest()}"
    monkeypatch.setattr(setup, "VOICE", replace(setup.VOICE, checksum=checksum))
    path = f"/{setup.VOICE.repo}/resolve/{setup.VOICE.revision}/{setup.VOICE.path}"
    hub.files = {path: model, f"{path}.json": settings}


def test_a_voice_is_fetched_once(hub, piper_voice, models_dir, monkeypatch, capsys):  # noqa: F811
    voice_settings = piper_voice.with_suffix(".onnx.json").read_bytes()
    serve_voice(hub, monkeypatch, piper_voice.read_bytes(), voice_settings)
    assert main(["setup"]) == 0
    assert piper.installed_voice(models_dir).name == piper.NORWEGIAN
    assert len([path for path in models_dir.rglob("*") if path.is_file()]) == 2
    hub.files = {}
    capsys.readouterr()
    assert main(["setup"]) == 0
    assert "voice: installed" in capsys.readouterr().out


def test_a_voice_that_cannot_speak_is_not_installed(hub, models_dir, monkeypatch, capsys):
    serve_voice(hub, monkeypatch, b"no model", b"{}")
    assert main(["setup"]) == 0
    assert piper.installed_voice(models_dir) is None
    assert "Piper cannot speak" in capsys.readouterr().err
