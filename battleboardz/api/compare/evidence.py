"""What the games of a comparison have shown so far, and the verdict that follows from it."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from battleboardz.api import paired_games
from battleboardz.core.summary import GameResult
from battleboardz.model.settings import CompareSettings
from battleboardz.reports import terminal
from battleboardz.stats.adjusted import AdjustedTest
from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.repeats import RepeatedGames
from battleboardz.stats.score_test import ScoreTest
from battleboardz.stats.sequential import FEWEST_SEEDS, SequentialTest

NEW, OLD = 0, 1
"""The two bots' indexes among the entrants."""
ENOUGH_ALIKE = 200
"""The seeds after which games that have all been alike are taken to stay so."""


class Evidence(ABC):
    """The sequential test of a comparison, and the cases in which it must not be believed."""

    fewest_seeds = FEWEST_SEEDS
    test: AdjustedTest | ScoreTest
    margin: float | None = None
    """The gain in score that the test looks for, if it goes by score."""
    _hypotheses: tuple[float, float]

    def __init__(self, settings: CompareSettings, names: Sequence[str]) -> None:
        self._repeats = RepeatedGames()
        self.games = self._seeds = 0
        self.withdrawn: list[str] = []
        self._names = names
        self._seeds_alike = 0
        self._interrupted = False
        self._start(settings)

    def add(self, games: list[GameResult]) -> None:
        """Take one seed's games."""
        new, old = self._halves(games)
        twins = zip(new, itertools.cycle(old or new[:1]))
        self._seeds_alike += all(one.summary.same_game(other.summary) for one, other in twins)
        self.games += len(games)
        self._seeds += 1
        for played in games:
            self._repeats.add(played)
        self._count(new, old)

    @property
    def luck_factor(self) -> float:
        """The variance of plain scores over that of the scores that the verdict goes by."""
        return 1.0

    @abstractmethod
    def lead(self) -> tuple[float, float, float]:
        """The new bot's lead, and the ends of its interval."""

    @abstractmethod
    def _start(self, settings: CompareSettings) -> None:
        """Set `test` and `_hypotheses`."""

    @abstractmethod
    def _halves(self, games: list[GameResult]) -> tuple[list[GameResult], list[GameResult]]:
        """A seed's first games, and those in which the old bot sits where the new one did."""

    @abstractmethod
    def _count(self, new: list[GameResult], old: list[GameResult]) -> None:
        """Give the test the two halves of a seed."""

    @abstractmethod
    def _amount(self, size: float) -> str:
        """The size of a hypothesis, with its unit."""

    @abstractmethod
    def _lead_words(self, label: str = "") -> str:
        """The lead with its interval, which the label comes before."""

    def close(self, withdrawn: Collection[int], interrupted: bool) -> None:
        """Take note of how the play ended."""
        self.withdrawn = [self._names[index] for index in sorted(withdrawn)]
        self._interrupted = interrupted

    @property
    def is_enough(self) -> bool:
        """Whether more games would be wasted. Seeds that repeat get a while to show a change."""
        if self._seeds_repeat:
            return self._seeds >= ENOUGH_ALIKE
        return bool(self.test.verdict) or self._seeds_alike == self._seeds == ENOUGH_ALIKE

    @property
    def _seeds_repeat(self) -> bool:
        """Whether some seating has given the very same game on every seed."""
        return bool(self._repeats.seatings())

    @property
    def verdict(self) -> str:
        test = self.test
        if self.withdrawn or self._interrupted or self._seeds < self.fewest_seeds:
            return "undecided"
        if self._seeds_alike == self._seeds:
            return "same"
        if self._seeds_repeat:
            return "undecided"
        if test.verdict == "H1":
            return "stronger" if self._hypotheses[0] >= 0 else "not_worse"
        if test.verdict == "H0":
            return "not_stronger" if self._hypotheses[1] > 0 else "worse"
        return "undecided"

    @property
    def needs_more_games(self) -> bool:
        hopeless = self.withdrawn or self._interrupted or self._seeds_repeat
        return self.verdict == "undecided" and not hopeless

    @property
    def passed(self) -> bool:
        verdict = self.verdict
        may_be_level = self._hypotheses[0] < 0
        return verdict in ("stronger", "not_worse") or (verdict == "same" and may_be_level)

    def status(self) -> str:
        """A few words for the progress bar."""
        test = self.test
        if self._seeds_alike == self._seeds:
            return "all alike so far"
        if self._seeds_repeat:
            return "the same games on every seed so far"
        bound = test.upper if test.llr > 0 else test.lower
        return f"{self._lead_words()}, LLR {test.llr:+.2f} of {bound:+.2f}"

    def sentence(self) -> str:
        """The verdict in words, with the lead."""
        (failing, passing), verdict, (new, old, *_) = self._hypotheses, self.verdict, self._names
        if self.withdrawn:
            return f"It is undecided, since {' and '.join(self.withdrawn)} failed in every game."
        if verdict == "same":
            return f"{new} and {old} are the same: they played all {self.games:,} games alike."
        high = self.lead()[2]
        if verdict == "stronger":
            margin = f"more than {self._amount(failing)} " if failing else ""
            claim = f"{new} is {margin}stronger than {old}"
        elif verdict == "not_worse":
            claim = f"{new} is not {self._amount(-failing)} weaker than {old}"
        elif verdict == "worse" or (verdict == "not_stronger" and high < 0):
            margin = f"more than {self._amount(-passing)} " if passing < 0 else ""
            claim = f"{new} is {margin}weaker than {old}"
        elif verdict == "not_stronger":
            claim = f"{new} is not {self._amount(passing)} stronger than {old}"
        else:
            question = "weaker" if failing < 0 else "stronger"
            claim = f"It is undecided whether {new} is {question} than {old}"
        lead = self._lead_words("95% interval ")
        repeats = ", whose seeds changed nothing: try --opening N" if self._seeds_repeat else ""
        return f"{claim}: {lead}, after {self.games:,} games{repeats}."


class EloEvidence(Evidence):
    """The evidence of a comparison by who wins, whose hypotheses are in Elo."""

    test: AdjustedTest

    @property
    def luck_factor(self) -> float:
        return 1.0 if self._seeds_repeat else self.test.luck_factor

    def lead(self) -> tuple[float, float, float]:
        repeats = self._seeds_repeat and self._seeds_alike < self._seeds
        return (self._first_seed if repeats else self.test).interval()

    def _start(self, settings: CompareSettings) -> None:
        kind = CommonOpponentsTest if settings.against else SequentialTest
        self._hypotheses = settings.hypotheses()
        self.test = AdjustedTest(kind(*self._hypotheses, settings.alpha, settings.beta))
        self._first_seed = kind(*self._hypotheses, settings.alpha, settings.beta)
        """The same test on one seed, which is all the evidence there is if the seeds repeat."""

    def _halves(self, games: list[GameResult]) -> tuple[list[GameResult], list[GameResult]]:
        return games[: len(games) // 2], games[len(games) // 2 :]

    def _count(self, new: list[GameResult], old: list[GameResult]) -> None:
        if self._seeds == 1:
            self._first_seed.add(_score_and_luck(self._first_seed, new, old)[0])
        if not self.test.verdict:
            self.test.add(*_score_and_luck(self.test.plain, new, old))

    def _amount(self, size: float) -> str:
        return f"{size:g} Elo"

    def _lead_words(self, label: str = "") -> str:
        return terminal.lead(*self.lead(), label)


def _score_and_luck(
    test: SequentialTest, new: list[GameResult], old: list[GameResult]
) -> tuple[float, float]:
    """The score that this test takes from the two halves of its next seed, and the luck in it."""
    points, by_table, luck = paired_games.points, paired_games.points_by_table, paired_games.luck
    if isinstance(test, CommonOpponentsTest):
        score = test.seed_score(by_table(new, NEW), by_table(old, OLD))
        return score, (luck(new, NEW) - luck(old, OLD)) / 2
    return points([*new, *old], NEW), luck([*new, *old], NEW)
