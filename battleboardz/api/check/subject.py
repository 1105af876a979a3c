"""The bot to check, its game, and its opponents."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import ImportResult, shown
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.run import Run
from battleboardz.arena.run.settings import Settings
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.games import game_ids
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.rulers.catalogue import builtin_rulers

USUAL_OPPONENTS = ("Greedy", "Random")
GAME_CLASS = re.compile(r"^class (\w+)\((?:\w+\.)?Game\):(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)


class Subject(NamedTuple):
    game: Game
    config: MatchConfig
    entrants: list[Entrant]
    """The bot, then its opponents."""
    texts: list[str]
    """The BOT that names each."""


class Importer:
    """Imports each file once, in another process, whatever game it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self.imports: dict[str, ImportResult] = {}
        config = Run(replace(settings, set={}, players=None), "").config
        self._worker = Supervisor(config, [], lambda line: None)

    def find(self, bot: str, game: Game) -> Entrant:
        return Roster(game, self._import_file, lambda warning: None).only(bot)

    def close(self) -> None:
        self._worker.close()

    def _import_file(self, origin: Origin) -> ImportResult:
        if origin.where not in self.imports:
            self.imports[origin.where] = self._worker.import_file(origin)
        return self.imports[origin.where]


def subject_of(bot: str, against: Sequence[str], settings: Settings, guess_game: bool) -> Subject:
    """With `guess_game`, the game that the bot plays is put in `settings`."""
    with contextlib.closing(Importer(settings)) as importer:
        if guess_game:
            settings.game = _game_of(bot, importer)
        run = Run(settings, "")
        builtin = builtin_rulers(type(run.game))
        texts = [bot, *(against or [name for name in USUAL_OPPONENTS if name in builtin])]
        entrants = [importer.find(text, run.game) for text in texts]
    return Subject(run.game, run.config, entrants, texts)


def _game_of(bot: str, importer: Importer) -> str:
    """The first game for which the BOT names a ruler."""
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


def _games_to_try(importer: Importer) -> Iterator[str]:
    """The built-in ones, then any file at hand that defines a game that the bot declares."""
    yield from game_ids()
    folders = dict.fromkeys([Path.cwd(), *(Path(file).parent for file in importer.imports)])
    for id in _declared(importer):
        for path in (path for folder in folders for path in sorted(folder.glob("*.py"))):
            text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
            games = GAME_CLASS.findall(text)
            for name, body in games:
                if name.lower() == id or re.search(rf"""\sid = ["']{re.escape(id)}["']""", body):
                    yield shown(path) + f"::{name}" * (len(games) > 1)


def _declared(importer: Importer) -> list[str]:
    rulers = [
        ruler_info for imported in importer.imports.values() for ruler_info in imported.rulers
    ]
    return list(dict.fromkeys(ruler_info.game.lower() for ruler_info in rulers if ruler_info.game))
