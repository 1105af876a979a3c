"""What the games of a comparison have shown so far, and the verdict that follows from it."""

from collections.abc import Collection, Sequence

from battleboardz.api import paired_games
from battleboardz.core.summary import GameResult
from battleboardz.model.settings import CompareSettings
from battleboardz.reports import terminal
from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.repeats import RepeatedGames
from battleboardz.stats.sequential import FEWEST_SEEDS, SequentialTest

NEW, OLD = 0, 1
"""The two bots' indexes among the entrants."""
ENOUGH_ALIKE = 200
"""The seeds after which games that have all been alike are taken to stay so."""


class Evidence:
    """The sequential test of a comparison, and the cases in which it must not be believed."""

    def __init__(self, settings: CompareSettings, names: Sequence[str]) -> None:
        kind = CommonOpponentsTest if settings.against else SequentialTest
        self.test = kind(*settings.hypotheses(), settings.alpha, settings.beta)
        self._first_seed = kind(*settings.hypotheses(), settings.alpha, settings.beta)
        """The same test on one seed, which is all the evidence there is if the seeds repeat."""
        self._repeats = RepeatedGames()
        self.games = self._seeds = 0
        self.withdrawn: list[str] = []
        self._names = names
        self._seeds_alike = 0
        self._interrupted = False

    def add(self, games: list[GameResult]) -> None:
        """Take one seed's games. In their second half, the old bot sits where the new one did."""
        first, second = games[: len(games) // 2], games[len(games) // 2 :]
        twins = zip(first, second, strict=True)
        self._seeds_alike += all(one.summary.same_game(other.summary) for one, other in twins)
        self.games += len(games)
        self._seeds += 1
        for played in games:
            self._repeats.add(played)
        for test in [self.test, self._first_seed] if self._seeds == 1 else [self.test]:
            if isinstance(test, CommonOpponentsTest):
                new = paired_games.points_by_table(first, NEW)
                test.add_scores(new, paired_games.points_by_table(second, OLD))
            else:
                test.add(paired_games.points(games, NEW))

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
        if self.withdrawn or self._interrupted or test.seeds < FEWEST_SEEDS:
            return "undecided"
        if self._seeds_alike == self._seeds:
            return "same"
        if self._seeds_repeat:
            return "undecided"
        if test.verdict == "H1":
            return "stronger" if test.elo0 >= 0 else "not_worse"
        if test.verdict == "H0":
            return "not_stronger" if test.elo1 > 0 else "worse"
        return "undecided"

    @property
    def needs_more_games(self) -> bool:
        hopeless = self.withdrawn or self._interrupted or self._seeds_repeat
        return self.verdict == "undecided" and not hopeless

    @property
    def passed(self) -> bool:
        verdict = self.verdict
        return verdict in ("stronger", "not_worse") or (verdict == "same" and self.test.elo0 < 0)

    def lead(self) -> tuple[float, float, float]:
        """The new bot's lead in Elo, and the ends of its interval."""
        repeats = self._seeds_repeat and self._seeds_alike < self._seeds
        return (self._first_seed if repeats else self.test).interval()

    def status(self) -> str:
        """A few words for the progress bar."""
        test = self.test
        if self._seeds_alike == self._seeds:
            return "all alike so far"
        if self._seeds_repeat:
            return "the same games on every seed so far"
        bound = test.upper if test.llr > 0 else test.lower
        return f"{terminal.lead(*self.lead())}, LLR {test.llr:+.2f} of {bound:+.2f}"

    def sentence(self) -> str:
        """The verdict in words, with the lead."""
        test, verdict, (new, old, *_) = self.test, self.verdict, self._names
        if self.withdrawn:
            return f"It is undecided, since {' and '.join(self.withdrawn)} failed in every game."
        if verdict == "same":
            return f"{new} and {old} are the same: they played all {self.games:,} games alike."
        elo, low, high = self.lead()
        if verdict == "stronger":
            margin = f"more than {test.elo0:g} Elo " if test.elo0 else ""
            claim = f"{new} is {margin}stronger than {old}"
        elif verdict == "not_worse":
            claim = f"{new} is not {-test.elo0:g} Elo weaker than {old}"
        elif verdict == "worse" or (verdict == "not_stronger" and high < 0):
            margin = f"more than {-test.elo1:g} Elo " if test.elo1 < 0 else ""
            claim = f"{new} is {margin}weaker than {old}"
        elif verdict == "not_stronger":
            claim = f"{new} is not {test.elo1:g} Elo stronger than {old}"
        else:
            question = "weaker" if test.elo0 < 0 else "stronger"
            claim = f"It is undecided whether {new} is {question} than {old}"
        lead = terminal.lead(elo, low, high, "95% interval ")
        repeats = ", whose seeds changed nothing: try --opening N" if self._seeds_repeat else ""
        return f"{claim}: {lead}, after {self.games:,} games{repeats}."
