"""Results that are kept between runs, under a name that changes whenever their inputs do."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType


def fingerprint(*inputs: object) -> str:
    """A module counts by its source, a file or folder by its contents, the rest by its repr."""
    digest = hashlib.sha256()
    for value in inputs:
        if isinstance(value, ModuleType):
            digest.update(inspect.getsource(value).encode())
        elif isinstance(value, Path):
            files = sorted(filter(Path.is_file, value.rglob("*"))) if value.is_dir() else [value]
            for path in files:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        else:
            digest.update(repr(value).encode())
    return digest.hexdigest()[:12]


def cached(path: Path, make: Callable[[Path], None], *inputs: object) -> Path:
    """The file appears only when whole, so a step that was interrupted is simply run again."""
    kept = path.with_stem(f"{path.stem}.{fingerprint(*inputs)}")
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        make(partial := path.with_stem(f"{path.stem}.partial"))
        partial.rename(kept)
    return kept
