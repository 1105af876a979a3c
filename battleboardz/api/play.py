"""Making a game, and playing one in this process."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from battleboardz.api.record import Record
from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import LoadedBot, LocalImporter
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.setup import intake_rules
from battleboardz.arena.workers.local_game import play_locally
from battleboardz.core.convert import as_int
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.core.ruler import Ruler
from battleboardz.core.teams import to_seats
from battleboardz.games import DEFAULT
from battleboardz.model.bot import Bot, as_bot
from battleboardz.model.entrants import Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.model.settings import GameSettings, PlaySettings

if TYPE_CHECKING:
    from battleboardz.games.battlefield import Battlefield
    from battleboardz.games.boardz import BattleBoardz
    from battleboardz.games.commander import BattleCommander
    from battleboardz.games.squares import BattleSquares

G = TypeVar("G", bound=Game)
AnyGame = str | os.PathLike[str] | Game | type[Game]
AnyBot = str | os.PathLike[str] | type[Ruler] | Bot


@overload
def make(game: Literal["boardz"] = ..., /, **options: Any) -> "BattleBoardz": ...
@overload
def make(game: Literal["battlefield"], /, **options: Any) -> "Battlefield": ...
@overload
def make(game: Literal["squares"], /, **options: Any) -> "BattleSquares": ...
@overload
def make(game: Literal["commander"], /, **options: Any) -> "BattleCommander": ...
@overload
def make(game: G | type[G], /, **options: Any) -> G: ...
@overload
def make(game: AnyGame, /, **options: Any) -> Game: ...
def make(game: AnyGame = DEFAULT, /, **options: Any) -> Game:
    """The game with that id, title or file, with `players` and its other options set."""
    return find_game(game, options)


def bot(
    bot: str | os.PathLike[str] | type[Ruler], /, name: str | None = None, **params: Any
) -> Bot:
    """A bot with parameters for its `__init__`, or under another name."""
    inner = as_bot(bot)
    return replace(inner, name=name or inner.name, params=inner.params | params)


def play(
    game: AnyGame, bots: Sequence[AnyBot], seed: int = 0, *, strict: bool = False, opening: int = 0
) -> Record:
    """One game in this process, with a bot for each seat or team. A bot's exception is raised."""
    given = {"game": game, "bots": bots, "strict": strict, "opening": opening}
    settings = PlaySettings().update(given)
    return Record._of(*play_locally(*seated(settings), as_int(seed, "seed")))


def seated(settings: PlaySettings) -> tuple[Game, MatchConfig, list[LoadedBot]]:
    """What `play_locally` needs."""
    game = find_game(settings.game, settings.game_options())
    game, loaded_bots = with_seats(settings, game, loaded_here(settings, game))
    return game, settings.match_config(game, Origin("builtin")), loaded_bots


def loaded_here(settings: GameSettings, game: Game) -> list[LoadedBot]:
    """One bot for each BOT of the settings, imported in this process."""
    bots = settings.bots
    with contextlib.closing(LocalImporter()) as importer:
        roster = Roster(game, importer, lambda warning: None, intake_rules(settings))
        for one in bots:
            roster.only(one)
        return [
            LoadedBot(entrant, game, one.bot)
            if isinstance(one.bot, type)
            else importer.load(entrant, game)
            for one, entrant in zip(bots, roster.entrants(bots), strict=True)
        ]


def with_seats(
    settings: GameSettings, game: Game, loaded_bots: list[LoadedBot]
) -> tuple[Game, list[LoadedBot]]:
    """The game, and a bot for each seat. A game that was only named gets a seat for each bot."""
    teams = game._bbz_teams
    if len(loaded_bots) == len(teams):
        loaded_bots = list(to_seats(teams, loaded_bots))
    count = len(loaded_bots)
    is_fixed = type(game).players.low == type(game).players.high
    if count != game.players and (is_fixed or isinstance(settings.game, Game) or settings.players):
        seats = f"{game.players} seats" + (f" in {len(teams)} teams" if teams else "")
        advice = " Give a bot for each team, or for each seat." if teams else ""
        raise InputError(f"The game has {seats}, but {count} bots were given.{advice}")
    return game if count == game.players else find_game(game, {"players": count}), loaded_bots
