"""A copy of a repository as it was at a git revision, for a bot entered as `bot.py@REVISION`."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from battleboardz.core.errors import InputError, shorten
from battleboardz.model.entrants import Revision

SUBMODULE, LINK = "160000", "120000"  # their modes in git's index
# Git sets these for its hooks, where they would override the folder that we name.
HOOK_VARIABLES = ("DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "COMMON_DIR", "IMPLICIT_WORK_TREE")
WHOLE_INDEX = ("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")


def at_revision(path: Path, revision: str) -> tuple[Path, Revision]:
    """The path inside a temporary copy of the repository, and where that copy is."""
    path = path.resolve()
    inside = next(folder for folder in (path, *path.parents) if folder.is_dir())
    top = _git(inside, f"{path} is not in a git repository", "rev-parse", "--show-toplevel")
    root = Path(top).resolve()
    asked = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    copy = _copy_of(root, _git(root, f"There is no git revision {revision!r}", *asked))
    old = copy / path.relative_to(root)
    if not old.exists():
        raise InputError(f"{path.relative_to(root)} does not exist at {revision}.")
    directory = Path.cwd().resolve()
    if directory.is_relative_to(root):
        directory = copy / directory.relative_to(root)
        directory.mkdir(parents=True, exist_ok=True)
    return old, Revision(repository=str(root), copy=str(copy), directory=str(directory))


@functools.cache
def _copy_of(root: Path, commit: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="bbz-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = folder / "tree" / root.name
    for link in _check_out(root, commit, copy, index=folder / "index"):
        _repoint(link, root, copy)
    return copy


def _check_out(repository: Path, commit: str, copy: Path, index: Path) -> list[Path]:
    """Write the commit's files and its submodules' to `copy`, and return the links among them.

    It uses an index of its own, so the repository is left as it is. `git archive` would leave out
    submodules and whatever is marked `export-ignore`.
    """
    copy.mkdir(parents=True, exist_ok=True)
    index.unlink(missing_ok=True)
    problem = f"Cannot check out {commit[:12]} of {repository}"
    git_folder = _git(repository, problem, "rev-parse", "--absolute-git-dir")
    places = {"GIT_DIR": git_folder, "GIT_WORK_TREE": str(copy), "GIT_INDEX_FILE": str(index)}
    settings = [word for setting in WHOLE_INDEX for word in ("-c", setting)]
    git = functools.partial(_git, copy, problem, *settings, **places)
    git("read-tree", commit)
    git("checkout-index", "--all", "--force")
    date = int(git("log", "-1", "--no-show-signature", "--format=%ct", commit))
    links = []
    for line in filter(None, git("ls-files", "--stage", "-z").split("\0")):
        facts, _, name = line.partition("\t")
        mode, inner_commit, _ = facts.split()
        if mode == LINK:
            links.append(copy / name)
        elif mode != SUBMODULE:
            os.utime(copy / name, (date, date))  # so that every copy gives the same answers
        elif inner := _submodule(repository / name, Path(git_folder, "modules", name)):
            links += _check_out(inner, inner_commit, copy / name, index)
    return links


def _submodule(folder: Path, kept: Path) -> Path | None:
    """Where git can read a submodule, even one since removed. None if it was never fetched."""
    if (folder / ".git").exists():
        return folder
    return kept if kept.is_dir() else None


def _repoint(link: Path, root: Path, copy: Path) -> None:
    """Make a link into the repository lead into the copy, and one out of it lead where it did."""
    if link.is_symlink():
        given = link.readlink()
        target = Path(os.path.normpath(root / link.parent.relative_to(copy) / given))
        if given.is_absolute() and target.resolve().is_relative_to(root):
            target = target.resolve()
        if target.is_relative_to(root):
            target = Path(os.path.relpath(copy / target.relative_to(root), link.parent))
        link.unlink()
        link.symlink_to(target, (link.parent / target).is_dir())


def _git(folder: Path, problem: str, *arguments: str, **variables: str) -> str:
    hidden = {f"GIT_{name}" for name in HOOK_VARIABLES}
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=environment | variables, capture_output=True
        )
    except FileNotFoundError:
        raise InputError("A bot at a revision needs git, which is not installed.") from None
    if done.returncode:
        raise InputError(f"{problem} (git: {shorten(done.stderr.decode(errors='replace'))}).")
    return os.fsdecode(done.stdout).rstrip("\r\n")
