"""Measuring a search's winner against the untuned bot, on seeds that had no part in choosing it."""

import itertools
import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from battleboardz.api import paired_games
from battleboardz.api.paired_scores import ScoreLedger
from battleboardz.api.tune.space import bot_text
from battleboardz.api.tune.trials import FRESH_SEEDS, Trial, Trials
from battleboardz.api.tune.tuned import Tuned
from battleboardz.arena.run.schedules import against_itself
from battleboardz.core.summary import GameResult
from battleboardz.reports import score_words
from battleboardz.stats.adjusted import measure_lead
from battleboardz.stats.mean_interval import mean_interval
from battleboardz.stats.repeats import RepeatedGames

UNTUNED = 0
"""The untuned bot's index among the entrants, if it can play without the parameters."""

BySeed = Sequence[list[GameResult]]


def measure(
    winner: Trial, trials: Trials, seeds: int, has_rivals: bool, has_untuned: bool
) -> Tuned:
    """Play the winner and the untuned bot on fresh seeds, and sum the search up."""
    trials.write()
    trials.progress.status("the winner on fresh seeds")
    numbers, ledger = range(FRESH_SEEDS, FRESH_SEEDS + seeds), trials.ledger
    new, old = list(trials.against_opponents(winner.bot, numbers)), []
    if has_untuned and has_rivals:
        old = list(trials.against_opponents(UNTUNED, numbers))
    elif has_untuned and ledger:
        sides = trials.run.setup.sides
        old = list(trials.play((against_itself(UNTUNED, sides, n) for n in numbers), 1))
    if trials.has_failed(winner):
        raise trials.failure("The winner failed in every game")
    if UNTUNED in trials.runner.withdrawn:
        old = []
    if ledger is None:
        results = _points(winner.bot, new, old, has_rivals)
    else:
        if ledger.not_finite:
            trials.progress.warn(score_words.not_finite(ledger.not_finite))
        results = _scores(winner.bot, new, old, ledger)
        if ledger.has_forfeits:
            trials.progress.warn(f"Bots forfeited. {score_words.forfeit_rule(ledger.rule)}.")
    states = [trial.state for trial in trials.done]
    return Tuned(
        bot=bot_text(trials.spec, winner.params),
        params=trials.spec.params | winner.params,
        trial=winner.number if winner in trials.done else None,
        trials=len(states),
        dropped=states.count("dropped"),
        failed=states.count("failed"),
        games=len(new) * trials.opponents.games,
        out=None if trials.run.folder is None else str(trials.run.folder),
        **results,
    )


def _points(bot: int, new: BySeed, old: BySeed, has_rivals: bool) -> dict[str, Any]:
    """The fields of `Tuned` that go by who wins."""
    own = [paired_games.points_by_table(games, bot) for games in new]
    untuned = [paired_games.points_by_table(games, UNTUNED) for games in old]
    luck = [paired_games.luck(games, bot) for games in new]
    if not has_rivals:
        untuned = [[0.5]] * len(own)  # what the untuned bot scores against itself
    elif old:
        pairs = zip(luck, old, strict=True)
        luck = [one - paired_games.luck(games, UNTUNED) for one, games in pairs]
    results = {"points_rate": round(fmean(map(fmean, own)), 4)}
    if untuned:
        results["untuned_points_rate"] = round(fmean(map(fmean, untuned)), 4)
        lead, factor = measure_lead(own, untuned, luck)
        rounded = (round(elo, 1) + 0.0 for elo in lead)
        results.update(zip(("elo", "elo_low", "elo_high"), rounded, strict=True))
        results["luck_factor"] = round(factor, 2)
    return results


def _scores(bot: int, new: BySeed, old: BySeed, ledger: ScoreLedger) -> dict[str, Any]:
    """The fields of `Tuned` that go by score."""
    own: list[float] = []
    gains: list[float] = []
    for games, twins in itertools.zip_longest(new, old):
        ledger.append_mean(own, games, bot)
        if twins:
            ledger.append_gain(gains, bot, games, twins)
    results = {"mean_score": fmean(own)}
    if gains := [gain for gain in gains if not math.isnan(gain)]:
        results |= {"untuned_mean_score": fmean(own) - fmean(gains), "gain": fmean(gains)}
        repeats = RepeatedGames()
        for played in itertools.chain(*new, *old):
            repeats.add(played)
        if not repeats.seatings() and (interval := mean_interval(gains)):
            results |= {"gain_low": interval[1], "gain_high": interval[2]}
    return {name: float(f"{value:.8g}") + 0.0 for name, value in results.items()}
