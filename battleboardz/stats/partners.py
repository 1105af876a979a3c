"""Finding the teams of a game that does not declare them, and whose wins all pass for draws."""

from collections.abc import Mapping

from battleboardz.core.teams import Teams

FEWEST_GAMES = 10
"""Fewer games with a winner and a loser could show such a pattern by chance."""


def apparent_teams(results: Mapping[tuple[int, ...], int]) -> Teams:
    """Group the seats that always rank together, if several do so in both wins and losses.

    `results` counts the games that nobody forfeited, by their seats' ranks.
    """
    decisive = [ranks for ranks in results if max(ranks) > 1]
    if sum(results[ranks] for ranks in decisive) < FEWEST_GAMES:
        return ()
    by_history: dict[tuple[int, ...], list[int]] = {}
    for seat, history in enumerate(zip(*decisive, strict=True)):
        by_history.setdefault(history, []).append(seat)
    has_partners = any(
        len(seats) > 1 and min(history) == 1 < max(history) for history, seats in by_history.items()
    )
    return tuple(map(tuple, by_history.values())) if has_partners else ()
