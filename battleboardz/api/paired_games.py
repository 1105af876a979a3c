"""What `compare` and `tune` share: their opponents, and games taken a seed at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import ScheduledGame
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.model.entrants import Entrant


def opponents(roster: Roster, bots: Sequence[Any], sides: int) -> list[Entrant]:
    """The entrants that `--against` names, less those of a folder that cannot be loaded."""
    if bots and sides == 1:
        raise InputError("In this game no bot meets another: leave out --against.")
    found = [one for one in roster.entrants(bots) if not one.error] if bots else []
    if bots and not found:
        raise InputError("None of the bots after --against could be loaded.")
    return found


def by_seed(
    runner: Runner, scheduled: Iterable[ScheduledGame], size: int
) -> Iterator[list[GameResult]]:
    """The games of each seed, which are `size` in a row. It ends when a bot is withdrawn."""
    withdrawn, games = len(runner.withdrawn), []
    for played in runner.play(scheduled):
        if len(runner.withdrawn) > withdrawn:
            return
        games.append(played)
        if len(games) == size:
            yield games
            games = []


def points(games: Sequence[GameResult], bot: int) -> float:
    """The share of the other bots' seats that this bot's outranked, a tie counting half."""
    halves = duels = 0
    for played in games:
        places = list(zip(played.seats, played.summary.ranks, strict=True))
        others = [rank for index, rank in places if index != bot]
        for mine in (rank for index, rank in places if index == bot):
            halves += sum((mine < rank) + (mine <= rank) for rank in others)
            duels += len(others)
    return halves / duels / 2


def luck(games: Sequence[GameResult], bot: int) -> float:
    """What the dice added to the bot's `points` in these games. It is 0 if that was not measured.

    The judge knows only who may win. With k seats of the bot's and m others, a win in place of a
    loss is worth (1/k + 1/m) / 2 of the points if the other ranks fall at random: all, in a duel.
    """
    total = 0.0
    for played in games:
        if played.summary.luck is not None:
            seats = zip(played.seats, played.summary.luck.by_seat, strict=True)
            own = [one for index, one in seats if index == bot]
            total += sum(own) * (1 / len(own) + 1 / (len(played.seats) - len(own))) / 2
    return round(total / len(games), 9)  # exactly 0 where the bots played one game from each side


def points_by_table(games: Sequence[GameResult], bot: int) -> list[float]:
    """The bot's `points` at each table, from one seed's games against `FixedOpponents`."""
    players = len(games[0].seats)
    return [points(games[at : at + players], bot) for at in range(0, len(games), players)]
