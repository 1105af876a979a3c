"""The helpers, the notation, the menu and the other forms of a state."""

import itertools
import math
import random

import numpy as np
import pytest
from commander_table import gap, next_round, refused, table

import battleboardz as bbz
from battleboardz import IllegalAction, Ruler
from battleboardz.core.errors import InputError
from battleboardz.games.commander import (
    Bid,
    Buy,
    Construct,
    EndTurn,
    Move,
    Place,
    Play,
    Queue,
    Shoot,
    Unload,
    races,
)
from battleboardz.testing import position

CUP = [(24, y / 10) for y in range(160, 321, 8)]
CUP += [(x / 10, y) for x in range(176, 240, 8) for y in (16, 32)]


def march(state, piece, goal, within=0, most=20):
    """The turns that it takes."""
    for turn in range(most):
        to = state.step_toward(piece, goal, within)
        if to is None:
            return turn
        assert state.blocker(piece, to) is None
        state.apply(Move(piece, to))
        next_round(state)
    return most


def test_a_step_in_the_open_is_straight_and_stops_where_it_is_told():
    state, tank, enemy = table("0 tank 10,10; 1 tank 16,10")
    assert state.step_toward(tank, (10, 30)) == (10, 14)
    assert state.step_toward(tank, (10, 12.5)) == (10, 12.5)
    assert state.step_toward(tank, enemy, within=3) == pytest.approx((11.5, 10), abs=0.03)
    assert state.step_toward(tank, enemy, within=5) is None
    assert state.step_toward(tank, tank.pos) is None
    assert state.step_toward(tank, None) is None


@pytest.mark.parametrize(
    ("scenery", "turns"),
    [
        ("- rock 25,24", 7),
        ("0 rifleman 22,24; 0 rifleman 22,25; 0 rifleman 22,23", 7),
        ("- rock 26,20; - rock 26,24; - rock 26,28", 9),
        ("- rock 21.9,22; - rock 21.9,26", 9),
        ("; ".join(f"1 wall {x},{y}" for x, y in CUP), 14),
    ],
    ids=["a rock", "friends", "a ridge", "a nook", "a cup of walls"],
)
def test_steps_lead_round_obstacles_into_contact(scenery, turns):
    state, tank, goal, *_ = table(f"0 tank 20,24; 1 factory 44,24; {scenery}")
    assert march(state, tank, goal) <= turns
    assert gap(state.piece(tank.id), goal) <= 0.5


@pytest.mark.parametrize("seed", range(6))
def test_steps_cross_a_real_table(seed):
    state = bbz.make("commander").new(seed)
    next_round(state)
    bot = next(piece for piece in state.ready if piece.stats.unit)
    camp = next(piece for piece in state.enemies if piece.kind == "basecamp")
    assert march(state, bot, camp) <= 13
    assert gap(state.piece(bot.id), camp) <= 0.5


def test_the_index_agrees_with_looking_at_every_body():
    state, rng = bbz.make("commander", setup="freeform", resources=400).new(3), random.Random(1)
    while state.turn < 4:
        state.apply(state.random_action())
    bodies = [piece for piece in state.pieces + state.obstacles if piece.inside is None]

    def crosses(body, one, other):
        (x, y), (dx, dy) = one.pos, np.subtract(other.pos, one.pos)
        along = ((body.pos[0] - x) * dx + (body.pos[1] - y) * dy) / (dx * dx + dy * dy)
        return 0 < along < 1 and math.dist(body.pos, (x + along * dx, y + along * dy)) < body.radius

    for one, other in (rng.sample(bodies, 2) for _ in range(150)):
        rest, reach = [body for body in bodies if body not in (one, other)], rng.uniform(0, 20)
        assert state.sees(one, other) == (not any(crosses(body, one, other) for body in rest))
        near = [body for body in [*rest, other] if gap(body, one) <= reach + 0.01]
        assert set(state.near(one, reach)) == set(near)
        gaps = [gap(one, body) for body in state.near(one, reach)]
        assert all(a <= b + 1e-9 for a, b in itertools.pairwise(gaps))


def test_threats_are_the_enemies_that_could_shoot_there():
    state, tank, turret, trike, _ = table(
        "0 tank 10,10; 1 turret 22,10; 1 trike 10,18 face=30,18; 1 tank 15,5 damaged"
    )
    assert state.threats(tank) == [turret]
    assert state.threats(tank, at=(14, 18)) == [turret, trike]
    assert state.threats(tank, at=(6, 10)) == []


def test_sites_are_free_and_the_nearest_comes_first():
    state, _, rock = table("spot 30,10; 1 mine 30,10; spot 50,10; spot 40,10; - rock 10,10")
    assert state.sites("mine", (0, 0), 5) == [(40, 10), (50, 10)]
    assert math.dist(state.sites("factory", rock)[0], rock.pos) == 4
    roomy = state.sites("factory", rock, 3, margin=2)
    assert len(roomy) == 3
    assert all(math.dist(site, rock.pos) >= 6 for site in roomy)
    with pytest.raises(InputError, match="Did you mean 'factory'"):
        state.sites("factroy", rock)


def test_the_menu_has_16_headings_at_two_distances_but_any_point_is_legal():
    state, tank = table("0 tank 30,20")
    moves = state.legal_actions(Move, piece=tank)
    assert sorted(round(math.dist(move.to, tank.pos), 1) for move in moves) == [2] * 16 + [4] * 16
    assert Move(tank, (31.23, 20.5)) not in moves
    assert state.is_legal(Move(tank, (31.23, 20.5)))


def test_points_may_be_lists_or_numpy_values_and_are_kept_to_a_hundredth():
    state, tank = table("0 tank 30,20")
    forms = [[31, 20.5], np.array([31, 20.5]), (np.int64(31), np.float32(20.5)), (31.004, 20.496)]
    assert {Move(tank, to) for to in forms} == {Move(tank, (31, 20.5))}
    assert Play("dragon", np.array([1, 2])) == Play("dragon", [(1, 2)])
    for form in forms:
        assert state.nearest(tank, [(60, 40), form]) is form


@pytest.mark.parametrize(
    "to", [None, "12", (1,), (1, 2, 3), ("1", 2), (math.nan, 1), (math.inf, 1)]
)
def test_what_is_no_point_is_refused_by_name(to):
    with pytest.raises((TypeError, ValueError), match=r"^to"):
        Move(table("0 tank 30,20")[1], to)


def test_the_notation():
    state, quad, enemy, other = table("0 quad 10,10; 1 tank 15,10; 1 apc 15,12")
    written = {
        "quad#0 move 12,10.5 face 15,10": Move(quad, (12, 10.5), enemy),
        "quad#0 shoot tank#1": Shoot(quad, enemy),
        "quad#0 shoot tank#1 once": Shoot(quad, [enemy]),
        "quad#0 shoot tank#1 apc#2": Shoot(quad, [enemy, other]),
        "quad#0 unload 3,4": Unload(quad, (3, 4)),
        "quad#0 construct wall 3,4": Construct(quad, "wall", (3, 4)),
        "quad#0 queue engine trike": Queue(quad, ["engine", "trike"]),
        "buy tank 3,4 face 5,6": Buy("tank", (3, 4), (5, 6)),
        "play mad_mob 3,4 5,6 bomb 2": Play("mad_mob", [(3, 4), (5, 6)], bomb=2),
        "play daleks 3,4 renegade": Play("daleks", (3, 4), renegade=True),
        "play traitors 3,4 with tank rifleman": Play("traitors", (3, 4), ["tank", "rifleman"]),
        "bid 4": Bid(4),
        "place 3,4": Place((3, 4)),
    }
    for text, action in written.items():
        assert (str(action), state.parse_action(text)) == (text, action)
    assert state.parse_action(" #0  MOVE (12, 10.5) face #1") == Move(quad, (12, 10.5), enemy)
    assert state.parse_action("pass") == EndTurn()
    refused(state, state.parse_action("quad#0 shoot tank#99"), "target has been destroyed")
    for text in ("quad#0 fly", "tank#0 mine", "quad#0 move 1e9,3", "bid", "#0 move 3"):
        with pytest.raises(IllegalAction):
            state.parse_action(text)


def test_a_ruler_that_gives_only_lists_gets_through_every_phase():
    class Idle(Ruler):
        def decide(self, state):
            return [Move(piece, piece) for piece in state.ready if piece.stats.unit]

    for card in ("reptile_mercenaries", "resource_discovery"):
        game = bbz.make("commander", deck=[card], card_round=2, max_rounds=3)
        record = bbz.play(game, ["Greedy", Idle], seed=1)
        assert record.outcome.reason == "rounds"
        assert Play(card) in record.actions


def test_the_text_shows_the_map_and_every_piece():
    state, *_ = table("0 tank 10.5,10 acted; 1 quad 20,31 damaged; spot 30.5,5", stashes=(7, 0))
    lines = str(state).splitlines()
    assert (lines[2 + 5][4 + 10], lines[2 + 15][4 + 20], lines[2 + 2][4 + 30]) == ("T", "q", "$")
    assert "  T tank: #0* 10.5,10" in lines
    assert "  q quad: #1 20,31 W (damaged)" in lines
    assert any(line.startswith("Seat 0: 7 R, 2 a turn") for line in lines)


def test_each_seats_array_shows_the_table_from_its_own_side():
    state = position("0 tank 18,12; 1 tank 54,36", "commander")
    first, second = state.view(0).to_array(), state.view(1).to_array()
    assert first.shape == (512, 36)
    assert (first[1] == second[2]).all()
    assert list(first[1, 3:7]) == [1, 0, -0.5, -0.5]


@pytest.mark.parametrize(
    ("diagram", "message"),
    [
        ("0 tnak 5,5", "Did you mean 'tank'"),
        ("0 tank 5,5; 1 tank 6,5", "'1 tank 6,5': something stands there"),
        ("0 tank five", "not a point"),
        ("tank 5,5", "write a line like"),
        ("0 tank 5,5 paid=3", "does not suit"),
        ("0 rifleman inside", "no line above"),
        ("0 factory 5,5 damaged; 0 rifleman inside", "is damaged"),
        ("0 rock 5,5", "has no owner"),
        ("spot 80,5", "not wholly on the table"),
        ("0 factory 5,5 modules=rifleman", "names a unit"),
    ],
)
def test_a_wrong_diagram_is_refused(diagram, message):
    with pytest.raises(InputError, match=message):
        position(diagram, "commander")


def test_a_diagram_shows_what_a_hit_leaves_in_a_vehicle_and_in_a_queue():
    _, apc, rifleman, camp = table(
        "0 apc 10,10 damaged; 0 rifleman inside; 0 basecamp 20,20 damaged queue=rifleman"
    )
    assert (apc.damaged, apc.cargo) == (True, (rifleman.id,))
    assert (camp.damaged, camp.queue) == (True, ("rifleman",))


def test_a_volley_of_which_only_some_shots_scatter_is_drawn():
    race = races.read("apes")
    race["units"]["quad"]["damage"] = "2+2 I"
    state, quad, _, hidden, seen = table(
        "0 quad 10,10; - rock 14,10 radius=1; 1 tank 18,10; 1 tank 17,14", race=race
    )
    before = len(state.game._picture(state, []).shapes)
    played = state.copy(0)._bbz_play_watched(Shoot(quad, [seen, hidden]))
    assert len(state.game._picture(state, [played]).shapes) == before + 3  # two shots, one blast


@pytest.mark.parametrize("wrong", [{"units": {"tank": 2}}, {"units": {"tank"}}, {"at": {(1, 2)}}])
def test_a_dict_or_a_set_is_not_taken_for_a_list(wrong):
    with pytest.raises(TypeError, match="a list of"):
        Play("reinforcements", **wrong)
