"""From an archive or a folder to its submissions, each unpacked, built and ready to import."""

import contextlib
import functools
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from battleboardz.arena.loading.bot_files import (
    BOT_TOML,
    NOT_BOTS,
    archive_above,
    archive_stem,
    file_origin,
)
from battleboardz.arena.loading.digests import file_digest
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.loading.intake_rules import IntakeRules
from battleboardz.arena.loading.observations import name_of
from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.loading.submissions import hand_ins
from battleboardz.arena.loading.submissions.bot_toml import BotToml, read_bot_toml, says_run
from battleboardz.arena.loading.submissions.contents import SubmissionFiles
from battleboardz.arena.loading.submissions.hand_ins import HandIn
from battleboardz.arena.loading.submissions.members import archive_members, folder_members
from battleboardz.arena.loading.submissions.names_file import NamesFile
from battleboardz.arena.loading.submissions.unpacking import MOST_ARCHIVE_DEPTH, Unpacker
from battleboardz.arena.loading.submissions.workspace import Workspace
from battleboardz.core.errors import InputError, escaped, unknown
from battleboardz.model.entrants import Entrant, Origin, Revision

MOST_RULERS = 20
EXPECTED = "a .py file or a notebook that defines a subclass of Ruler"


@dataclass
class Submission:
    """One student's work, ready to run or with the reason why it is not."""

    name: str
    label: str
    """Its path for people, which may lead into an archive."""
    is_in_class: bool
    home: Path | None = None
    """Where its files are."""
    bots: list[Origin] = field(default_factory=list)
    """The files to import."""
    program: Entrant | None = None
    problem: str = ""
    found: str = ""
    """What it holds and what was expected, to be told if it does not play."""
    notes: list[str] = field(default_factory=list)
    is_strict: bool = True
    """Whether it is read as a stranger's work, which a plain folder with no sandbox is not."""

    def refuse_crowd(self, rulers: int) -> None:
        """Raise if one student would enter so many rulers that they swamp the class."""
        if self.is_in_class and self.is_strict and rulers > MOST_RULERS:
            raise InputError(f"it has more than the limit of {MOST_RULERS} rulers")

    def source(self, bot: Origin) -> str:
        """The path of one of its files, for people."""
        return self.in_words(shown(bot.where))

    def why_not(self, causes: list[str]) -> str:
        """All that its author is told, if it cannot play."""
        return "\n".join(filter(None, [*causes, self.found]))

    def in_words(self, text: str) -> str:
        """The text with its label in place of the folder that it was unpacked in."""
        if self.home is not None:
            for folder in (escaped(str(self.home)), shown(self.home)):
                text = text.replace(folder + os.sep, self.label + os.sep)
        return text


class Intake:
    """Reads the archives and folders of one command. No submission's fault is raised."""

    def __init__(self, rules: IntakeRules, warn: Callable[[str], None], most: int) -> None:
        self._rules, self._warn, self._most = rules, warn, most
        self._has_read = False
        self._workspace = Workspace(rules.workspace)
        self._names = NamesFile(rules.names) if rules.names else None

    def read(self, path: Path, label: str, revision: Revision | None = None) -> list[Submission]:
        """The submissions at that path: all of a class's, or just one."""
        entry, self._has_read = self._rules.entry, True
        with contextlib.ExitStack() as stack:
            if path.is_dir():
                whole = HandIn(path.resolve().name, (), folder_members(path), path)
                parts = self._students_in(path) if self._rules.is_class else None
            elif folder := hand_ins.class_above(path):
                student, *rest = path.relative_to(folder).parts
                everyone = hand_ins.in_folder(folder, has_loose_bot=False) or []
                own = [one for one in everyone if one.name == student]
                if not own:
                    raise unknown(f"submission in {shown(folder)}", student, [])
                return list(self._class(own, shown(folder), "/".join(rest) or entry, revision))
            else:
                archive = archive_above(path) or path
                inner = path.relative_to(archive).parts
                members = stack.enter_context(archive_members(archive))
                whole, label = HandIn(archive_stem(archive.name), (), members), shown(archive)
                as_class = self._rules.is_class or bool(inner)
                parts = hand_ins.in_archive(members, whole.name, as_class=as_class)
                if inner:
                    named = [one for one in parts or () if inner[0] in (one.name, *one.aliases)]
                    if not named and (export := hand_ins.in_archive(members, "", as_class=False)):
                        raise unknown(f"submission in {label}", inner[0], (o.name for o in export))
                    parts, entry = named[:1] or None, "/".join(inner[len(named[:1]) :]) or entry
            if parts is None:
                name = self._shown_names([whole])[0]
                return [self._prepared(Submission(name, label, False), whole, entry, revision)]
            if len(parts) > self._most + 1:
                raise InputError(f"A run takes at most {self._most} bots, and {label} has more.")
            return list(self._class(parts, label, entry, revision))

    def ruler_files(self, folder: Path) -> list[Path]:
        """The Python files in a folder that define a ruler."""
        return SubmissionFiles(folder, is_strict=True).ruler_files()

    def finish(self) -> None:
        """Refuse flags that had nothing to apply to, and warn of names that were for nobody."""
        if not self._has_read:
            flag = "--entry" if self._rules.entry else "--names"
            raise InputError(f"{flag} is for a folder or a zip of submissions, and no BOT is one.")
        if self._names is not None and (unused := self._names.unused()):
            self._warn(f"{self._names.path} has no submission for {_listed(unused)}.")

    def _students_in(self, folder: Path) -> list[HandIn] | None:
        if says_run(folder / BOT_TOML):
            return None
        loose = [path.name for path in folder.glob("*.py") if not NOT_BOTS.fullmatch(path.name)]
        contents = SubmissionFiles(folder, is_strict=self._rules.sandbox, only=loose)
        return hand_ins.in_folder(folder, has_loose_bot=bool(contents.to_run(None)))

    def _class(
        self, parts: list[HandIn], label: str, entry: str | None, revision: Revision | None
    ) -> Iterator[Submission]:
        parts = sorted(parts, key=lambda part: part.name)
        for part, name in zip(parts, self._shown_names(parts), strict=True):
            is_rest = part.is_loose and not part.aliases
            own_label = label if is_rest else escaped(f"{label}{os.sep}{part.name}")
            one = self._prepared(Submission(name, own_label, True), part, entry, revision)
            if one.bots or one.program or not part.is_loose:
                yield one

    def _shown_names(self, parts: list[HandIn]) -> list[str]:
        if self._names is None:
            return [part.name for part in parts]
        given = [self._names.name_of((part.name, *part.aliases)) for part in parts]
        pairs = list(zip(parts, given, strict=True))
        if unnamed := [part.name for part, name in pairs if name is None and not part.is_loose]:
            self._warn(f"{self._names.path} has no row for {_listed(unnamed)}, shown as that.")
        names = [name or part.name for part, name in pairs]
        for name in (name for name, count in Counter(names).items() if count > 1 and name in given):
            alike = [part.name for part, one in zip(parts, names, strict=True) if one == name]
            raise InputError(f"{self._names.path}: {_listed(alike)} cannot all be called {name}.")
        return names

    def _prepared(
        self, submission: Submission, part: HandIn, entry: str | None, revision: Revision | None
    ) -> Submission:
        try:
            if not self._read_in_place(submission, part, entry, revision):
                self._read_a_copy(submission, part, entry)
        except InputError as error:
            submission.problem = submission.in_words(str(error))
        except (OSError, RecursionError) as error:
            cause = getattr(error, "strerror", "its folders are too deep")
            submission.problem = f"it cannot be read: {cause}"
        submission.bots = [structs.replace(bot, is_entry=bool(entry)) for bot in submission.bots]
        return submission

    def _read_in_place(
        self, submission: Submission, part: HandIn, entry: str | None, revision: Revision | None
    ) -> bool:
        """Use a folder where it lies, unless it needs unpacking, building or keeping apart."""
        sandbox = self._rules.sandbox
        if part.folder is None or (part.is_loose and sandbox):
            return False
        names = [one.parts[0] for one in part.members] if part.is_loose else None
        only = names and [name for name in names if not NOT_BOTS.fullmatch(name)]
        submission.home = home = part.folder.resolve()
        contents = SubmissionFiles(home, is_strict=sandbox, only=only)
        chosen = contents.to_run(entry)
        _describe(submission, contents, entry, [])
        program = _program_among(chosen)
        if _must_open(contents, chosen) or (program and program.build):
            return False
        submission.is_strict = sandbox
        if program:
            submission.program = _program(
                submission, chosen[0], program, _digests(contents, chosen)
            )
        else:
            submission.bots = [_origin(bot, home, contents.directory(bot)) for bot in chosen]
        if revision:
            submission.bots = [file_origin(bot, revision) for bot in chosen if not program]
        return True

    def _read_a_copy(self, submission: Submission, part: HandIn, entry: str | None) -> None:
        with self._workspace.draft() as draft:
            submission.home, unpacker = draft, Unpacker(draft)
            unpacker.write(part.members)
            for depth in range(MOST_ARCHIVE_DEPTH + 1):
                contents = SubmissionFiles(draft, is_strict=True)
                chosen = contents.to_run(entry)
                _describe(submission, contents, entry, unpacker.links)
                if not _must_open(contents, chosen):
                    break
                if depth == MOST_ARCHIVE_DEPTH:
                    raise InputError(f"its archives are nested deeper than the limit of {depth}")
                unpacker.open_archives(contents.archives())
            if not chosen:
                return
            program, digests = _program_among(chosen), _digests(contents, chosen)
            directories = {} if program else {bot: contents.directory(bot) for bot in chosen}
            for directory in filter(None, dict.fromkeys(directories.values())):
                contents.respell(directory)
            names = [contents.name(path) for path in chosen]
            way = "sandbox" if self._rules.sandbox and program else ""
            build = functools.partial(self._build, submission, names[0], program)
            submission.home = home = self._workspace.keep(draft, part.name, build, way)
        if program:
            submission.program = _program(submission, home / names[0], program, digests)
        for name, there in zip(names, directories.values(), strict=False):
            moved = there and home / there.relative_to(draft)
            submission.bots.append(_origin(home / name, home, moved))

    def _build(
        self, submission: Submission, toml: str, program: BotToml | None, home: Path
    ) -> None:
        if program is None:
            return
        submission.home, folder = home, (home / toml).parent
        for script in (folder / word for word in program.programs()):
            if os.path.isfile(script) and script.resolve().is_relative_to(home):  # noqa: PTH113
                script.chmod(0o755)  # which a course's site or Windows has forgotten
        if program.build and (failure := self._rules.build(program.build_command(), folder)):
            raise InputError(f"its build, `{program.build}`, {failure}")


def _describe(
    submission: Submission, contents: SubmissionFiles, entry: str | None, links: list[str]
) -> None:
    wanted = f"a file named {entry} that defines a subclass of Ruler" if entry else EXPECTED
    left_out = [f"links are left out: {_listed(links)}"] if links else []
    submission.notes = contents.notes + left_out
    submission.found = escaped(
        f"Found: {'; '.join([contents.listed(contents.files) or 'no file', *left_out])}.\n"
        f'Expected: {wanted}, or else a {BOT_TOML} with the command, as in run = "./bot".'
    )


def _must_open(contents: SubmissionFiles, chosen: list[Path]) -> bool:
    """Archives beside a bot are its data. Those beside nothing but a `bot.toml` are its code."""
    archives = contents.archives()
    is_bare = _is_program(chosen) and len(archives) + 1 == len(contents.files)
    return bool(archives) and (not chosen or is_bare)


def _is_program(chosen: list[Path]) -> bool:
    return bool(chosen) and chosen[0].suffix.lower() == ".toml"


def _program_among(chosen: list[Path]) -> BotToml | None:
    return read_bot_toml(chosen[0]) if _is_program(chosen) else None


def _digests(contents: SubmissionFiles, chosen: list[Path]) -> dict[str, str]:
    """A program is known by what was handed in, since two builds of that may differ."""
    files = contents.files if _is_program(chosen) else []
    return {name_of(str(path), str(chosen[0].parent)): file_digest(path) for path in files}


def _program(
    submission: Submission, toml: Path, program: BotToml, files: dict[str, str]
) -> Entrant:
    first, folder = command_words(program.run)[0], str(toml.parent)
    if escaped(folder) != folder:
        raise InputError("its path is not UTF-8, so rename it")
    if not program_path(first, folder):
        after = ", even after its build" if program.build else ""
        raise InputError(f"its {BOT_TOML} runs {first}, and there is no such program{after}")
    origin = Origin("cmd", program.run, folders=(folder,), home=str(submission.home))
    return Entrant(escaped(submission.name), origin, submission.label, files=files)


def _origin(bot: Path, home: Path, directory: Path | None) -> Origin:
    """A bot may import from any folder above it, up to its submission's."""
    origin = file_origin(bot)
    *own, users = origin.folders
    above = [str(folder) for folder in bot.parents if folder.is_relative_to(home)]
    folders = (*dict.fromkeys([*own, *above]), users)
    return structs.replace(origin, folders=folders, home=str(home), directory=str(directory or ""))


def _listed(names: list[str]) -> str:
    return escaped(", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else ""))
