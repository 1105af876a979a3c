"""What taking out the dice's luck saves in games, and what it costs in CPU time.

Each pair plays a stock of seeds once. Both tests are then run many times on seeds drawn from it,
since the length of a single test is mostly luck.
"""

import time
from statistics import fmean

import numpy as np

from battleboardz.games.boardz import Action, State
from battleboardz.rulers.boardz.quick import Greedy
from battleboardz.stats.adjusted import LuckAdjustment
from benchmarks.harness import REPOSITORY, Row
from benchmarks.luck_stock import Stock, chances, resampled, stock

STORMCALLER = REPOSITORY / "bots/stormcaller.py"
CHANGES = [
    ("Greedy", "kill_bonus=30"),
    ("Greedy", "kill_bonus=10"),
    ("Greedy", "mana_price=0.2"),
    ("Warlock", "heal_below=45"),
    ("Brawler", "patience=12"),
    (str(STORMCALLER), "rest=7"),
]
OTHER_GAMES = [
    ("squares", "Keeper:risk=20", "Keeper", 400),
    ("battlefield", "Besieger:guards=3", "Besieger", 40),
    ("commander", "Greedy", "Rusher", 20),
]
SEEDS, TESTS = 1000, 100
THINKING = 0.001  # seconds for each decision


class Thinker(Greedy):
    def decide(self, state: State) -> Action | list[Action]:
        until = time.process_time() + THINKING
        while time.process_time() < until:
            pass
        return super().decide(state)


def measure() -> list[Row]:
    rows = []
    for bot, change in CHANGES:
        found = stock("boardz", f"{bot}:{change}", bot, SEEDS)
        adjusted, plain = (_games_taken(found, with_luck) for with_luck in (True, False))
        name = bot.replace(str(STORMCALLER), "Stormcaller")
        what = f"games for compare {name}:{change} {name}, factor {_factor(found):.1f}"
        rows.append(Row(what, adjusted, "--no-luck", plain))
    adjusted, plain = fmean(row.ours for row in rows), fmean(row.theirs for row in rows)
    rows.append(Row("their mean", adjusted, "--no-luck", plain, at_most=0.5))

    quick = stock("boardz", "Greedy:kill_bonus=30", "Greedy", SEEDS)
    slow = stock("boardz", Thinker, Thinker, 10)
    what = "CPU seconds for those games, at 1 ms a decision"
    ours, theirs = adjusted * (slow.playing + slow.measuring), plain * slow.playing
    rows.append(Row(what, ours, "--no-luck", theirs, at_most=1))
    ours, theirs = adjusted * (quick.playing + quick.measuring), plain * quick.playing
    rows.append(Row("CPU seconds for those games, at Greedy's speed", ours, "--no-luck", theirs))
    rows.append(_cost("boardz, Greedy", quick))
    for game, new, old, seeds in OTHER_GAMES:
        found = stock(game, new, old, seeds)
        rows.append(Row(f"luck factor in {game}, {new} {old}", _factor(found), "--no-luck", 1))
        rows.append(_cost(f"{game}, {old}", found))
    return rows


def _games_taken(found: Stock, with_luck: bool) -> float:
    tests = resampled(found, chances(found), TESTS, with_luck)
    return 2 * fmean(test.plain.seeds for test in tests)


def _factor(found: Stock) -> float:
    adjustment = LuckAdjustment()
    for score, luck in np.transpose([found.scores, found.luck]):
        adjustment.adjust(score, luck)
    return adjustment.factor


def _cost(what: str, found: Stock) -> Row:
    with_luck = 1000 * (found.playing + found.measuring)
    return Row(f"ms for a game of {what}", with_luck, "--no-luck", 1000 * found.playing)
