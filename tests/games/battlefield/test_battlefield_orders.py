"""Moving, attacking, and whose turn it is."""

import collections

import pytest
from battlefield_moves import attack, field, move, refused, wait_for_round

from battleboardz.games.battlefield import Attack, EndTurn, Move, Produce

ROUND_THE_MIDDLE = {(x, y) for x in (1, 2, 3) for y in (1, 2, 3)} - {(2, 2)}


@pytest.mark.parametrize("letter", "PK")
def test_a_subject_moves_to_any_of_the_eight_squares_beside_it(letter):
    state = field(f"""
        . . . . .
        . . . . .
        . . {letter} . .
        . . . . .
        . . . . c
    """)
    assert {order.to for order in state.legal_actions(Move)} == ROUND_THE_MIDDLE
    subject = state.at((2, 2))
    move(state, (2, 2), (3, 1))
    assert state.at((2, 2)) is None
    assert state.at((3, 1)).id == subject.id
    assert subject.pos == (2, 2)


@pytest.mark.parametrize(
    ("to", "why"),
    [
        ((0, 0), "eight squares beside it"),
        ((2, 0), "eight squares beside it"),
        ((1, 0), "occupied"),
        ((0, 1), "occupied"),
        ((-1, 0), "off the board"),
        ((0, -1), "off the board"),
        ((3, 0), "off the board"),
        ((10**30, 0), "off the board"),
    ],
)
def test_a_subject_moves_one_square_to_an_empty_one_and_the_board_does_not_wrap(to, why):
    state = field("""
        K P .
        p . .
    """)
    refused(state, Move(state.at((0, 0)), to), why)


def test_a_castle_never_moves():
    state = field("C . c")
    refused(state, Move(state.at((0, 0)), (1, 0)), "a castle never moves")


def test_a_ruler_orders_only_its_own_pieces():
    state = field("K k . c")
    ours, theirs, castle = state.pieces
    refused(state, Move(theirs, (2, 0)), "another ruler's piece")
    refused(state, Attack(theirs, ours), "another ruler's piece")
    refused(state, Produce(castle, "knight"), "another ruler's piece")


def test_orders_act_at_once_so_a_subject_may_follow_another():
    state = field("P K . c")
    refused(state, Move(state.at((0, 0)), (1, 0)), "occupied")
    move(state, (1, 0), (2, 0))
    move(state, (0, 0), (1, 0))
    assert [piece.pos for piece in state.mine] == [(1, 0), (2, 0)]


@pytest.mark.parametrize("first", ["K#0 move 0,1", "K#0 attack C#1"])
@pytest.mark.parametrize("second", ["K#0 move 1,1", "K#0 attack C#1"])
def test_a_knight_moves_or_attacks_once_a_round(first, second):
    state = field("""
        K c
        . .
    """)
    state.apply(state.parse_action(first))
    refused(state, state.parse_action(second), "has had its order for this round")
    wait_for_round(state, 2)
    assert state.is_legal(state.parse_action(second))


def test_a_knight_attacks_any_enemy_on_the_eight_squares_beside_it():
    state = field("""
        p p p p p
        p p k c p
        p k K p p
        p c p k p
        p p p p p
    """)
    assert {order.target.pos for order in state.legal_actions(Attack)} == ROUND_THE_MIDDLE
    refused(state, Attack(state.at((2, 2)), state.at((4, 2))), "only the eight squares beside")


@pytest.mark.parametrize("letter", "PC")
def test_only_a_knight_attacks(letter):
    state = field(f"{letter} p")
    refused(state, Attack(*state.pieces), "only a knight attacks")


def test_a_knight_attacks_neither_its_own_side_nor_itself():
    state = field("K P c")
    knight, peasant, _ = state.pieces
    refused(state, Attack(knight, peasant), "its own ruler's")
    refused(state, Attack(knight, knight), "its own ruler's")


def test_an_attack_takes_from_15_to_30_each_as_often():
    state = field("K k")
    blow = Attack(*state.pieces)
    counts = collections.Counter(100 - state.after(blow).at((1, 0)).strength for _ in range(1600))
    assert sorted(counts) == list(range(15, 31))
    assert all(60 <= count <= 140 for count in counts.values())  # 100, give or take 4 sigma


def test_the_options_set_the_damage():
    state = field("K k", min_damage=1, max_damage=3)
    blow = Attack(*state.pieces)
    assert {state.after(blow).at((1, 0)).strength for _ in range(60)} == {97, 98, 99}


def test_a_piece_with_exactly_no_strength_left_survives():
    state = field("K k", damage=20, strength={(1, 0): 20})
    attack(state, (0, 0), (1, 0))
    assert [piece.strength for piece in state.pieces] == [100, 0]
    assert state.scores == (0, 0)


def test_a_piece_falls_below_zero_and_the_knight_gains_20_where_it_stands():
    state = field("K k c", damage=20, strength={(1, 0): 19})
    knight, victim, _ = state.pieces
    attack(state, (0, 0), (1, 0))
    assert state.at((1, 0)) is None
    assert state.piece(victim.id) is None
    assert (state.piece(knight.id).pos, state.piece(knight.id).strength) == ((0, 0), 120)


@pytest.mark.parametrize(("options", "gain"), [({}, 20), ({"kill_bonus": 7}, 7)])
def test_any_blow_fells_a_peasant_and_the_gain_has_no_cap(options, gain):
    state = field("K p c", strength={(0, 0): 5000}, **options)
    attack(state, (0, 0), (1, 0))
    assert [piece.strength for piece in state.pieces] == [5000 + gain, 1000]


def test_the_fallen_neither_act_nor_are_attacked():
    state = field("K p K . c")
    _, peasant, second, _ = state.pieces
    attack(state, (0, 0), (1, 0))
    refused(state, Attack(second, peasant), "the target has left the board")
    state.apply(EndTurn())
    refused(state, Move(peasant, (1, 0)), "it has left the board")


def test_a_castle_that_falls_changes_owner_at_full_strength_and_makes_peasants():
    state = field("K c p", strength={(1, 0): 14}, produces={(1, 0): "knight"})
    attack(state, (0, 0), (1, 0))
    knight, castle = state.mine
    assert (castle.id, castle.pos, castle.strength) == (1, (1, 0), 1000)
    assert castle.produces == "peasant"
    assert knight.strength == 120


def test_a_captured_castle_takes_its_new_ruler_s_order_in_the_same_round():
    state = field("P C k", strength={(1, 0): 0})
    state.apply(Produce(state.at((1, 0)), "peasant"))
    state.apply(EndTurn())
    attack(state, (2, 0), (1, 0))
    state.apply(Produce(state.at((1, 0)), "knight"))
    assert state.at((1, 0)).produces == "knight"


def test_wounds_do_not_heal():
    state = field("K . k c", strength={(0, 0): 5, (3, 0): 7})
    wait_for_round(state, 30)
    move(state, (0, 0), (1, 0))
    assert [piece.strength for piece in state.pieces] == [5, 100, 7]


def turns_of(state, count):
    seen = []
    for _ in range(count):
        seen.append((state.turn, state.to_move))
        state.apply(EndTurn())
    return seen


def test_rulers_take_turns_in_seat_order_and_a_round_is_a_turn_each():
    assert turns_of(field("C0 C1 C2"), 5) == [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1)]


def test_a_turn_ends_only_when_its_ruler_ends_it():
    state = field("P . c")
    move(state, (0, 0), (1, 0))
    assert (state.to_move, state.legal_actions()) == (0, [EndTurn()])


def test_a_ruler_with_no_castle_plays_on_and_one_with_no_piece_is_passed_over():
    state = field("K0 P1 C2 P3 K0", strength={(2, 0): 0})
    attack(state, (0, 0), (1, 0))
    assert turns_of(state, 4) == [(1, 0), (1, 2), (1, 3), (2, 0)]
    assert turns_of(field("P1 P2"), 3) == [(1, 1), (1, 2), (2, 1)]


def test_each_seat_rolls_its_own_dice():
    def second_seat_s_blow(first_seat_strikes, seed):
        state = field("K k", seed=seed)
        if first_seat_strikes:
            attack(state, (0, 0), (1, 0))
        state.apply(EndTurn())
        attack(state, (1, 0), (0, 0))
        return state.at((0, 0)).strength

    rolls = [second_seat_s_blow(False, seed) for seed in range(8)]
    assert rolls == [second_seat_s_blow(True, seed) for seed in range(8)]
    assert len(set(rolls)) > 1
