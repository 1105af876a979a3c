"""What a search leaves behind is freed soundly, in a process that may crash."""

import sys

import pytest

from battleboardz.games import game_ids

DEEP_TREE = """
import sys
import battleboardz as bbz

state = bbz.make(sys.argv[1]).new(1)
for _ in range(20):
    tree = None
    for _ in range(120):
        action = state.random_action()
        tree = [tree, state.after(action), action]
"""


@pytest.mark.compiled
@pytest.mark.parametrize("game_id", game_ids())
def test_a_deep_tree_of_states_and_actions_is_freed(game_id, project):
    (project / "deep.py").write_text(DEEP_TREE, encoding="utf-8")
    project.run(sys.executable, "-X", "dev", "deep.py", game_id)  # dev mode checks the heap
