"""What a bot reads of a state, its forms, and the orders as values and as text."""

import pickle

import numpy as np
import pytest
from battlefield_moves import attack, field, move, wait_for_round

from battleboardz import IllegalAction
from battleboardz.games.battlefield import Attack, Battlefield, EndTurn, Move, Produce

CROWDED = Battlefield(
    players=3, width=7, height=6, knights=3, peasants=2, rounds=25,
    knight_strength=30, castle_strength=40, births=[[2, 2]],
)  # fmt: skip


def positions(seed, every):
    state, played = CROWDED.new(seed), 0
    while not state.over:
        if played % every == 0:
            yield state
        state.apply(state.random_action())
        played += 1


@pytest.fixture
def midway():
    state = field(
        """
        C K k
        P . 1
        """,
        turn=3,
        rounds=12,
        scores=[0, 3],
        births=[[1, 4]],
        produces={(0, 0): "knight"},
        strength={(2, 0): 25},
    )
    move(state, (0, 1), (1, 1))
    return state


def test_the_lists_of_pieces_follow_the_view_and_else_the_side_to_move():
    state = field("C0 K0 P0 C1 K1 P2", acted=[(1, 0)])

    def ids(pieces):
        return [piece.id for piece in pieces]

    assert [ids(state.mine), ids(state.enemies), ids(state.ready)] == [[0, 1, 2], [3, 4, 5], [0, 2]]
    assert [ids(state.castles), ids(state.knights), ids(state.peasants)] == [[0], [1], [2]]
    view = state.view(1)
    assert ids(view.mine) == [3, 4]
    assert [ids(view.enemy("peasant")), ids(view.enemy("knight"))] == [[2, 5], [1]]


def test_there_is_no_piece_off_the_board_or_of_an_unknown_id():
    state = field("K c")
    assert [state.at(pos) for pos in [(-1, 0), (2, 0), (0, 1), (0, -1)]] == [None] * 4
    assert [state.piece(id) for id in (-1, 2, 10**30)] == [None] * 3


def test_the_list_holds_every_legal_order_and_no_other():
    for state in positions(1, every=60):
        squares = [(x, y) for x in range(-1, 8) for y in range(-1, 7)]
        orders = [EndTurn()]
        for piece in state.pieces:
            orders += [Move(piece, pos) for pos in squares]
            orders += [Attack(piece, target) for target in state.pieces]
            orders += [Produce(piece, kind) for kind in ("peasant", "knight", "castle")]
        listed = state.legal_actions()
        assert len(listed) == len(set(listed))
        assert set(listed) == set(filter(state.is_legal, orders))


def test_the_list_narrows_by_kind_and_piece(midway):
    _, knight, foe, peasant = midway.pieces
    assert midway.legal_actions(Attack) == [Attack(knight, foe)]
    assert midway.legal_actions(Move, piece=knight) == [Move(knight, (0, 1)), Move(knight, (2, 1))]
    assert midway.legal_actions(piece=peasant) == midway.legal_actions(piece=foe) == []
    assert midway.legal_actions(EndTurn) == [EndTurn()]
    with pytest.raises(TypeError, match="kind must be Move, Attack, Produce or EndTurn"):
        midway.legal_actions("attack")


def test_random_action_draws_every_order_and_ends_the_turn_only_when_there_is_none(midway):
    assert {midway.random_action() for _ in range(200)} == set(midway.legal_actions()[:-1])
    assert field("P p").random_action() == EndTurn()


def test_the_board_and_the_tallies_agree_all_through_a_game():
    for state in positions(2, every=5):
        pieces = state.pieces
        assert all(state.at(piece.pos) == piece and piece.strength >= 0 for piece in pieces)
        assert state.occupied.sum() == len(pieces)
        assert state.squares == tuple((state.land == seat).sum() for seat in range(3))
        assert sum(piece.kind == "castle" for piece in pieces) == 3
        assert state.mine == [piece for piece in pieces if piece.owner == state.to_move]


def test_copies_stay_as_they_were_while_the_game_goes_on_and_the_reverse():
    kept = []
    for state in positions(3, every=40):
        before = state.to_dict()
        kept.append((state.copy(), before))
        state.playout(5)
        assert state.to_dict() == before
    assert all(twin.to_dict() == before for twin, before in kept)


def test_a_pickled_state_plays_on_as_the_original_does():
    for state in positions(4, every=100):
        twin = pickle.loads(pickle.dumps(state))
        assert twin.copy(1).playout(6) == state.copy(1).playout(6)


def test_states_differ_by_who_has_acted():
    assert field("K c") == field("K c") != field("K c", acted=[(0, 0)])


def test_an_order_from_an_old_snapshot_is_the_same_order():
    state = field("K . . k")
    old_knight, old_foe = state.pieces
    move(state, (0, 0), (1, 0))
    state.apply(EndTurn())
    move(state, (3, 0), (2, 0))
    wait_for_round(state, 2)
    assert {Attack(old_knight, old_foe), Move(old_knight, (0, 0))} <= set(state.legal_actions())
    state.apply(Move(old_knight, (0, 0)))
    assert state.at((1, 0)) is None


@pytest.mark.parametrize("name", ["strength", "owner", "pos", "kind", "produces", "note"])
def test_a_piece_cannot_be_changed(name):
    with pytest.raises(AttributeError):
        setattr(field("K c").mine[0], name, 1)


@pytest.mark.parametrize("square", [[1, 0], np.array([1, 0]), (np.int8(1), np.int64(0))])
def test_a_square_may_be_a_list_or_come_from_numpy(square):
    state = field("K . c")
    assert state.legal_actions(Move) == [Move(state.mine[0], square)]
    assert state.step_toward(state.mine[0], square) == (1, 0)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda piece: Move(piece.id, (1, 0)), "piece must be a piece"),
        (lambda piece: Move(piece, None), "to must be an"),
        (lambda piece: Attack(piece, (2, 0)), "target must be a piece"),
        (lambda piece: Produce(piece, 1), "kind must be 'peasant' or 'knight'"),
    ],
)
def test_an_order_names_its_wrong_argument(make, words):
    with pytest.raises(TypeError, match=words):
        make(field("K . c").mine[0])


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("K#1 move 2,1", "K#1 move 2,1"),
        (" k1  MOVE (2, 1) ", "K#1 move 2,1"),
        ("1,0 attack (2,0)", "K#1 attack K#2"),
        ("c0 produce Peasant", "C#0 produce peasant"),
        ("End", "end turn"),
    ],
)
def test_the_notation_forgives_case_and_spaces_and_takes_a_square_for_a_piece(
    midway, typed, written
):
    order = midway.parse_action(typed)
    assert (str(order), midway.is_legal(order)) == (written, True)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("charge", "is not an order. Write one like 'P#7 move 2,1'"),
        ("P#30 move 1,1", "there is no P#30$"),
        ("P#1 move 1,1", "there is no P#1: piece 1 is K#1"),
        ("2,1 move 1,1", r"there is no piece at \(2, 1\)"),
    ],
)
def test_text_that_is_no_order_is_explained(midway, typed, words):
    with pytest.raises(IllegalAction, match=words):
        midway.parse_action(typed)


def test_a_refusal_says_who_what_and_why(midway):
    with pytest.raises(IllegalAction) as refusal:
        attack(midway, (1, 1), (2, 0))
    assert str(refusal.value) == (
        "the peasant P#3 at (1, 1) cannot attack the knight K#2 at (2, 0): "
        "it has had its order for this round"
    )


def test_the_text_shows_the_board_and_each_ruler_s_pieces(midway):
    assert str(midway).splitlines() == [
        "Round 3: seat 0 to move",
        "      0  1  2",
        "  0  C0 K0 K1",
        "  1   . P0  1",
        "Seat 0: 1 point, 1 square, 1 peasant, 1 knight, 1 castle",
        "  C#0 0,0 (1000, a knight in round 5)  K#1 1,0 (100)  P#3* 1,1",
        "Seat 1: 3 points, 1 square, 0 peasants, 1 knight, 0 castles",
        "  K#2 2,0 (25)",
    ]


def test_the_data_holds_all_that_a_player_sees(midway):
    data = midway.to_dict()
    assert (data["width"], data["height"], data["land"]) == (3, 2, ["...", ".01"])
    assert (data["scores"], data["squares"], data["forfeited"]) == ([1, 3], [1, 1], [])
    assert data["pieces"][0] == {
        "id": 0,
        "name": "C#0",
        "kind": "castle",
        "owner": 0,
        "pos": [0, 0],
        "strength": 1000,
        "acted": False,
        "produces": "knight",
        "next_birth": 5,
    }
    assert [piece["acted"] for piece in data["pieces"]] == [False, False, False, True]


def test_the_array_is_indexed_by_pos_and_has_the_viewer_s_planes_first(midway):
    array = midway.view(1).to_array()
    assert (array.shape, array.dtype) == ((3, 2, 2 * 7 + 5), np.float32)
    # Each seat: peasant, knight, castle, land, share of the score, to move, forfeited.
    # Then: strength, acted, makes knights, nearness of a birth, share of the rounds.
    assert array[2, 0].tolist() == pytest.approx(
        [0, 1, 0, 0, 3 / 4, 0, 0, 0, 0, 0, 0, 1 / 4, 1, 0, 25 / 125, 0, 0, 0, 3 / 12]
    )
    assert array[1, 1, 7:].tolist() == [1, 0, 0, 1, 1 / 4, 1, 0, 0, 1, 0, 0, 3 / 12]
    assert array[0, 0, 14:18].tolist() == pytest.approx([1000 / 1100, 0, 1, 1 / 2])
