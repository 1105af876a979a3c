"""Digests of the files that a bot or a game reads."""

import hashlib
from pathlib import Path

MISSING = "missing"
UNSTEADY = "changed during the run"  # no file has this digest, so its games are never reused


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    """The digest of the file's contents, or `MISSING` if it is not a file that can be read."""
    try:
        if not Path(path).is_file():
            return MISSING
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return MISSING
