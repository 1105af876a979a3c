"""The bot to check, its game, and its opponents."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from battleboardz.arena.loading.bot_files import source_to_search
from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import ImportResult, shown
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.setup import Setup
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


class CachingImporter:
    """Imports each file once, in a worker, whatever game it is asked for."""

    def __init__(self, settings: CheckSettings) -> None:
        self.imports: dict[tuple[str, bytes], ImportResult] = {}
        self._setup = Setup(
            replace(settings, game=settings.game or DEFAULT, set={}, players=None, opening=0)
        )
        self._worker = Supervisor(self._setup.config, [], lambda line: None)

    def find(self, bot: Bot, game: Game) -> Entrant:
        boundaries = self._setup.boundaries(game)
        return Roster(game, self._import_file, lambda warning: None, boundaries=boundaries).only(
            bot
        )

    def close(self) -> None:
        self._worker.close()

    def _import_file(self, origin: Origin) -> ImportResult:
        key = origin.where, origin.payload
        if key not in self.imports:
            self.imports[key] = self._worker.import_file(origin)
        return self.imports[key]


def subject_of(settings: CheckSettings) -> Subject:
    """Find the bot and its opponents. With no game given, it is the one that the bot plays."""
    with contextlib.closing(CachingImporter(settings)) as importer:
        game_given = settings.game or _game_of(settings.bots[0], importer)
        setup = Setup(replace(settings, game=game_given))
        usual = [Bot(name) for name in USUAL_OPPONENTS if name in builtin_rulers(type(setup.game))]
        bots = [*settings.bots, *(settings.against or usual)]
        entrants = [importer.find(bot, setup.game) for bot in bots]
    return Subject(setup.game, game_given, setup.config, entrants, bots)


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
    """The built-in ones, then any library's game or file at hand that the bot declares."""
    yield from game_ids()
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
