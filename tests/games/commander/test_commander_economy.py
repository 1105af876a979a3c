"""Income, construction and factories. Costs are read from the race, so that it can be tuned."""

import math

import pytest
from commander_table import (
    assert_chances,
    fate,
    gap,
    next_round,
    of_kind,
    refused,
    table,
    until,
)

from battleboardz.games.commander import (
    Assist,
    BattleCommander,
    Construct,
    Convert,
    EndTurn,
    Infiltrate,
    Mine,
    Move,
    Queue,
    Ram,
    Shoot,
)

COST = {kind: stats.cost for kind, stats in BattleCommander().new().kinds.items()}


def hangar(state):
    return [piece for piece in state.mine if piece.in_hangar]


def test_each_side_gains_2_at_the_start_of_its_turn_and_2_for_each_working_mine():
    state, *_ = table(
        "spot 10,10; 0 mine 10,10; spot 20,10; 0 mine 20,10 damaged;"
        "spot 30,10; 0 mine 30,10 paid=2; spot 40,10; 0 mine 40,10"
    )
    assert state.incomes == (6, 2)
    state.apply(EndTurn())
    assert state.stashes == (0, 2)
    state.apply(EndTurn())
    assert state.stashes == (6, 2)


def test_a_spot_serves_one_bot_in_a_turn_and_none_beside_a_mine():
    state, one, other, far, third, _, rifleman = table(
        "spot 10,10; 0 construction_bot 11.9,10; 0 construction_bot 8.5,10;"
        "0 construction_bot 10,12; spot 30,10; 0 construction_bot 31.5,10; 1 mine 30,10;"
        "0 rifleman 10,8.5"
    )
    refused(state, Mine(far), "no spot")
    refused(state, Mine(third), "no spot")
    refused(state, Mine(rifleman), "cannot mine")
    state.apply(Mine(one))
    assert state.stash == 1
    refused(state, Mine(other), "no spot that is open")
    next_round(state)
    assert state.is_legal(Mine(other))


def test_a_building_is_paid_for_as_it_goes_and_assisted_from_its_second_turn():
    state, bot, mate = table("0 construction_bot 10,10; 0 construction_bot 13,10", stashes=(20, 0))
    state.apply(Construct(bot, "turret", (11.5, 10)))
    (site,) = of_kind(state, "turret")
    assert (site.paid, site.finished, state.stash) == (2, False, 18)
    refused(state, Assist(mate, site), "from its second turn")
    next_round(state)
    state.apply(Assist(bot, site))
    state.apply(Assist(mate, site))
    assert (state.piece(site.id).paid, state.stash) == (6, 16)


def test_the_last_payment_is_only_what_is_left_and_the_new_building_waits_a_turn():
    state, bot, site, enemy = table(
        f"0 construction_bot 10,10; 0 turret 11.5,10 paid={COST['turret'] - 1}; 1 apc 20,10",
        stashes=(5, 0),
    )
    refused(state, Shoot(site, enemy), "under construction")
    state.apply(Assist(bot, site))
    assert (state.piece(site.id).finished, state.piece(site.id).defence, state.stash) == (
        True,
        4,
        4,
    )
    refused(state, Shoot(site, enemy), "is new")
    next_round(state)
    assert state.is_legal(Shoot(site, enemy))


def test_construction_takes_no_more_than_the_stash_holds():
    state, bot, mate = table("0 construction_bot 10,10; 0 construction_bot 20,10", stashes=(1, 0))
    state.apply(Construct(bot, "factory", (12.5, 10)))
    assert (of_kind(state, "factory")[0].paid, state.stash) == (1, 0)
    refused(state, Construct(mate, "wall", (21, 10)), "stash is empty")


def test_where_a_building_may_stand():
    state, bot, rifleman, _ = table(
        "0 construction_bot 10,10; 0 rifleman 10,12; spot 11.5,10; - rock 6,10", stashes=(9, 0)
    )
    refused(state, Construct(rifleman, "wall", (10, 13)), "constructs no buildings")
    refused(state, Construct(bot, "tank", (10, 8.5)), "it constructs basecamp")
    refused(state, Construct(bot, "wall", (10, 8)), "needs contact")
    refused(state, Construct(bot, "turret", (8.5, 10)), "something stands there")
    refused(state, Construct(bot, "turret", (11.5, 10)), "only a mine may cover")
    refused(state, Construct(bot, "mine", (10, 8.5)), "on a resource spot")
    assert of_kind(state.after(Construct(bot, "mine", (11.2, 10.3))), "mine")[0].pos == (11.5, 10)


def test_a_site_has_def_1_in_its_first_turn_and_then_half():
    state, bot = table("0 construction_bot 10,10", stashes=(9, 0))
    state.apply(Construct(bot, "factory", (12.5, 10)))
    seen = []
    for _ in range(3):
        state.apply(EndTurn())
        seen.append(of_kind(state, "factory")[0].defence)
    assert seen == [1, 2, 2]


def test_damaging_a_site_destroys_it():
    state, rifleman, site = table("0 rifleman 10,10; 1 basecamp 16,10 paid=20")
    chances = {"unharmed": 7 / 8, "destroyed": 1 / 8}
    assert_chances(state, Shoot(rifleman, site), lambda after: fate(after, site), chances)


def test_a_factory_spends_its_rate_on_its_queue_at_the_start_of_each_turn():
    state, factory = table("0 factory 10,10 modules=engine,armoury", stashes=(50, 0))
    state.apply(Queue(factory, ["tank"]))
    refused(state, Queue(factory, []), "has been set in this turn")
    next_round(state)
    assert (state.piece(factory.id).paid, state.stash, hangar(state)) == (5, 47, [])
    rounds = math.ceil(COST["tank"] / 5)
    next_round(state, rounds - 1)
    assert [piece.kind for piece in hangar(state)] == ["tank"]
    assert (state.stash, state.piece(factory.id).queue) == (50 + 2 * rounds - COST["tank"], ())


def test_a_factory_makes_several_units_in_a_turn_but_spends_only_what_is_there():
    state, _ = table("0 factory 10,10 queue=rifleman,rifleman,rifleman", stashes=(2, 0))
    next_round(state)
    made = min(3, 4 // COST["rifleman"])
    assert len(hangar(state)) == made > 1
    assert state.stash == 4 - made * COST["rifleman"]


def test_changing_the_first_entry_gives_back_what_was_paid():
    state, factory = table("0 factory 10,10 modules=engine,armoury", stashes=(10, 0))
    state.apply(Queue(factory, ["tank"]))
    next_round(state)
    assert state.after(Queue(factory, ["tank", "trike"])).piece(factory.id).paid == 5
    state.apply(Queue(factory, ["trike"]))
    assert (state.stash, state.piece(factory.id).paid) == (12, 0)


def test_modules_fill_two_slots_and_open_units():
    state, factory, camp = table("0 factory 10,10; 0 basecamp 10,20", stashes=(50, 0))
    modules = ["armoury", "electronics", "engine"]
    assert state.buildable(factory) == ["rifleman", "construction_bot", *modules]
    assert state.buildable(camp) == ["rifleman", "construction_bot"]
    refused(state, Queue(factory, ["engine", "tank"]), "needs the module armoury")
    refused(state, Queue(factory, modules), "no free slot")
    refused(state, Queue(factory, ["engine", "engine"]), "twice")
    refused(state, Queue(factory, ["turret"]), "cannot construct a building")
    refused(state, Queue(camp, ["engine"]), "no free slot")
    refused(state, Queue(camp, ["trike"]), "builds only")
    state.apply(Queue(factory, ["engine", "armoury", "tank"]))
    next_round(state, 2)
    assert (state.piece(factory.id).modules, state.stash) == (("engine", "armoury"), 44)
    assert set(state.buildable(factory)) == {
        *("rifleman", "construction_bot", "bazooka", "trike", "apc", "tank")
    }


@pytest.mark.parametrize(
    ("queue", "riflemen"),
    [("rrr", 3), ("rrrr", 5), ("rrrrrrr", 8), ("rrrrrrrr", 10), ("rrcrr", 4), ("rrerr", 4)],
)
def test_the_fourth_identical_unit_in_a_row_brings_a_fifth_for_free(queue, riflemen):
    names = [{"r": "rifleman", "c": "construction_bot", "e": "engine"}[one] for one in queue]
    state, _ = table(f"0 factory 10,10 queue={','.join(names)}", stashes=(50, 0))
    for _ in range(6):
        next_round(state)
        for piece in state.ready:
            if piece.pos[1] < 20:
                state.apply(Move(piece, state.step_toward(piece, (60, 10))))
    assert len(of_kind(state, "rifleman")) == riflemen
    assert state.stash == 62 - sum(COST[name] for name in names)


def test_a_new_unit_may_only_move_two_inches_from_the_door():
    state, _, enemy = table("0 factory 10,10 queue=rifleman; 1 rifleman 17,10")
    next_round(state)
    (unit,) = hangar(state)
    refused(state, Shoot(unit, enemy), "can only move out")
    refused(state, Move(unit, (14.6, 10)), "from the door, and it moves 2")
    state.apply(Move(unit, (14.4, 10)))
    assert (state.piece(unit.id).pos, state.piece(unit.id).inside) == ((14.4, 10), None)
    refused(state, Shoot(unit, enemy), "has had its action")


def test_a_unit_that_gets_no_order_rolls_out_at_the_end_of_the_turn():
    state, factory = table("0 factory 10,10 face=10,20 queue=rifleman")
    next_round(state)
    state.apply(EndTurn())
    (unit,) = of_kind(state, "rifleman")
    assert unit.inside is None
    assert unit.pos[1] > 12
    assert gap(unit, factory) <= 2.05


def test_behind_a_blocked_door_a_unit_stays_and_the_queue_waits():
    state, factory, blocker = table(
        "0 factory 10,10 queue=construction_bot,engine; 0 tank 12.8,10", stashes=(1, 0)
    )
    next_round(state, 3)
    (unit,) = hangar(state)
    assert state.piece(factory.id).modules == ()
    refused(state, Move(unit, (13, 11.5)), "door is blocked")
    state.apply(Move(blocker, (16.8, 10)))
    assert state.is_legal(Move(unit, (13, 11.5)))


@pytest.mark.parametrize("attack", [Ram, Shoot])
def test_a_side_can_destroy_its_own_wall_to_open_a_door(attack):
    state, _, wall, tank = table(
        "0 factory 10,20 queue=construction_bot; 0 wall 12.5,20; 0 tank 20,20", stashes=(9, 0)
    )
    next_round(state, 2)
    (unit,) = hangar(state)
    order = attack(unit if attack is Ram else tank, wall)
    assert order not in state.legal_actions()
    state = until(state, order, lambda after: not after.piece(wall.id) and after.piece(unit.id))
    next_round(state)
    assert state.piece(unit.id).inside is None


def test_a_new_unit_may_ram_what_blocks_the_door():
    state, _, blocker, other = table(
        "0 factory 10,10 queue=rifleman; 1 rifleman 12.5,10; 1 rifleman 13.5,11"
    )
    next_round(state)
    (unit,) = hangar(state)
    refused(state, Ram(unit, other), "only what blocks the door")
    for its, stays in [("destroyed", False), ("unharmed", True)]:
        after = until(
            state,
            Ram(unit, blocker),
            lambda after, its=its: (fate(after, unit), fate(after, blocker)) == ("unharmed", its),
        )
        assert after.piece(unit.id).in_hangar == stays


def test_a_new_unit_that_is_put_out_of_a_damaged_factory_still_has_no_action():
    state, factory, junkbot = table("0 factory 10,10 queue=rifleman; 0 junkbot 7.5,10")
    next_round(state)
    (unit,) = hangar(state)
    after = until(state, Convert(junkbot, factory), lambda after: fate(after, factory) == "damaged")
    assert after.piece(unit.id).inside is None
    refused(after, Move(unit, after.piece(unit.id)), "is new")


def test_a_damaged_factory_waits_and_a_captured_one_keeps_its_modules_but_not_its_queue():
    state, factory, raider = table(
        "0 factory 10,10 modules=engine queue=trike damaged; 1 rifleman 7.5,10"
    )
    next_round(state, 3)
    assert (hangar(state), state.stash) == ([], 6)
    prize = state.after(EndTurn()).after(Infiltrate(raider, factory)).piece(factory.id)
    assert (prize.owner, prize.modules, prize.queue) == (1, ("engine",), ())
