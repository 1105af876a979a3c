"""Battlecards that have no target, or no room on the table."""

import pytest
from commander_table import fate, refused, table, until

from battleboardz.games.commander import Bid, EndTurn, Play, Shoot
from battleboardz.testing import position

# No point of the table is 8 inches from all of these.
CROWD = "; ".join(f"- civilian {x},{y}" for x in range(6, 72, 12) for y in range(6, 48, 12))


@pytest.mark.parametrize(
    "card",
    [
        *("sabotage", "robot_invasion", "resource_discovery", "reinforcement"),
        *("motherlode", "traitors", "daleks", "hydralisks"),
    ],
)
def test_a_card_with_no_target_or_place_stays_in_hand(card):
    state, _ = table("0 tank 10,10", cards=(card, None), stashes=(20, 20))
    assert state.legal_actions(Play) == []
    assert state.card == card


def test_terminators_stay_in_hand_when_every_place_is_too_near_to_somebody():
    state, *_ = table(CROWD, cards=("terminators", None))
    assert (state.landing((36, 24)), state.legal_actions(Play)) == (None, [])


def test_a_party_lands_whole_or_not_at_all():
    rocks = "- rock 33,24; - rock 39,24; - rock 36,21; - rock 36,27"
    state, *_ = table(rocks, cards=("timeportal", None))
    refused(state, Play("timeportal", (36, 24)), "no room for all 12")


def test_a_side_whose_avenger_has_nowhere_to_return_is_conquered():
    state = position(f"0 bazooka 10,10; 1 avenger_monster 15,10; {CROWD}", "commander")
    gun, monster = state.pieces[:2]
    stirring = lambda after: fate(after, monster) == "destroyed" and not after.over  # noqa: E731
    outcome = until(state, Shoot(gun, monster), stirring).after(EndTurn()).outcome
    assert (outcome.winner_seat, outcome.reason) == (0, "conquest")


@pytest.mark.parametrize(
    ("walled_in", "phase", "stash"), [(True, "orders", 5), (False, "placing", 3)]
)
def test_mercenaries_are_paid_only_if_there_is_room_for_them(walled_in, phase, stash):
    rocks = [(x, y) for x in (2, 6, 10) for y in (2, 6, 10)] * walled_in
    diagram = "; ".join(["0 wall 0.4,0.4", *(f"- rock {x + 0.2},{y + 0.2}" for x, y in rocks)])
    state, *_ = table(diagram, cards=("reptile_mercenaries", None), stashes=(5, 0))
    for action in (Play("reptile_mercenaries"), Bid(2), EndTurn()):
        state.apply(action)
    assert (state.phase, state.stash) == (phase, stash)
