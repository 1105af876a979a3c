"""The options, and positions from text."""

import json
from collections import Counter

import numpy as np
import pytest

from battleboardz.games.boardz import BattleBoardz
from battleboardz.testing import position

KINDS = ("archer", "mage", "dark_mage", "knight", "warrior")
SIZES = {"small": (8, 1, 1, 1, 1, 2), "medium": (10, 2, 1, 1, 2, 3), "large": (12, 3, 2, 2, 2, 4)}


def line_up(state, seat):
    """A side's pieces by square, as its own ruler sees the board."""
    last = state.width - 1, state.height - 1
    return {
        (last[0] - x, last[1] - y) if seat else (x, y): piece.kind
        for piece in state.view(seat).mine
        for x, y in [piece.pos]
    }


def test_the_default_game_is_small_and_normal_and_seat_0_starts():
    state = BattleBoardz().new(seed=5)
    assert (state.turn, state.to_move, state.players) == (1, 0, 2)
    assert state.game.options == {
        "players": 2,
        "mode": "normal",
        "size": "small",
        "shuffle": False,
        "layout": "",
        "max_turns": 500,
    }


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("mode", ["normal", "king"])
@pytest.mark.parametrize("size", SIZES)
def test_each_size_has_its_board_and_army_alike_for_both_sides(size, mode, shuffle):
    state = BattleBoardz(size=size, mode=mode, shuffle=shuffle).new(seed=3)
    side, *counts = SIZES[size]
    assert (state.width, state.height) == (side, side)
    army = Counter(dict(zip(KINDS, counts, strict=True)), king=mode == "king")
    assert Counter(line_up(state, 0).values()) == army
    assert line_up(state, 0) == line_up(state, 1)


def test_only_shuffle_lets_the_seed_change_the_line_up_and_never_its_squares():
    plain, shuffled = BattleBoardz(), BattleBoardz(shuffle=True)
    assert plain.new(1) == plain.new(2)
    assert shuffled.new(1) == shuffled.new(1)
    line_ups = [line_up(shuffled.new(seed), 0) for seed in range(60)]
    assert {frozenset(each) for each in line_ups} == {frozenset(line_up(plain.new(), 0))}
    assert {each[2, 0] for each in line_ups} == set(KINDS)


@pytest.mark.parametrize("layout", ["AMD/WNK/.wa", "A M D\r\n W N K\n\n . w a\n"])
def test_a_layout_replaces_the_size_and_its_first_row_is_y_0(layout):
    state = BattleBoardz(layout=layout, size="large").new()
    assert (state.width, state.height) == (3, 3)
    assert [(piece.id, piece.kind, piece.owner, piece.pos) for piece in state.pieces] == [
        (0, "archer", 0, (0, 0)),
        (1, "mage", 0, (1, 0)),
        (2, "dark_mage", 0, (2, 0)),
        (3, "warrior", 0, (0, 1)),
        (4, "knight", 0, (1, 1)),
        (5, "king", 0, (2, 1)),
        (6, "warrior", 1, (1, 2)),
        (7, "archer", 1, (2, 2)),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "kings"}, "Unknown mode 'kings'. Did you mean 'king'"),
        ({"size": 8}, "size must be text"),
        ({"shuffle": "yes"}, "shuffle must be true or false"),
        ({"max_turns": 0}, "max_turns must be a whole number from 1 to"),
        ({"max_turn": 9}, "Did you mean 'max_turns'"),
        ({"players": 3}, "players must be 2, not 3"),
        ({"layout": "W./w"}, "row 1 has 1 squares, but row 0 has 2"),
        ({"layout": "W?w"}, r"'\?' at \(1, 0\)"),
        ({"layout": "W.."}, "no piece for seat 1"),
        ({"layout": "/"}, "from 1 to 64 rows"),
        ({"layout": "Ww" + "." * 63}, "from 1 to 64 rows"),
        ({"layout": "/".join(["Ww" * 30] * 4)}, "at most 200 pieces"),
        ({"layout": "K.w", "mode": "king"}, "one King a side: seat 1 has 0"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        BattleBoardz(**options)


def test_a_position_takes_numbers_statuses_and_options():
    state = position(
        "A . k m",
        to_move=1,
        hp={(0, 0): 7},
        mp={(0, 0): 3},
        statuses={(0, 0): ["poison", "double_dmg"], (3, 0): "anti_magic"},
        defending={(2, 0): 2},
        max_turns=9,
    )
    archer = state.at((0, 0))
    assert (archer.hp, archer.mp, archer.statuses) == (7, 3, ("double_dmg", "anti_magic", "poison"))
    assert (state.to_move, state.at((2, 0)).defending, state.anti_magic_turns) == (1, 2, 3)
    assert state.game.max_turns == 9


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"hp": {(1, 0): 5}}, r"no piece at \(1, 0\)"),
        ({"hp": {(0, 0): 91}}, "must be a whole number from 1 to 90"),
        ({"mp": {(2, 0): 1}}, "must be a whole number from 0 to 0"),
        ({"statuses": {(0, 0): "poisoned"}}, "Did you mean 'poison'"),
        ({"to_move": 2}, "to_move must be a whole number from 0 to 1"),
    ],
)
def test_an_impossible_position_is_refused(details, message):
    with pytest.raises(ValueError, match=message):
        position("A . w", **details)


def test_a_position_takes_whole_numbers_of_any_type_and_no_others():
    state = position("A . w", hp={(0, 0): np.int64(7)}, to_move=np.int64(1))
    assert json.dumps([state.piece(0).hp, state.to_move]) == "[7, 1]"
    with pytest.raises(ValueError, match=r"hp at \(0, 0\) must be a whole number .* not 22.5"):
        position("A . w", hp={(0, 0): 90 / 4})
