"""The name of this release, which is part of every stored game's key."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

import battleboardz
from battleboardz.arena.loading.digests import digest

PLAYING_PACKAGES = ("core", "games", "rulers")
ONLY_FOR_SHOW = ("picture.py", "drawing.py")
# A string is matched too, and kept in a group, so that a # inside it is not taken for a comment.
PROSE = re.compile(
    rb'''\#[^\n]*
    | \n[ ]*r?"""(?:[^"\\]++|\\.|"(?!""))*+"""(?=[ ]*(?:\#|\n))
    | ("""(?:[^"\\]++|\\.|"(?!""))*+""" | "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+')''',
    re.VERBOSE | re.DOTALL,
)


@functools.cache
def release() -> str:
    """The version, and a digest of the code that plays games, which is the same in both builds."""
    package = Path(battleboardz.__file__).parent
    files = [
        path
        for part in PLAYING_PACKAGES
        for path in (package / part).rglob("*")
        if path.suffix in (".py", ".toml") and path.name not in ONLY_FOR_SHOW
    ]
    return f"{battleboardz.__version__}+{_code_digest(files)}"


@functools.cache
def build() -> str:
    """The release, and a digest of the whole package, on which a cluster's machines must agree."""
    return f"{release()}.{_code_digest(Path(battleboardz.__file__).parent.rglob('*.py'))}"


def _code_digest(files: Iterable[Path]) -> str:
    sources = [path.read_bytes() for path in sorted(files, key=Path.as_posix)]
    return digest(without_prose(b"\n".join(sources)))[:12]


def without_prose(source: bytes) -> bytes:
    """The source without its comments, docstrings and blank lines.

    Parsing it would be exact, but takes many times as long, and every run starts with this.
    """
    code = b"".join(filter(None, PROSE.split(b"\n" + source.replace(b"\r", b"") + b"\n")))
    return b"\n".join(filter(None, map(bytes.rstrip, code.split(b"\n"))))
