"""The headline at the top of a tournament's report says only what its games show."""

from collections.abc import Sequence

from battleboardz.reports import score_words
from battleboardz.reports.rows import Standing
from battleboardz.reports.score_table import decimals_for
from battleboardz.reports.scoreboard import Scoreboard

MOST_NAMED = 6
SURE = 0.975  # the likelihood at which a 95% interval leaves out zero


def headline(scoreboard: Scoreboard) -> str:
    """Returns a sentence or two, or nothing if fewer than two bots are rated."""
    rated = [row for row in scoreboard.standings if row.rank]
    if len(rated) < 2:
        return ""
    if (pools := scoreboard.pool.max() + 1) > 1:
        return f"No games connect the {pools} pools of bots, so none is first of all."
    in_every_game = [row for row in rated if row.games == scoreboard.games]
    if len(in_every_game) == 1 and len(rated) > 2 and scoreboard.scores is None:
        return _gauntlet(scoreboard, in_every_game[0], {row.bot for row in rated})
    leaders = [row.bot for row in rated if row.rank == 1]
    if len(leaders) > 1:
        return f"{_listed(leaders)} share first place."
    first, second = rated[:2]
    gap = f"{round(first.elo or 0) - round(second.elo or 0) or 'under 1'} Elo"
    if scoreboard.scores is not None:
        lead = (first.mean_score or 0) - (second.mean_score or 0)
        decimals = max(scoreboard.scores.decimals, decimals_for(lead) - 1)
        gap = f"{score_words.points(lead, decimals)} a game"
    los = scoreboard.los(*scoreboard.order[:2])
    if los is None:
        doubt = "these games cannot tell whether that is chance"
    else:
        doubt = "more than chance explains" if los >= SURE else "a lead that chance could explain"
    return f"{first.bot} is first, {gap} above {second.bot}: {doubt}."


def _gauntlet(scoreboard: Scoreboard, host: Standing, rated: set[str]) -> str:
    """Sums up a run in which one bot met all the others."""
    met = [row for row in scoreboard.matchups if row.bot == host.bot and row.opponent in rated]
    beaten = [row.opponent for row in met if row.points_low > 0.5]
    stronger = [row.opponent for row in met if row.points_high < 0.5]
    unclear = [row.opponent for row in met if row.points_low <= 0.5 <= row.points_high]
    results = [f"beat {_listed(beaten)}"] if beaten else []
    results += [f"lost to {_listed(stronger)}"] if stronger else []
    sentences = [f"{host.bot} played every game, and took {host.points_rate:.0%} of its points."]
    if results:
        sentences.append(f"By more than chance explains, it {', and '.join(results)}.")
    if unclear:
        sentences.append(f"Chance could explain its results against {_listed(unclear)}.")
    return " ".join(sentences)


def _listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
