"""`position` and `decision`, as a bot's author uses them. Each game tests its own diagrams."""

import pytest
from tiny_games import Race, Tricks

import battleboardz as bbz
from battleboardz import Ruler
from battleboardz.testing import decision, position


class Witness(Ruler):
    def __init__(self, mood="calm"):
        self.calls = [mood]

    def start(self, state):
        self.calls.append("start")

    def decide(self, state):
        self.state, self.chance = state, self.rng.random()
        return self


def test_a_position_has_the_chosen_hp_mp_and_statuses():
    state = position("M . w", hp={(2, 0): 9}, mp={(0, 0): 21}, statuses={(2, 0): "poison"})
    assert (state.at((0, 0)).mp, state.at((2, 0)).hp) == (21, 9)
    assert state.at((2, 0)).statuses == ("poison",)


def test_a_ruler_is_made_and_started_in_the_seat_to_move():
    witness = decision(Witness, position("M . w", to_move=1), mood="bold")
    assert witness.calls == ["bold", "start"]
    assert witness.seat == witness.state.seat == 1


def test_it_gets_a_view_of_its_own_and_seeded_chance():
    state = Tricks().new(seed=1)
    witness = decision(Witness, state)
    assert witness.state.hands == [state.hands[0], [None] * 4]
    assert witness.state.hands[0] is not state.hands[0]
    assert decision(Witness, state).chance == witness.chance
    assert decision(Witness, state, seed=1).chance != witness.chance


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: decision(Witness(), position("M . w")), "Give a Ruler class"),
        (lambda: decision(Witness, "M . w"), "Give a state"),
        (lambda: decision(Witness, Race().new().playout()), "the game is over"),
        (lambda: position("M . w", hp={(1, 0): 5}), r"no piece at \(1, 0\)"),
        (lambda: position("M . w", "bordz"), "Did you mean 'boardz'"),
        (lambda: position("M . w", bbz.make("boardz")), "Give the game's id"),
        (lambda: position("M . w", Race), "no text diagrams"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()
