"""The table, the five set-ups, and winning."""

import math
from collections import Counter

import pytest
from commander_table import assert_sound, gap, next_round, refused, table, until

import battleboardz as bbz
from battleboardz.core.errors import InputError
from battleboardz.games.commander import (
    CARDS,
    Buy,
    Construct,
    Demolish,
    EndTurn,
    Infiltrate,
    Move,
    Ram,
)
from battleboardz.testing import position

SETUPS = ["standard", "freeform", "army_clash", "base", "scratch"]
KIT = {"basecamp": 1, "mine": 1, "turret": 1, "wall": 8, "construction_bot": 4}


def new(seed=1, **options):
    return bbz.make("commander", **options).new(seed)


def buy(state, kind):
    state.apply(Buy(kind, state.sites(kind, state.bases[state.to_move])[0]))


@pytest.mark.parametrize("seed", range(8))
def test_the_table_is_the_same_for_both_sides_under_a_half_turn(seed):
    state = new(seed)
    things = {("spot", spot.pos, 1) for spot in state.spots}
    things |= {(one.kind, one.pos, one.radius) for one in state.obstacles + state.neutrals}
    turned = {(kind, (round(72 - x, 2), round(48 - y, 2)), r) for kind, (x, y), r in things}
    assert turned == things
    assert {kind for kind, *_ in things} == {"spot", "rock", "house", "car", "civilian"}
    assert len(state.spots) == 8
    assert math.dist(*state.bases) == pytest.approx(36)
    for base in state.bases:
        assert sum(state.distance(base, spot) <= 8 for spot in state.spots) == 1
    assert state.spots != new(seed + 1).spots
    assert_sound(state)


@pytest.mark.parametrize("seed", range(8))
def test_the_referee_places_what_is_left_of_the_standard_base(seed):
    state = new(seed)
    state.apply(Buy("turret", state.bases[0]))
    refused(state, Buy("turret", (state.bases[0][0], state.bases[0][1] + 3)), "no turret left")
    refused(state, Buy("tank", (state.bases[0][0], state.bases[0][1] + 3)), "no tank left")
    next_round(state)
    assert (state.phase, state.turn, state.to_move, state.stashes) == ("orders", 1, 0, (54, 50))
    for seat, army in enumerate([state.mine, state.enemies]):
        assert Counter(piece.kind for piece in army) == KIT
        assert all(state.distance(piece, state.bases[seat]) <= 8.01 for piece in army)
    assert len(state.ready) == 5
    assert_sound(state)


def test_all_is_placed_within_8_inches_of_the_base_spot_and_no_order_is_given():
    state = new(setup="freeform")
    x, y = state.bases[0]
    refused(state, Buy("tank", (x + 8.8, y)), "more than 8 inches")
    state.apply(Buy("tank", (x + 8.75, y), face=(x + 8.75, 0)))
    (tank,) = state.mine
    assert (tank.facing, state.stash) == ((0, -1), 50 - tank.stats.cost)
    refused(state, Buy("tank", tank), "something stands there")
    refused(state, Move(tank, (x + 7, y)), "the phase is setup")
    refused(state, Buy("big_berta", (x, y)), "you may spend")
    refused(state, Buy("engine", (x, y)), "through its queue")


@pytest.mark.parametrize(
    ("setup", "allows"),
    [
        ("freeform", lambda stats: not stats.module),
        ("army_clash", lambda stats: stats.unit),
        ("base", lambda stats: stats.building or stats.kind == "construction_bot"),
        ("scratch", lambda stats: stats.kind == "construction_bot"),
    ],
)
def test_what_each_set_up_sells(setup, allows):
    state = new(setup=setup, resources=400)
    kinds = [kind for kind, stats in state.kinds.items() if allows(stats)]
    assert state.for_sale == kinds
    assert {action.kind for action in state.legal_actions(Buy)} == set(kinds)


@pytest.mark.parametrize(("resources", "allowance"), [(50, 6), (100, 12), (200, 24), (400, 48)])
def test_from_scratch_only_an_allowance_is_spent_on_bots(resources, allowance):
    state = new(setup="scratch", resources=resources)
    while state.for_sale:
        buy(state, "construction_bot")
    assert (len(state.mine), state.stash) == (allowance // 3, resources - allowance)


def test_nothing_is_constructed_in_an_army_clash():
    state, bot = table("0 construction_bot 10,10", setup="army_clash", stashes=(9, 0))
    refused(state, Construct(bot, "wall", (11, 10)), "army clash")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resources": 100}, "always has 50 R"),
        ({"setup": "base", "resources": 75}, "Unknown resources"),
        ({"deck": "dragon,dargon"}, "Did you mean 'dragon'"),
        ({"deck": 3}, "a list of cards"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        new(**options)


@pytest.mark.parametrize(
    ("first", "second", "ranks"),
    [("tank", "wall", (1, 2)), ("", "turret", (2, 1)), ("", "", (1, 1))],
)
def test_a_side_with_nothing_but_walls_loses_once_the_set_up_is_over(first, second, ranks):
    state = new(setup="freeform")
    for kind in (first, second):
        assert not state.over
        if kind:
            buy(state, kind)
        state.apply(EndTurn())
    assert (state.outcome.ranks, state.outcome.reason) == (ranks, "conquest")


@pytest.mark.parametrize("deed", [Demolish, Infiltrate])
@pytest.mark.parametrize(
    ("left", "over"),
    [("wall 40,10", True), ("factory 40,10 paid=9", True), ("tank 40,10 damaged", False)],
)
def test_conquest_takes_every_unit_and_every_finished_building_but_walls(deed, left, over):
    state = position(f"0 engineer 10,10; 1 turret 11.5,10 damaged; 1 {left}", "commander")
    state.apply(deed(state.piece(0), state.piece(1)))
    assert state.over == over
    assert not over or state.outcome.winner_seat == 0


def test_two_sides_that_fall_at_once_draw():
    state = position("0 trike 10,10; 1 trike 14,10; 1 wall 40,40", "commander")
    after = until(state, Ram(state.piece(0), state.piece(1)), lambda after: len(after.pieces) == 1)
    assert after.outcome.ranks == (1, 1)


def test_after_the_last_round_the_side_whose_things_are_worth_more_wins():
    state = position(
        "0 factory 10,10 modules=engine; 0 basecamp 10,20 damaged; 0 turret 10,30 paid=3;"
        "0 dragon 20,20; 1 basecamp 60,20",
        "commander",
        turn=120,
        stashes=(0, 500),
    )
    next_round(state)
    assert state.outcome == ((1, 2), (15 + 5 + 30 / 2 + 3, 30), "rounds")


def play_soundly(setup, card, seed, rounds):
    """A deck of one goes to seat 0, and the mercenaries draw another."""
    deck = [card, "mad_mob", "aliens"] if card == "reptile_mercenaries" else [card]
    stash = {} if setup == "standard" else {"resources": [50, 100, 200, 400][seed % 4]}
    state = new(seed, setup=setup, deck=deck, card_round=3, max_rounds=rounds, **stash)
    while not state.over:
        action = state.random_action()
        state.apply(action)
        assert min(state.stashes) >= 0
        moved = state.piece(action.piece.id) if hasattr(action, "piece") else None
        if moved is not None and moved.inside is None:
            assert all(gap(moved, other) > -1e-6 for other in state.near(moved))
        if not hasattr(action, "piece") and (state.turn % 4 == 0 or action != EndTurn()):
            assert_sound(state)
    assert_sound(state)
    return state


@pytest.mark.parametrize("setup", SETUPS)
def test_random_play_is_sound(setup):
    play_soundly(setup, "mad_mob", 0, 16)


@pytest.mark.compiled
@pytest.mark.parametrize("card", CARDS)
def test_random_play_is_sound_in_every_set_up_with_every_card(card):
    seed = CARDS.index(card)
    ends = [play_soundly(setup, card, seed + n, 24) for n, setup in enumerate(SETUPS)]
    assert any(played == card for end in ends for _, played in end.played)


def test_no_bot_takes_the_place_of_the_standard_mine():
    state = new()
    spot = state.nearest(state.bases[0], state.spots)
    refused(state, Buy("construction_bot", spot), "keeps the resource spot for its mine")
    assert new(setup="freeform").is_legal(Buy("construction_bot", spot))


def test_a_seat_finds_sites_in_its_own_zone_while_the_other_sets_up():
    state = new().view(1)
    assert state.sites("turret", state.bases[1]) == [state.bases[1]]
    assert state.sites("turret", state.bases[0]) == []
