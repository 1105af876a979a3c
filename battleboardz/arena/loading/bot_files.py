"""Which files may hold bots, and where each looks for its helper modules."""

import re
from collections.abc import Iterator
from pathlib import Path

from battleboardz.model.entrants import Origin

NOT_BOTS = re.compile(r"\..*|test_.*\.py|.*_test\.py|conftest\.py|setup\.py|__(init|main)__\.py")


def tournament_files() -> list[str]:
    """Those that a mistyped name may have meant."""
    return [str(file) for file in sorted(Path("tournaments").glob("*.toml"))]


def bot_files(folder: Path) -> Iterator[Path]:
    """The Python files in the folder and its subfolders, but for tests and environments."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if may_hold_bots(path):
            if not folder.resolve().is_relative_to(path.resolve()):  # a link back up
                yield from bot_files(path)
        elif path.suffix == ".py" and path.is_file() and not NOT_BOTS.fullmatch(path.name):
            yield path


def may_hold_bots(path: Path) -> bool:
    if path.name.startswith((".", "__")) or path.name == "node_modules":
        return False
    return path.is_dir() and not (path / "pyvenv.cfg").exists()


def file_origin(path: Path, root: Path | None = None) -> Origin:
    """`root` is the copy of a git revision, which stands in for the working directory."""
    path = path.resolve()
    folders = [path.parent]
    while (folders[-1] / "__init__.py").is_file() and folders[-1].parent != folders[-1]:
        folders.append(folders[-1].parent)
    searched = (*map(str, folders), str(root or Path.cwd()))
    return Origin("file", str(path), folders=searched, passing=root is not None)
