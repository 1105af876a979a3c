"""A position as code: running it gives the very state that the game had reached."""

import pytest

import battleboardz as bbz
from battleboardz.reports.position_code import position_code


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("boardz", {"mode": "king"}),
        ("squares", {"players": 3}),
        ("battlefield", {"rounds": 20}),
        ("commander", {}),
    ],
)
def test_the_code_rebuilds_the_state(name, options):
    game = bbz.make(name, **options)
    state, actions = game.new(7), []
    for _ in range(12):
        actions.append(state.random_action())
        state.apply(actions[-1])
    names = {"bbz": bbz}
    exec(position_code(game, 7, actions), names)
    assert names["state"] == state


def test_there_is_no_code_for_actions_that_do_not_lead_anywhere():
    assert position_code(bbz.make("squares"), 7, ["decline"]) == ""
