"""Battle Commander's Champion."""

import copy

import pytest
from commander_table import gap, table

import battleboardz as bbz
from battleboardz.games.commander import (
    CARDS,
    Detonate,
    Infiltrate,
    Move,
    Play,
    Queue,
    Ram,
    Shoot,
)
from battleboardz.rulers.commander import Champion
from battleboardz.testing import decision

SETUPS = ["standard", "freeform", "army_clash", "base", "scratch"]
BASES = (
    "0 basecamp 18,24; spot 12,24; 0 mine 12,24; spot 36,40;"
    "1 basecamp 54,24; 1 tank 50,20; 1 rifleman 50,22"
)


def row(owner, kind, x, count, y=20):
    return "".join(f"{owner} {kind} {x},{y + 1.6 * number:g};" for number in range(count))


def moves(state):
    """The state after Champion's list of orders."""
    for order in decision(Champion, state):
        state.apply(order)
    return state


def test_it_shoots_what_shoots_back_before_what_costs_more():
    state, rifleman, bazooka, _ = table("0 rifleman 20,20; 1 bazooka 27,22; 1 factory 27,17")
    assert decision(Champion, state) == Shoot(rifleman, bazooka)


def test_it_splits_two_shots_between_soft_targets():
    state, _, *riflemen = table("0 quad 20,20; 1 rifleman 29,19; 1 rifleman 29,22")
    assert set(decision(Champion, state).targets) == set(riflemen)


def test_its_artillery_aims_where_the_template_covers_most():
    lines = "0 artillery 10,20; 1 rifleman 20,15;" + row(1, "rifleman", 24, 3, y=22)
    state, artillery, _, _, middle, _ = table(lines)
    assert decision(Champion, state) == Shoot(artillery, middle)


def test_it_captures_a_damaged_building():
    state, rifleman, mine = table("0 rifleman 20,20; 1 mine 21.6,20 damaged")
    assert decision(Champion, state) == Infiltrate(rifleman, mine)


def test_it_rams_with_what_has_no_gun():
    state, knight, rifleman = table("0 knight 20,20; 1 rifleman 25,20")
    assert decision(Champion, state) == Ram(knight, rifleman)


@pytest.mark.parametrize(("count", "charges"), [(3, False), (12, True)])
def test_it_waits_out_of_range_until_the_odds_are_good(count, charges):
    lines = row(1, "rifleman", 40, 4, y=22) + row(0, "rifleman", 29, count, y=24 - 0.8 * count)
    state = moves(table(lines)[0])
    exposed = [piece for piece in state.mine if state.threats(piece)]
    assert len(exposed) >= count / 2 if charges else not exposed


def test_a_builder_runs_from_a_gun():
    state, builder, quad = table("spot 30,20; 0 construction_bot 28.3,20; 1 quad 38,20")
    assert gap(moves(state).piece(builder.id), quad) > quad.stats.range


def test_it_answers_a_crowd_with_artillery():
    crowds = "".join(row(seat, "rifleman", x, 16, y=10) for seat, x in [(0, 22), (0, 24), (1, 60)])
    state = table("0 factory 10,24;" + row(0, "construction_bot", 5, 4) + crowds, stashes=(30, 0))[
        0
    ]
    (queue,) = [order for order in decision(Champion, state) if isinstance(order, Queue)]
    assert queue.kinds[0] in state.kinds["artillery"].needs


@pytest.mark.parametrize("card", CARDS)
def test_it_plays_every_card_within_a_few_rounds(card):
    state = table(BASES, cards=(card, None), stashes=(20, 20), turn=26)[0]
    play = decision(Champion, state)
    assert isinstance(play, Play)
    assert state.is_legal(play)


def test_it_keeps_the_thief_until_there_is_something_to_steal():
    assert not isinstance(decision(Champion, table(BASES, cards=("thief", None))[0]), Play)


def test_it_keeps_a_meteor_for_a_crowd():
    cards, lone = ("meteor_strike", None), "1 rifleman 40,5;"
    assert not isinstance(decision(Champion, table(lone, cards=cards)[0]), Play)
    crowd = "".join(row(1, "bazooka", x, 3, y=30) for x in (50, 51.5, 53))
    assert decision(Champion, table(lone + crowd, cards=cards)[0]).at == ((51.5, 31.6),)


def test_the_bomb_car_drives_up_to_the_enemy_and_goes_off():
    state = table("0 car 20,20 bomb; 0 civilian inside;" + row(1, "quad", 28, 2, y=19.2))[0]
    orders = decision(Champion, state)
    assert [type(order) for order in orders] == [Move, Detonate]


@pytest.mark.parametrize("setup", SETUPS)
def test_it_gives_only_legal_orders_and_the_same_ones_again(setup):
    game = bbz.make("commander", setup=setup, max_rounds=6, card_round=3)
    first, again = (bbz.play(game, [Champion, Champion], seed=1, strict=True) for _ in range(2))
    assert first.outcome.reason in ("rounds", "conquest")
    assert first.actions == again.actions


def test_it_plays_a_race_of_one_kind_of_unit():
    race = copy.deepcopy(bbz.make("commander").race)
    race.update(name="ants", standard={"ant": 5}, buildings={}, modules={})
    race["units"] = {"ant": {"cost": 2, "move": 5, "defence": 2, "radius": 0.4}}
    for setup in ("standard", "freeform"):
        game = bbz.make("commander", race=race, setup=setup, deck="none")
        assert bbz.play(game, [Champion, "Random"], seed=1, strict=True).outcome.winner_seat == 0


@pytest.mark.compiled
@pytest.mark.parametrize("rival", ["Greedy", "Rusher", "Tycoon", "Turtle"])
def test_it_beats_the_other_rulers(rival):
    wins = 0
    for seed, setup in enumerate(SETUPS):
        game, seat = bbz.make("commander", setup=setup), seed % 2
        bots = [rival, Champion] if seat else [Champion, rival]
        wins += bbz.play(game, bots, seed=seed, strict=True).outcome.winner_seat == seat
    assert wins >= 4
