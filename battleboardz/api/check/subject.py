"""The bot to check, its game, and its opponents."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from battleboardz.arena.loading.bot_files import source_to_search
from battleboardz.arena.loading.bot_notation import BotSpec, parse
from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import ImportResult, shown
from battleboardz.arena.loading.intake_rules import IntakeRules
from battleboardz.arena.loading.roster import Roster, is_folder
from battleboardz.arena.run.setup import Setup, intake_rules
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.games import DEFAULT, game_ids
from battleboardz.libraries import LIBRARIES
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.model.settings import CheckSettings
from battleboardz.rulers.catalogue import builtin_rulers

if TYPE_CHECKING:
    from battleboardz.arena.loading.submissions.intake import Submission

Submitted = list[tuple["Submission", list[Entrant]]]

USUAL_OPPONENTS = ("Greedy", "Random")
GAME_CLASS = re.compile(r"^class (\w+)\((?:\w+\.)?Game\):(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)


class Subject(NamedTuple):
    """What a check is about."""

    game: Game
    game_given: Any
    """The game as the user named it, or would have to."""
    config: MatchConfig
    entrants: list[Entrant]
    """The bot, then its opponents."""
    bots: list[Bot]
    """The same, as the user named them."""
    intake: Mapping[str, str] = {}
    """The flags without which its BOT would be read otherwise. `bbz play` does not take them."""


class Group(NamedTuple):
    """What the check of a class is about."""

    label: str
    submissions: Submitted
    opponents: Subject
    """The game and the opponents, with no bot before them."""


class CachingImporter:
    """Imports each file once, in a worker, whatever game it is asked for."""

    def __init__(self, settings: CheckSettings) -> None:
        self.imports: dict[tuple[str, bytes], ImportResult] = {}
        self._setup = Setup(
            settings.replace(game=settings.game or DEFAULT, set={}, players=None, opening=0)
        )
        self._rules = intake_rules(settings)
        self.is_sandboxed = self._setup.config.sandbox
        self._worker = Supervisor(self._setup.config, [], lambda line: None)

    def find(self, bot: Bot, game: Game) -> Entrant:
        return self._roster(game, self._rules._replace(names=None), lambda warning: None).only(bot)

    def opponent(self, bot: Bot, game: Game) -> Entrant:
        rules = self._rules._replace(name_by="class", entry=None, names=None)
        return self._roster(game, rules, lambda warning: None).only(bot)

    def as_class(self, spec: BotSpec, game: Game, quiet: bool) -> "Submitted":
        warn = (lambda warning: None) if quiet else self._setup.progress.warn
        return self._roster(game, self._rules._replace(name_by="folder"), warn).submissions(spec)

    def _roster(self, game: Game, rules: IntakeRules, warn: Callable[[str], None]) -> Roster:
        return Roster(game, self._import_file, warn, rules, self._setup.boundaries(game))

    def has_met_a_bot(self, origins: list[Origin]) -> bool:
        """Whether one of these files, as it was imported, defined a ruler or failed."""
        imports = filter(None, (self.imports.get((one.where, b"")) for one in origins))
        return any(one.rulers or one.error for one in imports)

    def close(self) -> None:
        self._worker.close()

    def _import_file(self, origin: Origin) -> ImportResult:
        key = origin.where, origin.payload
        if key not in self.imports:
            self.imports[key] = self._worker.import_file(origin)
        return self.imports[key]


def subject_of(settings: CheckSettings) -> Subject | Group:
    """Find the bot and its opponents. With no game given, it is the one that the bot plays."""
    with contextlib.closing(CachingImporter(settings)) as importer:
        bot, spec = settings.bots[0], parse(settings.bots[0])
        class_game = _game_of_class(spec, settings, importer) if is_folder(spec) else None
        game_given = class_game or settings.game or _game_of(bot, importer)
        setup = Setup(settings.replace(game=game_given))
        usual = [Bot(name) for name in USUAL_OPPONENTS if name in builtin_rulers(type(setup.game))]
        own = [] if class_game else [importer.find(bot, setup.game)]
        rivals = list(settings.against or usual)
        entrants = own + [importer.opponent(one, setup.game) for one in rivals]
        bots = [bot][: len(own)] + rivals
        intake = {"entry": settings.entry} if settings.entry else {}
        subject = Subject(setup.game, game_given, setup.config, entrants, bots, intake)
        if class_game:
            return Group(spec.text, importer.as_class(spec, setup.game, quiet=False), subject)
    return subject


def _game_of_class(spec: BotSpec, settings: CheckSettings, importer: CachingImporter) -> Any:
    """The game that was given, or else the one that most bots name. None if this is no class.

    Without a flag that says so, a class is where two or more folders each hold a bot.
    """
    game = find_game(settings.game or DEFAULT, {})
    submissions = importer.as_class(spec, game, quiet=True)
    tried = [one for one, _ in submissions if one.program or importer.has_met_a_bot(one.bots)]
    if len(tried) < 2 and not intake_rules(settings).is_class:
        return None
    rulers = [ruler for imported in importer.imports.values() for ruler in imported.rulers]
    declared = Counter(ruler.game.lower() for ruler in rulers if ruler.game).most_common(1)
    if settings.game or not declared:
        return settings.game or DEFAULT
    games = ((name, find_game(name, {})) for name in _games_to_try(importer))
    wanted = declared[0][0]
    named = (name for name, one in games if wanted in (name.lower(), one.id, one.title.lower()))
    return next(named, DEFAULT)


def _game_of(bot: Bot, importer: CachingImporter) -> Any:
    """The game that the bot's class names, or else the first for which the BOT names a ruler."""
    declared = getattr(bot.bot, "game", None)
    if isinstance(declared, Game) or (isinstance(declared, type) and issubclass(declared, Game)):
        return declared
    errors: dict[str, InputError] = {}
    for name in _games_to_try(importer):
        game = find_game(name, {})
        try:
            importer.find(bot, game)
        except InputError as error:
            errors[game.id] = error
        else:
            return name
    raise next(
        (errors[id] for id in _declared(importer) if id in errors), next(iter(errors.values()))
    )


def _games_to_try(importer: CachingImporter) -> Iterator[str]:
    """The built-in ones, then any library's game or file at hand that the bot declares.

    A game's code runs in this process, so a sandboxed bot may choose only a built-in one.
    """
    yield from game_ids()
    if importer.is_sandboxed:
        return
    prefixes = tuple(f"{prefix}:" for prefix in LIBRARIES)
    yield from (id for id in _declared(importer, lower=False) if id.lower().startswith(prefixes))
    folders = dict.fromkeys([Path.cwd(), *(Path(file).parent for file, _ in importer.imports)])
    for id in _declared(importer):
        for path in (path for folder in folders for path in sorted(folder.glob("*.py"))):
            text = source_to_search(path) if path.is_file() else ""
            games = GAME_CLASS.findall(text)
            for name, body in games:
                if name.lower() == id or re.search(rf"""\sid = ["']{re.escape(id)}["']""", body):
                    yield f"{shown(path)}::{name}" if len(games) > 1 else shown(path)


def _declared(importer: CachingImporter, lower: bool = True) -> list[str]:
    """The games that the imported rulers say they play."""
    rulers = [ruler for imported in importer.imports.values() for ruler in imported.rulers]
    games = [ruler.game for ruler in rulers if ruler.game]
    return list(dict.fromkeys(map(str.lower, games) if lower else games))
