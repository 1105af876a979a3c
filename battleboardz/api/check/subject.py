"""The bot to check, its game, and its opponents."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import Survey, shown
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.run import Arena
from battleboardz.arena.run.settings import Settings
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.games import game_ids
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import Terms
from battleboardz.rulers.catalogue import builtin_rulers

USUAL_OPPONENTS = ("Greedy", "Random")
GAME_CLASS = re.compile(r"^class (\w+)\((?:\w+\.)?Game\):(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)


class Subject(NamedTuple):
    game: Game
    terms: Terms
    entrants: list[Entrant]
    """The bot, then its opponents."""
    texts: list[str]
    """The BOT that names each."""


class Scout:
    """Imports each file once, in another process, whatever game it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self.surveys: dict[str, Survey] = {}
        terms = Arena(replace(settings, set={}, players=None), "").terms
        self._worker = Supervisor(terms, [], lambda line: None)

    def find(self, bot: str, game: Game) -> Entrant:
        return Roster(game, self._survey, lambda warning: None).only(bot)

    def close(self) -> None:
        self._worker.close()

    def _survey(self, origin: Origin) -> Survey:
        if origin.where not in self.surveys:
            self.surveys[origin.where] = self._worker.survey(origin)
        return self.surveys[origin.where]


def subject_of(bot: str, against: Sequence[str], settings: Settings, guess_game: bool) -> Subject:
    """With `guess_game`, the game that the bot plays is put in `settings`."""
    with contextlib.closing(Scout(settings)) as scout:
        if guess_game:
            settings.game = _game_of(bot, scout)
        arena = Arena(settings, "")
        builtin = builtin_rulers(type(arena.game))
        texts = [bot, *(against or [name for name in USUAL_OPPONENTS if name in builtin])]
        entrants = [scout.find(text, arena.game) for text in texts]
    return Subject(arena.game, arena.terms, entrants, texts)


def _game_of(bot: str, scout: Scout) -> str:
    """The first game for which the BOT names a ruler."""
    errors: dict[str, InputError] = {}
    for name in _games_to_try(scout):
        game = find_game(name, {})
        try:
            scout.find(bot, game)
        except InputError as error:
            errors[game.id] = error
        else:
            return name
    raise next((errors[id] for id in _declared(scout) if id in errors), next(iter(errors.values())))


def _games_to_try(scout: Scout) -> Iterator[str]:
    """The built-in ones, then any file at hand that defines a game that the bot declares."""
    yield from game_ids()
    folders = dict.fromkeys([Path.cwd(), *(Path(file).parent for file in scout.surveys)])
    for id in _declared(scout):
        for path in (path for folder in folders for path in sorted(folder.glob("*.py"))):
            text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
            games = GAME_CLASS.findall(text)
            for name, body in games:
                if name.lower() == id or re.search(rf"""\sid = ["']{re.escape(id)}["']""", body):
                    yield shown(path) + f"::{name}" * (len(games) > 1)


def _declared(scout: Scout) -> list[str]:
    offers = [offer for survey in scout.surveys.values() for offer in survey.offers]
    return list(dict.fromkeys(offer.game.lower() for offer in offers if offer.game))
