"""Where each class moves, and what each weapon and spell reaches. An `x` marks those squares."""

import pytest
from boardz_moves import allows, marked, refusal

from battleboardz.games.boardz import Attack, Cast, Move
from battleboardz.testing import position


def assert_moves(diagram):
    state = position(diagram.replace("x", "."))
    assert {move.to for move in state.legal_actions(Move, piece=state.mine[0])} == marked(diagram)


def assert_reach(diagram, spell=None):
    """Stand an enemy on each empty square in turn."""
    rows = [line.replace("x", ".").split() for line in diagram.strip().splitlines()]
    reached = set()
    for y, row in enumerate(rows):
        for x in [x for x, mark in enumerate(row) if mark == "."]:
            row[x] = "w"
            state = position("/".join(map("".join, rows)))
            row[x] = "."
            piece, enemy = state.mine[0], state.at((x, y))
            if state.is_legal(Cast(piece, spell, enemy) if spell else Attack(piece, enemy)):
                reached.add((x, y))
    assert reached == marked(diagram)


@pytest.mark.parametrize("walker", "AWK")
def test_on_foot_a_piece_moves_to_an_adjacent_square(walker):
    assert_moves(f"""
        . . . . .
        . x x x .
        . x {walker} x .
        . x x x .
        . . . . w
    """)


def test_a_horse_also_goes_two_squares_along_a_row_or_column():
    assert_moves("""
        . . . . . . .
        . . . x . . .
        . . x x x . .
        . x x N x x .
        . . x x x . .
        . . . x . . .
        . . . . . . w
    """)


def test_a_horse_jumps_over_friend_and_foe():
    assert_moves("""
        N w x .
        W x . .
        x . . .
    """)


@pytest.mark.parametrize("mage", "MD")
def test_a_teleport_reaches_a_box_of_five_by_five(mage):
    assert_moves(f"""
        . . . . . . .
        . x x x x x .
        . x x x x x .
        . x x {mage} w x .
        . x x x x x .
        . x x x x x .
        . . . . . . .
    """)


def test_a_move_ends_on_an_empty_square_of_the_board():
    state = position("""
        W A .
        w . .
    """)
    assert [move.to for move in state.legal_actions(Move, piece=state.piece(0))] == [(1, 1)]
    assert refusal(state, "W0 move 1,0").endswith("that square is taken")
    assert refusal(state, "W0 move 0,1").endswith("that square is taken")
    assert refusal(state, "W0 move -1,0").endswith("that square is off the board")
    assert not allows(state, "W0 move 0,0")
    assert not allows(state, f"W0 move {10**25},0")


@pytest.mark.parametrize("fighter", "WMDK")
def test_sword_staff_and_scepter_reach_adjacent_squares(fighter):
    assert_reach(f"""
        . . . . .
        . x x x .
        . x {fighter} x .
        . x x x .
        . . . . .
    """)


def test_a_lance_also_reaches_two_squares_along_a_row_or_column():
    assert_reach("""
        . . . . . . .
        . . . x . . .
        . . x x x . .
        . x x N x x .
        . . x x x . .
        . . . x . . .
        . . . . . . .
    """)


def test_a_lance_cannot_reach_through_a_piece():
    assert_reach("""
        N W . .
        a x . .
        . . . .
    """)


@pytest.mark.parametrize("spell", [None, "poison_arrow"])
def test_a_bow_and_a_poison_arrow_reach_two_to_five_squares_in_line(spell):
    diagram = """
        . . x . x . x . . . .
        . . . . . . . . . . .
        x x x . A . x x x x .
        . . . . . . . . . . .
        . . x . x . x . . . .
        . x . . x . . x . . .
        x . . . x . . . x . .
        . . . . x . . . . x .
        . . . . . . . . . . .
    """
    assert_reach(diagram, spell)


def test_a_bow_shoots_over_pieces():
    assert_reach("A W n x x x .")


def test_a_fireball_needs_a_clear_line_of_any_length():
    diagram = """
        M x x x x x x x x
        x x . . . . . . .
        W . n . . . . . .
        . . . . . . . . .
    """
    assert_reach(diagram, "fireball")


@pytest.mark.parametrize(
    ("caster", "spell"), [("A", "magic_arrow"), ("M", "lightning"), ("D", "confuse")]
)
def test_other_spells_reach_the_whole_board(caster, spell):
    diagram = f"""
        {caster} x W x x x x x
        x x x x x x x x
    """
    assert_reach(diagram, spell)


def test_attacks_aim_at_enemies_only():
    state = position("W N w")
    assert refusal(state, "W0 attack N1").endswith("attacks aim at enemies only")
    assert not allows(state, "W0 attack W0")


def test_a_refusal_names_the_pieces_and_the_rule():
    assert refusal(position("A w"), "A0 attack w1") == (
        "the Archer at (0, 0) cannot attack the Warrior at (1, 0): a bow needs 2 to 5 squares"
    )
