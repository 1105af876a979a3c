"""What an isolated bot does in the midst of quick decisions counts as it does anywhere else."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.compiled]

BOT = """
import gc, os, time
from battleboardz import Ruler
from battleboardz.wire.frames import ParentLink, frame
from battleboardz.games.boardz import Move

LINK = next(one for one in gc.get_objects() if type(one) is ParentLink)

def say(data, linger=0):
    os.write(LINK._out, data)
    time.sleep(linger)
    os._exit(0)

class Odd(Ruler):
    def __init__(self, code):
        self.code = code

    def decide(self, state):
        action = state.random_action()
        return eval(self.code) if state.turn in (41, 42) else action
"""
FAULTS = {
    "1 / 0": "decide raised ZeroDivisionError",
    "None": "decide returned None",
    "Move(state.mine[0], (-1, 0))": "cannot",
    "os._exit(3)": "exited with status 3 in decide",
    "say(frame('hello'))": "sent something that is no reply",
    "say(frame((0, False, bytes([0, 99, 0, 0]))))": "sent something that is no reply",
    "say(frame((0, False, bytes([0, state.mine[0].id, 255, 255]))))": "cannot",
    "say(frame((0, False, b''))[:-1], linger=60)": "ran out of move time in decide",
    "say(frame((10**9, False, bytes([2, state.mine[0].id, 1]))))": "ran out of move time",
}
HARMLESS = [
    "action",
    "time.sleep(0.03) or str(action)",
    "print('begun', end='') or self.record(turn=state.turn) or state.apply(action) or action",
]


def play(project, codes, games):
    """Return the games of each piece of code against `Random`."""
    project.write("bots/odd.py", BOT)
    tables = [
        f'{{ bot = "Odd", name = "Odd{number}", params = {{ code = "{code}" }} }}'
        for number, code in enumerate(codes)
    ]
    project.write("cup.toml", f'bots = ["Random", {", ".join(tables)}]')
    flags = "--format", "gauntlet", "--isolate", "--move-time", 0.2, "--set", "max_turns=50"
    project.bbz("tournament", "cup.toml", *flags, "--games", games, "--workers", 1, "--out", "out")
    rows = project.rows("out/games.csv")
    return [[row for row in rows if f"Odd{number}" in row.values()] for number in range(len(codes))]


def test_each_fault_costs_its_bot_the_game(project):
    for number, (words, games) in enumerate(
        zip(FAULTS.values(), play(project, FAULTS, 2), strict=True)
    ):
        assert len(games) == 2
        for game in games:
            assert game["fault"].startswith(f"Odd{number} forfeits in turn 4")
            assert words in game["fault"]
    assert "quick_way" not in project.read("out/run.log")


def test_a_late_answer_a_record_or_a_changed_view_changes_no_game(project):
    ends = [
        [(game["score_1"], game["score_2"], game["decisions"], game["fault"]) for game in games]
        for games in play(project, HARMLESS, 2)
    ]
    assert ends[0] == ends[1] == ends[2]
    assert [end[-1] for end in ends[0]] == ["", ""]
    assert {row["value"] for row in project.rows("out/metrics.csv")} == {"41", "42"}
    assert "begun" in project.read("out/run.log")
