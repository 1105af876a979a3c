"""What a bot reads and builds: lists of actions, pieces, notation, data and arrays."""

import itertools
import random

import numpy as np
import pytest
from boardz_moves import play

from battleboardz import IllegalAction
from battleboardz.games.boardz import Attack, BattleBoardz, Cast, Defend, Move
from battleboardz.games.boardz.encoding import PLANES
from battleboardz.testing import position


def every_action(state):
    """All that could be written down, a little past each limit."""
    pieces = state.pieces
    squares = list(itertools.product(range(-1, state.width + 1), range(-1, state.height + 1)))
    for piece in pieces:
        yield from (Move(piece, to) for to in squares)
        yield from (Attack(piece, target) for target in pieces)
        yield from (Defend(piece, turns) for turns in range(-1, 12))
        for spell, target in itertools.product(state.game.spells, [None, *pieces]):
            known = spell in piece.stats.spells and piece.owner == state.to_move
            places = squares if known and spell in ("black_box", "telekinesis") else [(1, 1)]
            amounts = range(-1, 53) if known and spell in ("black_box", "life_leech") else [1]
            if spell == "black_box" and target is not None:
                places = [(1, 1)]
            for to, amount in itertools.product([None, *places], [None, *amounts]):
                yield Cast(piece, spell, target, to, amount)


def positions(layout, games, every):
    for seed in range(games):
        state, steps = BattleBoardz(layout=layout, max_turns=60).new(seed), itertools.count(seed)
        while not state.over:
            if next(steps) % every == 0:
                yield state
            state.apply(state.random_action())


@pytest.mark.parametrize(
    ("layout", "games", "every"),
    [
        ("AMD./W..n/.dka", 2, 17),
        pytest.param("AMDK./NW.../...wn/.kdma", 6, 5, marks=pytest.mark.compiled),
        pytest.param("D........m/N.A....w.d/..........", 3, 7, marks=pytest.mark.compiled),
    ],
)
def test_the_list_holds_every_legal_action_and_no_other(layout, games, every):
    for state in positions(layout, games, every):
        # Judged on a copy, which knows nothing that listing has worked out.
        legal = set(filter(state.copy().is_legal, every_action(state)))
        assert set(state.legal_actions()) == legal


def test_random_action_can_draw_every_legal_action():
    state = position("A . D/W m ./. . .", mp={(2, 0): 10}, hp={(1, 1): 2})
    assert {state.random_action() for _ in range(8000)} == set(state.legal_actions())


def test_the_list_narrows_by_kind_piece_and_spell():
    state = position("A M D/W . ./n a .")
    actions, mage = state.legal_actions(), state.at((1, 0))
    casts = [action for action in actions if isinstance(action, Cast)]
    assert state.legal_actions(piece=mage) == [a for a in actions if a.piece == mage]
    assert state.legal_actions(Cast, piece=mage) == [c for c in casts if c.piece == mage]
    assert state.legal_actions(spell="confuse") == [c for c in casts if c.spell == "confuse"]
    assert state.legal_actions(piece=state.at((0, 2))) == []
    with pytest.raises(ValueError, match="Did you mean 'confuse'"):
        state.legal_actions(spell="confused")
    with pytest.raises(TypeError, match="kind must be Move, Attack, Defend or Cast"):
        state.legal_actions("attack")


def test_the_board_is_read_aright_after_a_list_and_a_move():
    state = position("D . . w")
    state.legal_actions()
    assert play(state, "D0 move 1,0").at((1, 0)).id == 0
    state.legal_actions()
    assert play(state, "D0 telekinesis w1 2,0").at((2, 0)).id == 1


def test_mine_and_enemies_follow_the_view_and_else_the_side_to_move():
    state = position("A . w", to_move=1)
    archer, warrior = state.pieces
    assert (state.mine, state.enemies) == ([warrior], [archer])
    view = play(state.view(1), "w1 defend")
    assert (view.to_move, [piece.id for piece in view.mine]) == (0, [1])


def test_the_lists_of_pieces_are_the_bot_s_own():
    state = position("A . w")
    for pieces in (state.pieces, state.mine, state.enemies):
        pieces.clear()
    assert len(state.pieces) == 2


def test_there_is_no_piece_off_the_board_or_of_an_unknown_id():
    state = position("A . w")
    assert [state.at(pos) for pos in [(1, 0), (-1, 0), (8, 8), (10**30, 0)]] == [None] * 4
    assert [state.piece(id) for id in (-1, 2, 10**30)] == [None] * 3


def test_an_action_from_an_old_snapshot_is_the_same_action():
    state = position("N . . w")
    old = Attack(*state.pieces)
    new = Attack(*play(state, "N0 move 1,0").pieces)
    assert old.piece != new.piece
    assert (old, hash(old)) == (new, hash(new))
    assert state.copy(seed=1).after(old) == state.copy(seed=1).after(new)


def test_nothing_that_copies_share_can_be_changed():
    state = position("A . w")
    piece, action = state.piece(0), state.random_action()
    shared = [
        (piece, "hp"),
        (piece, "pos"),
        (piece, "note"),
        (piece.stats, "hit"),
        (action, "piece"),
        (state.game, "max_turns"),
        (state.game.spells["heal"], "cost"),
    ]
    for owner, name in shared:
        with pytest.raises(AttributeError):
            setattr(owner, name, 0)
    with pytest.raises(AttributeError):
        del piece.hp
    with pytest.raises(TypeError):
        state.game.stats["archer"] = None


@pytest.mark.parametrize("pair", [[1, 1], np.array([1, 1]), (np.int64(1), np.uint8(1))], ids=repr)
def test_a_square_may_be_a_list_or_come_from_numpy(pair):
    state = position("D . ./. . ./. . w")
    mage = state.piece(np.int32(0))
    actions = [Move(mage, pair), Cast(mage, np.str_("black_box"), to=pair, amount=np.int64(2))]
    assert list(map(str, actions)) == ["D0 move 1,1", "D0 black_box 1,1 2"]
    assert set(actions) <= set(state.legal_actions())
    assert Defend(mage, np.int8(1)) == Defend(mage)
    assert state.after(actions[0]).at(pair).pos == (1, 1)


def test_a_wrong_argument_is_named():
    mage = position("D . w").piece(0)
    mistakes = {
        "to must be an .x, y. pair": lambda: Move(mage, (1.0, 0)),
        "target must be a piece": lambda: Attack(mage, (2, 0)),
        "piece must be a piece": lambda: Defend(None),
        "amount must be a whole number": lambda: Cast(mage, "life_leech", mage, amount=1.5),
        "spell must be a name": lambda: Cast(mage, 3),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(TypeError, match=message):
            mistake()


def test_the_notation_forgives_case_spaces_and_brackets():
    state = position("D . w")
    mage, warrior = state.pieces
    assert state.parse_action("  d0 MOVE (1, 0)\n") == Move(mage, (1, 0))
    assert state.parse_action("D0 telekinesis W1 1,0") == Cast(mage, "telekinesis", warrior, (1, 0))
    for text in ("D0", "D0 move", "D0 attack 2,0", "move 1,0"):
        with pytest.raises(IllegalAction, match="is not an action"):
            state.parse_action(text)
    with pytest.raises(IllegalAction, match="there is no A0: piece 0 is D0"):
        state.parse_action("A0 defend")
    with pytest.raises(IllegalAction, match="there is no w2"):
        state.parse_action("D0 attack w2")


@pytest.fixture
def midway():
    state = position("D . . ./. . . ./. . . a", hp={(0, 0): 40}, statuses={(0, 0): "confuse"})
    return play(state, "D0 black_box 1,1 4", "a1 move 3,1")


def test_the_text_shows_the_board_the_pieces_and_the_timers(midway):
    assert str(midway).splitlines() == [
        "Turn 2: seat 1 to move. a1 has moved. Black Box round (1, 1): 4. Countdown: 30",
        "     0   1   2   3    D0  Dark Mage  40 HP  80 MP confuse",
        " 0  D0   #   #   .    a1  Archer     90 HP  40 MP",
        " 1   #   #   #  a1",
        " 2   #   #   #   .",
    ]


def test_the_data_holds_all_that_a_player_sees(midway):
    data = midway.view(0).to_dict()
    assert data.pop("pieces")[0] == {
        "id": 0, "name": "D0", "kind": "dark_mage", "owner": 0, "pos": [0, 0],
        "hp": 40, "mp": 80, "statuses": ["confuse"], "defending": 0,
    }  # fmt: skip
    assert data == {
        "game": "boardz", "players": 2, "seat": 0, "to_move": 1, "turn": 2, "outcome": None,
        "width": 4, "height": 3, "acting": 1, "moved": True, "attacks_made": 0,
        "black_box": [1, 1], "black_box_turns": 4, "anti_magic_turns": 0, "countdown": 30,
    }  # fmt: skip


def test_the_array_is_indexed_by_pos_and_seen_from_the_seat(midway):
    def at(seat, pos):
        square = midway.view(seat).to_array()[pos]
        return {name: value for name, value in zip(PLANES, square, strict=True) if value}

    everywhere = {"moved": 1, "countdown": 1, "turn": 2 / 500}
    mage = {"hp": 0.5, "mp": 0.8, "confuse": 1, "black_box": 0.2, **everywhere}
    assert midway.to_array().shape == (4, 3, 29)
    assert at(0, (0, 0)) == pytest.approx({"my dark_mage": 1, **mage})
    assert at(1, (0, 0)) == pytest.approx({"enemy dark_mage": 1, "my turn": 1, **mage})
    assert at(0, (3, 2)) == pytest.approx(everywhere)


def test_hp_mp_and_the_array_stay_within_bounds_and_no_two_pieces_share_a_square():
    rng = random.Random(0)
    for state in positions("AMDK/NW../..wn/kdma", games=4, every=2):
        state = state.after(rng.choice(state.legal_actions(piece=state.random_action().piece)))
        assert len({piece.pos for piece in state.pieces}) == len(state.pieces)
        for piece in state.pieces:
            assert 0 < piece.hp <= piece.stats.max_hp
            assert 0 <= piece.mp <= piece.stats.max_mp
        assert 0 <= state.to_array().min() <= state.to_array().max() <= 1


def test_a_square_is_free_once_its_piece_has_fallen():
    state = position("W m w", hp={(1, 0): 1})
    attack = state.parse_action("W0 attack m1")
    for seed in range(20):
        twin = state.copy(seed)
        assert twin.legal_actions(Move) == []
        twin.apply(attack)
        assert twin.is_legal(Move(attack.piece, (1, 0))) == (twin.piece(1) is None)
