"""Dividing an archive or a folder among those who handed it in."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from battleboardz.arena.loading.bot_files import (
    BOT_TOML,
    archive_stem,
    is_archive,
    is_notebook,
    may_hold_bots,
)
from battleboardz.arena.loading.submissions.exports import Handed, handed_in
from battleboardz.arena.loading.submissions.members import Member, folder_members

PROJECT_PARTS = {"src", "bots", "data", "test", "tests", "lib", "tournaments", "results", "models"}


class HandIn(NamedTuple):
    """What one student handed in, before anything is unpacked."""

    name: str
    aliases: tuple[str, ...] = ()
    """What else `--names` may call it."""
    members: Iterable[Member] = ()
    folder: Path | None = None
    """Where it lies, if it may be read in place."""
    is_loose: bool = False
    """Whether it is the files that lie between the students' own, and may be nobody's."""


def in_archive(members: list[Member], name: str, *, as_class: bool) -> list[HandIn] | None:
    """The students' parts of an archive, or None if it is all one submission."""
    while True:
        tops: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            tops[member.parts[0]].append(member)
        folders = [top for top, own in tops.items() if own[0].parts[1:] or own[0].kind == "folder"]
        packed = [top for top in tops if top not in folders and _is_packed(top)]
        export = handed_in(tops)
        has_code = any(top.lower().endswith((".py", BOT_TOML)) for top in tops)
        if export or packed or has_code or len(folders) != 1 or folders[0] in ("", ".."):
            break
        members = _inside(tops[folders[0]])  # a folder round it all
    students = {top for top in folders + packed if top.lower() not in PROJECT_PARTS}
    if not export and not (as_class and len(students) > 1 and BOT_TOML not in tops):
        return None
    found = _exported(export, tops, folders)
    for top in tops.keys() - export.keys():
        if top in folders and not top.startswith((".", "__")):
            found.append(HandIn(top, members=_inside(tops[top])))
        elif top in packed and _stem(top) not in folders:
            found.append(HandIn(_stem(top), (top,), tops[top], is_loose=is_notebook(top)))
    loose = [tops[top][0] for top in tops if top not in (*folders, *packed, *export)]
    return [*found, HandIn(name, members=loose, is_loose=True)]


def in_folder(folder: Path, *, has_loose_bot: bool) -> list[HandIn] | None:
    """The students' parts of a folder, or None if it is all one submission.

    Beside a bot of the folder's own, an archive or a notebook is taken for that bot's.
    """
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    export = handed_in([path.name for path in paths])
    found = [
        HandIn(path.name, _aliases(export.get(path.name)), folder_members(path), path)
        for path in paths
        if may_hold_bots(path)
    ]
    files = {path.name: [*folder_members(path)] for path in paths if path.is_file()}
    unpacked = {one.name for one in found}
    packed = [
        HandIn(_stem(name), (name,), files[name], is_loose=is_notebook(name))
        for name in files
        if _is_packed(name) and not (has_loose_bot or name in export or _stem(name) in unpacked)
    ]
    exported = _exported({name: export[name] for name in files if name in export}, files, [])
    if not found and not exported and len(packed) < 2:
        return None
    loose = [own[0] for name, own in files.items() if name not in export]
    rest = HandIn(folder.resolve().name, members=loose, folder=folder, is_loose=True)
    return found + exported + packed + ([rest] if has_loose_bot and not exported else [])


def class_above(path: Path) -> Path | None:
    """The folder that a path leads into by a student's name, as `class/ann` does for ann.zip."""
    with contextlib.suppress(OSError, ValueError):
        for inner in () if path.exists() else (path, *path.parents):
            if inner.parent.is_dir():
                files = [one.name for one in inner.parent.iterdir() if one.is_file()]
                names = {handed.name for handed in handed_in(files).values()}
                names |= {_stem(file) for file in files if _is_packed(file)}
                return inner.parent if inner.name in names else None
    return None


def _exported(
    export: dict[str, Handed], tops: dict[str, list[Member]], folders: list[str]
) -> list[HandIn]:
    """Gather each student's files, under the names that the student gave them."""
    members: dict[str, list[Member]] = defaultdict(list)
    aliases: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for top, handed in export.items():
        own = tops[top]
        renamed = [one._replace(parts=(handed.file or top,)) for one in own]
        members[handed.name] += _inside(own) if top in folders else renamed
        aliases[handed.name] += handed.aliases
    return [HandIn(name, aliases[name], own) for name, own in members.items()]


def _aliases(handed: Handed | None) -> tuple[str, ...]:
    return () if handed is None else (handed.name, *handed.aliases)


def _inside(members: list[Member]) -> list[Member]:
    return [one._replace(parts=one.parts[1:]) for one in members if one.parts[1:]]


def _is_packed(name: str) -> bool:
    return is_archive(name) or is_notebook(name)


def _stem(name: str) -> str:
    return archive_stem(name) if is_archive(name) else PurePath(name).stem
