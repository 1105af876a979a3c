"""A bot as it was at a git revision, with that revision's helper modules and data."""

import atexit
import functools
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from battleboardz.core.errors import InputError, shorten


def at_revision(path: Path, revision: str) -> tuple[Path, Path]:
    """The path inside a temporary copy of the repository, and that copy's root."""
    path = path.resolve()
    inside = next(folder for folder in (path, *path.parents) if folder.is_dir())
    root = Path(_git(inside, f"{path} is not in a git repository", "rev-parse", "--show-toplevel"))
    asked = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = _git(root, f"There is no git revision {revision!r}", *asked)
    copy = _export(root, commit)
    old = copy / path.relative_to(root.resolve())
    if not old.exists():
        raise InputError(f"{path.relative_to(root.resolve())} does not exist at {revision}.")
    return old, copy


@functools.cache
def _export(root: Path, commit: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="bbz-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive, copy = folder / "tree.tar", folder / "tree" / root.name
    _git(root, f"Cannot export {commit}", "archive", f"--output={archive}", commit)
    with tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "tar_filter", None)  # from Python 3.11.4 on
        tar.extractall(copy)
    archive.unlink()
    return copy


def _git(folder: Path, problem: str, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        raise InputError("A bot at a revision needs git, which is not installed.") from None
    if done.returncode:
        raise InputError(f"{problem} (git: {shorten(done.stderr)}).")
    return done.stdout.strip()
