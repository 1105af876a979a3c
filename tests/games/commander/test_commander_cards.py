"""Each battlecard: what it brings, where that may stand, and its special ability."""

import re
from collections import Counter
from pathlib import Path

import pytest
from commander_table import (
    assert_chances,
    assert_sound,
    details,
    fate,
    gap,
    next_round,
    of_kind,
    outcomes,
    refused,
    table,
    until,
)

import battleboardz as bbz
from battleboardz.games.commander import (
    CARDS,
    Bid,
    Convert,
    Detonate,
    EndTurn,
    Mine,
    Move,
    Place,
    Play,
    Ram,
    Repair,
    Shoot,
)
from battleboardz.testing import position

CAMPS = "0 basecamp 10,10; 1 basecamp 60,10; spot 36,40"


def holding(card, diagram=CAMPS, **more):
    return table(diagram, cards=(card, None), **more)


def newcomers(before, after):
    return [piece for piece in after.pieces if before.piece(piece.id) is None]


def test_each_side_is_dealt_one_of_23_cards():
    hands = [bbz.make("commander").new(seed).cards for seed in range(120)]
    assert all(one != other for one, other in hands)
    assert len({card for hand in hands for card in hand}) == len(CARDS) == 23
    assert bbz.make("commander", deck="none").new().cards == (None, None)


def test_a_card_is_played_once_by_its_holder_from_round_20():
    state, *_ = holding("treasure", turn=19)
    refused(state, Play("treasure"), "from round 20")
    next_round(state)
    refused(state, Play("thief"), "you hold treasure")
    refused(state, Play("treasure", (5, 5)), "takes no places")
    state.apply(Play("treasure"))
    assert (state.card, state.played) == (None, ((0, "treasure"),))
    refused(state, Play("treasure"), "you hold no card")


PRINTED = {  # MOV, DEF, shots, RNG, area, skills
    "retro_robot": (3, 2, (2,), 8, 0, ""),
    "mercenary": (5, 1, (1,), 8, 0, "infiltrate sabotage"),
    "captain": (5, 1, (2,), 10, 0, "infiltrate sabotage repair"),
    "reptile_trike": (8, 3, (2,), 10, 0, ""),
    "pounder": (4, 4, (4,), 2, 0, ""),
    "tentacle_beast": (4, 3, (1, 1, 1, 1), 1, 0, ""),
    "avenger_monster": (5, 3, (2, 2), 2, 0, ""),
    "knight": (6, 2, (), 0, 0, ""),
    "dragon": (6, 4, (3, 3), 5, 1, ""),
    "junkbot": (4, 2, (2,), 6, 0, "repair"),
    "imperial_dalek": (3, 2, (3,), 8, 0, "repair"),
    "special_weapon_dalek": (3, 3, (3,), 6, 1, "repair"),
    "renegade_dalek": (3, 2, (3,), 8, 0, "repair"),
    "legged_dalek": (3, 4, (4,), 10, 0, "repair"),
    "predator": (5, 2, (3,), 4, 0, "sabotage repair"),
    "alien": (5, 2, (), 0, 0, ""),
    "terminator": (5, 2, (2,), 10, 0, "infiltrate sabotage repair"),
    "hydralisk": (4, 2, (1, 1), 6, 0, ""),
}


@pytest.mark.parametrize("kind", PRINTED)
def test_a_cards_unit_has_its_printed_stats(kind):
    stats = table(f"0 {kind} 10,10")[1].stats
    skills = " ".join(one for one in stats.skills if one in ("infiltrate", "sabotage", "repair"))
    assert (stats.move, stats.defence, stats.shots, stats.range, stats.area, skills) == PRINTED[
        kind
    ]


@pytest.mark.parametrize(
    ("card", "good", "bad", "why", "party"),
    [
        ("the_return", (16.7, 10), (16.8, 10), "within 4 inches of your", {"pounder": 2}),
        ("mad_mob", (41.2, 10), (41.3, 10), "at least 16", {"car": 8, "civilian": 16}),
        ("tentacle_beast", (57, 10), (59, 10), "stands there", {"tentacle_beast": 1}),
        ("avenger_monster", (20.8, 10), (20.7, 10), "at least 8", {"avenger_monster": 1}),
        ("timeportal", (36, 24), (41, 24), "middle of the table", {"knight": 12}),
        ("dragon", (71, 30), (70, 30), "edge of the table", {"dragon": 1}),
        ("junkbots", (20.4, 10), (20.5, 10), "within 8 inches", {"junkbot": 1}),
        (
            "daleks",
            (20.4, 10),
            (3, 45),
            "8 inches of your buildings",
            {"imperial_dalek": 4, "special_weapon_dalek": 1},
        ),
        ("predators", (57, 10), (80, 10), "on the table", {"predator": 2}),
        ("aliens", (3, 45), (30, 30), "within 8 inches", {"alien": 5}),
        ("terminators", (49.6, 10), (49.7, 10), "at least 8", {"terminator": 3}),
        ("hydralisks", (36, 34.6), (36, 34.5), "free resource spots", {"hydralisk": 8}),
    ],
)
def test_a_party_lands_where_its_card_allows(card, good, bad, why, party):
    state, *_ = holding(card)
    refused(state, Play(card, bad), why)
    after = state.after(Play(card, good))
    landed = newcomers(state, after)
    assert Counter(piece.kind for piece in landed) == party
    assert landed[0].pos == good
    assert all(piece.owner == 0 and after.has_acted(piece) for piece in landed)
    assert_sound(after)
    # The places that the referee chose are such as the ruler could have named.
    assert state.after(Play(card, [one for one in landed if one.inside is None])) == after
    assert state.is_legal(Play(card, state.landing(bad)))


def test_each_unit_of_a_party_may_have_a_place_of_its_own():
    state, *_ = holding("predators")
    after = state.after(Play("predators", [(5, 30), (65, 30)]))
    assert [piece.pos for piece in of_kind(after, "predator")] == [(5, 30), (65, 30)]
    refused(state, Play("predators", [(5, 30), (5.5, 30)]), "stands there")
    refused(state, Play("predators", [(5, 30), (7, 30), (9, 30)]), "up to 2")


def test_the_meteor_strike_is_dam_5_a3_with_scatter():
    state, _, camp = holding("meteor_strike")
    seen = Counter()
    for seed in range(200):
        told = details(state, Play("meteor_strike", camp), seed)
        assert [blast["area"] for blast in told["blasts"]] == [3]
        seen[told["scatters"][0]["inches"], told["hits"][0]["damage"]] += 1
    assert {(0, 5), (1, 5), (3, 4)} <= set(seen) <= {(0, 5), (1, 5), (2, 5), (2, 4), (3, 4)}


def test_the_meteor_shower_is_three_of_dam_3_a2():
    state, _, camp = holding("meteor_shower")
    refused(state, Play("meteor_shower", camp), "takes 3 places")
    damage = set()
    for seed in range(20):
        told = details(state, Play("meteor_shower", [camp, (30, 30), (40, 20)]), seed)
        assert [blast["area"] for blast in told["blasts"]] == [2, 2, 2]
        assert len(told["scatters"]) == 3
        damage |= {hit["damage"] for hit in told["hits"]}
    assert damage == {2, 3}


@pytest.mark.parametrize(("theirs", "after"), [(10, (7, 4)), (4, (5, 0))])
def test_the_thief_steals_6_or_what_there_is(theirs, after):
    assert holding("thief", stashes=(1, theirs))[0].after(Play("thief")).stashes == after


def test_treasure_is_15():
    assert holding("treasure")[0].after(Play("treasure")).stashes == (15, 0)


def test_sabotage_damages_an_undamaged_building_of_the_enemys():
    state, own, camp, guard, wreck, tank, site = holding(
        "sabotage",
        "0 basecamp 10,10; 1 basecamp 60,10; 1 rifleman inside; 1 factory 60,20 damaged;"
        "1 tank 60,30; 1 turret 50,30 paid=2",
    )
    for target in (own, wreck, tank):
        refused(state, Play("sabotage", target), "no building of the enemy's|damaged already")
    assert fate(state.after(Play("sabotage", site)), site) == "destroyed"
    state.apply(Play("sabotage", camp))
    assert (fate(state, camp), state.piece(guard.id).inside) == ("damaged", None)


def test_the_ufo_squats_a_free_spot_and_makes_a_robot_in_each_turn():
    state, mine = holding("robot_invasion", "spot 10,10; 1 mine 10,10; spot 30,30")
    refused(state, Play("robot_invasion", mine), "stands there")
    refused(state, Play("robot_invasion", (40, 30)), "no resource spot")
    state.apply(Play("robot_invasion", state.spots[1]))
    (ufo,) = of_kind(state, "ufo")
    assert (ufo.pos, ufo.defence, ufo.stats.load, state.free_spots) == ((30, 30), 5, 8, [])
    next_round(state, 3)
    assert [robot.owner for robot in of_kind(state, "retro_robot")] == [0] * 3
    assert state.stash == 6


def auction(diagram=CAMPS):
    state, *_ = holding("reptile_mercenaries", diagram, stashes=(5, 9))
    state.apply(Play("reptile_mercenaries"))
    return state


def test_the_mercenaries_bring_a_new_card_and_go_to_the_highest_bidder():
    state = auction()
    assert state.card not in (None, "reptile_mercenaries")
    assert (state.phase, state.to_move, state.ready) == ("auction", 0, [])
    refused(state, Bid(6), "stash is 5")
    state.apply(Bid(3))
    refused(state, Bid(3), "more than 3")
    state.apply(Bid(4))
    state.apply(EndTurn())
    assert (state.phase, state.to_move, state.stashes) == ("placing", 1, (5, 5))
    refused(state, Place((14, 10)), "within 8 inches of your buildings")
    after = state.after(Place((55, 10)))
    hired = Counter((piece.kind, piece.owner) for piece in newcomers(state, after))
    assert hired == {("mercenary", 1): 5, ("captain", 1): 1, ("reptile_trike", 1): 2}
    assert (after.phase, after.to_move, after.turn) == ("orders", 0, 20)


def test_an_auction_ends_with_a_pass_after_a_bid_or_with_two_passes():
    state = auction().after(EndTurn())
    assert (state.phase, state.to_move) == ("auction", 1)
    nobody = state.after(EndTurn())
    assert (nobody.phase, nobody.to_move, nobody.pieces) == ("orders", 0, state.pieces)
    state.apply(Bid(1))
    assert state.is_legal(Bid(2))
    assert state.after(EndTurn()).stashes == (5, 8)


def test_a_side_with_no_building_cannot_bid():
    assert auction("1 basecamp 60,10").legal_actions() == [EndTurn()]


def test_the_opponent_places_a_discovered_spot_within_10_inches_of_your_mine():
    state, mine = holding("resource_discovery", "spot 10,10; 0 mine 10,10; spot 14,10")
    state.apply(Play("resource_discovery"))
    assert (state.phase, state.to_move, state.placing) == ("placing", 1, "resource_discovery")
    refused(state, Place((22.1, 10)), "within 10 inches")
    refused(state, Place((15, 10)), "another resource spot")
    assert gap(state.after(EndTurn()).spots[2], mine) <= 10.01
    state.apply(Place((22, 10)))
    assert (state.spots[2].pos, state.phase, state.to_move) == ((22, 10), "orders", 0)


def test_reinforcement_is_10_credits_of_units_that_you_can_build():
    state, _ = holding("reinforcement", "0 factory 10,10 modules=engine")
    trikes = ["trike"] * (10 // state.kinds["trike"].cost)
    refused(state, Play("reinforcement", (14, 10), ["tank"]), "from among")
    refused(state, Play("reinforcement", (14, 10), [*trikes, "trike"]), "you may spend 10")
    refused(state, Play("reinforcement", (18.8, 10), trikes), "within 6 inches")
    state.apply(Play("reinforcement", (18.75, 10), trikes))
    assert (len(of_kind(state, "trike")), state.stash, state.card) == (len(trikes), 0, None)


def test_a_motherlode_adds_2_to_a_spots_yield():
    state, mine, bot = holding(
        "motherlode", "spot 10,10; 0 mine 10,10; spot 30,10; 0 construction_bot 31.5,10"
    )
    assert state.after(Play("motherlode", mine)).incomes == (6, 2)
    assert state.after(Play("motherlode", state.spots[1])).after(Mine(bot)).stash == 3


def test_traitors_are_bought_over_several_turns_4_to_8_inches_from_an_enemy_building():
    state, *_ = holding("traitors", stashes=(4, 0))
    bot = ["construction_bot"]
    refused(state, Play("traitors", (53.7, 10), bot), "at least 4")
    refused(state, Play("traitors", (49.5, 10), bot), "within 8")
    refused(state, Play("traitors", (52, 10), bot * 2), "you may spend 4")
    state.apply(Play("traitors", (52, 10), bot))
    assert (state.stash, state.view(1).cards[0]) == (1, "traitors")
    next_round(state, 5)
    assert state.credit == 7
    state.apply(Play("traitors", (60, 18), ["engineer", "construction_bot"]))
    assert (state.stash, len(state.mine)) == (5, 5)
    assert (state.card, state.for_sale) == ("traitors", ["rifleman"])
    state.apply(Play("traitors", (52, 14), ["rifleman"]))
    assert (state.card, state.played) == (None, ((0, "traitors"),))


def test_the_mobs_cars_stand_within_4_inches_of_the_first():
    state, *_ = holding("mad_mob")
    refused(state, Play("mad_mob", [(30, 30), (35.6, 30)]), "4 inches of the first")
    refused(state, Play("mad_mob", (30, 30), bomb=8), "from 0 to 7")
    state.apply(Play("mad_mob", (30, 30), bomb=3))
    cars = of_kind(state, "car")
    assert all(gap(car, cars[0]) <= 4 and len(car.cargo) == 2 for car in cars)
    assert state.bomb == cars[3]
    next_round(state)
    assert {order.piece.inside for order in state.legal_actions(Detonate)} == {cars[3].id}


def test_a_driver_sets_off_the_bomb_for_dam_5_a2():
    state, car, driver, near, _, _, rider = table(
        "0 car 10,10 bomb; 0 civilian inside; 1 basecamp 19,10; 1 tank 15,13; 0 car 30,30;"
        "0 civilian inside"
    )
    refused(state, Detonate(rider), "not in the bomb car")
    refused(state, Detonate(car), "not in the bomb car")
    state.apply(Move(car, (15, 10)))
    hits = [(hit["id"], hit["damage"]) for hit in details(state, Detonate(driver))["hits"]]
    assert hits == [(car.id, 5), (driver.id, 5), (near.id, 4)]
    assert fate(state.after(Detonate(driver)), car) == "destroyed"


def test_the_tentacle_beast_grows_when_it_would_be_damaged():
    state, trike, beast = table("0 trike 10,10; 1 tentacle_beast 12,10 face=20,10")

    def tentacles(after):
        now = after.piece(beast.id)
        return now and (len(now.shots), now.damaged)

    chances = {(4, False): 3 / 4, (5, False): 1 / 8, None: 1 / 8}
    assert_chances(state, Shoot(trike, beast), tentacles, chances)
    after = until(state, Shoot(trike, beast), lambda after: tentacles(after) == (5, False))
    after.apply(EndTurn())
    assert after.is_legal(Shoot(beast, [trike] * 5))


def test_half_of_the_avengers_come_back_and_keep_their_side_in_the_game():
    state = position("0 bazooka 10,10; 1 avenger_monster 15,10", "commander")
    shot = Shoot(state.piece(0), state.piece(1))
    ending = lambda after: (after.piece(1) is None, after.over)  # noqa: E731
    chances = {(False, False): 1 / 2, (True, True): 1 / 4, (True, False): 1 / 4}
    assert_chances(state, shot, ending, chances)
    state = until(state, shot, lambda after: ending(after) == (True, False)).after(EndTurn())
    assert (state.phase, state.to_move, state.placing) == ("placing", 1, "avenger_monster")
    refused(state, Place((15, 10)), "at least 8")
    state.apply(Place((30, 10)))
    assert (of_kind(state, "avenger_monster")[0].owner, state.to_move) == (1, 1)


def test_a_junkbot_converts_a_factory_into_another_junkbot():
    state, junkbot, factory, turret = table("0 junkbot 10,10; 1 factory 12.5,10; 1 turret 8.5,10")
    refused(state, Convert(junkbot, turret), "no factory")
    chances = {"unharmed": 3 / 4, "damaged": 1 / 8, "destroyed": 1 / 8}
    assert_chances(state, Convert(junkbot, factory), lambda after: fate(after, factory), chances)
    for after in outcomes(state, Convert(junkbot, factory), 10):
        (child,) = newcomers(state, after)
        assert (child.kind, child.owner, after.has_acted(child)) == ("junkbot", 0, True)


def test_the_daleks_may_be_renegades():
    state, *_ = holding("daleks")
    after = state.after(Play("daleks", (15, 10), renegade=True))
    party = Counter(piece.kind for piece in newcomers(state, after))
    assert party == {"renegade_dalek": 3, "legged_dalek": 1}


def test_a_predator_dies_with_a_bang_of_dam_5_a3():
    state, _, predator, near, _ = table(
        "0 tank 10,10; 1 predator 20,10; 0 basecamp 25,10; 0 tank 20,13.8"
    )
    told = [details(state, Shoot(state.piece(0), predator), seed) for seed in range(30)]
    bangs = [one for one in told if one["hits"][0]["result"] == "destroyed"]
    assert 0 < len(bangs) == sum("blasts" in one for one in told) < len(told)
    assert bangs[0]["blasts"] == [{"at": (20, 10), "area": 3}]
    assert [(hit["id"], hit["damage"]) for hit in bangs[0]["hits"][1:]] == [(near.id, 4)]


@pytest.mark.parametrize(
    ("victim", "chance"),
    [("1 rifleman", 3 / 4), ("- civilian", 3 / 4), ("1 dragon", 1 / 8), ("1 terminator", 0)],
)
def test_an_organic_unit_that_an_alien_kills_or_damages_becomes_one(victim, chance):
    state, alien, prey = table(f"0 alien 10,10; {victim} 13,10")

    def converted(after):
        born = newcomers(state, after)
        assert all((one.kind, one.owner, one.pos) == ("alien", 0, (13, 10)) for one in born)
        assert all(after.has_acted(one) and fate(after, prey) == "destroyed" for one in born)
        return len(born)

    assert_chances(state, Ram(alien, prey), converted, {1: chance, 0: 1 - chance})


def test_what_an_alien_converts_is_reported_as_destroyed():
    state, alien, dragon = table("0 alien 10,10; 1 dragon 13,10")
    told = [details(state, Ram(alien, dragon), seed)["hits"][0]["result"] for seed in range(100)]
    assert set(told) == {"unharmed", "destroyed"}


def test_an_alien_converts_what_rams_it_too():
    state, rifleman, alien = table("0 rifleman 10,10; 1 alien 13,10")
    after = until(state, Ram(rifleman, alien), lambda after: fate(after, rifleman) == "destroyed")
    assert [(piece.kind, piece.owner) for piece in newcomers(state, after)] == [("alien", 1)]


def test_a_damaged_terminator_can_only_repair_itself():
    state, terminator = table("0 terminator 10,10 damaged")
    assert state.legal_actions(piece=terminator) == [Repair(terminator, terminator)]
    state.apply(Repair(terminator, terminator))
    assert (fate(state, terminator), state.has_acted(terminator)) == ("unharmed", True)


def test_the_ufo_is_refused_a_free_spot_that_something_stands_on():
    state, *_ = table("1 rifleman 32,20; spot 30,20; spot 50,20", cards=("robot_invasion", None))
    assert len(state.free_spots) == 2
    refused(state, Play("robot_invasion", (30, 20)), "something stands there")
    assert state.is_legal(Play("robot_invasion", (50, 20)))


def test_the_traitors_play_that_the_games_page_shows_is_legal():
    page = Path(__file__).parents[3] / "docs/games/commander.md"
    (text,) = re.findall(r"`(play traitors .*?)`", page.read_text(encoding="utf-8"))
    state, *_ = table("1 factory 58,20", stashes=(50, 0), cards=("traitors", None))
    assert state.is_legal(state.parse_action(text))
