"""Whether one bot is stronger than another: seeds are played until the sequential test knows."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from battleboardz.api import paired_games
from battleboardz.api.result import Result
from battleboardz.arena.errors import Interrupted
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.run import Run
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import FixedOpponents, ScheduledGame, mirrored
from battleboardz.arena.run.settings import CompareSettings
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.reports import terminal
from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.sequential import FEWEST_SEEDS, SequentialTest

NEW, OLD = 0, 1
ENOUGH_ALIKE = 200
"""Seeds of identical play after which the test is not waited for."""
SHOW_EVERY = 0.5


class Comparison:
    """The evidence so far, and what follows from it."""

    result: Result

    def __init__(self, settings: CompareSettings, names: Sequence[str], players: int) -> None:
        self._settings, self._names, self._players = settings, names, players
        self._fixed_opponents = FixedOpponents(range(OLD + 1, len(names)), players, settings.seed)
        kind = CommonOpponentsTest if settings.against else SequentialTest
        self._test = kind(*settings.hypotheses(), settings.alpha, settings.beta)
        self._seed_games = 2 * self._fixed_opponents.games if settings.against else 2
        self._alike = 0
        self._withdrawn: list[str] = []
        self._interrupted = False
        if settings.max_games < self._seed_games:
            raise InputError(f"max-games must be at least {self._seed_games}: one seed's games.")

    def play(self, run: Run, runner: Runner) -> None:
        shown_at = 0.0
        try:
            for games in paired_games.by_seed(runner, self._scheduled(), self._seed_games):
                self._add(games)
                if self._test.verdict or self._alike == self._test.seeds == ENOUGH_ALIKE:
                    break
                if time.monotonic() - shown_at > SHOW_EVERY:
                    shown_at = time.monotonic()
                    self._show(run.progress, self._test.seeds_left())
        except Interrupted:
            self._interrupted = True
            raise
        finally:
            self._withdrawn = [self._names[index] for index in sorted(runner.withdrawn)]
            self._show(run.progress, 0)
            run.verdict = self._sentence()

    @property
    def games(self) -> int:
        return self._test.seeds * self._seed_games

    @property
    def verdict(self) -> str:
        test = self._test
        if self._withdrawn or self._interrupted or test.seeds < FEWEST_SEEDS:
            return "undecided"
        if self._alike == test.seeds:
            return "same"
        if test.verdict == "H1":
            return "stronger" if test.elo0 >= 0 else "not_worse"
        if test.verdict == "H0":
            return "not_stronger" if test.elo1 > 0 else "worse"
        return "undecided"

    @property
    def ran_out(self) -> bool:
        return self.verdict == "undecided" and not (self._withdrawn or self._interrupted)

    @property
    def passed(self) -> bool:
        verdict = self.verdict
        return verdict in ("stronger", "not_worse") or (verdict == "same" and self._test.elo0 < 0)

    def json(self) -> str:
        test = self._test
        interval = [round(elo, 1) + 0.0 for elo in test.interval()]
        facts = {
            "verdict": self.verdict,
            "games": self.result._scoreboard.games,
            **dict(zip(("elo", "elo_low", "elo_high"), interval, strict=True)),
            "new": self._names[NEW],
            "old": self._names[OLD],
            "llr": round(test.llr, 2),
            "forfeits": {row.bot: row.forfeits for row in self.result.standings if row.forfeits},
            "withdrawn": self._withdrawn,
            "complete": not self._interrupted,
            "out": str(self.result._folder),
        }
        return json.dumps(facts, indent=1)

    def __str__(self) -> str:
        result = self.result
        rows = [row for row in result.matchups if row.bot in self._names[: OLD + 1]]
        rows.sort(key=lambda row: (self._names.index(row.opponent), self._names.index(row.bot)))
        shown = [row for row in rows if row.opponent != self._names[NEW]]
        legend = "\nA game counts once for each pair of the two bots' seats."
        parts = [
            terminal.matchups(shown) + legend * (self._players > 2 and bool(shown)),
            terminal.forfeits(result._scoreboard, result._folder),
            f"Reports: {result._folder}",
            self._sentence(),
        ]
        return "\n\n".join(filter(None, parts))

    def _scheduled(self) -> Iterator[ScheduledGame]:
        for number in range(self._settings.max_games // self._seed_games):
            if self._settings.against:
                yield from self._fixed_opponents.scheduled(NEW, number)
                yield from self._fixed_opponents.scheduled(OLD, number)
            else:
                yield from mirrored(NEW, OLD, self._players, self._settings.seed, number)

    def _add(self, games: list[GameResult]) -> None:
        """In the second half of a seed's games, the old bot sits where the new one did."""
        first, second = games[: len(games) // 2], games[len(games) // 2 :]
        twins = zip(first, second, strict=True)
        self._alike += all(one.summary.same_game(other.summary) for one, other in twins)
        if isinstance(self._test, CommonOpponentsTest):
            new, old = (
                paired_games.points_by_table(first, NEW),
                paired_games.points_by_table(second, OLD),
            )
            self._test.add_scores(new, old)
        else:
            self._test.add(paired_games.points(games, NEW))

    def _show(self, progress: Progress, seeds_left: float) -> None:
        test = self._test
        expected = self.games + round(seeds_left) * self._seed_games
        progress.expect(min(expected, self._settings.max_games))
        if self._alike < test.seeds:
            bound = test.upper if test.llr > 0 else test.lower
            progress.status(
                f"{terminal.lead(*test.interval())}, LLR {test.llr:+.2f} of {bound:+.2f}"
            )
        elif test.seeds:
            progress.status("all alike so far")

    def _sentence(self) -> str:
        test, verdict, (new, old, *_) = self._test, self.verdict, self._names
        if self._withdrawn:
            return f"It is undecided, since {' and '.join(self._withdrawn)} failed in every game."
        if verdict == "same":
            return f"{new} and {old} are the same: they played all {self.games:,} games alike."
        elo, low, high = test.interval()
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
        return f"{claim}: {lead}, after {self.games:,} games."


def compare(settings: CompareSettings, command: str) -> Comparison:
    """After Ctrl-C or SIGTERM it is undecided, and its result is not `complete`."""
    settings.hypotheses()
    run = Run(settings, command)
    run.folder = run.folder or Path("results", f"{run.game.id}-compare")
    with run.roster() as roster:
        pair = [roster.only(bot) for bot in settings.bots]
        run.entrants += told_apart([*pair, *paired_games.opponents(roster, settings.against)])
    comparison = Comparison(settings, list(run.names().values()), run.game.players)
    with run.open():
        paired_games.check_folder(run, "compare")
        with contextlib.suppress(Interrupted), run.running(None) as runner:
            comparison.play(run, runner)
        comparison.result = Result._of(run)
        comparison.result._write(run.folder)
    if comparison.ran_out:
        run.progress.note("To go on from here, run it again with a larger --max-games.")
    return comparison
