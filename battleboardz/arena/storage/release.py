"""The name of this release, which is part of every stored game's key."""

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Iterable
from importlib.util import cache_from_source
from pathlib import Path

import battleboardz
from battleboardz.arena.loading.digests import digest
from battleboardz.core.faults import PACKAGE

PLAYING_PACKAGES = ("core", "games", "libraries", "rulers")
ONLY_FOR_SHOW = ("controls.py", "drawing.py", "picture.py")
COMMENT = re.compile(rb"#[^\n]*")
STRING = re.compile(rb"""(["'])(?:\\.|(?!\1).)*\1""")
LONG_QUOTE = b'"""'


@functools.cache
def release() -> str:
    """The version, and a digest of the code that plays games, which is the same in both builds."""
    files = [
        f"{folder}/{name}"
        for part in PLAYING_PACKAGES
        for folder, _, names in os.walk(PACKAGE / part)
        for name in names
        if name.endswith((".py", ".toml", ".weights")) and name not in ONLY_FOR_SHOW
    ]
    return f"{battleboardz.__version__}+{_remembered_digest(files)}"


@functools.cache
def build() -> str:
    """The release, and a digest of the whole package, on which a cluster's machines must agree."""
    return f"{release()}.{_code_digest(*_contents(map(str, PACKAGE.rglob('*.py'))))}"


def _remembered_digest(files: Iterable[str]) -> str:
    """Digest the files, or take the digest that an earlier run found for these very bytes."""
    source, weights = _contents(files)
    key = digest(b"\0".join([source, weights, Path(__file__).read_bytes()])).encode()
    note = Path(cache_from_source(__file__)).with_name("release.cache")
    with contextlib.suppress(OSError):
        if known := re.fullmatch(key + rb" ([0-9a-f]{12})", note.read_bytes()):
            return known[1].decode()
    found = _code_digest(source, weights)
    with contextlib.suppress(OSError):
        note.write_bytes(key + b" " + found.encode())
    return found


def _code_digest(source: bytes, weights: bytes) -> str:
    return digest(without_prose(source) + weights)[:12]


def _contents(files: Iterable[str]) -> tuple[bytes, bytes]:
    """Read source files, and the judges' weights, on which a bot's play may depend."""
    sources, weights = list[bytes](), list[bytes]()
    for path in sorted(file.replace(os.sep, "/") for file in files):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a `Path` takes twice as long)
            (weights if path.endswith(".weights") else sources).append(file.read())
    return b"\n".join(sources), b"".join(weights)


def without_prose(source: bytes) -> bytes:
    """The source without its comments, docstrings and blank lines.

    Parsing it would take many times as long, and every run starts with this. A test holds the
    result for our own code against Python's parser.
    """
    pieces = source.replace(b"\r", b"").split(LONG_QUOTE)
    kept = []
    for code, string in itertools.zip_longest(pieces[::2], pieces[1::2]):
        kept.append(COMMENT.sub(_unless_in_string, code))
        is_docstring = not code[code.rfind(b"\n") + 1 :].strip()
        if string is not None and not is_docstring:
            kept.append(LONG_QUOTE + string + LONG_QUOTE)
    return b"\n".join(filter(None, map(bytes.rstrip, b"".join(kept).split(b"\n"))))


def _unless_in_string(found: re.Match[bytes]) -> bytes:
    """Nothing for a comment; but the rest of the line, if the # is inside a string."""
    code, start = found.string, found.start()
    before = STRING.sub(b"", code[code.rfind(b"\n", 0, start) + 1 : start])
    return found[0] if b'"' in before or b"'" in before else b""
