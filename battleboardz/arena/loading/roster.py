"""The roster turns the BOTs that the user gave into the entrants of a run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from battleboardz.arena.loading.bot_files import (
    BOT_TOML,
    archive_above,
    bot_files,
    file_origin,
    is_notebook,
    source_to_search,
    tournament_files,
)
from battleboardz.arena.loading.bot_notation import BotSpec, parse
from battleboardz.arena.loading.eligibility import playable, ruler_entrant, why_unplayable
from battleboardz.arena.loading.games import origin_of, project_folders
from battleboardz.arena.loading.git_revisions import at_revision
from battleboardz.arena.loading.importer import (
    ImportResult,
    LocalImporter,
    RulerInfo,
    ruler_info,
    shown,
)
from battleboardz.arena.loading.intake_rules import IntakeRules
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.loading.pickling import dumps
from battleboardz.arena.loading.programs import program_entrant
from battleboardz.core.errors import InputError, escaped, unknown
from battleboardz.core.game import Game
from battleboardz.core.plain import plain
from battleboardz.core.ruler import Ruler
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.rulers.catalogue import builtin_rulers

if TYPE_CHECKING:
    from battleboardz.arena.loading.boundaries import Boundaries
    from battleboardz.arena.loading.submissions.intake import Intake, Submission

BOTS_FOLDER = "bots"
MOST_ENTRANTS = 2000
SURROGATE = re.compile("[\ud800-\udfff]")


class Roster:
    """Finds the bots for one game. `importer` imports their files.

    With `boundaries`, each is imported in a sandbox, and its entrant is confined to that.
    """

    def __init__(
        self,
        game: Game,
        importer: Callable[[Origin], ImportResult],
        warn: Callable[[str], None],
        rules: IntakeRules,
        boundaries: "Boundaries | None" = None,
    ) -> None:
        self._game = game
        self._importer = importer
        self._imports: dict[str, ImportResult] = {}
        self._warn = warn
        self._rules = rules
        self._boundaries = boundaries
        self._builtin = builtin_rulers(type(game))

    def entrants(self, bots: Sequence[Any], each: Sequence[Bot] = ()) -> list[Entrant]:
        """The entrants that the BOTs name, or else all in ./bots and the fast built-in rulers.

        Those of `each` come last, once for each file that matches.
        """
        specs = [parse(bot) for bot in bots]
        found = self._given(specs) if specs or each else self._usual()
        for bot in each:
            found += self._for_each_file(bot)
        if len(found) > MOST_ENTRANTS:
            raise InputError(f"A run takes at most {MOST_ENTRANTS} bots, not {len(found)}.")
        if self._rules.entry or self._rules.names:
            self._intake.finish()
        return told_apart(found)

    @cached_property
    def _intake(self) -> "Intake":
        from battleboardz.arena.loading.submissions.intake import Intake

        return Intake(self._rules, self._warn, MOST_ENTRANTS)

    def _usual(self) -> list[Entrant]:
        own = self._in_folder(parse(BOTS_FOLDER)) if any(bot_files(Path(BOTS_FOLDER))) else []
        own = self._confined(own)
        quick = [cls for cls in self._builtin.values() if not cls._slow]
        return own + [self._of_class(parse(cls), cls) for cls in quick]

    def _for_each_file(self, bot: Bot) -> list[Entrant]:
        from battleboardz.arena.loading.each_file import for_each_file, with_input

        return [with_input(self._only(spec), path) for spec, path in for_each_file(bot)]

    def _given(self, specs: list[BotSpec]) -> list[Entrant]:
        """A bot that is named twice plays itself, but one that a folder repeats enters once."""
        groups = [(is_folder(spec), self.find(spec)) for spec in specs]
        seen = {_identity(one) for in_folder, group in groups if not in_folder for one in group}
        found = []
        for in_folder, group in groups:
            found += [one for one in group if not in_folder or _identity(one) not in seen]
            seen.update(map(_identity, group))
        return found

    def only(self, bot: Any) -> Entrant:
        """The entrant of a BOT that must name just one."""
        return self._only(parse(bot))

    def _only(self, spec: BotSpec) -> Entrant:
        found = self.find(spec)
        if len(found) == 1 and found[0].error:
            raise InputError(f"Cannot load {found[0].error}")
        if len(found) > 1:
            names = ", ".join(one.name for one in found)
            raise InputError(f"{spec.text} holds {names}: name one ruler, as file.py::Class.")
        return found[0]

    def find(self, spec: BotSpec) -> list[Entrant]:
        """All the entrants that one BOT names."""
        found = [structs.replace(one, move_time=spec.move_time) for one in self._find(spec)]
        return self._confined(found)

    def _confined(self, found: list[Entrant]) -> list[Entrant]:
        return found if self._boundaries is None else list(map(self._boundaries.entrant, found))

    def _find(self, spec: BotSpec) -> list[Entrant]:
        if spec.cls is not None:
            return [self._of_class(spec, spec.cls)]
        if spec.command:
            return [program_entrant(spec)]
        if spec.word:
            return self._named(spec)
        found = self._in_folder(spec) if is_folder(spec) else self._in_file(spec)
        if not found:
            raise InputError(f"{spec.path} holds no ruler for {self._game.id}.")
        if spec.name and len(found) > 1:
            members = ", ".join(one.origin.member for one in found)
            raise InputError(f"{spec.text} holds several rulers ({members}): pick one, with ::.")
        return found

    def _import_file(self, origin: Origin) -> ImportResult:
        if SURROGATE.search(origin.where):  # which stands for a byte that is not UTF-8
            return ImportResult(error=f"{shown(origin.where)}: its path is not UTF-8, so rename it")
        if not origin.file or origin.where not in self._imports:
            try:
                confined = self._boundaries.confined(origin)[0] if self._boundaries else origin
            except InputError as error:
                return ImportResult(error=f"{shown(origin.where)}: {error}")
            self._imports[origin.where] = self._importer(confined)
        return self._imports[origin.where]

    def _of_class(self, spec: BotSpec, cls: type[Ruler]) -> Entrant:
        if self._builtin.get(cls.name) is cls:
            entrant = ruler_entrant(
                self._game, spec, Origin("builtin", member=cls.name), ruler_info(cls.name, cls)
            )
            cls(**spec.params)  # ours check their parameters, and are safe to make here
            return entrant
        origin = Origin("pickle", member=cls.__qualname__, folders=project_folders())
        entrant = ruler_entrant(self._game, spec, origin, ruler_info(cls.__qualname__, cls))
        if isinstance(self._importer, LocalImporter):
            return entrant
        owners = [cls, type(self._game)] if origin_of(self._game).payload else [cls]
        origin = structs.replace(origin, payload=dumps(cls, cls.__name__, owners))
        imported = self._import_file(origin)
        if imported.error:
            raise InputError(f"The workers cannot load {cls.__name__}: {imported.error}")
        origin = structs.replace(origin, sources=imported.sources)
        return structs.replace(entrant, origin=origin, files=imported.files)

    def _named(self, spec: BotSpec) -> list[Entrant]:
        """The ruler of that name, from ./bots or built in. Only files that hold it are imported."""
        word, folder, near = spec.word.lower(), Path(BOTS_FOLDER), list(self._builtin)
        if not folder.is_dir():
            folder = spec.base / BOTS_FOLDER
        found: list[tuple[str, BotSpec]] = []
        for path in bot_files(folder):
            text = source_to_search(path)
            classes = re.findall(r"^class (\w+)\s*\(", text, re.MULTILINE)
            near += classes
            if word not in text.lower():
                continue
            imported = self._import_file(file_origin(path))
            if imported.error and word in map(str.lower, classes):
                raise InputError(f"Cannot load {spec.word}: {imported.error}")
            for one in imported.rulers:
                if word in (one.name.lower(), one.member.lower()):
                    file = replace(spec, path=path, word="", member=one.member)
                    found.append((why_unplayable(self._game, one), file))
        fitting = [file for why_not, file in found if not why_not]
        if len(fitting) > 1:
            files = " and ".join(str(file.path) for file in fitting)
            raise InputError(f"{spec.word} is in both {files}: name the file instead.")
        builtin = {name.lower(): cls for name, cls in self._builtin.items()}
        if fitting or (found and word not in builtin):
            return self._in_file((fitting or [found[0][1]])[0])
        if word not in builtin:
            raise unknown(f"{self._game.id} bot", spec.word, near)
        if spec.revision or spec.member:
            raise InputError(f"{spec.word} is built in, so it takes no @revision or ::Class.")
        return [self._of_class(spec, builtin[word])]

    def _in_file(self, spec: BotSpec) -> list[Entrant]:
        assert spec.path is not None
        path, root = at_revision(spec.path, spec.revision) if spec.revision else (spec.path, None)
        if not path.is_file():
            beside = [
                str(file)
                for file in bot_files(path.parent if path.parent.is_dir() else Path(BOTS_FOLDER))
            ]
            raise unknown("bot file", str(spec.path), beside[:20] + tournament_files())
        if path.suffix.lower() != ".py" and not is_notebook(path):
            raise InputError(
                f"{spec.path} is not a .py file, a notebook or a zip. "
                f'Enter a program as cmd:"COMMAND", or as a folder with a {BOT_TOML}.'
            )
        origin = file_origin(path, root)
        imported = self._import_file(origin)
        if imported.error:
            is_named = imported.error.startswith(shown(spec.path))  # and not a helper of it
            raise InputError(f"Cannot load {'' if is_named else f'{spec.text}: '}{imported.error}")
        if spec.member:
            rulers = [one for one in imported.rulers if one.member == spec.member]
            if not rulers:
                raise unknown(
                    f"ruler in {spec.path}", spec.member, (o.member for o in imported.rulers)
                )
        else:
            rulers = playable(self._game, imported) or imported.rulers[-1:]
        if not rulers:
            raise InputError(f"{spec.path} defines no subclass of Ruler.")
        file, owner = shown(spec.path), path.parent.resolve().name
        named = self._named_by(spec, origin, owner if self._rules.name_by == "folder" else None)
        return [self._from_import(named, origin, imported, one, file) for one in rulers]

    def _in_folder(self, spec: BotSpec) -> list[Entrant]:
        """The rulers in a folder or an archive. A submission that cannot play gets a row."""
        assert spec.path is not None
        folder, root = at_revision(spec.path, spec.revision) if spec.revision else (spec.path, None)
        rules, files = self._rules, list(bot_files(folder))
        if not files or rules.is_class or rules.entry or _holds_program(folder):
            return self._submitted(spec)
        if rules.sandbox:
            files = self._intake.ruler_files(folder)
        sources = [shown(spec.path / path.relative_to(folder)) for path in files]
        found = self._in_files(spec, [file_origin(path, root) for path in files], sources, None)
        for error in filter(None, (one.error for one in found)):
            self._warn(f"Cannot load {error}")
        return found

    def _submitted(self, spec: BotSpec) -> list[Entrant]:
        found = []
        for submission, rows in self._submissions(spec):
            found += rows
            if rows[0].error:
                self._warn(f"Cannot load {rows[0].error}")
            for note in submission.notes:
                self._warn(escaped(f"{submission.name}: {note}."))
        return found

    def submissions(self, spec: BotSpec) -> list[tuple["Submission", list[Entrant]]]:
        """Each submission in a folder or an archive, with its bots or a row that says why not."""
        return [(one, told_apart(self._confined(rows))) for one, rows in self._submissions(spec)]

    def _submissions(self, spec: BotSpec) -> Iterator[tuple["Submission", list[Entrant]]]:
        assert spec.path is not None
        path, root = at_revision(spec.path, spec.revision) if spec.revision else (spec.path, None)
        for one in self._intake.read(path, shown(spec.path), root):
            is_nobodys = one.label == shown(spec.path)  # not one student's part of a class
            if self._boundaries is not None and is_nobodys and len(one.bots) > 1:
                self._boundaries.keep_apart(one.bots)
            owner = one.name if one.is_in_class or self._rules.is_class else None
            try:
                one.refuse_crowd(len(one.bots))
                found = self._in_files(spec, one.bots, [*map(one.source, one.bots)], owner)
                one.refuse_crowd(len(found))
            except InputError as error:
                one.problem, one.bots, found = str(error), [], []
            if one.program is not None:
                name = spec.name or one.program.name
                found = [structs.replace(one.program, name=name, params=plain(spec.params))]
            rows = [row for row in found if not row.error]
            errors = [one.in_words(row.error) for row in found if row.error]
            if rows:
                one.notes += [f"cannot load {error}" for error in errors]
                if one.is_in_class and len(rows) > 1:
                    one.notes.append(f"each of its {len(rows)} rulers plays; --entry picks a file")
            else:
                problem = one.why_not(errors or self._no_ruler_in(one))
                rows = [_unloadable(spec.name or one.name, one.label, problem)]
            yield one, rows

    def _no_ruler_in(self, submission: "Submission") -> list[str]:
        """Why a submission cannot play, though none of its files failed."""
        rulers = [one for bot in submission.bots for one in self._import_file(bot).rulers]
        causes = [
            why_unplayable(self._game, one) or f"{one.member} begins with _." for one in rulers
        ]
        none = " ".join([f"it holds no ruler for {self._game.id}.", *causes])
        return [f"{submission.label}: {submission.problem or none}"]

    def _in_files(
        self, spec: BotSpec, origins: list[Origin], sources: list[str], owner: str | None
    ) -> list[Entrant]:
        """The rulers in those files. One that fails gets a row, unless it is another's helper."""
        imports, count = [], 0
        for origin in origins:
            imports.append(self._import_file(origin))
            count += len(playable(self._game, imports[-1]))
            if count > MOST_ENTRANTS:  # the rest of a huge folder is not waited for
                raise InputError(
                    f"A run takes at most {MOST_ENTRANTS} bots, and {spec.path} has more."
                )
        helpers = {
            (path.parent / name).resolve()
            for path, imported in zip((Path(one.where) for one in origins), imports, strict=True)
            for name in imported.sources.keys() - {path.name}
        }
        found = []
        for origin, source, imported in zip(origins, sources, imports, strict=True):
            path, named = Path(origin.where), self._named_by(spec, origin, owner)
            problems = [imported.error] if imported.error and path not in helpers else []
            for one in playable(self._game, imported):
                try:
                    if not origin.home or spec.member in ("", one.member):
                        found.append(self._from_import(named, origin, imported, one, source))
                except InputError as error:
                    problems.append(f"{source}: {error}")
            found += [_unloadable(path.stem, source, one, origin.where) for one in problems]
        return found

    def _named_by(self, spec: BotSpec, origin: Origin, owner: str | None) -> BotSpec:
        """The BOT with its own name, or else its owner's, or else what `--name-by` says."""
        stem = Path(origin.where).stem if self._rules.name_by == "file" else None
        return replace(spec, name=spec.name or owner or stem)

    def _from_import(
        self, spec: BotSpec, origin: Origin, imported: ImportResult, ruler: RulerInfo, file: str
    ) -> Entrant:
        origin = structs.replace(origin, member=ruler.member, sources=imported.sources)
        source = f"{file}::{ruler.member}" + (f"@{spec.revision}" if spec.revision else "")
        return structs.replace(
            ruler_entrant(self._game, spec, origin, ruler), source=source, files=imported.files
        )


def _unloadable(name: str, source: str, problem: str, file: str = "") -> Entrant:
    """The row of an entry that cannot play, in text that can be stored whatever its path is."""
    origin = Origin("file", escaped(file))
    return Entrant(escaped(name), origin, escaped(source), error=escaped(problem))


def is_folder(spec: BotSpec) -> bool:
    """Whether the BOT is a folder, an archive, or a student's part of either."""
    if spec.path is None:
        return False
    if spec.path.is_dir() or archive_above(spec.path):
        return True
    if spec.path.is_file():
        return False
    from battleboardz.arena.loading.submissions.hand_ins import class_above

    return class_above(spec.path) is not None


def _holds_program(folder: Path) -> bool:
    if not (folder / BOT_TOML).is_file():
        return False
    from battleboardz.arena.loading.submissions.bot_toml import says_run

    return says_run(folder / BOT_TOML)


def _identity(entrant: Entrant) -> object:
    return (
        entrant.origin.where,
        entrant.origin.folders[:1],
        entrant.origin.member,
        entrant.name,
        repr(sorted(entrant.params.items())),
    )
