"""What castles make, when, and where."""

import pytest
from battlefield_moves import attack, field, move, refused, wait_for_round

from battleboardz.games.battlefield import EndTurn, Move, Produce

EVERY_THIRD = [[0, 3]]


def with_land(squares):
    """Two castles on a 72x64 board, of which seat 0 owns that many squares."""
    cells = ["C", "c", *"0" * squares, *"." * (72 * 64 - 2 - squares)]
    return field("\n".join(" ".join(cells[y * 72 : y * 72 + 72]) for y in range(64)))


def birth_rounds(state, until):
    rounds = []
    while state.turn < until:
        count = len(state.pieces)
        wait_for_round(state, state.turn + 1)
        rounds += [state.turn] * (len(state.pieces) - count)
    return rounds


@pytest.mark.parametrize(
    ("squares", "period"),
    [
        *[(125, 14), (249, 14), (250, 12), (499, 12), (500, 10), (999, 10)],
        *[(1000, 8), (1999, 8), (2000, 6), (3999, 6), (4000, 4)],
    ],
)
def test_more_land_brings_births_sooner(squares, period):
    assert birth_rounds(with_land(squares), 2 * period + 2) == [1 + period, 1 + 2 * period]


def test_there_are_no_births_below_125_squares():
    state = with_land(124)
    assert state.next_birth(state.castles[0]) is None
    assert birth_rounds(state, 40) == []


def test_the_count_runs_even_while_there_is_too_little_land():
    state = field(". C . P . c", births=[[1, 3]])
    assert birth_rounds(state, 10) == []
    move(state, (3, 0), (4, 0))
    assert state.next_birth(state.castles[0]) == 11
    assert birth_rounds(state, 15) == [11, 14]


def test_the_rows_of_births_may_come_in_any_order_or_not_at_all():
    assert birth_rounds(field("0 0 C 0 0 p", births=[[4, 2], [1, 9]]), 6) == [3, 5]
    assert birth_rounds(field("0 0 C 0 0 p", births=[]), 20) == []


def test_each_castle_gives_birth_and_every_ruler_s_at_the_start_of_the_round():
    state = field("C . C . . c", births=EVERY_THIRD)
    wait_for_round(state, 4)
    assert state.to_move == 0
    assert [(piece.id, piece.owner) for piece in state.pieces[3:]] == [(3, 0), (4, 0), (5, 1)]


def test_a_newborn_is_a_peasant_that_may_act_at_once_and_has_won_no_land():
    state = field("C . . p", births=EVERY_THIRD)
    wait_for_round(state, 4)
    (peasant,) = state.peasants
    assert (peasant.pos, peasant.strength, state.squares) == ((1, 0), 0, (0, 0))
    assert state.is_legal(Move(peasant, (2, 0)))


def test_an_order_to_produce_stands_until_it_is_changed():
    state = field("C . . . . p", births=EVERY_THIRD, knight_strength=77, peasant_strength=5)
    state.apply(Produce(state.castles[0], "knight"))
    wait_for_round(state, 7)
    state.apply(Produce(state.castles[0], "peasant"))
    wait_for_round(state, 10)
    born = [(piece.kind, piece.strength) for piece in state.mine[1:]]
    assert born == [("knight", 77), ("knight", 77), ("peasant", 5)]


def test_a_castle_takes_one_order_a_round_and_only_for_a_subject():
    state = field("C C K p")
    first, second, knight = state.mine
    refused(state, Produce(first, "castle"), "makes 'peasant' or 'knight'")
    refused(state, Produce(first, "knights"), "cannot produce 'knights'")
    refused(state, Produce(knight, "knight"), "only a castle produces")
    state.apply(Produce(first, "knight"))
    refused(state, Produce(first, "peasant"), "has had its order")
    assert state.legal_actions(Produce) == [Produce(second, "peasant"), Produce(second, "knight")]


def test_the_newborn_takes_the_nearest_empty_square_straight_before_diagonal():
    state = field(
        """
        . . . . .
        . . P . .
        . P C . .
        . . P . .
        . . . . p
        """,
        births=EVERY_THIRD,
    )
    wait_for_round(state, 4)
    assert state.pieces[-1].pos == (3, 2)


@pytest.mark.parametrize(
    ("diagram", "options", "square"),
    [
        ("C P P P . p", {}, (4, 0)),
        ("C P P P P . p", {}, None),
        ("C P P P P . p", {"birth_radius": 5}, (5, 0)),
        ("C P . p", {"birth_radius": 1}, None),
    ],
)
def test_a_birth_needs_an_empty_square_within_four(diagram, options, square):
    state = field(diagram, births=EVERY_THIRD, **options)
    count = len(state.pieces)
    wait_for_round(state, 4)
    assert [piece.pos for piece in state.pieces[count:]] == ([square] if square else [])


def test_a_castle_that_had_no_room_gives_birth_once_when_it_has():
    state = field("C K . . . p", births=EVERY_THIRD, birth_radius=1)
    assert birth_rounds(state, 9) == []
    move(state, (1, 0), (2, 0))
    assert birth_rounds(state, 11) == [10]
    assert state.next_birth(state.castles[0]) == 13


def test_a_capture_starts_the_count_again():
    state = field("K c . . . p", births=EVERY_THIRD, strength={(1, 0): 0})
    wait_for_round(state, 3)
    attack(state, (0, 0), (1, 0))
    assert state.next_birth(state.castles[0]) == 6
    assert birth_rounds(state, 7) == [6]
    assert state.pieces[-1].owner == 0


def test_a_blow_does_not_delay_a_birth_or_change_the_order():
    state = field("K c .", births=EVERY_THIRD, produces={(1, 0): "knight"})
    wait_for_round(state, 3)
    attack(state, (0, 0), (1, 0))
    wait_for_round(state, 4)
    assert state.at((2, 0)).kind == "knight"


def test_no_id_is_given_out_twice():
    state = field("C . K p . P1", births=[[0, 1]])
    attack(state, (2, 0), (3, 0))
    state.apply(EndTurn())
    state.apply(EndTurn())
    assert [piece.id for piece in state.pieces] == [0, 1, 3, 4]


def test_next_birth_is_none_for_a_subject_and_when_the_game_ends_first():
    state = field("C . P c", births=EVERY_THIRD, rounds=5)
    castle, peasant = state.mine
    assert (state.next_birth(castle), state.next_birth(peasant)) == (4, None)
    wait_for_round(state, 4)
    assert state.next_birth(castle) is None
