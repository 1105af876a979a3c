"""Land, the two tables of points, and how a game ends."""

import pytest
from battlefield_moves import attack, field, move, refused, wait_for_round, wait_for_the_end

from battleboardz.games.battlefield import EndTurn


@pytest.mark.parametrize("land", ".1")
def test_a_peasant_captures_the_square_that_it_steps_on_free_or_not(land):
    state = field(f"P {land} 1 c")
    move(state, (0, 0), (1, 0))
    assert state.land[:, 0].tolist() == [-1, 0, 1, -1]
    assert (state.squares, state.scores) == ((1, 1), (1, 0))


def test_a_square_of_its_own_scores_nothing():
    state = field("P 0 c")
    move(state, (0, 0), (1, 0))
    assert (state.squares, state.scores) == ((1, 0), (0, 0))


def test_a_knight_captures_no_land_by_moving_or_killing():
    state = field("K 1 . K p c", land={(4, 0): 1})
    move(state, (0, 0), (1, 0))
    attack(state, (3, 0), (4, 0))
    assert state.land[:, 0].tolist() == [-1, 1, -1, -1, 1, -1]


def test_a_square_scores_each_time_it_changes_hands_and_no_point_is_lost():
    state = field("P . p")
    for turn in ["0,0 move 1,0", "", "1,0 move 0,0", "2,0 move 1,0", "", "1,0 move 2,0"]:
        if turn:
            state.apply(state.parse_action(turn))
        state.apply(EndTurn())
    move(state, (0, 0), (1, 0))
    assert (state.scores, state.squares) == ((3, 2), (2, 1))


@pytest.mark.parametrize(
    ("scoring", "letter", "points"),
    [
        *[("captures", "p", 40), ("captures", "k", 60), ("captures", "c", 150)],
        *[("coderuler", "p", 4), ("coderuler", "k", 6), ("coderuler", "c", 15)],
    ],
)
def test_a_capture_scores_by_the_table(scoring, letter, points):
    state = field(f"K {letter} . p", scoring=scoring, strength={(1, 0): 0})
    attack(state, (0, 0), (1, 0))
    assert state.scores == (points, 0)


HOLDINGS = """
    C C K K K P . . p k
    0 0 0 0 0 0 0 0 0 0
    0 0 0 0 0 0 0 0 0 1
    1 1 1 1 1 1 1 1 . .
"""


@pytest.mark.parametrize(
    ("scoring", "during", "at_the_end"),
    [("captures", (1, 0), (1, 0)), ("coderuler", (0, 0), (2 * 25 + 3 * 2 + 1 + 2, 1 + 2 + 0))],
)
def test_only_coderuler_scores_what_is_held_and_only_at_the_end(scoring, during, at_the_end):
    state = field(HOLDINGS, scoring=scoring, rounds=2)
    move(state, (5, 0), (6, 0))  # the twentieth square; seat 1 has nine
    assert state.scores == during
    assert wait_for_the_end(state).scores == state.scores == at_the_end


def test_points_changes_single_entries_of_the_table():
    points = {"square": 5, "knight": 1, "castle_held": 9}
    state = field("P . K k K p c", points=points, rounds=1, strength={(3, 0): 0})
    move(state, (0, 0), (1, 0))
    attack(state, (2, 0), (3, 0))
    attack(state, (4, 0), (5, 0))
    assert wait_for_the_end(state).scores == (5 + 1 + 40, 9)
    assert (state.game.worth["knight"], state.game.worth["castle"]) == (1, 150)


def test_the_game_ends_after_the_last_turn_of_round_500():
    state = field("C . c")
    wait_for_round(state, 500)
    state.apply(EndTurn())
    assert not state.over
    state.apply(EndTurn())
    assert (state.turn, state.outcome.reason) == (500, "rounds")
    assert state.legal_actions() == []
    refused(state, EndTurn(), "the game is over")


def test_the_highest_score_wins_with_or_without_pieces_and_equal_scores_share_a_rank():
    outcome = wait_for_the_end(field("C0 C1 C2", players=4, scores=[5, 7, 7, 9], rounds=1))
    assert (outcome.ranks, outcome.winner_seat) == ((4, 2, 2, 1), 3)
    outcome = wait_for_the_end(field("C0 C1 C2", scores=[7, 1, 7], rounds=1))
    assert (outcome.ranks, outcome.winner_seat) == ((1, 3, 1), None)


def test_a_ruler_that_alone_has_pieces_and_leads_wins_at_once():
    state = field("K p", scores=[0, 39])
    attack(state, (0, 0), (1, 0))
    assert state.outcome == ((1, 2), (40, 39), "conquest")


def test_a_ruler_alone_plays_on_until_it_leads():
    state = field("K p . P . .", scores=[0, 41])
    attack(state, (0, 0), (1, 0))
    move(state, (3, 0), (4, 0))
    assert (state.scores, state.over) == ((41, 41), False)
    state.apply(EndTurn())
    move(state, (4, 0), (5, 0))
    assert (state.turn, state.outcome.reason) == (2, "conquest")


def test_a_ruler_alone_that_never_leads_loses():
    state = field("K p", scores=[0, 41], rounds=3)
    attack(state, (0, 0), (1, 0))
    assert wait_for_the_end(state) == ((2, 1), (40, 41), "rounds")


@pytest.mark.parametrize("left", ["C1", "P2"])
def test_any_piece_of_any_other_ruler_keeps_the_game_going(left):
    state = field(f"K p {left}")
    attack(state, (0, 0), (1, 0))
    assert not state.over


def test_the_lead_counts_what_is_held_so_a_birth_can_end_the_game():
    state = field("C . K p", scoring="coderuler", births=[[0, 2]], scores=[0, 31])
    attack(state, (2, 0), (3, 0))  # 4 for the peasant, 25 for the castle and 2 for the knight
    assert not state.over
    wait_for_round(state, 3)
    assert state.outcome == ((1, 2), (32, 31), "conquest")
