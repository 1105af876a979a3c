"""The start of a game, the options, and positions drawn as text."""

import collections
import math

import numpy as np
import pytest
from battlefield_moves import field

import battleboardz as bbz
from battleboardz.games.battlefield import Battlefield


def castles_of(state):
    return [piece for piece in state.pieces if piece.kind == "castle"]


def test_the_default_game():
    state = bbz.make("battlefield").new(seed=1)
    assert (state.players, state.width, state.height, state.game.rounds) == (2, 40, 40, 500)
    assert (state.turn, state.to_move, state.scores, state.squares) == (1, 0, (0, 0), (0, 0))
    assert (state.land == -1).all()
    for seat in (0, 1):
        army = collections.Counter((one.kind, one.strength) for one in state.view(seat).mine)
        assert army == {("castle", 1000): 1, ("knight", 100): 10, ("peasant", 0): 10}


def test_the_options_set_the_armies():
    strengths = {"knight_strength": 7, "peasant_strength": 8, "castle_strength": 9}
    state = Battlefield(knights=2, peasants=1, **strengths).new()
    assert [piece.strength for piece in state.mine] == [9, 7, 7, 8]
    assert len(Battlefield(knights=0, peasants=0).new().pieces) == 2


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize(("width", "height"), [(40, 40), (72, 64)])
def test_castles_stand_evenly_round_a_ring_among_their_subjects(players, width, height):
    game = Battlefield(players=players, width=width, height=height)
    for seed in range(3):
        state = game.new(seed)
        castles = [castle.pos for castle in castles_of(state)]
        radii = [math.dist(pos, ((width - 1) / 2, (height - 1) / 2)) for pos in castles]
        gaps = [math.dist(castles[seat - 1], castles[seat]) for seat in range(players)]
        assert max(radii) - min(radii) <= 1.5  # rounding moves a castle by up to 0.71
        assert max(gaps) - min(gaps) <= 3
        assert all(state.distance(piece, castles[piece.owner]) <= 2 for piece in state.pieces)


def test_the_seed_turns_and_sizes_the_ring():
    game = Battlefield(knights=0, peasants=0)
    firsts = [game.new(seed).mine[0].pos for seed in range(40)]
    assert len({(x < 20, y < 20) for x, y in firsts}) == 4
    radii = [math.dist(pos, (19.5, 19.5)) for pos in firsts]
    assert max(radii) - min(radii) > 3
    assert game.new(5) == game.new(5)


def test_two_rulers_start_as_each_other_turned_half_round():
    for seed in range(10):
        state = Battlefield().new(seed)
        turned = {(piece.kind, (39 - piece.pos[0], 39 - piece.pos[1])) for piece in state.enemies}
        assert {(piece.kind, piece.pos) for piece in state.mine} == turned


@pytest.mark.parametrize(("width", "height"), [(1, 36), (36, 1), (6, 6), (2, 18)])
def test_the_tightest_boards_hold_every_piece(width, height):
    state = Battlefield(players=6, width=width, height=height, knights=1, peasants=1).new(3)
    assert len({piece.pos for piece in state.pieces}) == state.occupied.sum() == 18


def test_hundreds_of_pieces_are_each_found_on_their_square():
    state = Battlefield(knights=150, peasants=150).new()
    assert [state.at(piece.pos).id for piece in state.pieces] == list(range(602))


def test_a_layout_replaces_the_size_and_the_start():
    state = Battlefield(layout="CKP.0/.1pkc").new()
    assert (state.width, state.height, state.game.width, state.squares) == (5, 2, 5, (1, 1))
    assert [(str(piece), piece.owner, piece.pos) for piece in state.pieces] == [
        *[("C#0", 0, (0, 0)), ("K#1", 0, (1, 0))],
        *[("P#2", 0, (2, 0)), ("P#3", 1, (2, 1)), ("K#4", 1, (3, 1)), ("C#5", 1, (4, 1))],
    ]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *[("players", 1), ("players", 7), ("players", "3"), ("width", 0), ("width", 257)],
        *[("height", 0), ("height", 4.5), ("rounds", 0), ("rounds", True), ("rounds", 10_001)],
        *[("knights", -1), ("knights", 500), ("peasants", -1), ("peasants", 501)],
        *[("knight_strength", -1), ("peasant_strength", None), ("castle_strength", 10**9)],
        *[("min_damage", -1), ("min_damage", 31), ("max_damage", 14), ("kill_bonus", "a lot")],
        *[("births", 14), ("births", [125, 14]), ("births", [[125, 0]]), ("births", [[-1, 4]])],
        *[("births", [[1, 2], [1, 3]]), ("births", [[1, 2.5]]), ("births", {"125": 14})],
        *[("birth_radius", 0), ("scoring", "land"), ("points", 3), ("points", {"night": 1})],
        *[("points", {"knight": -1}), ("points", {"knight": 1.5}), ("layout", 3)],
        *[("layout", "..."), ("layout", "K./."), ("layout", "KX"), ("layout", "K K7")],
        *[("layout", "K K2"), ("layout", " "), ("layout", "K" * 257), ("nights", 3)],
    ],
)
def test_a_bad_option_is_named(key, value):
    with pytest.raises(ValueError, match=key):
        bbz.make("battlefield", **{key: value})


def test_a_game_that_could_run_out_of_ids_is_refused_at_the_start():
    with pytest.raises(ValueError, match="Lower rounds, or slow the births"):
        Battlefield(layout="CCCCcccc", rounds=10_000, births=[[0, 1]])


def test_options_may_come_from_numpy_and_make_the_same_game_again():
    game = Battlefield(width=np.int64(30), births=np.array([[9, 2]]), points={"square": np.int8(2)})
    assert game.options["births"] == [[9, 2]]
    assert Battlefield(**game.options) == game


@pytest.mark.slow
def test_the_command_line_sets_tables_and_names_a_bad_key(project):
    play = ["play", "Greedy", "Greedy", "--game", "battlefield", "--set", "layout=Kp"]
    done = project.bbz(*play, "--set", "points={peasant=7}", "--set", "births=[[1,2]]")
    assert "1. Greedy (7)" in done.stdout
    done = project.bbz(*play, "--set", "points={pesant=7}", status=2)
    assert "pesant" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_position_takes_its_details():
    state = field(
        "C0 K1 . 2 P2",
        to_move=1,
        turn=9,
        scores=[1, 2, 3],
        strength={(1, 0): 4},
        produces={(0, 0): "knight"},
        land={(4, 0): 1},
        acted=[(1, 0)],
    )
    castle, knight, _ = state.pieces
    assert (state.players, state.to_move, state.turn, state.scores) == (3, 1, 9, (1, 2, 3))
    assert (castle.produces, knight.strength, state.has_acted(knight)) == ("knight", 4, True)
    assert state.land[:, 0].tolist() == [-1, -1, -1, 2, 1]


@pytest.mark.parametrize(
    ("details", "words"),
    [
        ({"to_move": 2}, "to_move"),
        ({"to_move": 2, "players": 3}, "has no piece"),
        ({"turn": 501}, "turn"),
        ({"scores": [1]}, "scores"),
        ({"scores": {0: 5, 1: 7}}, "scores must be a list"),
        ({"strength": {(1, 0): 5}}, r"no piece at \(1, 0\)"),
        ({"strength": {(0, 0): -1}}, "strength"),
        ({"produces": {(0, 0): "knight"}}, "no castle"),
        ({"produces": {(2, 0): "dragon"}}, "dragon"),
        ({"land": {(9, 9): 0}}, "off the diagram"),
        ({"land": {(1, 0): 2}}, "land"),
        ({"acted": [(1, 0)]}, "no piece"),
    ],
)
def test_a_bad_detail_of_a_position_is_named(details, words):
    with pytest.raises(ValueError, match=words):
        field("K . c", **details)


def test_land_that_was_read_as_a_piece_s_seat_is_explained():
    with pytest.raises(ValueError, match="A letter and a digit are one piece"):
        Battlefield(layout="CP00/11pc")
