"""A comparison by mean score: both bots meet the same opponents, by default the old bot."""

import math
from collections.abc import Iterator
from statistics import fmean

from battleboardz.api import paired_games
from battleboardz.api.compare.evidence import NEW, OLD, Evidence
from battleboardz.api.paired_scores import ScoreLedger
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import FixedOpponents, ScheduledGame, against_itself
from battleboardz.core.summary import GameResult
from battleboardz.model.settings import CompareSettings
from battleboardz.reports import score_words
from battleboardz.stats.score_rule import ScoreRule, raw_scores
from battleboardz.stats.score_test import FEWEST_SEEDS, ScoreTest, default_margin

MOST_WITHOUT_SPREAD = 1000
"""The seeds after which scores that have never varied are taken to stay so."""


class ScoreEvidence(Evidence):
    """The evidence of a comparison whose hypotheses are in the game's own units."""

    fewest_seeds = FEWEST_SEEDS
    test: ScoreTest

    def _start(self, settings: CompareSettings) -> None:
        self._settings = settings
        self._ledger = ScoreLedger()
        self._gains: list[float] = []
        self.margin = settings.not_worse or settings.margin
        """This is None until the scores' spread has settled the default."""
        self._restart()

    def _halves(self, games: list[GameResult]) -> tuple[list[GameResult], list[GameResult]]:
        count = sum(NEW in played.seats for played in games)
        return games[:count], games[count:]

    def _count(self, new: list[GameResult], old: list[GameResult]) -> None:
        ledger, revisions = self._ledger, self._ledger.revisions
        ledger.append_gain(self._gains, NEW, new, old)
        is_settling = self.margin is None and len(self._gains) >= FEWEST_SEEDS and ledger.spread > 0
        if is_settling:
            self.margin = default_margin(ledger.spread)
        if self.margin is None or is_settling or revisions != ledger.revisions:
            self._restart()
        elif not math.isnan(self._gains[-1]):
            self.test.add(self._gains[-1], ledger.rule.reach)

    def _restart(self) -> None:
        """Begin the test anew, on the gains as they now stand."""
        settings, reach = self._settings, self._ledger.rule.reach
        margin = self.margin or default_margin(self._ledger.spread or 1.0)
        self._hypotheses = (-margin, 0.0) if settings.not_worse else (0.0, margin)
        self.test = ScoreTest(*self._hypotheses, settings.alpha, settings.beta)
        known = [gain for gain in self._gains if not math.isnan(gain)]
        for count, gain in enumerate(known, 1):
            self.test.add(gain, reach, decide=count == len(known) and self.margin is not None)

    @property
    def is_enough(self) -> bool:
        return self._has_no_spread or super().is_enough

    @property
    def needs_more_games(self) -> bool:
        return super().needs_more_games and not self._has_no_spread

    @property
    def _has_no_spread(self) -> bool:
        return self.margin is None and len(self._gains) >= MOST_WITHOUT_SPREAD

    def lead(self) -> tuple[float, float, float]:
        """The gain a game. Repeated games are one seed, which may be off by the scores' range."""
        if self._seeds_alike == self._seeds:
            return 0.0, 0.0, 0.0
        if not self._seeds_repeat:
            return self.test.interval()
        gain = fmean([gain for gain in self._gains if not math.isnan(gain)] or [0.0])
        return gain, gain - self._ledger.rule.reach, gain + self._ledger.rule.reach

    def _amount(self, size: float) -> str:
        return f"{size:,.10g} a game"

    def _lead_words(self, label: str = "") -> str:
        return score_words.gain(*self.lead(), label)

    def sentence(self) -> str:
        rule, sentence = self._ledger.rule, super().sentence()
        if self.withdrawn or self.verdict == "same":
            return sentence
        if rule.worst == rule.best:
            sentence += f" Every score was {rule.worst:,.10g}: see the game's _scores."
        return sentence


class AgainstOld:
    """The games of the new bot among copies of the old, and of the old bot against itself.

    Where the scores sum to a constant, that last game says nothing. So once the first seeds have
    shown that, it is left out, until some game has a forfeit or another sum.
    """

    def __init__(self, sides: int, settings: CompareSettings) -> None:
        self._sides = sides
        self._opponents = FixedOpponents([OLD], sides, settings.seed)
        self._games_left = settings.max_games
        self._number = 0
        self._rule = ScoreRule()
        self._has_forfeits = False

    def seeds(self, runner: Runner) -> Iterator[list[GameResult]]:
        """The games of each seed."""
        for games in self._play(runner, with_old=True, most_seeds=FEWEST_SEEDS):
            self._watch(games)
            yield self._counted(games)
        if self._is_constant:
            for games in self._play(runner, with_old=False):
                self._watch(games)
                if not self._is_constant:
                    break
                yield self._counted(games)
            else:
                return
            if self._games_left > self._sides:
                old = runner.play([against_itself(OLD, self._sides, self._number)])
                yield self._counted([*games, *old])
        yield from map(self._counted, self._play(runner, with_old=True))

    @property
    def _is_constant(self) -> bool:
        return self._rule.total is not None and not self._has_forfeits

    def _watch(self, games: list[GameResult]) -> None:
        self._rule.see(raw_scores(games, self._sides))
        self._has_forfeits |= any(played.summary.faults for played in games)

    def _counted(self, games: list[GameResult]) -> list[GameResult]:
        self._number += 1
        self._games_left -= len(games)
        return games

    def _play(
        self, runner: Runner, with_old: bool, most_seeds: float = math.inf
    ) -> Iterator[list[GameResult]]:
        size = self._sides + with_old
        seeds = 0 if runner.withdrawn else int(min(most_seeds, self._games_left // size))

        def schedule(numbers: range) -> Iterator[ScheduledGame]:
            for number in numbers:
                yield from self._opponents.scheduled(NEW, number)
                if with_old:
                    yield against_itself(OLD, self._sides, number)

        numbers = range(self._number, self._number + seeds)
        return paired_games.by_seed(runner, schedule(numbers), size)
