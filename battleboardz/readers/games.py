"""The rows of one sheet as games.

The work is done a column at a time, so a matrix has a row for each seat, and a column a game.
"""

import math
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.teams import Teams
from battleboardz.readers import cells
from battleboardz.readers.column_arrays import UNPLACED, Columns
from battleboardz.readers.scores import by_team, read_scores
from battleboardz.readers.sheets import MOST_SEATS, Column
from battleboardz.readers.winners import contradicts, drawn_rows, read_winners, second_starts
from battleboardz.stats.game_arrays import Bools, Floats, Ints
from battleboardz.stats.score_rule import RawScores

MOST_GAMES = 10_000_000
MOST_PAIRS = 100_000_000
"""Every game counts as each pair of the seats that the largest game has."""


class SheetGames(NamedTuple):
    """The games of one sheet."""

    names: list[str]
    seats: Ints
    ranks: Floats
    seeds: Column
    """A game whose seed is blank shares it with no other."""
    teams: Teams = ()
    """If there are any, the matrices have a row for each of these, and not for each seat."""
    scores: RawScores | None = None


def read_games(columns: Columns) -> SheetGames:
    """Returns the games, or raises `InputError` with the first row that is unclear."""
    keys = columns.by_seat("bot") or (["bot"] if "bot" in columns else ["winner", "loser"])
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    bots = columns.stack(keys, lambda name: numbers[name] if name else -1).astype(np.int32)
    names = list(numbers)
    if "bot" in columns:
        seats, ranks, rows = _from_entrants(columns, bots[0])
    else:
        needed = "two bots" if len(keys) > 1 else "a bot"
        columns.refuse(
            (bots >= 0).sum(axis=0) < min(2, len(keys)),
            lambda row: (
                f"a game needs {needed}, and {columns.header(keys[bots[:, row].argmin()])} "
                "is empty."
            ),
        )
        swapped = second_starts(columns, names, bots) if "starter" in columns else None
        is_totals = "loser" in columns or "wins_1" in columns
        ranks, rows = _from_totals(columns) if is_totals else _from_results(columns, names, bots)
        if not columns.layout.sides[0].label:
            keep = _once_each(columns, bots[:, rows], ranks)
            ranks, rows = ranks[:, keep], rows[keep]
        seats = bots[:, rows]
        if swapped is not None:
            seats, ranks = (np.where(swapped[rows], one[::-1], one) for one in (seats, ranks))
            columns.remarks.append("the starter has the first seat")
    if not len(rows):
        raise InputError(f"{columns.sheet.label} has no games with a result.")
    seeds = Column([""], np.zeros(len(rows), np.int32))
    if "seed" in columns:
        texts = (unicodedata.normalize("NFKC", text) for text in columns["seed"].texts)
        seeds = Column(
            ["" if cells.is_missing(t) else t for t in texts], columns["seed"].codes[rows]
        )
    scores = read_scores(columns, names, seats, ranks, rows)
    games = SheetGames(names, seats, np.where(seats < 0, np.inf, ranks), seeds, scores=scores)
    return _by_team(columns, games, bots) if "teams" in columns else games


def _by_team(columns: Columns, games: SheetGames, bots: Ints) -> SheetGames:
    """Makes each team one seat, which has the best of its seats' ranks."""
    letters = next(text for text in columns["teams"].texts if cells.teams(text, len(bots)))
    teams = cells.teams(letters, len(bots))
    fault = f"is not {letters}, as in other rows. Give each kind of game a file of its own."
    columns.refuse_cell(columns.map("teams", lambda text: text != letters), "teams", fault)
    for team in teams:
        is_mixed = (bots[list(team)] != bots[team[0]]).any(axis=0)
        columns.refuse_cell(is_mixed, "teams", "puts two bots in one team, which cannot be rated.")
    ranks = np.array([games.ranks[list(team)].min(axis=0) for team in teams])
    seats, scores = games.seats[[team[0] for team in teams]], games.scores
    return games._replace(
        seats=seats, ranks=ranks, teams=teams, scores=scores and by_team(scores, teams)
    )


def check_size(games: float, seats: int, label: str) -> None:
    """Refuses more games than can be rated, before their arrays are made."""
    if seats > MOST_SEATS:
        raise InputError(f"A game in {label} has {seats:,} seats, and the limit is {MOST_SEATS}.")
    most = min(MOST_GAMES, MOST_PAIRS // max(1, math.comb(seats, 2)))
    if games > most:
        raise InputError(
            f"The limit is {most:,} games of {seats} seats: there are more in {label}."
        )


def _repeated(columns: Columns, counts: Floats) -> Ints:
    """Returns each index of `counts` that many times."""
    check_size(counts.sum(), len(columns.layout.sides), columns.sheet.label)
    return np.repeat(np.arange(len(counts)), counts.astype(np.intp))


def _from_totals(columns: Columns) -> tuple[Floats, Ints]:
    """Returns each game's ranks and its row, where a row counts each seat's wins and the draws."""
    none = np.zeros(len(columns))
    draws = columns.counts("draws") if "draws" in columns else none
    if "loser" in columns:
        wins = [columns.counts("count") if "count" in columns else 1.0 * (draws == 0), none]
    else:
        wins = [*map(columns.counts, columns.by_seat("wins"))]
    counts, players = np.array([*wins, draws]), len(wins)
    if "total" in columns:
        stated = columns.numbers(["total"])[0]
        what = f"at odds with {columns.header('total')}, which is not the sum of wins and draws"
        advice = "If the draws have a column, name it with --column draws=HEADER."
        columns.warn(~np.isnan(stated) & (stated != counts.sum(axis=0)), what, advice)
    rows, winner = np.divmod(_repeated(columns, counts.T.ravel()), players + 1)
    is_first = (np.arange(players)[:, None] == winner) | (winner == players)
    return np.where(is_first, 1.0, 2.0), rows


def _from_results(columns: Columns, names: list[str], seats: Ints) -> tuple[Floats, Ints]:
    """Returns each game's ranks and its row, where a row has ranks, scores or a winner."""
    ranks: Floats = np.ones(seats.shape)
    is_ranked: Bools = np.zeros(len(columns), bool)
    if keys := columns.by_seat("rank") or columns.by_seat("score"):
        ranks = columns.ranks(keys, seats >= 0)
        is_ranked = np.sum(~np.isnan(ranks), axis=0) > 0
        for key, bots, is_blank in zip(keys, seats, np.isnan(ranks), strict=True):
            columns.refuse_cell((bots >= 0) & is_blank & is_ranked, key, "is not a number.")
            if key.startswith("rank"):
                columns.refuse_cell((bots < 0) & ~is_blank, key, "is given for an empty seat.")
        ranks[seats < 0] = np.inf
    has_result = is_ranked
    if key := next((key for key in ("winner", "result") if key in columns), ""):
        winners = read_winners(columns, key, names, seats)
        columns.refuse(
            is_ranked & contradicts(winners, ranks),
            lambda row: (
                f"the winner is {columns.text(key, row)!r}, but "
                f"{shorten(names[seats[ranks[:, row].argmin(), row]])!r} has the best rank."
            ),
        )
        is_draw = drawn_rows(columns, key, winners.outcome, ~is_ranked)
        ranks = np.where(is_ranked, ranks, np.where(winners.won | is_draw, 1.0, 2.0))
        has_result = is_ranked | is_draw | (winners.outcome >= 0)
        # If one bot held all the seats and won, nothing says in which.
        seats[1:, ~is_ranked & (winners.won | (seats < 0)).all(axis=0)] = -1
    columns.warn(~has_result, "left out, having a blank or void result")
    rows = _repeated(columns, has_result * (columns.counts("count") if "count" in columns else 1.0))
    return ranks[:, rows], rows


def _once_each(columns: Columns, seats: Ints, ranks: Floats) -> Bools:
    """Marks the games to keep of a bot and its opponent, which may be listed from both sides."""
    (bot, other), lead = seats.astype(np.int64), np.sign(ranks[1] - ranks[0]).astype(int)
    size = seats.max(initial=0) + 1
    told, mirrored = (bot * size + other) * 3 + lead, (other * size + bot) * 3 - lead
    if np.array_equal(np.sort(told), np.sort(mirrored)):
        columns.remarks.append("each game is there from both sides, and counts once")
        keep: Bools = bot <= other
        return keep
    if np.isin(told, mirrored).any():
        columns.warnings.append(
            f"{columns.sheet.label}: a game that has a row from each side is counted twice. "
            "Keep one row for each game, or both rows of all."
        )
    return np.ones(len(bot), bool)


def _from_entrants(columns: Columns, bots: Ints) -> tuple[Ints, Floats, Ints]:
    """Returns each game's seats, ranks and first row, where each entrant has a row."""
    game, firsts, sizes = _game_numbers(columns, bots)
    if "seed" in columns:
        seeds = columns["seed"].codes
        fault = "differs within a game. If it is a seeding, add --column seed=."
        columns.refuse_cell(seeds != seeds[firsts[game]], "seed", fault)
    rank = columns.ranks(["rank" if "rank" in columns else "score"], bots >= 0)[0]
    is_blank = np.isnan(rank)
    has_result = (sizes > 1) & (np.bincount(game, ~is_blank) > 0)
    columns.warn(~has_result[game], "left out, having no rival or no result")
    columns.warn(is_blank & has_result[game], "ranked last, having no result")
    order = np.argsort(game, kind="stable")
    seat = np.empty_like(order)
    seat[order] = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    seats = np.full((sizes.max(), len(sizes)), -1, np.int32)
    ranks = np.full(seats.shape, np.inf)
    seats[seat, game], ranks[seat, game] = bots, np.where(is_blank, UNPLACED, rank)
    return seats[:, has_result], ranks[:, has_result], firsts[has_result]


def _game_numbers(columns: Columns, bots: Ints) -> tuple[Ints, Ints, Ints]:
    """Returns each row's game, and each game's first row and number of rows."""
    for key in ("game", "bot"):
        columns.refuse_cell(~columns.map(key, bool), key, "must not be empty.")
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    _, firsts, game, sizes = np.unique(
        columns.map("game", numbers.__getitem__),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    advice = "Name the column that tells the games apart with --column game=HEADER."
    if sizes.max() < 2:
        raise InputError(f"No two rows of {columns.sheet.label} are of one game. {advice}")
    check_size(len(sizes), sizes.max(), columns.sheet.label)
    if "game" not in columns.layout.given:
        spelled: dict[str, str] = {}
        is_misspelt = columns.map(
            "game", lambda text: spelled.setdefault(cells.loosely(text), text) != text
        )
        fault = (
            f"is spelled in two ways. For two games, add --column game={columns.header('game')}."
        )
        columns.refuse_cell(is_misspelt, "game", fault)
        # Two rows may be a bot against itself. In a larger game, a bot twice is likely two games.
        is_again = np.ones(len(game), bool)
        is_again[np.unique(game * (bots.max() + 1) + bots, return_index=True)[1]] = False
        fault = f"is twice in one {columns.header('game')}. {advice}"
        columns.refuse_cell(is_again & (sizes[game] > 2), "bot", fault)
    return game, firsts, sizes
