"""Which of the user's files each sandboxed bot may see.

A submission sees its whole folder, and so does any bot that has a folder to itself. Where a folder
also holds rivals or is the organiser's own, nothing says whose a file is. There a bot sees only its
own file, and the files that it alone names.

All that a bot sees is its fingerprint, which is thus taken from outside, and owes nothing to what
the bot says that it has read.
"""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from battleboardz.arena.loading.bot_files import source_to_search
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.import_scope import is_installed
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.loading.observation_recorder import MOST_OBSERVATIONS
from battleboardz.arena.loading.observations import (
    CLUTTER,
    CONTENTS,
    KIND,
    LOCK,
    Observation,
    answer,
    name_of,
)
from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.loading.referenced_files import files_in, mentioned
from battleboardz.core.errors import InputError, escaped
from battleboardz.model.bot import as_bot
from battleboardz.model.entrants import Confinement, Entrant, Origin
from battleboardz.model.manifest import STORE

MOST_PLACES = 500  # shown or hidden one by one. Each is a mount.
LONGEST_PATH = 1000  # bytes. Bubblewrap fails on a far longer one, which would stop the run.
SUBCLASS = re.compile(r"\bclass \w+\(\s*\w")
RULER_WORDS = re.compile(r"Ruler|Policy|\bdecide\b|\.rulers\b")


class Contents(NamedTuple):
    """This is what lies in a file or folder that a bot is shown."""

    answers: dict[tuple[str, str], str]
    """For each question and path, what the disk says."""
    hidden: list[Path]


class Boundaries:
    """This confines the bots of one command, given all of them as the user named them.

    `private` are the organiser's files and folders, such as the output folder.
    """

    def __init__(
        self,
        game: Origin,
        bots: Sequence[Any],
        private: Iterable[Path] = (),
        warn: Callable[[str], None] = lambda warning: None,
    ) -> None:
        script = getattr(sys.modules.get("__main__"), "__file__", None)
        self._private = {Path(one).resolve() for one in (*private, *filter(None, [script]))}
        self._warn = functools.cache(warn)
        self._rivals, self._bot_folders = _places_of(bots)
        self._private |= _tournament_files({as_bot(bot)._base for bot in bots})
        self._packaged_rivals = set(filter(_is_packaged, self._rivals))
        self._shared_homes: set[str] = set()
        self._contents = functools.cache(_contents)
        self._candidates = functools.cache(self._find_candidates)
        self._namers = functools.cache(self._count_namers)
        self._is_bot = functools.cache(_may_be_bot)
        self._game_files = self._files_of_game(game)

    def keep_apart(self, origins: Sequence[Origin]) -> None:
        """Treat bots that came in one folder or archive as rivals, who only share that."""
        self._shared_homes |= {origin.home for origin in origins}
        self._rivals |= {Path(origin.file) for origin in origins}
        self._candidates.cache_clear()
        self._namers.cache_clear()

    def confined(self, origin: Origin, more: Iterable[Path] = ()) -> tuple[Origin, dict[str, str]]:
        """Return the origin with its sandbox, and its fingerprint. This may raise `InputError`."""
        own = {*self._own(origin), *more}
        contents = [self._contents(path) for path in sorted(own)]
        outside = {Path.cwd(), *self._private, *self._packaged_rivals}
        inside = [path for found in contents for path in found.hidden]
        if len(own) + len(inside) > MOST_PLACES:
            raise InputError(f"it has over {MOST_PLACES} places for its sandbox to show or hide")
        hidden = {*outside, *inside} - own - {Path(origin.file or "/")}
        places = [*map(str, (*own, *inside)), origin.directory, *origin.folders[:1]]
        if max(len(os.fsencode(one)) for one in places) > LONGEST_PATH:
            raise InputError(f"it has a path of over {LONGEST_PATH:,} bytes, so shorten that")
        sandbox = Confinement(_names(own | self._game_files), _names(hidden))
        covered = tuple(f"{one}/" for one in hidden if not _holds_any(one, own))
        files = {
            Observation(name_of(path, origin.folders[0]), question).key: said
            for found in contents
            for (question, path), said in found.answers.items()
            if not f"{path}/".startswith(covered)
        }
        return structs.replace(origin, sandbox=sandbox), files

    def entrant(self, entrant: Entrant) -> Entrant:
        """Confine an entrant, which also sees the files that the organiser gave as its parameters.

        A built-in ruler is part of the referee's own package, and needs no sandbox.
        """
        origin = entrant.origin
        if origin.is_builtin or entrant.error:
            return entrant
        texts = [one for one in entrant.params.values() if isinstance(one, str)]
        given = [Path(one).resolve() for one in texts if os.path.isfile(one)]  # noqa: PTH113
        try:
            origin, files = self.confined(origin, given)
        except InputError as error:
            problem = escaped(f"{entrant.source}: {error}")
            self._warn(f"Cannot load {problem}")
            return structs.replace(entrant, error=problem)
        if origin.is_program and origin.home:  # it is known by what it was built from
            files = entrant.files
        return structs.replace(entrant, origin=origin, files=files)

    def _own(self, origin: Origin) -> set[Path]:
        if origin.home:
            home = Path(origin.home).resolve()
            if _holds(home, Path.home()):
                raise InputError("its folder holds your home folder, which no sandbox shows")
            if origin.file and not _holds(home, Path(origin.file).resolve()):
                raise InputError("it is a link that leads out of its folder")
            if origin.home not in self._shared_homes:
                return {home}
        if origin.is_program:
            return self._own_of_program(origin)
        if not origin.file:
            return set()
        file = Path(origin.file)
        folder = file.parent
        while (folder / "__init__.py").is_file() and (folder.parent / "__init__.py").is_file():
            folder = folder.parent
        is_old_workplace = origin.revision and _holds(folder, Path(origin.revision.directory))
        if not is_old_workplace and self._has_to_itself(folder, {file}):
            return {folder}
        return {file, *self._named_by({file}, folder, is_old=origin.revision is not None)}

    def _own_of_program(self, origin: Origin) -> set[Path]:
        """The organiser wrote this command, so what it names may be shown."""
        start, words = Path(origin.folders[0]), command_words(origin.where)
        named = _named_in_command(words, start)
        if any(_holds(start, one) for one in named) and self._has_to_itself(start, named):
            own = {start}
        else:
            own = set()
            for path in named:
                folder = path if path.is_dir() else path.parent
                if not is_installed(str(path)) and self._has_to_itself(folder, named):
                    own.add(folder)
                elif path.is_file():
                    own |= {path, *self._named_by(named, folder)}
        program = Path(program_path(words[0], str(start)) or os.devnull).resolve()
        is_shown_anyway = (
            program.is_relative_to("/usr") or program == Path(sys.executable).resolve()
        )
        return own if is_shown_anyway or not program.is_file() else {*own, program}

    def _has_to_itself(self, folder: Path, own: set[Path]) -> bool:
        """Whether a folder holds no other bot, and is no place where the organiser works."""
        workplaces = [Path.cwd(), *(one for one in self._private if one.is_file())]
        if _is_too_wide(folder) or _holds_any(folder, workplaces):
            return False
        others = (one for one in self._rivals if not any(_holds(mine, one) for mine in own))
        if _holds_any(folder, others):
            return False
        return not any(self._is_bot(path) for path in files_in(folder) if path not in own)

    def _named_by(self, own: set[Path], folder: Path, is_old: bool = False) -> set[Path]:
        """Find the files in a shared folder that this bot names, and that no rival does."""
        if _is_too_wide(folder):
            return set()
        code = {path for path in own if _holds(folder, path)}
        candidates = [p for p in self._candidates(folder) if not (is_old and self._is_bot(p))]
        named = mentioned(filter(Path.is_file, code), folder, candidates) - self._game_files
        contested = {path for path in named if self._namers(folder).get(path, set()) - own}
        for path in sorted(contested):
            self._warn(
                f"Several bots name {shown(path)}, so the sandbox cannot tell whose it is, and "
                "shows it to none. Give each bot a folder of its own, with a copy."
            )
        return named - contested

    def _find_candidates(self, folder: Path) -> list[Path]:
        """List the plain files below a folder that are neither a rival's nor private."""
        below = [one for one in self._rivals | self._bot_folders if folder in one.parents]
        taken = {folder / one.relative_to(folder).parts[0] for one in below}
        taken |= {one for one in self._private if not _holds(one, folder)}
        return [
            path
            for path in files_in(folder)
            if path.resolve() == path and taken.isdisjoint([path, *path.parents])
        ]

    def _count_namers(self, folder: Path) -> dict[Path, set[Path]]:
        """Find, for each file in a shared folder, the bots there that name it."""
        namers: dict[Path, set[Path]] = {}
        candidates = self._candidates(folder)
        for rival in (one for one in self._rivals if candidates and one.parent == folder):
            for path in mentioned([rival], folder, candidates):
                namers.setdefault(path, set()).add(rival)
        return namers

    def _files_of_game(self, game: Origin) -> set[Path]:
        """Find a user's rules and the files that they name, which every bot's process loads."""
        if not game.folders:
            return set()
        folder = Path(game.folders[0])
        code = {Observation(name).path(folder) for name in game.sources}
        code |= {Path(game.file)} if game.file else set()
        if _is_too_wide(folder):
            return code
        return code | mentioned(code, folder, self._candidates(folder))


def _places_of(bots: Sequence[Any]) -> tuple[set[Path], set[Path]]:
    """Find the files and the programs' folders that BOTs name, and the folders that hold bots."""
    own, folders = set[Path](), set[Path]()
    for spec in map(parse, bots or ["bots"]):
        if spec.command:
            with contextlib.suppress(InputError):  # the roster reports it
                own |= _named_in_command(command_words(spec.command), spec.base.resolve())
            own |= {spec.base.resolve()} if spec.owns_base else set()
        elif spec.path is not None:
            (folders if spec.path.is_dir() else own).add(spec.path.resolve())
        elif spec.word:
            folders |= {Path("bots").resolve(), (spec.base / "bots").resolve()}
    for folder in folders:
        own |= {
            path.resolve()
            for path in files_in(folder, MOST_OBSERVATIONS)
            if _may_be_bot(path) or (path.suffix == ".zip" and path.parent == folder)
            # An installed rival is hidden from all, so no student's link may make a module one.
            if _holds(folder, path.resolve()) or not _is_packaged(path.resolve())
        }
    return own, folders


def _tournament_files(folders: set[Path]) -> set[Path]:
    """Find those in the folders and in the usual places, since any of them may hold a seed."""
    return {
        file.resolve()
        for folder in {*folders, Path(), Path("tournaments")}
        for file in folder.glob("*.toml")
        if file.is_file() and re.search(r"(?m)^\W*(bots|seed)\b", source_to_search(file))
    }


def _named_in_command(words: list[str], start: Path) -> set[Path]:
    """Find the files and folders among a command's words, but for a program by its whole path."""
    given = words[1:] if Path(words[0]).is_absolute() and words[1:] else words
    paths = {(start / word).resolve() for word in given if os.path.exists(start / word)}  # noqa: PTH110
    return {path for path in paths if not _holds(path, Path.cwd()) and not _is_too_wide(path)}


def _may_be_bot(path: Path) -> bool:
    if path.suffix not in (".py", ".ipynb"):
        return path.name == "bot.toml"
    text = source_to_search(path)
    return bool(SUBCLASS.search(text) and RULER_WORDS.search(text))


def _contents(top: Path) -> Contents:
    """Go through a bot's file or folder. No link is followed, since it may lead anywhere."""
    found = Contents({}, [])
    for count, (question, path) in enumerate(_entries(top, found.hidden)):
        if count == MOST_OBSERVATIONS:
            raise InputError(f"its folder holds more than {MOST_OBSERVATIONS:,} files")
        found.answers[question, path] = answer(question, path)
    return found


def _entries(top: Path, hidden: list[Path]) -> Iterator[tuple[str, str]]:
    """Yield what to ask of each file, and add to `hidden` the results, history and sockets."""
    if top.is_file():
        yield CONTENTS, str(top)
    for folder, folders, names in os.walk(top):
        here = Path(folder)
        is_private = here.name == ".git" or STORE in names or LOCK in names
        if here != top and (is_private or here.name in CLUTTER or "pyvenv.cfg" in names):
            hidden += [here] if is_private else []
            folders.clear()
            continue
        for path in (here / name for name in (*names, *folders)):
            if path.is_symlink():
                yield KIND, str(path)
            elif path.is_file():
                yield CONTENTS, str(path)
            elif not path.is_dir():  # a socket or a pipe works even where nothing can be written
                hidden.append(path)


def _is_too_wide(folder: Path) -> bool:
    """Whether a folder holds the user's home, or a run's results, or everyone's files."""
    is_common = len(folder.parts) < 2 or folder in map(Path, ("/tmp", "/var/tmp"))
    return is_common or _holds(folder, Path.home()) or (folder / LOCK).exists()


def _is_packaged(path: Path) -> bool:
    """Whether a bot's file lies where every sandbox looks for Python and the system."""
    return is_installed(str(path)) or _holds(Path(sys.prefix, "lib"), path)


def _holds(folder: Path, path: Path) -> bool:
    return f"{path}/".startswith(f"{str(folder).rstrip('/')}/")


def _holds_any(folder: Path, paths: Iterable[Path]) -> bool:
    return any(_holds(folder, path) for path in paths)


def _names(paths: Iterable[Path]) -> tuple[str, ...]:
    """List paths as text. One that is not UTF-8 cannot be sent, so it is an error."""
    names = tuple(sorted(map(str, paths)))
    for name in names:
        if name.encode(errors="replace").decode() != name:
            raise InputError(f"the path {escaped(name)} is not UTF-8, so rename it")
    return names
