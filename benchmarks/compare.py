"""The games that `compare` takes on real bots, beside a fixed-length test of unpaired games.

Each pair plays a stock of seeds once. The sequential test is then run many times on seeds drawn
from that stock, since the length of a single test is mostly luck.
"""

import random
from statistics import NormalDist, fmean, pvariance

import battleboardz
from battleboardz.stats.scale import expected_score
from battleboardz.stats.sequential import SequentialTest
from benchmarks.harness import Row

PAIRS = [
    ("boardz", "Greedy:kill_bonus=30", "Greedy"),
    ("boardz", "Greedy:mana_price=0.2", "Greedy"),
    ("boardz", "Warlock:heal_below=45", "Warlock"),
    ("squares", "Keeper:risk=12", "Keeper"),
]
STOCK, TESTS = 3000, 100


def measure() -> list[Row]:
    rows = []
    for game, new, old in PAIRS:
        result = battleboardz.tournament([f"New={new}", old], game, games=STOCK, quiet=True)
        scores = [{"New": 1.0, "": 0.5}.get(row.winner, 0.0) for row in result.games]
        seeds = [fmean(pair) for pair in zip(scores[::2], scores[1::2], strict=True)]
        dice = random.Random(0)
        games = fmean(_games_taken(seeds, dice) for _ in range(TESTS))
        what = f"games for compare {new} {old} ({fmean(scores):.1%})"
        rows.append(Row(what, games, "fixed length, unpaired", _fixed_length(scores)))
    ours, theirs = (
        fmean(side) for side in zip(*((row.ours, row.theirs) for row in rows), strict=True)
    )
    return [*rows, Row("games for compare, the mean", ours, rows[0].beside, theirs, at_most=0.333)]


def _games_taken(seeds: list[float], dice: random.Random) -> int:
    test = SequentialTest()
    while not test.verdict:
        test.add(dice.choice(seeds))
    return 2 * test.seeds


def _fixed_length(scores: list[float]) -> float:
    """The games that tell the same two leads apart, with the same α and β."""
    test = SequentialTest()
    errors = -sum(map(NormalDist().inv_cdf, (test.alpha, test.beta)))
    gap = expected_score(test.elo1) - expected_score(test.elo0)
    return errors**2 * pvariance(scores) / gap**2
