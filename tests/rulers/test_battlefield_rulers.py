"""Battlefield's rulers and example bots: what each strategy does, and how they fare."""

import functools
import runpy

import pytest
from battlefield_moves import field
from matches import play, points
from project import REPOSITORY

import battleboardz as bbz
from battleboardz.games.battlefield import Attack, Battlefield, Move, Produce
from battleboardz.rulers import Random
from battleboardz.rulers.battlefield import Besieger, Champion, Greedy, Pack, Settler
from battleboardz.testing import decision

QUICK = [Greedy, Besieger, Pack, Settler]
EXAMPLES = [
    runpy.run_path(str(REPOSITORY / "bots" / f"{name.lower()}.py"))[name]
    for name in ("Homesteader", "Surveyor")
]
BRISK = {"knight_strength": 30, "castle_strength": 60, "births": [[3, 3]], "rounds": 12}
SET_UPS = [
    {"players": 6, "width": 9, "height": 8, "knights": 2, "peasants": 2, **BRISK},
    {"width": 1, "height": 20, "knights": 2, "peasants": 2, "scoring": "coderuler", **BRISK},
    {"layout": "Kp..", **BRISK},
    {"layout": "C..c", **BRISK},
    {"layout": "P../.../..p", **BRISK},
    {"layout": "K.k", "min_damage": 0, "max_damage": 0, **BRISK},
    {"layout": "KKcc/PKkp", **BRISK, "knight_strength": 0, "castle_strength": 0},
    {"players": 3, "layout": "K0 . P1 . C2 . K2", "peasant_strength": 50, **BRISK},
]


def moves(ruler, state, **params):
    """Where each piece goes, by the square that it leaves."""
    orders = decision(ruler, state, **params)
    return {order.piece.pos: order.to for order in orders if isinstance(order, Move)}


def products(ruler, state):
    return [order.kind for order in decision(ruler, state) if isinstance(order, Produce)]


@pytest.mark.parametrize("ruler", QUICK + EXAMPLES)
def test_a_ruler_strikes_the_weakest_enemy_in_reach_with_one_order(ruler):
    state = field("k K k", strength={(2, 0): 60})
    assert decision(ruler, state) == Attack(state.at((1, 0)), state.at((2, 0)))


def test_greedy_goes_for_the_nearest_enemy_and_the_nearest_new_land():
    state = field("p . . K . k . 0 P 0 0 .")
    assert moves(Greedy, state) == {(3, 0): (4, 0), (8, 0): (7, 0)}


def test_besieger_passes_knights_by_for_a_castle_and_leaves_guards():
    state = field("c . . . K . k . . . . . C . . K")
    assert moves(Besieger, state, guards=1.0) == {(4, 0): (3, 0), (15, 0): (14, 0)}
    assert products(Besieger, state) == ["knight"]


def test_pack_sends_all_its_knights_after_one_knight():
    state = field("""
        k . . K . . . . . . . .
        . . . . . . . . K . . k
        p . . . . . . . K . . .
    """)
    assert all(to[0] == start[0] + 1 for start, to in moves(Pack, state).items())
    assert moves(Greedy, state)[3, 0][0] == 2


@pytest.mark.parametrize(("reach", "to"), [(5, (1, 0)), (6, (3, 0))])
def test_settler_fights_only_within_reach_of_its_castle(reach, to):
    assert moves(Settler, field("C . K . . . k"), reach=reach) == {(2, 0): to}


def test_a_wary_peasant_gives_up_land_to_flee():
    state = field("0 P . . k")
    assert moves(Greedy, state) == {(1, 0): (2, 0)}
    assert moves(Settler, state) == {(1, 0): (0, 0)}


def test_champion_s_peasant_never_stops_beside_a_knight():
    assert moves(Champion, field("0 0 P . k")) == {(2, 0): (1, 0)}


def test_champion_leaves_the_first_blow_to_nobody_in_an_even_fight():
    state = field(". . . K . k . . .")
    assert moves(Champion, state).get((3, 0)) != (4, 0)


def test_champion_closes_in_when_it_has_the_numbers():
    state = field("""
        K . .
        K . k
        K . .
    """)
    assert [x for x, _ in moves(Champion, state).values()] == [1, 1, 1]


def test_champion_saves_a_knight_that_one_blow_would_fell():
    state = field(". . K k", strength={(2, 0): 5})
    assert moves(Champion, state) == {(2, 0): (1, 0)}


def test_champion_strikes_first_where_its_blows_add_up_to_a_kill():
    state = field("k K k K", strength={(0, 0): 28, (2, 0): 29})
    assert decision(Champion, state).target.pos == (2, 0)


def test_one_of_champion_s_knights_corners_a_fleeing_peasant():
    rows = ["K" + "." * 11, *["." * 12] * 5, "......p.....", *["." * 12] * 5]
    game = Battlefield(layout="/".join(rows), rounds=30, points={"square": 0})
    assert play(game, [Champion, Champion], 0).state.outcome.reason == "conquest"


@pytest.mark.parametrize("ruler", [*QUICK, Champion])
def test_a_ruler_gives_no_second_order_to_a_piece(ruler):
    state = field("C P P P . K . . . . . . k", acted=[(x, 0) for x in (0, 1, 2, 3, 5)])
    assert decision(ruler, state) == []


def test_champion_plunders_a_ruler_that_has_forfeited():
    class Quitter(bbz.Ruler):
        def decide(self, state):
            return None

    game = Battlefield(players=3, layout="K0 . . K1 . P1 . . P2 C2", rounds=14)
    record = bbz.play(game, [Champion, Quitter, Random])
    assert record.outcome.scores[0] >= 60 + 40


@pytest.mark.parametrize("ruler", [*QUICK, *EXAMPLES, Champion])
def test_a_ruler_gives_only_legal_orders_in_odd_games(ruler):
    for options in SET_UPS:
        game = Battlefield(**options)
        referee = play(game, [ruler] * game.players, seed=1)
        assert not any(seat.skipped for seat in referee.seats), options


@pytest.mark.parametrize("effort", [0, 150_000])
def test_champion_plays_the_same_game_again(effort):
    game = Battlefield(width=10, height=10, knights=3, peasants=2, rounds=10)
    first, second = (
        play(game, [functools.partial(Champion, effort), Pack], seed=2).actions for _ in range(2)
    )
    assert first == second
    assert any(isinstance(order, Attack) for order in first)


@pytest.mark.compiled
@pytest.mark.parametrize("ruler", QUICK + EXAMPLES)
def test_a_ruler_beats_random(ruler):
    assert points(Battlefield(rounds=100), ruler, Random, games=4) == 1


@pytest.mark.compiled
@pytest.mark.parametrize("rival", QUICK)
@pytest.mark.parametrize("scoring", ["captures", "coderuler"])
def test_champion_beats_every_other_ruler(rival, scoring):
    assert points(Battlefield(scoring=scoring), Champion, rival, games=6) >= 0.8


@pytest.mark.compiled
@pytest.mark.parametrize(("players", "scoring"), [(3, "coderuler"), (6, "captures")])
def test_champion_leads_a_table_of_many(players, scoring):
    game = Battlefield(players=players, scoring=scoring)
    assert points(game, Champion, Pack, games=players) >= 0.8
