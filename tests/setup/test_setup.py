import hashlib
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion.cli.main import main
from companion.setup.voice import COMMIT, FILES, HUB_FOLDER, REPOSITORY
from companion.voice import piper
from tests.cli.running import olsen
from tests.voice.conftest import piper_voice  # noqa: F401


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(with_body=False)

    def do_GET(self):
        self.answer(with_body=True)

    def answer(self, with_body):
        hub = self.server
        hub.requests.append(self.headers)
        if (whole := hub.files.get(self.path)) is None:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=")[:-1])
        body = hub.swapped_for if with_body and hub.swapped_for else whole[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(whole).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        self.wfile.write(body[: hub.breaks_after] if with_body else b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """The library reads its variables at import, so what fetches runs in a process of its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.breaks_after, server.swapped_for = {}, [], None, None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def serve(hub, config, model):
    folder = f"/{REPOSITORY}/resolve/{COMMIT}/{HUB_FOLDER}"
    hub.files = {f"{folder}/{FILES[0]}": config, f"{folder}/{FILES[1]}": model}


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def put_voice(folder, model):
    folder.mkdir(parents=True)
    shutil.copy(f"{model}.json", folder / FILES[0])
    shutil.copy(model, folder / FILES[1])


def test_a_voice_is_fetched_once_over_a_line_that_breaks(hub, piper_voice, models_dir, monkeypatch):  # noqa: F811
    serve(hub, piper_voice.with_suffix(".onnx.json").read_bytes(), piper_voice.read_bytes())
    hub.breaks_after = 40_000_000
    monkeypatch.setenv("HF_TOKEN", "hf_of_the_user")
    assert "voice: installed" in olsen("setup").stdout
    assert piper.installed_voice(models_dir).read_bytes() == piper_voice.read_bytes()
    assert files_in(models_dir) == sorted(FILES)
    assert any(request["Range"] for request in hub.requests)
    assert not any(request["Authorization"] for request in hub.requests)
    hub.requests.clear()
    assert "voice: installed" in olsen("setup").stdout
    assert hub.requests == []


def test_an_installed_voice_is_kept_whichever_edition_it_is(hub, models_dir, capsys):
    (folder := piper.voice_folder(models_dir)).mkdir(parents=True)
    for name in FILES:
        (folder / name).write_bytes(b"an earlier edition")
    assert main(["setup"]) == 0
    assert "voice: installed" in capsys.readouterr().out
    assert (hub.requests, (folder / FILES[1]).read_bytes()) == ([], b"an earlier edition")


@pytest.mark.slow
def test_a_voice_that_cannot_be_had_is_one_warning():
    done = olsen("setup", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(x["name"], x["installed"]) for x in lines] == [
        ("second-opinion", True),
        ("voice", False),
    ]
    (warning,) = done.stderr.splitlines()
    assert done.returncode == 0
    assert "404" in warning


@pytest.mark.slow
def test_with_no_network_it_does_not_wait_and_try_again(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        done = olsen("setup", before="import time; time.sleep = exit\n")
    assert done.returncode == 0
    assert "refused" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("swapped_for", "cause"),
    [(None, "Piper cannot speak"), (b"<html>Log in to the hotel's network</html>", "size")],
)
def test_a_wrong_file_is_not_installed(hub, models_dir, swapped_for, cause):
    serve(hub, b"{}", b"no model")
    hub.swapped_for = swapped_for
    done = olsen("setup")
    assert (done.returncode, files_in(models_dir)) == (0, [])
    assert cause in done.stderr


def test_a_folder_is_searched_for_a_voice_that_speaks(piper_voice, models_dir, tmp_path):  # noqa: F811
    for name in ("a", "b/c"):
        put_voice(tmp_path / "usb" / name, piper_voice)
    for name in FILES:
        (tmp_path / "usb/a" / name).write_bytes(b"damaged")
    assert main(["setup", "--from", str(tmp_path / "usb")]) == 0
    assert piper.installed_voice(models_dir).read_bytes() == piper_voice.read_bytes()


@pytest.mark.parametrize(("there", "missing"), [FILES, FILES[::-1]])
def test_the_file_that_a_folder_lacks_is_named(tmp_path, capsys, there, missing):
    (tmp_path / there).touch()
    assert main(["setup", "--from", str(tmp_path)]) == 0
    assert f"holds no {missing}. " in capsys.readouterr().err


def test_a_second_opinion_that_is_missing_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("companion.hearing.models._DIGESTED", ["gone.onnx"])
    assert main(["setup", "--from", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert "second opinion: not installed" in out
    assert "gone.onnx is missing" in err


def test_a_missing_folder_is_a_wrong_call(tmp_path, capsys):
    assert main(["setup", "--from", str(tmp_path / "usb")]) == 2
    assert "usb: no such folder" in capsys.readouterr().err
