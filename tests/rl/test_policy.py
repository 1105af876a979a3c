"""A policy in a tournament."""

import pytest

import battleboardz as bbz
from battleboardz import rl

LAST = """
    import sys
    sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None  # as if they were not installed

    from battleboardz.rl import Policy, gym_env

    class Last(Policy):
        def act(self, observation, mask):
            self.record(total=observation.sum())
            return mask.nonzero()[0][-1]

    try:
        gym_env()
    except ModuleNotFoundError as error:
        assert "pip install 'battleboardz[rl]'" in str(error), error
"""


@pytest.mark.slow
def test_it_needs_no_extra_and_sees_the_same_in_a_process_of_its_own(project):
    project.write("last.py", LAST)
    flags = ["--set", "max_turns=6", "--games", 2, "--workers", 1, "--fail-on-forfeit"]
    project.bbz("tournament", "last.py", "Random", *flags, "--out", "out", "--isolate")

    class Last(rl.Policy):
        def act(self, observation, mask):
            totals.append(observation.sum())
            return mask.nonzero()[0][-1]

    totals = []
    for row in project.rows("out/games.csv"):
        bots = [Last if row[f"bot_{seat}"] == "Last" else "Random" for seat in (1, 2)]
        bbz.play(bbz.make("boardz", max_turns=6), bots, int(row["seed"]))
    recorded = [float(row["value"]) for row in project.rows("out/metrics.csv")]
    assert recorded == pytest.approx(totals, rel=1e-5)
    assert len(totals) >= 6


def test_an_illegal_index_is_raised_with_the_reason():
    class Stubborn(rl.Policy):
        def act(self, observation, mask):
            return 0

    with pytest.raises(bbz.IllegalAction, match=r"index 0 is not legal: the Archer .* cannot move"):
        bbz.play("boardz", [Stubborn, "Random"])
