"""Pinned files from the Hugging Face hub or from a folder. Only `olsen setup` comes here."""

import hashlib
import http.client
import os
import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from companion.base.errors import MachineFault

HUB = "https://huggingface.co"
ATTEMPTS = 3
TIMEOUT_SECONDS = 30.0
LARGEST_FILE = 1_000_000_000
_CHUNK = 256 * 1024

Progress = Callable[[int, int | None], None]  # bytes so far, and in all


class Unavailable(MachineFault):
    """The file cannot be had just now."""


@dataclass(frozen=True)
class HubFile:
    repo: str
    revision: str
    path: str
    checksum: str | None  # "sha256:..." or "md5:..."

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def url(self) -> str:
        endpoint = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
        return f"{endpoint}/{self.repo}/resolve/{self.revision}/{self.path}"

    def matches(self, path: Path) -> bool:
        if self.checksum is None:
            return True
        algorithm, _, wanted = self.checksum.partition(":")
        with path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest() == wanted


def find(file: HubFile, folder: Path) -> Path:
    """Looks in the folders under it too, so a clone or the hub's own cache will do."""
    named = sorted(path for path in folder.rglob(file.name) if path.is_file())
    for path in named:
        if file.matches(path):
            return path
    cause = f"{named[0]} has the wrong checksum" if named else f"{folder} holds no {file.name}"
    raise Unavailable(f"{cause}. Save {file.url} there.")


def download(file: HubFile, folder: Path, progress: Progress) -> Path:
    """A broken download is taken up where it stopped. The file gets its name only when whole."""
    whole = folder / file.name
    if file.checksum and whole.is_file() and file.matches(whole):
        return whole
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{file.name}.partial"
    if file.checksum is None:  # nothing would show that two halves do not belong together
        partial.unlink(missing_ok=True)
    resumed = partial.exists()
    _fetch_with_retries(file.url, partial, progress)
    if file.matches(partial):
        return partial.replace(whole)
    partial.unlink()
    if resumed:
        return download(file, folder, progress)
    raise Unavailable(f"{file.url} came with the wrong checksum. Try again on another network.")


def _fetch_with_retries(url: str, partial: Path, progress: Progress) -> None:
    failures = 0
    while True:
        before = _size(partial)
        try:
            return _fetch(url, partial, progress)
        except urllib.error.HTTPError as error:
            error.close()
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and before:
                return None  # it was all there already
            cause, hopeless = f"answered {error.code}", error.code < 500
        except (urllib.error.URLError, http.client.InvalidURL, ValueError) as error:
            cause, hopeless = f"cannot be reached ({getattr(error, 'reason', error)})", True
        except (http.client.HTTPException, ConnectionError, TimeoutError, ssl.SSLError) as error:
            cause, hopeless = f"broke off ({error})", False
        failures += _size(partial) <= before
        if hopeless or failures >= ATTEMPTS:
            raise Unavailable(f"{url} {cause}. Run `olsen setup` later, or with --from FOLDER.")


def _fetch(url: str, partial: Path, progress: Progress) -> None:
    have = _size(partial)
    headers = {"User-Agent": "olsen-companion"} | ({"Range": f"bytes={have}-"} if have else {})
    request = urllib.request.Request(url, headers=headers)
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS, context=_trust()) as response:
        have = have if response.status == HTTPStatus.PARTIAL_CONTENT else 0
        length = response.headers.get("Content-Length")
        total = have + int(length) if length else None
        with partial.open("ab" if have else "wb") as file:
            while chunk := response.read(_CHUNK):
                have += file.write(chunk)
                if max(have, total or 0) > LARGEST_FILE:
                    raise Unavailable(
                        f"{url} is far larger than it should be. Try another network."
                    )
                progress(have, total)
            file.flush()
            os.fsync(file.fileno())
    if total is not None and have < total:
        raise ConnectionError(f"after {have} of {total} bytes")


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


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
