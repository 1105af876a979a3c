"""A type checker knows the built-in games, their states and their options."""

import os
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
TYPED = """
from typing import assert_type

import battleboardz as bbz
from battleboardz.games import battlefield, boardz, commander, squares

assert_type(bbz.make().new(), boardz.State)
assert_type(bbz.make("boardz", size="large").new().game.max_turns, int)
assert_type(bbz.make("battlefield").new().game, battlefield.Battlefield)
assert_type(bbz.make("squares").new().view(0).game, squares.BattleSquares)
assert_type(bbz.make(commander.BattleCommander).new().game.setup, str)
assert_type(bbz.make("pig.py"), bbz.Game)
"""
WRONG = """
from battleboardz.games.boardz import Move, State

def aim(state: State) -> int:
    return state.legal_actions(Move)[0].target.hp
"""


@pytest.mark.slow
def test_sound_programs_pass_mypy_strict_and_a_wrong_one_does_not(project):
    project.write("typed.py", TYPED)
    project.write("finisher.py", (REPOSITORY / "bots/finisher.py").read_text(encoding="utf-8"))
    project.write("wrong.py", WRONG)
    check = ["-m", "mypy", "--strict", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    check += ["typed.py", "finisher.py", "wrong.py"]
    report = project.run(sys.executable, *check, status=1, env={"MYPYPATH": str(REPOSITORY)}).stdout
    assert 'wrong.py:4: error: "Move" has no attribute "target"' in report
    assert " in 1 file (checked 3 source files)" in report
