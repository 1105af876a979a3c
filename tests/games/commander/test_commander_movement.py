"""Moving, ramming, and riding in things."""

import math

import pytest
from commander_table import assert_chances, fate, gap, next_round, refused, table, until

from battleboardz.games.commander import Load, Move, Ram, Shoot, Unload


def test_a_unit_moves_up_to_its_mov_in_a_straight_line():
    state, trike = table("0 trike 10,10")
    refused(state, Move(trike, (18.1, 10)), "8.10 inches, and it moves 8")
    state.apply(Move(trike, (14.8, 16.4)))
    assert state.piece(trike.id).pos == (14.8, 16.4)
    assert state.piece(trike.id).facing == pytest.approx((0.6, 0.8))


def test_a_move_ends_with_any_facing_and_turning_is_a_move():
    state, quad, enemy = table("0 quad 10,10; 1 rifleman 10,15")
    assert state.after(Move(quad, (12, 10), face=(12, 0))).piece(quad.id).facing == (0, -1)
    state.apply(Move(quad, quad, face=enemy))
    assert state.piece(quad.id).facing == (0, 1)
    refused(state, Shoot(quad, enemy), "has had its action")


def test_a_piece_has_one_action_in_each_turn():
    state, tank = table("0 tank 10,10")
    state.apply(Move(tank, (11, 10)))
    assert state.has_acted(tank)
    assert tank.id not in [piece.id for piece in state.ready]
    refused(state, Move(tank, (12, 10)), "has had its action")
    next_round(state)
    assert state.is_legal(Move(tank, (12, 10)))


def test_what_cannot_move():
    state, turret, enemy, car, tank = table("0 turret 5,5; 1 tank 20,5; - car 30,5; 0 tank 2,20")
    refused(state, Move(turret, (6, 5)), "never moves")
    refused(state, Move(enemy, (21, 5)), "not yours")
    refused(state, Move(car, (31, 5)), "not yours")
    refused(state, Move(tank, (0.5, 20)), "not wholly on the table")


@pytest.mark.parametrize("line", ["- rock 15,10 radius=1", "0 wall 15,10", "0 tank 15,10"])
def test_a_move_stops_at_a_rock_or_a_friend(line):
    state, trike, blocker = table(f"0 trike 10,10; {line}")
    assert state.blocker(trike, (18, 10)) == blocker
    state.apply(Move(trike, (18, 10)))
    assert 0 <= gap(state.piece(trike.id), blocker) < 0.03
    assert state.piece(blocker.id) == blocker


def test_a_body_passes_only_through_a_gap_as_wide_as_itself():
    for unit, arrives in [("rifleman", True), ("tank", False)]:
        state, piece, *_ = table(f"0 {unit} 10,10; 0 wall 12,9; 0 wall 12,11")
        assert (state.after(Move(piece, (14, 10))).piece(piece.id).pos == (14, 10)) == arrives


def test_a_resource_spot_blocks_neither_movement_nor_sight():
    state, tank, enemy = table("0 tank 10,10; spot 12,10; 1 tank 20,10")
    assert state.is_legal(Shoot(tank, enemy))
    assert state.after(Move(tank, (14, 10))).piece(tank.id).pos == (14, 10)


@pytest.mark.parametrize("ordered", ["ram", "move"])
def test_in_a_ram_each_hits_the_other_with_its_defence_at_once(ordered):
    """Two trikes have DEF 3 each, so each is destroyed half of the time, independently."""
    state, one, other = table("0 trike 10,10; 1 trike 14,10")
    action = Ram(one, other) if ordered == "ram" else Move(one, (18, 10))
    both = {(a, b): 1 / 4 for a in ("unharmed", "destroyed") for b in ("unharmed", "destroyed")}
    assert_chances(state, action, lambda after: (fate(after, one), fate(after, other)), both)


def test_a_rammer_goes_on_only_if_it_is_unharmed_and_the_other_is_destroyed():
    state, trike, car = table("0 trike 10,10; - car 14,10")

    def ends(mine, its):
        wanted = lambda after: (fate(after, trike), fate(after, car)) == (mine, its)  # noqa: E731
        return until(state, Move(trike, (18, 10)), wanted).piece(trike.id).pos[0]

    assert ends("unharmed", "destroyed") == 18
    assert ends("unharmed", "unharmed") == pytest.approx(12.5, abs=0.03)
    assert ends("damaged", "destroyed") == pytest.approx(12.5, abs=0.03)


def test_one_move_can_ram_several_in_a_row():
    state, tank, one, other = table("0 tank 10,10; 1 rifleman 12,10; 1 rifleman 13.5,10")
    after = until(state, Move(tank, (14, 10)), lambda after: fate(after, other) == "destroyed")
    assert fate(after, one) == "destroyed"


def test_a_ram_needs_a_target_in_reach_and_a_clear_way():
    state, tank, friend, hidden, far, rock = table(
        "0 tank 10,10; 0 wall 12,10; 1 rifleman 14,10; 1 rifleman 10,16; - rock 10,6"
    )
    assert state.is_legal(Ram(tank, friend))
    assert Ram(tank, friend) not in state.legal_actions(Ram)
    refused(state, Ram(tank, hidden), "in the way")
    refused(state, Ram(tank, far), "4.85 inches away, and it moves 4")
    refused(state, Ram(tank, rock), "cannot be harmed")


def test_loading_is_the_passengers_action_and_it_rides_along():
    state, apc, rifleman = table("0 apc 10,10; 0 rifleman 11.6,10")
    state.apply(Load(rifleman, apc))
    refused(state, Unload(rifleman), "has had its action")
    state.apply(Move(apc, (16, 10)))
    assert state.piece(apc.id).cargo == (rifleman.id,)
    assert (state.piece(rifleman.id).inside, state.piece(rifleman.id).pos) == (apc.id, (16, 10))
    assert state.at((11.6, 10)) is None


def test_loading_needs_infantry_contact_and_a_carrier_of_its_own_side():
    state, apc, far, bot, rifleman, theirs, car = table(
        "0 apc 10,10; 0 rifleman 11.7,10; 0 construction_bot 10,11.3;"
        "0 rifleman 20,20; 1 apc 21.3,20; - car 18.7,20"
    )
    refused(state, Load(far, apc), "needs contact")
    refused(state, Load(bot, apc), "only infantry")
    refused(state, Load(rifleman, theirs), "neither yours")
    refused(state, Load(rifleman, car), "neither yours")


@pytest.mark.parametrize(
    ("carrier", "room"), [("0 trike", 3), ("0 apc", 8), ("0 factory", 10), ("- house", 6)]
)
def test_a_vehicle_holds_its_load_and_a_building_twice_its_defence(carrier, room):
    x = 11.3 if "trike" in carrier or "apc" in carrier else 12.5
    for aboard in (room - 1, room):
        state, last, holder, *_ = table(
            f"0 rifleman {x},10; {carrier} 10,10" + "; 0 rifleman inside" * aboard
        )
        assert state.is_legal(Load(last, holder)) == (aboard < room)


@pytest.mark.parametrize(
    "line", ["wall 11,10", "turret 11.5,10", "big_berta 12.5,10", "factory 12.5,10 paid=4"]
)
def test_walls_guns_and_sites_hold_nobody(line):
    state, rifleman, building = table(f"0 rifleman 10,10; 0 {line}")
    refused(state, Load(rifleman, building), "holds nobody|unfinished")


def test_one_side_at_a_time_holds_a_neutral_building():
    state, rifleman, house, _ = table("0 rifleman 12.5,10; - house 10,10; 1 rifleman inside")
    refused(state, Load(rifleman, house), "the enemy holds")
    state, tank, house, _ = table("0 tank 20,10; - house 10,10; 1 rifleman inside")
    assert state.targets(tank) == [house]


def test_a_passenger_steps_out_next_to_its_carrier():
    state, apc, rifleman, _ = table("0 apc 10,10; 0 rifleman inside; 0 wall 10,11.5")
    refused(state, Move(rifleman, (12, 10)), "inside something")
    refused(state, Unload(rifleman, (12, 10)), "needs contact")
    refused(state, Unload(rifleman, (10, 11.3)), "something stands there")
    assert state.after(Unload(rifleman, (11.5, 10))).piece(rifleman.id).pos == (11.5, 10)
    state.apply(Unload(rifleman))
    assert 0 <= gap(state.piece(rifleman.id), apc) <= 0.5
    assert state.piece(apc.id).cargo == ()


def test_passengers_may_leave_a_damaged_vehicle():
    state, shooter, apc, rifleman = table(
        "1 bazooka 5,10 face=10,10; 0 apc 10,10; 0 rifleman inside", to_move=1
    )
    state = until(state, Shoot(shooter, apc), lambda after: fate(after, apc) == "damaged")
    assert state.piece(rifleman.id).inside == apc.id
    state.apply(state.parse_action("end turn"))
    assert state.is_legal(Unload(rifleman))


@pytest.mark.parametrize("aside", [0.3, 1.2, 2.1, 2.7, 3.3, 3.9])
def test_a_rammer_that_wins_at_the_end_of_its_move_still_faces_that_way(aside):
    ahead = round(math.sqrt(5.15**2 - aside**2), 2)
    state, tank, prey = table(f"0 tank 10,10; 1 rifleman {10 + ahead:g},{10 + aside:g}")
    after = until(state, Ram(tank, prey), lambda after: fate(after, prey) == "destroyed")
    assert after.piece(tank.id).facing == pytest.approx((ahead / 5.15, aside / 5.15), abs=0.02)
