"""Where a bot's imports are looked for. Each place that is tried joins its fingerprint."""

import itertools
import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from battleboardz.arena.loading.import_scope import ImportScope, is_installed
from battleboardz.arena.loading.observations import CLUTTER, CONTENTS, MODULE


def find_top_level(scope: ImportScope, name: str, finders: Sequence[Any]) -> ModuleSpec | None:
    """Find a module of the user's. One beside the bot comes before an installed one; others after.

    The `finders` are Python's own and those of editable installs.
    """
    spec = find_in(scope, name, scope.folders[:1])
    if spec is not None and spec.origin is not None:
        return spec
    usual = next(filter(None, (_asked(finder, name) for finder in finders)), None)
    place = _place_of(usual) if usual else ""
    if usual is not None and (is_installed(place) or not place):
        find_in(scope, name, sys.path)  # for the places where a new file would come first
        return None
    spec = find_in(scope, name, [*scope.folders, *sys.path])
    if usual is None or (spec is not None and spec.origin is not None):
        return spec
    if scope.as_it_was(place) == place:
        return usual if usual.origin else spec or usual
    spec = _moved(scope, name, usual) or spec
    if spec is None:  # or else Python would go on to find today's
        raise ModuleNotFoundError(f"No module named {name!r} at this git revision", name=name)
    return spec


def find_in(scope: ImportScope, name: str, folders: Iterable[Any]) -> ModuleSpec | None:
    """Find a module in those folders, and note each in which a new file would change the result."""
    whole = [os.path.abspath(one) for one in folders if isinstance(one, str)]  # noqa: PTH100
    searched = list(dict.fromkeys(map(scope.as_it_was, whole)))
    spec = PathFinder.find_spec(name, searched)
    for folder in searched:
        stem = os.path.join(folder, name.rpartition(".")[2])  # noqa: PTH118
        if not is_installed(folder):
            scope.note(MODULE, stem)
            for archive in _possible_archives(folder):
                scope.note(CONTENTS, archive)
        if spec is not None and (spec.origin or "").startswith((f"{stem}.", stem + os.sep)):
            break
    return spec


def files_of_package(name: str) -> list[str]:
    """All the files in the folders of a package that is being imported."""
    return [
        str(path)
        for folder in getattr(sys.modules.get(name), "__path__", ())
        for path in Path(folder).rglob("*")
        if path.is_file() and CLUTTER.isdisjoint(path.parts)
    ]


def _possible_archives(entry: str) -> Iterable[str]:
    """The parts of a path that are no folders, and so are zip files or may become ones."""
    parts = map(str, [entry, *Path(entry).parents])
    return itertools.takewhile(lambda part: not os.path.isdir(part), parts)  # noqa: PTH112


def _asked(finder: Any, name: str) -> ModuleSpec | None:
    find = getattr(finder, "find_spec", None)
    return find(name, None) if find else None


def _place_of(spec: ModuleSpec) -> str:
    """The folder of a package, or the file of a module. It is empty if there is neither."""
    file = spec.origin if spec.has_location else None
    return next(iter(spec.submodule_search_locations or ()), file or "")


def _moved(scope: ImportScope, name: str, spec: ModuleSpec) -> ModuleSpec | None:
    """The module that an editable install finds in today's repository, as it was."""
    if spec.origin is None:
        folders = [scope.as_it_was(folder) for folder in spec.submodule_search_locations or ()]
        old = ModuleSpec(name, None, is_package=True)
        old.submodule_search_locations = [folder for folder in folders if Path(folder).is_dir()]
        return old if old.submodule_search_locations else None
    file = scope.as_it_was(spec.origin)
    scope.note(CONTENTS, file)
    return spec_from_file_location(name, file) if Path(file).is_file() else None
