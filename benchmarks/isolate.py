"""`--isolate` on BattleBoardz, with bots so quick that all the time is the arena's."""

from benchmarks.harness import Row
from benchmarks.release import THIS_BUILD, release
from benchmarks.round_trips import beside_a_pipe, beside_theirs, pace

MATCH = "Random", "Twin=Random", "--isolate"


def measure() -> list[Row]:
    rounds = [
        (pace(THIS_BUILD, *MATCH, few=2, many=100), pace(release(), *MATCH, few=2, many=24))
        for _ in range(2)
    ]
    ours, theirs = map(max, zip(*rounds, strict=True))
    return [
        beside_theirs("--isolate, decisions/s", ours, theirs, at_least=5),
        beside_a_pipe("--isolate, µs for a decision", ours),
    ]
