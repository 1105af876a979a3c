"""Teams are seats that win or lose together.

A side is what one entrant fills: a team, or in a game without teams one seat. Schedules and
statistics count sides, and the referee and the store count seats.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, TypeVar

from battleboardz.core.errors import InputError, shorten

T = TypeVar("T")

Teams = tuple[tuple[int, ...], ...]
"""Each team's seats, the lowest first. It is empty in a game without teams."""


def declared_teams(value: Any, players: int, owner: str) -> Teams:
    """Check a game's attribute `teams`. Unless it holds groups of numbers, it is the game's own."""
    groups: Any = (tuple, list, set, frozenset, range)
    if not isinstance(value, groups) or not all(isinstance(team, groups) for team in value):
        return ()
    if not any(value) or not all(isinstance(seat, Integral) for team in value for seat in team):
        return ()
    teams = tuple(tuple(sorted(map(int, team))) for team in value)
    if problem := _problem(teams, players):
        raise InputError(
            f"{owner}.teams is {shorten(repr(value), 80)}, but {problem}. Put each of the seats 0 "
            f"to {players - 1} in one team. If the teams depend on options, set them in _prepare."
        )
    return teams if len(teams) < players else ()


def _problem(teams: Teams, players: int) -> str:
    seats = [seat for team in teams for seat in team]
    for seat in [*seats, *range(players)]:
        if not 0 <= seat < players:
            return f"there is no seat {seat}"
        if seats.count(seat) != 1:
            return f"seat {seat} is {'there twice' if seat in seats else 'in no team'}"
    return "" if all(teams) else "one team is empty"


def sides_of(teams: Teams, players: int) -> Teams:
    """Return each side's seats."""
    return teams or tuple((seat,) for seat in range(players))


def team_of(teams: Teams, seat: int) -> tuple[int, ...]:
    """Return the seats of that seat's side, itself included."""
    return next((team for team in teams if seat in team), (seat,))


def to_seats(teams: Teams, by_side: Sequence[T]) -> tuple[T, ...]:
    """Give each seat its side's value."""
    if not teams:
        return tuple(by_side)
    values = {seat: value for team, value in zip(teams, by_side, strict=True) for seat in team}
    return tuple([values[seat] for seat in range(len(values))])


def to_sides(teams: Teams, by_seat: Sequence[T]) -> tuple[T, ...]:
    """Give each side its first seat's value."""
    return tuple([by_seat[team[0]] for team in teams] if teams else by_seat)


def side_scores(teams: Teams, scores: Sequence[Any]) -> tuple[Any, ...]:
    """Return each side's score: the mean of its seats', and exactly theirs if they share one."""
    if not teams:
        return tuple(scores)
    by_team = ([scores[seat] for seat in team] for team in teams)
    return tuple(own[0] if own.count(own[0]) == len(own) else _mean(own) for own in by_team)


def _mean(scores: Sequence[Any]) -> float:
    total = 0.0
    for score in sorted(scores):  # `sum` rounds in another way from Python 3.12 on
        total += score
    return total / len(scores)


def side_ranks(teams: Teams, ranks: Sequence[int]) -> tuple[int, ...]:
    """Rank the sides among themselves, each by its best seat."""
    if not teams:
        return tuple(ranks)
    best = [min(ranks[seat] for seat in team) for team in teams]
    return tuple([1 + sum(other < rank for other in best) for rank in best])


def win_shares(teams: Teams, ranks: Sequence[int]) -> tuple[float, ...]:
    """Share one win equally among the sides that came first, and each side's among its seats."""
    by_side = side_ranks(teams, ranks)
    best, sides = min(by_side), sides_of(teams, len(ranks))
    shares = [
        (rank == best) / by_side.count(best) / len(side)
        for rank, side in zip(by_side, sides, strict=True)
    ]
    return to_seats(teams, shares)


def team_merits(teams: Teams, scores: Sequence[Any], merits: Any) -> tuple[Any, ...]:
    """Give each seat its team's merit: the best of its `merits`, or without those its score."""
    if merits is None:
        return to_seats(teams, side_scores(teams, scores))
    return to_seats(teams, [max(merits[seat] for seat in team) for team in teams])


def side_names(teams: Teams, names: Sequence[str]) -> list[str]:
    """Name each side after those in its seats."""
    sides = sides_of(teams, len(names))
    return [" & ".join(dict.fromkeys(names[seat] for seat in side)) for side in sides]


def seats_in_words(side: Sequence[int]) -> str:
    """Return such words as `seat 1` or `seats 0 and 2`."""
    *others, last = map(str, side)
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"
