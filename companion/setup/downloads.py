"""Pinned files from the Hugging Face hub or from a folder."""

import hashlib
import io
import logging
import os
import shutil
import signal
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx2
import huggingface_hub
from huggingface_hub.file_download import http_get

from companion.base.errors import MachineFault

HUB = "https://huggingface.co"
# A download may take this long, and as long again as its largest size takes on a poor line.
PATIENCE_SECONDS = 20.0
SLOWEST_BYTES_A_SECOND = 50_000
_LATER = "Run `olsen setup` later, or with --from FOLDER."


class Unavailable(MachineFault):
    """The file cannot be had just now."""


@dataclass(frozen=True)
class HubFile:
    repo: str
    revision: str
    path: str
    checksum: str | None  # "sha256:..." or "md5:..."
    largest: int  # bytes

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def url(self) -> str:
        hub = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
        return huggingface_hub.hf_hub_url(
            self.repo, self.path, revision=self.revision, endpoint=hub
        )

    def matches(self, path: Path) -> bool:
        if self.checksum is None:
            return True
        algorithm, _, wanted = self.checksum.partition(":")
        with path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest() == wanted


def copy_from(source: Path, file: HubFile, target: Path) -> None:
    """Looks in the folders under it too, so a clone or the hub's own cache will do."""
    named = sorted(path for path in source.rglob(file.name) if path.is_file())
    if not (found := next(filter(file.matches, named), None)):
        cause = f"{named[0]} has the wrong checksum" if named else f"{source} holds no {file.name}"
        raise Unavailable(f"{cause}. Save {file.url} there.")
    shutil.copyfile(found, target)


def download(file: HubFile, target: Path) -> None:
    """With `http_get`, since `hf_hub_download` takes no limit on size, and refuses a mirror that
    is a plain web server."""
    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(verify=_trust(), follow_redirects=True)
    )
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    seconds = PATIENCE_SECONDS + file.largest / SLOWEST_BYTES_A_SECOND
    try:
        with _time_limit(seconds, file.url), _Limited(file, target) as sink:
            # With no network this fails at once, where `http_get` would try for many seconds.
            huggingface_hub.get_session().head(file.url, timeout=PATIENCE_SECONDS / 2)
            http_get(file.url, sink, displayed_filename=file.name)
    except huggingface_hub.errors.HfHubHTTPError as error:
        raise Unavailable(f"{file.url} answered {error.response.status_code}. {_LATER}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Unavailable(f"{file.url} cannot be had ({error}). {_LATER}") from None
    if not file.matches(target):
        raise Unavailable(f"{file.url} came with the wrong checksum. Try again on another network.")


class _Limited(io.BufferedWriter):
    """Counts all that is written, also where a download starts over."""

    def __init__(self, file: HubFile, target: Path) -> None:
        super().__init__(io.FileIO(target, "w"))
        self._url, self._room = file.url, file.largest

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._room -= len(data)
        if self._room < 0:
            raise Unavailable(f"{self._url} is far larger than it should be. Try another network.")
        return super().write(data)


@contextmanager
def _time_limit(seconds: float, url: str) -> Iterator[None]:
    """A server that trickles never trips a socket's timeout."""

    def give_up(*_: object) -> None:
        raise Unavailable(f"{url} did not come within {seconds:.0f} s. {_LATER}")

    before = signal.signal(signal.SIGALRM, give_up)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, before)


def _trust() -> ssl.SSLContext:
    """OpenSSL reads SSL_CERT_FILE and SSL_CERT_DIR itself."""
    context = ssl.create_default_context()
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        if bundle := os.environ.get(variable):
            try:
                context.load_verify_locations(
                    *((None, bundle) if Path(bundle).is_dir() else [bundle])
                )
            except OSError:
                raise Unavailable(f"{bundle} holds no certificates. Mend {variable}.") from None
    return context
