"""Which files may hold bots, and where each looks for its helper modules."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Origin, Revision

LARGEST_SOURCE = 64 * MEGABYTE
NOT_BOTS = re.compile(r"\..*|test_.*\.py|.*_test\.py|conftest\.py|setup\.py|__(init|main)__\.py")
BOT_TOML = "bot.toml"
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|rar|7z)$", re.IGNORECASE)
CODING = re.compile(rb"(?:.*\n)?[ \t\f]*#.*coding[:=]")


def read_source(path: str | Path) -> bytes:
    """A Python file's contents. Raises `OSError` if it cannot be read, or is over the limit."""
    with Path(path).open("rb") as file:
        if os.fstat(file.fileno()).st_size > LARGEST_SOURCE:
            limit = f"the limit of {LARGEST_SOURCE // MEGABYTE} MB for a source file"
            raise OSError(f"{Path(path).name} is over {limit}: keep its data in another file")
        return file.read(LARGEST_SOURCE)


def as_python(source: bytes) -> bytes | str:
    """The source to compile. If it is not UTF-8 and does not say what it is, it is Windows'."""
    try:
        source.decode()
    except UnicodeDecodeError:
        return source if CODING.match(source) else source.decode("cp1252", "replace")
    return source


def is_notebook(path: str | Path) -> bool:
    return str(path).lower().endswith(".ipynb")


def is_archive(path: str | Path) -> bool:
    """Whether its name is an archive's, even of a kind that cannot be unpacked."""
    return bool(ARCHIVE.search(str(path)))


def archive_stem(name: str) -> str:
    return ARCHIVE.sub("", name) or name


def archive_above(path: Path) -> Path | None:
    """The archive that the path is, or that it leads into, as `week1.zip/Ann Lee` does."""
    archives = filter(is_archive, (path, *path.parents))
    return next((one for one in archives if os.path.isfile(one)), None)  # noqa: PTH113


def source_to_search(path: Path) -> str:
    """A Python file's text, to look for a name in. It is empty if the file cannot be read."""
    try:
        return read_source(path).decode(errors="replace")
    except OSError:
        return ""


def tournament_files() -> list[str]:
    """The tournament files that a mistyped name may have meant."""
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


def file_origin(path: Path, revision: Revision | None = None) -> Origin:
    """The origin of a bot's file, with the folders in which its modules are looked for."""
    path = path.resolve()
    folders = [path.parent]
    while (folders[-1] / "__init__.py").is_file() and folders[-1].parent != folders[-1]:
        folders.append(folders[-1].parent)
    last = [revision.directory, revision.copy] if revision else [Path.cwd()]
    return Origin("file", str(path), folders=tuple(map(str, [*folders, *last])), revision=revision)
