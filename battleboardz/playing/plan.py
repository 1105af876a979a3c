"""From the command's settings to a plan: the game, its seed, and who sits where."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from battleboardz.api.play import loaded_here, with_seats
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.games import find_game, origin_of
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.workers.stepped_game import GameSoFar, Person
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game
from battleboardz.core.observed import can_search
from battleboardz.core.teams import team_of, to_seats
from battleboardz.model.bot import Bot, as_bot
from battleboardz.model.entrants import Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.model.play_command import PlayCommandSettings
from battleboardz.rulers.catalogue import builtin_rulers

HUMAN = "human"
AT_RANDOM = "random"
HINT_SECONDS = 0.8


@dataclass(frozen=True)
class GamePlan:
    """A plan holds all that is needed to start one game."""

    game: Game
    config: MatchConfig
    seed: int
    players: Sequence[LoadedBot]
    """For each seat, a bot or a `Person`."""
    coach: LoadedBot | None = None
    """The bot that gives hints."""
    so_far: GameSoFar | None = None
    """The part of a stored game that is played before anyone is asked."""

    @property
    def names(self) -> list[str]:
        return [player.entrant.name for player in self.players]

    @property
    def people(self) -> list[int]:
        """The seats that people hold."""
        return [seat for seat, player in enumerate(self.players) if isinstance(player, Person)]

    def seat_named(self, first: str) -> int | None:
        """Return the seat that `--first` means, or None for one at random.

        A bot may be named Random, so only the word in lower case asks for chance.
        """
        if first == AT_RANDOM:
            return None
        for names, wanted in ((self.names, first), (map(str.lower, self.names), first.lower())):
            if wanted in (listed := list(names)):
                return listed.index(wanted)
        if first.lower() == AT_RANDOM:
            return None
        raise unknown("player for --first", first, [*self.names, AT_RANDOM])

    def started_by(self, seat: int | None) -> Self:
        """Return the plan with that seat's player, or a random one, in the seat that moves first.

        Its team changes places with the team that had that seat.
        """
        teams, opener = self.game._bbz_teams, self.game.new(self.seed).to_move
        theirs = team_of(teams, opener)
        able = [one for one in range(len(self.players)) if len(team_of(teams, one)) == len(theirs)]
        seat = random.Random(f"first {self.seed}").choice(able) if seat is None else seat
        if seat not in able:
            raise InputError(
                f"{self.names[seat]} cannot start: the team that does is another size."
            )
        own, players = team_of(teams, seat), list(self.players)
        for one, other in zip(own, theirs, strict=True):
            players[one], players[other] = self.players[other], self.players[one]
        moved = theirs[own.index(seat)]
        players[moved], players[opener] = players[opener], players[moved]
        return replace(self, players=players)


def new_plan(settings: PlayCommandSettings) -> GamePlan:
    """Plan a game from its start, with the players in the order given."""
    game = find_game(settings.game, settings.game_options())
    bots: list[Any] = list(settings.bots)
    if settings.browser and not any(map(person_named, bots)):
        if len(bots) >= len(game._bbz_sides()):
            raise InputError(
                "--browser needs a seat for you: write `human` in place of a BOT. "
                "To watch bots play, use --html game.html."
            )
        bots.insert(0, HUMAN)
    players = find_players(settings, game, _filled(bots, game))
    game, players = with_seats(settings, game, players)
    plan = GamePlan(game, config_of(settings, game), settings.seed, players)
    return replace(plan, coach=find_coach(settings, game)) if plan.people else plan


def config_of(settings: PlayCommandSettings, game: Game) -> MatchConfig:
    """Only a process of its own needs to be told where a game comes from."""
    return settings.match_config(game, origin_of(game) if settings.isolates else Origin("builtin"))


def person_named(bot: Any) -> str:
    """Return the name in `human` or `Ann=human`, or "" for a BOT that is no person."""
    spec = parse(bot)
    if spec.text.lower() != HUMAN:
        return ""
    if spec.params:
        raise InputError("A human takes no parameters. For a name, write Ann=human.")
    return spec.name or HUMAN


def find_players(settings: PlayCommandSettings, game: Game, bots: Sequence[Any]) -> list[LoadedBot]:
    """Return a person or a bot for each BOT, with names that tell them apart."""
    names = [person_named(bot) for bot in bots]
    real = [bot for bot, name in zip(bots, names, strict=True) if not name]
    found = iter(_loaded(settings, game, real) if real else ())
    players = [Person(name, game) if name else next(found) for name in names]
    return named_apart(players)


def named_apart(players: list[LoadedBot]) -> list[LoadedBot]:
    """Rename the players that share a name."""
    for player, entrant in zip(players, told_apart([one.entrant for one in players]), strict=True):
        player.entrant = entrant
    return players


def find_coach(settings: PlayCommandSettings, game: Game) -> LoadedBot | None:
    """Return `--coach`, or else the strongest built-in ruler that can play the game."""
    if settings.coach is not None:
        return _loaded(settings, game, [settings.coach])[0]
    rulers = builtin_rulers(type(game))
    search = Bot(rulers["MCTS"], params={"seconds": HINT_SECONDS})  # however slow the rules are
    coach = rulers.get("Champion", search)
    return _loaded(settings, game, [coach])[0] if can_search(game) else None


def _loaded(settings: PlayCommandSettings, game: Game, bots: Sequence[Any]) -> list[LoadedBot]:
    """A bot that is to run in a process of its own is not even imported in this one."""
    settings = settings.replace(game=game, bots=[*map(as_bot, bots)], opening=0)
    if not settings.isolates:
        return loaded_here(settings, game)
    with Setup(settings).roster() as roster:
        return [LoadedBot(roster.only(bot), game) for bot in settings.bots]


def _filled(bots: list[Any], game: Game) -> list[Any]:
    """Return a BOT for each side, or else for each seat. A person's partners are fillers too."""
    filler = "Greedy" if "Greedy" in builtin_rulers(type(game)) else "Random"
    teams = game._bbz_teams
    if len(bots) > len(teams):
        return bots + [filler] * (game.players - len(bots))
    by_team = bots + [filler] * (len(teams) - len(bots))
    if not any(map(person_named, bots)):
        return by_team
    first_seats = [team[0] for team in teams]
    return [
        filler if person_named(bot) and seat not in first_seats else bot
        for seat, bot in enumerate(to_seats(teams, by_team))
    ]
