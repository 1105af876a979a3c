"""What an observer and a replay are told."""

import pytest

from battleboardz.testing import position


def told(state, text):
    """The sentences after the one that names the action."""
    return state._bbz_play_watched(state.parse_action(text)).seen_by(None).words.partition(". ")[2]


def test_the_defend_bonus_is_told_as_far_as_there_was_room_for_it():
    state = position("W . m w", hp={(2, 0): 77}, mp={(2, 0): 0}, defending={(2, 0): 1, (3, 0): 1})
    assert told(state, "W0 defend") == "The Mage at (2, 0) gains 3 HP and 10 MP by defending."


def test_poison_is_told_after_the_bonus_and_before_the_fall():
    sick = {(1, 0): "poison", (2, 0): "poison"}
    state = position("W a w", hp={(1, 0): 1, (2, 0): 9}, statuses=sick, defending={(2, 0): 1})
    assert told(state, "W0 defend") == (
        "The Warrior at (2, 0) gains 5 HP by defending. "
        "The Warrior at (2, 0) loses 1 HP to poison. "
        "The Archer at (1, 0) loses 1 HP to poison. The Archer a1 falls."
    )


def test_a_lost_turn_pays_its_bonus_too():
    state = position("W . w", hp={(2, 0): 9}, defending={(2, 0): 2})
    bonus = "The Warrior at (2, 0) gains 5 HP by defending."
    assert (
        told(state, "W0 defend") == f"{bonus} Seat 1 has no free piece, and loses turn 2. {bonus}"
    )


@pytest.mark.parametrize(
    ("cast", "words"),
    [
        ("M0 heal", "The Mage at (0, 0) gains 30 HP."),
        ("M0 heal_target D1", "The Dark Mage at (1, 0) gains 10 HP."),
        ("M0 protect", "The Mage at (0, 0) gains 5 HP. The Dark Mage at (1, 0) gains 5 HP."),
        ("M0 cleanse D1", "The Dark Mage at (1, 0) gains 5 HP."),
        ("M0 double_dmg D1", ""),
        ("D1 focus_energy", "The Dark Mage at (1, 0) loses 60 HP and gains 60 MP."),
        ("D1 mind_drain a2", "The Archer at (2, 0) loses 40 MP."),
        (
            "D1 life_leech a2 20",
            "The Dark Mage at (1, 0) gains 10 HP. The Archer at (2, 0) loses 20 HP.",
        ),
    ],
)
def test_what_a_spell_changes_is_told(cast, words):
    state = position(
        "M D a", hp={(0, 0): 50, (1, 0): 70}, mp={(1, 0): 40}, statuses={(1, 0): "confuse"}
    )
    assert told(state, cast) == words


def test_an_earthquake_tells_each_piece_s_loss():
    assert told(position("M . w"), "M0 earthquake") == (
        "The Mage at (0, 0) loses 20 HP. The Warrior at (2, 0) loses 25 HP."
    )
