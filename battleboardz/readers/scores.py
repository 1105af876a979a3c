"""The scores of a sheet's games, for ranking by them."""

import math

import numpy as np

from battleboardz.core.teams import Teams
from battleboardz.readers.column_arrays import UNPLACED, Columns
from battleboardz.stats.game_arrays import Floats, Ints
from battleboardz.stats.score_rule import RawScores


def read_scores(
    columns: Columns, names: list[str], seats: Ints, ranks: Floats, rows: Ints
) -> RawScores | None:
    """Returns the scores, if the sheet has any. The matrices that it takes have a row for a seat.

    An entrant that did not finish has forfeited. A run's games.csv says who did in its own way.
    """
    keys, games = columns.by_seat("score"), len(rows)
    if not keys and "score" not in columns:
        return None
    if not columns.by_seat("rank"):  # then the ranks are the scores, negated
        forfeited = (ranks == UNPLACED) & (seats >= 0)
        scores = np.where(forfeited | (seats < 0), np.nan, -ranks)
        return RawScores(scores.T, forfeited.T, np.zeros(games, bool))
    scores = np.where(seats < 0, np.nan, columns.stack(keys, _as_written)[:, rows])
    scores = np.where(np.isnan(scores) & (seats >= 0), columns.numbers(keys)[:, rows], scores)
    forfeited, cut_short = np.zeros(seats.shape, bool), np.zeros(games, bool)
    if "fault" in columns and "reason" in columns:
        texts, codes = columns["fault"]
        for game in np.flatnonzero(columns.map("fault", bool)[rows]):
            fault = f"; {texts[codes[rows[game]]]}"
            named = [f"; {names[bot]} forfeits in turn" in fault for bot in seats[:, game]]
            forfeited[:, game] = named & (ranks[:, game] == ranks[:, game].max())
        cut_short = forfeited.any(axis=0) & columns.map("reason", "forfeit".__eq__)[rows]
    return RawScores(scores.T, forfeited.T, cut_short)


def by_team(raw: RawScores, teams: Teams) -> RawScores:
    """Makes each team one seat, which has the mean of its seats' scores."""
    scores = np.column_stack([raw.scores[:, list(team)].mean(axis=1) for team in teams])
    forfeited = np.column_stack([raw.forfeited[:, list(team)].any(axis=1) for team in teams])
    return RawScores(scores, forfeited, raw.cut_short)


def joined(parts: list[RawScores], players: int) -> RawScores:
    """Returns the games of all the parts, with empty seats added up to that many."""
    widths = [((0, 0), (0, players - part.scores.shape[1])) for part in parts]
    padded = list(zip(parts, widths, strict=True))
    return RawScores(
        np.vstack([np.pad(part.scores, width, constant_values=np.nan) for part, width in padded]),
        np.vstack([np.pad(part.forfeited, width) for part, width in padded]),
        np.concatenate([part.cut_short for part in parts]),
    )


def _as_written(text: str) -> float:
    """Reads an infinite score, which is no number elsewhere in a sheet."""
    return {"inf": math.inf, "-inf": -math.inf}.get(text, math.nan)
