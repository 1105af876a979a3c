"""The games that `compare` takes on real bots, beside a fixed-length test of unpaired games.

Each pair plays a stock of seeds once. The sequential test is then run many times on seeds drawn
from that stock, since the length of a single test is mostly luck.
"""

import random
from collections import Counter
from itertools import accumulate
from statistics import NormalDist, fmean, pvariance

import battleboardz
from battleboardz.stats.scale import expected_score
from battleboardz.stats.sequential import SequentialTest
from benchmarks.harness import Row

PAIRS = [
    ("boardz", "Greedy:kill_bonus=30", "Greedy"),
    ("boardz", "Greedy:mana_price=0.2", "Greedy"),
    ("boardz", "Warlock:heal_below=45", "Warlock"),
    ("squares", "Keeper:risk=20", "Keeper"),
]
STOCK, TESTS = 3000, 100
BESIDE = "fixed length, unpaired"


def measure() -> list[Row]:
    rows, hardest = [], []
    for game, new, old in PAIRS:
        result = battleboardz.tournament([f"New={new}", old], game, games=STOCK, quiet=True)
        scores = [{"New": 1.0, "": 0.5}.get(row.winner, 0.0) for row in result.games]
        seeds = [fmean(pair) for pair in zip(scores[::2], scores[1::2], strict=True)]
        what = f"games for compare {new} {old}, which scores {fmean(scores):.1%}"
        rows.append(Row(what, _games_taken(seeds), BESIDE, _fixed_length(scores), at_most=0.333))
        hardest.append(_games_taken(seeds, lead=10))
    what = "their mean, had each lead been 10 Elo, which is the hardest"
    return [*rows, Row(what, fmean(hardest), BESIDE, fmean(row.theirs for row in rows))]


def _games_taken(seeds: list[float], lead: float | None = None) -> float:
    """With `lead`, the seeds are weighted so that their mean score is that lead's."""
    mean, dice, counts, taken = fmean(seeds), random.Random(0), Counter(seeds), 0
    tilt = 0.0 if lead is None else (expected_score(lead) - mean) / pvariance(seeds)
    scores = list(counts)
    weights = list(accumulate(counts[score] * (1 + tilt * (score - mean)) for score in scores))
    for _ in range(TESTS):
        test = SequentialTest()
        while not test.verdict:
            test.add(*dice.choices(scores, cum_weights=weights))
        taken += 2 * test.seeds
    return taken / TESTS


def _fixed_length(scores: list[float]) -> float:
    """The games that tell the same two leads apart, with the same α and β."""
    test = SequentialTest()
    errors = -sum(map(NormalDist().inv_cdf, (test.alpha, test.beta)))
    gap = expected_score(test.elo1) - expected_score(test.elo0)
    return errors**2 * pvariance(scores) / gap**2
