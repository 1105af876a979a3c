"""A column that says who won: by name, by side, by a score such as 2-1, or by a number."""

from typing import NamedTuple

import numpy as np

from battleboardz.core.errors import shorten
from battleboardz.readers import cells
from battleboardz.readers.cells import BLANK, DRAW, UNKNOWN
from battleboardz.readers.column_arrays import Columns
from battleboardz.stats.game_arrays import Bools, Floats, Ints

RESERVED = ("draw", "drawn", "tie")
"""These words are a draw even in a file that has a bot of that name."""


class Winners(NamedTuple):
    """What the column says of each row."""

    won: Bools
    """This marks the seats that won, with a row for each seat."""
    outcome: Ints
    """This is 0 or more if a seat won, and otherwise `DRAW`, `NO_RESULT` or `BLANK`."""


def read_winners(columns: Columns, key: str, names: list[str], seats: Ints) -> Winners:
    """Reads the column as names, or else in the notation that leaves the fewest rows unclear."""
    common = columns.map(key, cells.common_outcome)
    won, outcome = _by_name(columns, key, names, seats, common)
    sides, remark = columns.layout.sides, ""
    notations = cells.notations(columns[key].texts, sides, are_points=key == "result")
    for known in filter(None, notations):
        if UNKNOWN not in outcome:
            break
        other = columns.map(key, (dict.fromkeys(columns[key].texts, UNKNOWN) | known).get)
        other = np.where(other == UNKNOWN, common, other)
        if np.count_nonzero(other == UNKNOWN) < np.count_nonzero(outcome == UNKNOWN):
            won, outcome = np.arange(len(seats))[:, None] == other, other
            text, seat = min(known.items(), key=lambda item: (item[1] < 0, item[1], item[0]))
            meaning = f"a win for {columns.header(f'bot_{seat + 1}')}" if seat >= 0 else "a draw"
            remark = f"{shorten(text, 30)!r} is {meaning}"

    def explain(row: int) -> str:
        text = columns.text(key, row)
        players = shorten(", ".join(repr(names[bot]) for bot in seats[:, row] if bot >= 0))
        advice = "Give a bot's name, or write draw."
        if key == "winner" and text in ("0", "1", "-1"):
            advice += f" If 1 is the first side's win, add --column result={columns.header(key)}."
        return f"the {key} {text!r} is none of {players}. {advice}"

    columns.refuse((outcome == UNKNOWN) | (won & (seats < 0)).any(axis=0), explain)
    if remark:
        columns.remarks.append(remark)
    return Winners(won, outcome)


def _by_name(columns: Columns, key: str, names: list[str], seats: Ints, common: Ints) -> Winners:
    """A name in another letter case will do, if it fits only one of the row's bots."""
    bots, folded = {name: bot for bot, name in enumerate(names)}, dict[str, int]()
    folds = np.array([*(folded.setdefault(name.casefold(), len(folded)) for name in names), -1])
    won = seats == columns.map(key, lambda text: bots.get(text, -2))
    alike = folds[seats] == columns.map(key, lambda text: folded.get(text.casefold(), -2))
    is_one_bot = ~(alike & (seats != np.where(alike, seats, -1).max(axis=0))).any(axis=0)
    won |= alike & is_one_bot & ~won.any(axis=0)
    is_reserved = columns.map(key, lambda text: text.lower() in RESERVED)
    if not columns.by_seat("rank"):
        fault = "is both a bot and a result. Rename it, or give ranks."
        columns.refuse_cell(is_reserved & alike.any(axis=0), key, fault)
    is_bot = columns.map(key, lambda text: text.casefold() in folded) & ~is_reserved
    return Winners(won, np.where(won.any(axis=0), 0, np.where(is_bot, UNKNOWN, common)))


def second_starts(columns: Columns, names: list[str], seats: Ints) -> Bools:
    """Marks the rows whose column of starters gives the second side, by its name or its label."""
    bots = {name: bot for bot, name in enumerate(names)}
    starts = seats == columns.map("starter", lambda text: bots.get(text, -2))
    if not starts.any(axis=0).all():
        labels = cells.side_labels(columns["starter"].texts, columns.layout.sides)
        by_label = np.arange(2)[:, None] == columns.map(
            "starter", lambda text: labels.get(text, -1)
        )
        starts = max(starts, by_label, key=np.count_nonzero)
    columns.refuse_cell(~starts.any(axis=0), "starter", "is neither of the sides.")
    is_second: Bools = ~starts[0]
    return is_second


def contradicts(winners: Winners, ranks: Floats) -> Bools:
    """Marks the rows in which the winner does not have the best rank."""
    is_first = ranks == ranks.min(axis=0)
    is_draw = (winners.outcome == DRAW) & (is_first.sum(axis=0) > 1)
    agrees: Bools = (winners.won & is_first).any(axis=0) | is_draw | (winners.outcome == BLANK)
    return ~agrees


def drawn_rows(columns: Columns, key: str, outcome: Ints, is_unranked: Bools) -> Bools:
    """Marks the draws. A blank winner is one in our own format, or where no draw is written."""
    is_draw: Bools = outcome == DRAW
    is_ours = columns.layout.sides[0].name == "bot1"
    if key == "result" or (is_draw.any() and not is_ours):
        return is_draw
    is_blank: Bools = (outcome == BLANK) & is_unranked
    if is_draw.any() or not is_ours:
        beside = ", though other draws are written out" if is_draw.any() else ""
        what = f"counted as drawn, having a blank winner{beside}"
        columns.warn(is_blank, what, "Delete any game that had no result.")
    return is_draw | is_blank
