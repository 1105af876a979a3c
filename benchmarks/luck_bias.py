"""Whether adjusted scores can be trusted: their bias in real games, and the test's error rates."""

import contextlib
import struct
from collections.abc import Iterator

import numpy as np

from battleboardz.core.judges import weights_file
from battleboardz.games.boardz import Action, Attack, State
from battleboardz.games.boardz.judge import NETWORK
from battleboardz.rulers.boardz.quick import Greedy
from battleboardz.stats.scale import expected_score
from benchmarks.harness import Row
from benchmarks.luck_stock import Stock, chances, resampled, stock

SLOW = True
SEEDS, FEWER_SEEDS, TESTS = 10_000, 1000, 500


class Fisher(Greedy):
    """Tries an attack on copies, and rolls it for real if they hit and its last try failed."""

    enemy_hp = 0

    def decide(self, state: State) -> Action | list[Action]:
        before, self.enemy_hp = self.enemy_hp, _enemy_hp(state)
        for attack in state.legal_actions(Attack)[:1]:
            feels_lucky = any(_enemy_hp(state.after(attack)) < self.enemy_hp for _ in range(2))
            if feels_lucky and before <= self.enemy_hp:
                return attack
        return super().decide(state)


def _enemy_hp(state: State) -> int:
    return sum(piece.hp for piece in state.enemies)


@contextlib.contextmanager
def bad_judge() -> Iterator[None]:
    """Shuffle the weights of BattleBoardz's judge, and double them to make it sure of itself."""
    data = weights_file(NETWORK.package).read_bytes()
    header, _, body = data.partition(b"\n")
    weights = 2 * np.random.default_rng(0).permutation(np.frombuffer(body, "<f2"))
    NETWORK.load(header + b"\n" + struct.pack(f"<{len(weights)}e", *weights))
    try:
        yield
    finally:
        NETWORK.load(data)


def stocks() -> dict[str, Stock]:
    found = {
        "Greedy v Warlock": stock("boardz", "Greedy", "Warlock", SEEDS),
        "a bot that fishes v Greedy": stock("boardz", Fisher, "Greedy", SEEDS),
        "squares, Keeper v Greedy": stock("squares", "Keeper", "Greedy", FEWER_SEEDS),
    }
    with bad_judge():
        found["a bad judge"] = stock("boardz", "Greedy:mana_price=0.2", "Greedy", SEEDS)
    return found


def measure() -> list[Row]:
    found = stocks()
    rows = [_bias(name, one) for name, one in found.items()]
    found["Warlock:heal_below=45"] = stock(
        "boardz", "Warlock:heal_below=45", "Warlock", FEWER_SEEDS
    )
    return rows + [row for name, one in found.items() for row in _errors(name, one)]


def _bias(name: str, found: Stock) -> Row:
    """The whole of the luck is taken out here, since a weight near 0 would hide a bias."""
    plain, gap = 100 * found.scores.mean(), 100 * found.luck.mean()
    error = 100 * found.luck.std() / len(found.luck) ** 0.5
    what = f"{name}: the gap between {plain:.2f}% plain and {plain - gap:.2f}% adjusted"
    return Row(what, abs(gap), "its standard error", error, at_most=3)


def _errors(name: str, found: Stock) -> list[Row]:
    wrong = covered = 0
    for lead, mistake in ((0, "H1"), (20, "H0")):
        for test in resampled(found, chances(found, expected_score(lead)), TESTS, with_luck=True):
            _, low, high = test.interval()
            wrong += test.verdict == mistake
            covered += low <= lead <= high
    return [
        Row(f"{name}: wrong verdicts at 0 and 20 Elo", wrong, "tests", 2 * TESTS, at_most=0.07),
        Row(f"{name}: intervals that cover", covered, "tests", 2 * TESTS, at_least=0.93),
    ]
