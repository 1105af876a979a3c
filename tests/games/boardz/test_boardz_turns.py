"""The course of a turn, defending, and how a game ends."""

import pytest
from boardz_moves import allows, hp, odds, play, refusal, wait

from battleboardz.games.boardz import Attack, Defend
from battleboardz.testing import position


def whose(state):
    return state.turn, state.to_move


def test_a_turn_is_one_player_s_go():
    state = position("W . . w")
    assert [whose(state), whose(wait(state)), whose(wait(state))] == [(1, 0), (2, 1), (3, 0)]


def test_only_the_side_to_move_acts():
    assert refusal(position("W . . w"), "w1 defend").endswith("it is the other side's piece")


def test_a_move_never_ends_the_turn_and_comes_only_once():
    state = play(position("W . . w"), "W0 move 1,0")
    assert (whose(state), state.moved, state.piece(0).pos) == ((1, 0), True, (1, 0))
    assert refusal(state, "W0 move 2,0").endswith("a piece moves only once in a turn")


def test_the_first_action_fixes_the_piece():
    state = play(position("N W . w"), "W1 move 2,0")
    assert state.acting == state.piece(1)
    assert {action.piece.id for action in state.legal_actions()} == {1}
    assert refusal(state, "N0 defend").endswith("another piece has begun this turn")


@pytest.mark.parametrize(
    ("piece", "deed"),
    [
        *((letter, "attack k1") for letter in "MDNK"),
        *((letter, "defend") for letter in "AMDWNK"),
        ("A", "magic_arrow k1"),
        ("M", "heal"),
        ("D", "focus_energy"),
    ],
)
def test_attacking_defending_and_casting_end_the_turn(piece, deed):
    state = play(position(f"{piece} . k"), f"{piece}0 move 1,0", f"{piece}0 {deed}")
    assert (whose(state), state.acting, state.moved) == ((2, 1), None, False)


@pytest.mark.parametrize(
    "turn",
    [
        ["attack k1", "attack k1"],
        ["attack k1", "attack k2"],
        ["move 0,1", "attack k1", "attack k1"],
        ["attack k1", "move 0,1", "attack k1"],
        ["attack k1", "defend"],
        ["attack k1", "move 0,1", "defend"],
    ],
    ids=", ".join,
)
def test_a_warrior_attacks_twice_and_may_move_or_defend_in_between(turn):
    state = position("""
        W k
        . k
    """)
    for deed in turn:
        assert whose(state) == (1, 0)
        play(state, f"W0 {deed}")
    assert whose(state) == (2, 1)


def test_a_piece_that_is_hemmed_in_can_still_defend():
    state = position("A w")
    assert play(state.copy(), "A0 defend").turn == 2
    assert position("A w", mp={(0, 0): 0}).legal_actions() == [Defend(state.piece(0), 1)]


def test_a_piece_defends_for_1_3_5_7_or_9_turns():
    state = position("N W . w")
    assert [turns for turns in range(-1, 12) if allows(state, f"N0 defend {turns}")] == [
        1,
        3,
        5,
        7,
        9,
    ]


def test_a_king_defends_for_one_turn_at_a_time():
    state = position("K W . k", mode="king")
    assert allows(state, "K0 defend 1")
    assert refusal(state, "K0 defend 3").endswith("a King defends for 1 turn at a time")


def test_a_long_defence_needs_an_ally_that_is_free_on_the_next_turn():
    assert "no other piece would be free" in refusal(position("N . w"), "N0 defend 3")
    assert allows(wait(play(position("N W . w"), "W1 defend 3")), "N0 defend 3")
    assert not allows(wait(play(position("N W . w"), "W1 defend 5")), "N0 defend 3")


@pytest.mark.parametrize("turns", [1, 3, 5, 7, 9])
def test_a_defence_holds_and_pays_in_that_many_turns_after_its_own(turns):
    state = play(position("N W . w", hp={(0, 0): 10}), f"N0 defend {turns}")
    for paid in range(turns):
        assert (state.piece(0).defending, hp(state, 0)) == (turns - paid, 10 + 5 * paid)
        if state.to_move == 0:
            assert refusal(state, "N0 defend").endswith("it is still defending")
        wait(state)
    assert allows(state, "N0 defend")
    assert hp(wait(state, 2), 0) == 10 + 5 * turns


@pytest.mark.parametrize(
    ("letter", "bonus"),
    [("A", (5, 5)), ("M", (5, 10)), ("D", (5, 10)), ("W", (5, 0)), ("N", (5, 0)), ("K", (10, 0))],
)
def test_the_defend_bonus_depends_on_the_class(letter, bonus):
    piece = wait(position(f"{letter} . w", hp={(0, 0): 1}, mp={(0, 0): 0}), 2).piece(0)
    assert (piece.hp - 1, piece.mp) == bonus


def test_the_defend_bonus_stops_at_the_maximum():
    piece = wait(position("M . w", hp={(0, 0): 78}, mp={(0, 0): 95}), 2).piece(0)
    assert (piece.hp, piece.mp) == (80, 100)


def test_the_defend_bonus_comes_too_late_for_a_piece_that_fell():
    state = play(position("N W . d", hp={(0, 0): 3}), "N0 defend", "d2 life_leech N0 3")
    assert state.piece(0) is None


def test_a_side_with_no_free_piece_loses_its_turn_and_effects_still_tick():
    state = position("N W W . d", hp={(0, 0): 10, (1, 0): 10, (2, 0): 1})
    play(state, "N0 defend 9", "d3 defend", "W1 defend 5", "d3 life_leech W2 1")
    assert whose(state) == (6, 1)
    assert (hp(state, 0), hp(state, 1)) == (10 + 4 * 5, 10 + 2 * 5)


def test_poison_bites_at_the_end_of_every_turn_for_good():
    state = position("N W . w", statuses={(0, 0): "poison"})
    assert [hp(wait(state), 0) for _ in range(12)] == list(range(119, 107, -1))


def test_poison_can_kill_any_number_at_once():
    poisoned = [(0, 0), (1, 0), (4, 0)]
    state = position(
        "N A W . a w", hp=dict.fromkeys(poisoned, 1), statuses=dict.fromkeys(poisoned, "poison")
    )
    assert [str(piece) for piece in wait(state).pieces] == ["W2", "w4"]


def test_the_defend_bonus_is_paid_before_poison_bites():
    details = {"statuses": {(0, 0): "poison"}, "defending": {(0, 0): 1}, "to_move": 1}
    assert hp(wait(position("N . w", hp={(0, 0): 1}, **details)), 0) == 5
    assert hp(wait(position("N . w", **details)), 0) == 119


def test_in_normal_mode_a_side_loses_with_its_last_piece():
    state = play(position("D N k w", hp={(2, 0): 5, (3, 0): 5}), "D0 life_leech k2 5")
    assert not state.over
    play(state, "w3 move 2,0", "w3 defend", "D0 life_leech w3 5")
    assert state.outcome == ((1, 2), (80 + 120, 0), "elimination")
    assert state.outcome.winner_seat == 0


def test_in_king_mode_a_side_loses_with_its_king_whoever_has_more_hp():
    state = position("K N N d k", mode="king", hp={(0, 0): 5, (4, 0): 1}, to_move=1)
    assert play(state, "d3 life_leech K0 5").outcome == ((2, 1), (240, 81), "king_fell")


def test_a_side_can_fell_its_own_king():
    state = position("K D k", mode="king", hp={(0, 0): 5})
    assert play(state, "D1 life_leech K0 5").outcome.winner_seat == 1


def test_a_warrior_s_turn_ends_when_its_first_attack_beats_the_enemy():
    state = position("W m", hp={(1, 0): 1})
    found = odds(state, "W0 attack m1", lambda after: (after.over, after.attacks_made))
    assert found == pytest.approx({(True, 0): 0.75, (False, 1): 0.25})


def test_an_action_on_a_piece_that_has_fallen_is_refused():
    state = position("M m w", hp={(1, 0): 1})
    again = Attack(state.piece(0), state.piece(1))
    state.apply(again)
    assert refusal(state, "m1 defend").endswith("it has left the board")
    assert refusal(wait(state), str(again)).endswith("the target has left the board")


def test_both_sides_beaten_in_one_turn_is_a_draw():
    state = position("A . m", hp={(0, 0): 1, (2, 0): 1}, statuses={(0, 0): "poison"})
    assert play(state, "A0 magic_arrow m1").outcome == ((1, 1), (0, 0), "both_beaten")
    assert state.outcome.winner_seat is None


def test_the_last_two_pieces_have_30_more_turns():
    state = wait(position("D . w w", hp={(2, 0): 1}), 4)
    assert state.countdown is None
    assert play(state, "D0 life_leech w1 1").countdown == 30
    assert (wait(state, 29).countdown, state.over) == (1, False)
    assert wait(state).outcome == ((1, 1), (80, 100), "countdown")
    assert state.turn == 5 + 30


def test_a_win_in_the_countdown_s_last_turn_is_a_win():
    state = position("D . d", hp={(2, 0): 1})
    for _ in range(15):
        play(state, "D0 focus_energy", "d1 focus_energy")
    assert state.countdown == 1
    assert play(state, "D0 life_leech d1 1").outcome.reason == "elimination"


def test_the_turn_limit_is_a_draw_whoever_has_more_hp():
    state = wait(position("N N . w", max_turns=6), 5)
    assert not state.over
    assert wait(state).outcome == ((1, 1), (240, 100), "turn_limit")
    assert state.turn == 6


def test_a_win_in_the_last_turn_is_a_win():
    state = position("M m", hp={(1, 0): 1}, max_turns=1)
    assert play(state, "M0 attack m1").outcome.reason == "elimination"
