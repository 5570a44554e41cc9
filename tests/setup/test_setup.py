import hashlib
import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion.cli.main import main
from companion.setup import downloads, models
from companion.setup.downloads import HubFile, Unavailable
from companion.voice import piper
from tests.voice.conftest import piper_voice  # noqa: F401

WEIGHTS = bytes(range(256)) * 60_000
SHA256 = f"sha256:{hashlib.sha256(WEIGHTS).hexdigest()}"
FILE = HubFile("us/model", "abc", "deep/weights.bin", SHA256, 2 * len(WEIGHTS))


class Hub(BaseHTTPRequestHandler):
    """A plain web server, as a mirror may be."""

    def do_GET(self):
        hub = self.server
        hub.ranges.append(self.headers["Range"])
        if hub.endless:
            return self.never_end(*hub.endless)
        if self.path not in hub.files:
            return self.send_error(404)
        resumes = self.headers["Range"] and hub.resumes
        start = int(self.headers["Range"].removeprefix("bytes=")[:-1]) if resumes else 0
        body = hub.files[self.path][start:]
        self.send_response(206 if resumes else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return self.wfile.write(body[: hub.breaks_after])

    def never_end(self, size, pause):
        self.send_response(200)
        self.end_headers()
        with suppress(ConnectionError):
            while True:
                self.wfile.write(bytes(size))
                threading.Event().wait(pause)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {"/us/model/resolve/abc/deep/weights.bin": WEIGHTS}
        server.ranges, server.resumes, server.breaks_after, server.endless = [], True, None, None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.slow
def test_a_broken_download_goes_on_where_it_stopped(hub, tmp_path):
    hub.breaks_after = 12_000_000
    downloads.download(FILE, tmp_path / "weights")
    assert (tmp_path / "weights").read_bytes() == WEIGHTS
    assert [asked is None for asked in hub.ranges] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize(("after", "cause"), [(10, "cannot be had"), (12_000_000, "far larger")])
def test_a_download_that_gets_nowhere_is_given_up(hub, tmp_path, after, cause):
    hub.resumes, hub.breaks_after = False, after
    with pytest.raises(Unavailable, match=cause):
        downloads.download(FILE, tmp_path / "weights")


@pytest.mark.parametrize(
    ("endless", "patience", "cause"), [((1 << 20, 0), 60, "far larger"), ((1, 0.05), 1, "within")]
)
def test_a_download_that_never_ends_is_given_up_and_leaves_nothing(
    hub, models_dir, monkeypatch, capsys, endless, patience, cause
):
    hub.endless = endless
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", patience)
    monkeypatch.setattr(downloads, "SLOWEST_BYTES_A_SECOND", 1e9)
    (models_dir / "downloads").mkdir(parents=True)
    (models_dir / "downloads/model.safetensors.partial").write_bytes(b"from the first release")
    assert main(["setup"]) == 0
    assert cause in capsys.readouterr().err
    assert files_in(models_dir) == []


def test_with_no_network_it_does_not_wait_and_try_again(monkeypatch, tmp_path):
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waited"))
    with socket.socket() as deaf, pytest.raises(Unavailable, match="refused"):
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        downloads.download(FILE, tmp_path / "weights")


def test_a_wrong_checksum_is_refused(hub, tmp_path):
    hub.files = dict.fromkeys(hub.files, b"<html>Log in to the hotel's network</html>")
    with pytest.raises(Unavailable, match="checksum"):
        downloads.download(FILE, tmp_path / "weights")


def test_a_bundle_of_certificates_that_is_missing_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "gone.pem"))
    with pytest.raises(Unavailable, match="Mend REQUESTS_CA_BUNDLE"):
        downloads.download(FILE, tmp_path / "weights")


def test_a_folder_is_searched_for_the_right_file(tmp_path):
    for name, content in (("a", b"another model"), ("b/c", WEIGHTS)):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / FILE.name).write_bytes(content)
    downloads.copy_from(tmp_path, FILE, tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == WEIGHTS
    with pytest.raises(Unavailable, match="checksum"):
        downloads.copy_from(tmp_path / "a", FILE, tmp_path / "copy")


def test_a_voice_that_cannot_be_had_is_a_warning(capsys):
    assert main(["setup", "--json"]) == 0
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(x["name"], x["installed"]) for x in lines] == [
        ("second-opinion", True),
        ("voice", False),
    ]
    assert err.count("warning") == err.count("answered 404") == 1


def test_a_second_opinion_that_is_missing_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("companion.hearing.shipped.SECOND_OPINION", tmp_path / "gone.onnx")
    assert main(["setup", "--from", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert "second opinion: not installed" in out
    assert "gone.onnx is missing" in err


def test_a_missing_folder_is_a_wrong_call(tmp_path, capsys):
    assert main(["setup", "--from", str(tmp_path / "usb")]) == 2
    assert "usb: no such folder" in capsys.readouterr().err


def serve_voice(hub, monkeypatch, model, settings):
    checksum = f"md5:{hashlib.md5(model).hexdigest()}"
    monkeypatch.setattr(models, "VOICE", replace(models.VOICE, checksum=checksum))
    path = f"/{models.VOICE.repo}/resolve/{models.VOICE.revision}/{models.VOICE.path}"
    hub.files = {path: model, f"{path}.json": settings}


@pytest.mark.slow
def test_a_voice_is_fetched_once(hub, piper_voice, models_dir, monkeypatch, capsys):  # noqa: F811
    voice_settings = piper_voice.with_suffix(".onnx.json").read_bytes()
    serve_voice(hub, monkeypatch, piper_voice.read_bytes(), voice_settings)
    assert main(["setup"]) == 0
    assert piper.installed_voice(models_dir).name == piper.NORWEGIAN
    assert len(files_in(models_dir)) == 2
    hub.files = {}
    capsys.readouterr()
    assert main(["setup"]) == 0
    assert "voice: installed" in capsys.readouterr().out


@pytest.mark.slow
def test_a_voice_that_cannot_speak_is_not_installed(hub, models_dir, monkeypatch, capsys):
    serve_voice(hub, monkeypatch, b"no model", b"{}")
    assert main(["setup"]) == 0
    assert files_in(models_dir) == []
    assert "Piper cannot speak" in capsys.readouterr().err
