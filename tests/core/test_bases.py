"""What `Game` and `State` supply to a game that writes only its rules."""

import copy
import json
import pickle
from collections import Counter

import numpy as np
import pytest
from tiny_games import Orchard, Pick, Race, RaceState, Tricks

import battleboardz as bbz
from battleboardz import EndTurn, Game, IllegalAction, Outcome, State


def rolls(state, count=12):
    for _ in range(count):
        state.apply("roll")
    return state.places


def long_race(seed=1):
    return Race(goal=10_000).new(seed)


def test_a_new_game_starts_with_seat_0_in_turn_1():
    state = Race(players=3).new(seed=1)
    assert (state.to_move, state.turn, state.players, state.seat) == (0, 1, 3, None)
    assert (state.over, state.outcome, state.game.id) == (False, None, "race")


def test_apply_changes_the_state_and_after_does_not():
    state = Race().new()
    assert state.after(2).places == [2, 0]
    assert state.places == [0, 0]
    state.apply(1)
    assert (state.places, state.to_move) == ([1, 0], 1)


@pytest.mark.parametrize("action", [3, True, 1.0, "1", None])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    state = Race().new()
    assert not state.is_legal(action)
    with pytest.raises(IllegalAction, match="not among the legal actions"):
        state.apply(action)
    assert state == Race().new()


def test_apply_says_what_to_do_with_a_list():
    state = Race().new()
    for actions in ([1], [1, 2]):
        assert not state.is_legal(actions)
        with pytest.raises(IllegalAction, match="one by one"):
            state.apply(actions)
        assert state == Race().new()


def test_a_numpy_integer_is_taken_for_an_integer():
    assert Race().new().after(np.int64(2)).places == [2, 0]


def test_a_finished_game_has_an_outcome_and_no_action():
    state = Race(goal=2).new().after(1).after(2)
    assert state.outcome == Outcome(ranks=(2, 1), scores=(1, 2), reason="goal")
    assert (state.over, state.outcome.winner_seat, state.legal_actions()) == (True, 1, [])
    for attempt in (lambda: state.apply(1), state.random_action):
        with pytest.raises(IllegalAction, match="the game is over"):
            attempt()


def test_level_seats_share_a_rank_and_a_shared_first_place_has_no_winner():
    state = Race(players=3, goal=2).new().after(1).after(1).after(2)
    assert state.outcome.ranks == (2, 2, 1)
    assert Outcome((1, 1, 3), (5, 5, 0), "dusk").winner_seat is None


def test_legal_actions_narrows_by_class():
    state = Orchard().new()
    assert state.legal_actions(EndTurn) == [EndTurn()]
    assert state.legal_actions(Pick) == [Pick(apple) for apple in range(20)]


def test_a_seed_fixes_the_dice():
    assert rolls(long_race(1), 60) == rolls(long_race(1), 60) != rolls(long_race(2), 60)


def test_each_seat_has_dice_of_its_own():
    rolling, walking = long_race(), long_race()
    for _ in range(30):
        for state, first in ((rolling, "roll"), (walking, 1)):
            state.apply(first)
            state.apply("roll")
    assert rolling.places[1] == walking.places[1]


def test_copies_with_one_seed_roll_alike_and_others_do_not():
    state = long_race()
    assert rolls(state.copy(7)) == rolls(state.copy(np.int32(7)))
    assert len({tuple(rolls(state.copy(), 200)) for _ in range(10)}) > 8
    assert len({tuple(rolls(state.copy(seed), 200)) for seed in (0, 1, -1, 2**30, 2**70)}) == 5


def test_searching_uses_up_none_of_the_game_s_dice():
    state = long_race()
    state.random_action(), state.playout(5), state.after("roll"), rolls(state.view(0))
    assert rolls(state) == rolls(long_race())


def test_no_copy_foretells_the_real_dice():
    states = [long_race(seed) for seed in range(1000)]
    guesses = [state.view(0).after("roll").places[0] for state in states]
    hits = sum(rolls(state, 1)[0] == guess for state, guess in zip(states, guesses, strict=True))
    assert 150 < hits < 250  # a fifth, by luck


def test_a_die_is_fair_and_has_no_memory():
    state, throws = Race(goal=10**6).new(3), []
    for _ in range(10_000):
        seat, before = state.to_move, state.places[state.to_move]
        state.apply("roll")
        throws.append(state.places[seat] - before)
    pairs = Counter(zip(throws[::4], throws[2::4], strict=True))
    assert len(pairs) == 25
    assert sum((count - 100) ** 2 / 100 for count in pairs.values()) < 51.2  # χ²(24) at 0.1%


@pytest.mark.parametrize(
    "duplicate", [State.copy, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_duplicate_is_equal_keeps_its_seat_and_is_independent(duplicate):
    view = Orchard().new().after(Pick(3)).view(1)
    twin = duplicate(view)
    assert (twin, twin.seat, type(twin)) == (view, 1, type(view))
    twin.apply(Pick(4))
    assert (view.baskets, twin.baskets) == ([[3], []], [[3, 4], []])
    assert twin != view


def test_a_playout_runs_to_the_end_or_for_some_turns():
    state = Race().new()
    assert max(state.playout().places) >= 30
    assert state.playout(turns=4).turn == 5
    assert state.places == [0, 0]


def test_a_state_has_text_data_and_numbers_without_writing_them():
    state = Race().new().after(2)
    assert str(state) == "Turn 2: seat 1 to move\nplaces: [2, 0]"
    assert json.loads(json.dumps(state.to_dict()))["places"] == [2, 0]
    assert state.to_array().tolist()[-2:] == [2, 0]
    assert Orchard().new().parse_action("pick 7") == Pick(7)


def test_a_view_hides_the_other_hand_and_must_be_sampled():
    state = Tricks().new(1)
    view = state.view(0)
    assert view.hands == [state.hands[0], [None] * 4]
    with pytest.raises(IllegalAction, match=r"state\.sample\(\)"):
        view.apply(view.hands[0][0])
    dealt = [view.sample(seed).hands for seed in range(30)]
    assert all(mine == state.hands[0] and not set(mine) & set(other) for mine, other in dealt)
    assert len({tuple(other) for _, other in dealt}) > 15
    assert view.playout().over


def test_there_is_no_view_for_a_seat_that_is_not_there():
    with pytest.raises(ValueError, match="seats run from 0 to 1"):
        Race().new().view(2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gaol": 3}, "Unknown race option 'gaol'. Did you mean 'goal'?"),
        ({"goal": 0}, "The option goal must be a whole number of at least 1, not 0."),
        ({"goal": "far"}, "The option goal must be a whole number of at least 1, not 'far'."),
        ({"players": 5}, "The option players must be a whole number from 2 to 4, not 5."),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ValueError, match="option") as error:
        bbz.make(Race, **options)
    assert str(error.value) == message


def test_a_game_is_an_immutable_value():
    game = Race(goal=5)
    assert game == Race(goal=np.int64(5)) == pickle.loads(pickle.dumps(game)) != Race()
    assert (game.options, repr(game)) == ({"players": 2, "goal": 5}, "Race(goal=5)")
    with pytest.raises(AttributeError, match="immutable"):
        game.goal = 6


def test_a_property_that_compiled_code_would_pass_by_is_refused_in_both_builds():
    class Sly(RaceState):
        to_move = property(lambda self: 0)

    with pytest.raises(TypeError, match="must not define to_move"):
        type("SlyRace", (Game,), {"state_class": Sly})


@pytest.mark.parametrize("place", ["subclass", "class, later", "instance"])
def test_a_hook_is_called_wherever_python_would_find_it(place):
    class Strict(RaceState):
        if place == "subclass":

            def _objection(self, action):
                return "not today"

    class StrictRace(Race):
        state_class = Strict

    state = StrictRace().new()
    action = state.random_action()
    assert state.is_legal(action) == (place != "subclass")
    if place == "class, later":
        Strict._objection = lambda self, action: "not today"
    elif place == "instance":
        state._objection = lambda action: "not today"
    for one in state, state.copy():
        with pytest.raises(IllegalAction, match="not today"):
            one.apply(action)
