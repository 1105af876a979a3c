"""The dice, shooting, and what infantry does to damaged things."""

import math
from collections import Counter

import pytest
from commander_table import (
    assert_chances,
    details,
    fate,
    gap,
    next_round,
    outcomes,
    refused,
    table,
    until,
)

from battleboardz.games.commander import (
    Demolish,
    Infiltrate,
    Move,
    Queue,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    penetration_chance,
)


def hits(state, action, seed=0):
    return [(hit["id"], hit["damage"]) for hit in details(state, action, seed).get("hits", [])]


@pytest.mark.parametrize(
    ("gun", "target", "damage", "defence", "chance"),
    [
        ("rifleman", "apc", 1, 4, 1 / 16),
        ("rifleman", "trike", 1, 3, 1 / 8),
        ("rifleman", "car", 1, 2, 1 / 4),
        ("rifleman", "rifleman", 1, 1, 1 / 2),
        ("trike", "rifleman", 2, 1, 3 / 4),
        ("bazooka", "rifleman", 3, 1, 7 / 8),
        ("tank", "rifleman", 4, 1, 15 / 16),
    ],
)
def test_penetration_and_the_coin_for_a_weak_hit(gun, target, damage, defence, chance):
    state, shooter, enemy = table(f"0 {gun} 10,10; 1 {target} 15,10")
    damaged = chance / 2 if damage < defence else 0
    chances = {"unharmed": 1 - chance, "damaged": damaged, "destroyed": chance - damaged}
    assert_chances(state, Shoot(shooter, enemy), lambda after: fate(after, enemy), chances, 2000)
    assert penetration_chance(damage, defence) == chance
    assert state.kill_chance(shooter, enemy) == chance - damaged


def test_a_second_penetration_destroys():
    state, bazooka, tank = table("0 bazooka 10,10; 1 tank 15,10 damaged")
    chances = {"damaged": 3 / 4, "destroyed": 1 / 4}
    assert_chances(state, Shoot(bazooka, tank), lambda after: fate(after, tank), chances)


def test_the_kill_chance_of_a_volley_counts_two_damaging_hits():
    """Each shot destroys with 1/8 and damages with 1/8; after damage it destroys with 1/4."""
    state, quad, trike = table("0 quad 10,10; 1 trike 15,10")
    chance = 1 / 8 + 1 / 8 * 1 / 4 + 3 / 4 * 1 / 8
    assert state.kill_chance(quad, trike) == chance
    gone = lambda after: after.piece(trike.id) is None  # noqa: E731
    assert_chances(state, Shoot(quad, trike), gone, {True: chance, False: 1 - chance})


def test_a_damaged_thing_cannot_act():
    state, tank, factory, enemy = table(
        "0 tank 10,10 damaged; 0 factory 10,20 damaged; 1 apc 15,10"
    )
    for action in (Move(tank, (11, 10)), Shoot(tank, enemy), Queue(factory, ["rifleman"])):
        refused(state, action, "it is damaged")


def test_nothing_shoots_in_round_one():
    state, tank, enemy = table("0 tank 10,10; 1 tank 15,10", turn=1)
    refused(state, Shoot(tank, enemy), "round 1")
    next_round(state)
    assert state.is_legal(Shoot(tank, enemy))


def test_range_is_measured_from_edge_to_edge():
    state, tank, near, far = table("0 tank 20,20; 1 factory 34.75,20; 1 factory 20,34.8")
    assert state.targets(tank) == [near]
    refused(state, Shoot(tank, far), "out of range")


@pytest.mark.parametrize(
    "line", ["- rock 15,10", "0 wall 15,10", "0 rifleman 15,10", "- civilian 15,10.3"]
)
def test_any_body_blocks_the_line_of_sight(line):
    state, tank, _, enemy = table(f"0 tank 10,10; {line}; 1 tank 20,10")
    refused(state, Shoot(tank, enemy), "line of sight")
    assert not state.sees(tank, enemy)
    assert state.targets(tank, at=(18, 14)) == [enemy]


def test_a_gun_covers_45_degrees_to_each_side_and_a_turret_all_round():
    enemies = "1 rifleman 24,24; 1 rifleman 24,15.9; 1 rifleman 15,20"
    state, trike, edge, outside, _ = table(f"0 trike 20,20; {enemies}")
    assert state.targets(trike) == [edge]
    refused(state, Shoot(trike, outside), "45 degrees from its front")
    state, tank, *all_round = table(f"0 tank 20,20; {enemies}")
    assert set(state.targets(tank)) == set(all_round)


def test_a_neutral_or_a_friend_can_be_shot_but_no_rock_or_passenger():
    state, tank, car, friend, rock, _, rider = table(
        "0 tank 10,10; - car 15,10; 0 apc 10,15; - rock 5,10; 1 apc 10,5; 1 rifleman inside"
    )
    assert Shoot(tank, car) in state.legal_actions(Shoot)
    assert car not in state.targets(tank)
    assert state.is_legal(Shoot(tank, friend))
    assert Shoot(tank, friend) not in state.legal_actions(Shoot)
    assert friend not in state.targets(tank)
    refused(state, Shoot(tank, tank), "itself")
    refused(state, Shoot(tank, rock), "cannot be harmed")
    refused(state, Shoot(tank, rider), "inside something")


def test_several_shots_may_be_split_within_45_degrees_of_the_first_target():
    state, quad, left, middle, right = table(
        "0 quad 10,20; 1 basecamp 17,15; 1 basecamp 18,20; 1 basecamp 17,25"
    )
    assert hits(state, Shoot(quad, [left, middle])) == [(left.id, 2), (middle.id, 2)]
    assert hits(state, Shoot(quad, middle)) == [(middle.id, 2)] * 2
    assert hits(state, Shoot(quad, [middle])) == [(middle.id, 2)]
    refused(state, Shoot(quad, [left, right]), "within 45 degrees of the first")
    refused(state, Shoot(quad, [middle] * 3), "it has 2 shots")


def test_a_template_hits_all_that_it_touches_with_one_less_dam():
    state, gun, target, friend, touched, _ = table(
        "0 artillery 10,20; 1 tank 25,20; 0 tank 25,22; - house 29,20; 1 tank 25,17.2"
    )
    assert sorted(hits(state, Shoot(gun, target))) == [
        (target.id, 3),
        (friend.id, 2),
        (touched.id, 2),
    ]
    assert "scatters" not in details(state, Shoot(gun, target))


def test_indirect_fire_scatters_0_to_3_inches_in_any_direction():
    state, gun, _, target = table("0 artillery 10,20; - rock 17,20; 1 tank 25,20")
    inches, octants, count = Counter(), Counter(), 1600
    for seed in range(count):
        told = details(state, Shoot(gun, target), seed)
        ((x, y),) = [blast["at"] for blast in told["blasts"]]
        distance = math.dist((x, y), target.pos)
        assert distance == pytest.approx(round(distance), abs=0.01)
        inches[round(distance)] += 1
        if distance:
            octants[round(math.atan2(y - 20, x - 25) / (math.pi / 4)) % 8] += 1
        expected = {0: [3], 1: [2], 2: [2], 3: []}[round(distance)]
        assert [hit["damage"] for hit in told.get("hits", [])] == expected
    assert [inches[n] / count for n in range(4)] == pytest.approx([1 / 4] * 4, abs=0.04)
    assert [octants[n] / octants.total() for n in range(8)] == pytest.approx([1 / 8] * 8, abs=0.035)


def test_a_garrison_shoots_out_at_any_angle_and_a_vehicles_passenger_does_not():
    state, _, guard, enemy = table("0 factory 20,20; 0 rifleman inside; 1 rifleman 9.7,20")
    assert state.targets(guard) == [enemy]
    state, _, rider, enemy = table("0 apc 20,20; 0 rifleman inside; 1 rifleman 24,20")
    refused(state, Shoot(rider, enemy), "out of a vehicle")


def test_a_garrison_leaves_a_damaged_building_at_once():
    state, tank, factory, *guards = table(
        "0 tank 10,20; 1 factory 20,20" + "; 1 rifleman inside" * 10
    )
    after = until(state, Shoot(tank, factory), lambda after: fate(after, factory) == "damaged")
    for guard in guards:
        assert after.piece(guard.id).inside is None
        assert 0 <= gap(after.piece(guard.id), factory) <= 0.5


def test_passengers_of_a_destroyed_carrier_take_the_same_hit_and_stand_beside_it():
    state, trike, car, rider = table("0 trike 10,20; 1 car 16,20; 1 rifleman inside")
    chances = {
        ("unharmed", "unharmed"): 1 / 2,
        ("destroyed", "destroyed"): 1 / 2 * 3 / 4,
        ("destroyed", "unharmed"): 1 / 2 * 1 / 4,
    }
    fates = lambda after: (fate(after, car), fate(after, rider))  # noqa: E731
    assert_chances(state, Shoot(trike, car), fates, chances)
    after = until(state, Shoot(trike, car), lambda after: fates(after) == ("destroyed", "unharmed"))
    assert 0 <= gap(after.piece(rider.id), car) <= 0.5


@pytest.mark.parametrize("deed", [Infiltrate, Sabotage, Demolish])
def test_a_raid_needs_a_damaged_enemy_in_contact(deed):
    state, engineer, whole, own, neutral, far = table(
        "0 engineer 10,10; 1 tank 11.5,10; 0 tank 8.5,10 damaged; - car 10,8.5 damaged;"
        "1 tank 10,11.7 damaged"
    )
    refused(state, deed(engineer, whole), "not damaged")
    refused(state, deed(engineer, own), "not the enemy's")
    refused(state, deed(engineer, neutral), "not the enemy's|another race")
    refused(state, deed(engineer, far), "needs contact")


def test_an_infiltrated_thing_changes_sides_and_works_once_repaired():
    state, rifleman, tank, bot = table(
        "0 rifleman 10,10; 1 tank 11.5,10 damaged; 0 construction_bot 13,10"
    )
    state.apply(Infiltrate(rifleman, tank))
    assert (state.piece(tank.id).owner, fate(state, rifleman)) == (0, "unharmed")
    refused(state, Move(tank, (11.5, 12)), "damaged")
    state.apply(Repair(bot, tank))
    assert state.is_legal(Move(tank, (11.5, 12)))


def test_only_a_thing_of_the_same_race_is_infiltrated_but_a_card_unit_takes_any():
    state, rifleman, dalek = table("0 rifleman 10,10; 1 legged_dalek 11,10 damaged")
    refused(state, Infiltrate(rifleman, dalek), "another race")
    assert state.is_legal(Sabotage(rifleman, dalek))
    state, mercenary, tank = table("0 mercenary 10,10; 1 tank 11.5,10 damaged")
    assert state.is_legal(Infiltrate(mercenary, tank))


def test_sabotage_is_a_hit_of_dam_4():
    state, rifleman, factory = table("0 rifleman 10,10; 1 factory 12.5,10 damaged")
    chances = {"damaged": 3 / 4, "destroyed": 1 / 4}
    assert_chances(state, Sabotage(rifleman, factory), lambda after: fate(after, factory), chances)


def test_demolition_needs_the_skill_and_never_fails():
    state, engineer, camp, rifleman = table(
        "0 engineer 10,10; 1 basecamp 12.5,10 damaged; 0 rifleman 15,10"
    )
    refused(state, Demolish(rifleman, camp), "lacks the skill demolish")
    assert {fate(one, camp) for one in outcomes(state, Demolish(engineer, camp), 20)} == {
        "destroyed"
    }


def test_a_repairer_mends_a_damaged_friend_but_not_itself():
    state, bot, tank, wreck, enemy = table(
        "0 construction_bot 10,10; 0 tank 11.5,10 damaged; 0 construction_bot 20,20 damaged;"
        "1 tank 8.5,10 damaged"
    )
    refused(state, Repair(wreck, wreck), "it is damaged")
    refused(state, Repair(bot, enemy), "not yours")
    assert fate(state.after(Repair(bot, tank)), tank) == "unharmed"


def test_the_chance_to_penetrate_takes_any_numbers():
    assert (penetration_chance(5000, 1), round(penetration_chance(1, 5000), 12)) == (1, 0)


def test_the_kill_chance_allows_for_a_beast_that_grows_instead_of_being_damaged():
    state, quad, beast = table("0 quad 10,10; 1 tentacle_beast 15,10")
    assert state.kill_chance(quad, beast) == 1 - (7 / 8) ** 2


def test_those_inside_what_is_demolished_take_a_hit_of_dam_4():
    state, gun, engineer, apc, rider = table(
        "0 bazooka 5,12; 0 engineer 13,10; 1 apc 11.5,10; 1 rifleman inside"
    )
    state = until(state, Shoot(gun, apc), lambda after: fate(after, apc) == "damaged")
    assert hits(state, Demolish(engineer, apc)) == [(apc.id, 4), (rider.id, 4)]


def test_a_garrison_cannot_shoot_the_building_that_it_is_in():
    state, factory, bazooka = table("0 factory 10,10; 0 bazooka inside")
    refused(state, Shoot(bazooka, factory), "what it is inside")


def test_an_order_meant_for_an_enemy_does_not_hit_it_once_it_is_captured():
    state, engineer, prize, tank = table("0 engineer 14,11.3; 1 apc 14,10 damaged; 0 tank 10,10")
    state.apply(Infiltrate(engineer, prize))
    for attack in (Shoot, Ram):
        refused(state, attack(tank, prize), "now on its own side")
        assert state.is_legal(attack(tank, state.piece(prize.id)))
