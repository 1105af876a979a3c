"""The name of this release, which is part of every stored game's key."""

import functools
from pathlib import Path

import battleboardz
from battleboardz.arena.loading.digests import digest


@functools.cache
def release() -> str:
    """The version, and a digest of all that can change a game, which is the same in both builds."""
    package = Path(battleboardz.__file__).parent
    files = [
        path
        for part in ("core", "games", "rulers", "arena")
        for path in (package / part).rglob("*")
        if path.suffix in (".py", ".toml")
    ]
    text = b"".join(path.read_bytes() for path in sorted(files, key=Path.as_posix))
    return f"{battleboardz.__version__}+{digest(text.replace(bytes([13]), b''))[:12]}"
