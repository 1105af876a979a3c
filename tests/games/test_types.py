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


@pytest.mark.slow
def test_make_and_a_states_game_are_typed(project):
    project.write("typed.py", TYPED)
    check = ["-m", "mypy", "--strict", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    project.run(sys.executable, *check, "typed.py", env={"MYPYPATH": str(REPOSITORY)})
