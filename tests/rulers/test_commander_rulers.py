"""Battle Commander's built-in rulers, and the balance between them."""

import itertools

import pytest
from commander_table import table

import battleboardz as bbz
from battleboardz.games.commander import CARDS, Bid, Buy, Place, Play, Shoot
from battleboardz.rulers.commander import Greedy, Rusher, Turtle, Tycoon
from battleboardz.testing import decision

STRATEGIES = [Rusher, Tycoon, Turtle]
RULERS = [Greedy, *STRATEGIES]
BASES = (
    "0 basecamp 18,24; spot 12,24; 0 mine 12,24; spot 36,40;"
    "1 basecamp 54,24; 1 tank 50,20; 1 rifleman 50,22"
)


@pytest.mark.parametrize("card", CARDS)
def test_every_ruler_plays_its_card(card):
    state, *_ = table(BASES, cards=(card, None), stashes=(20, 20))
    for ruler in RULERS:
        play = decision(ruler, state)
        assert isinstance(play, Play)
        assert state.is_legal(play)


def test_a_ruler_bids_for_the_mercenaries_and_places_them():
    state, *_ = table(BASES, cards=("reptile_mercenaries", None), stashes=(20, 0))
    state.apply(Play("reptile_mercenaries"))
    for expected in (Bid, object, Place):
        action = decision(Greedy, state)
        assert isinstance(action, expected)
        state.apply(action)
    assert sum(piece.kind == "mercenary" for piece in state.mine) == 5


def test_greedy_refuses_a_unit_that_no_race_has():
    with pytest.raises(ValueError, match="Did you mean 'artillery'"):
        decision(Greedy, table(BASES)[0], unit="artilery")


def test_artillery_holds_its_fire_where_the_template_would_cover_friends():
    lines = "0 artillery 10,20; 1 rifleman 25,20"
    assert isinstance(decision(Turtle, table(lines)[0]), Shoot)
    crowded = table(lines + "; 0 engineer 25,21; 0 engineer 25,19; 0 engineer 26,20")[0]
    assert not isinstance(decision(Turtle, crowded), Shoot)


@pytest.mark.parametrize("setup", ["freeform", "army_clash", "base", "scratch"])
@pytest.mark.parametrize("ruler", RULERS)
def test_every_ruler_buys_a_force_in_every_set_up(ruler, setup):
    state = bbz.make("commander", setup=setup, resources=200).new(1)
    orders = decision(ruler, state)
    assert len(orders) >= 2
    for order in orders:
        assert isinstance(order, Buy)
        state.apply(order)


@pytest.mark.compiled
@pytest.mark.parametrize("setup", ["standard", "freeform", "army_clash", "base", "scratch"])
def test_every_ruler_beats_random(setup):
    game = bbz.make("commander", setup=setup, deck="none")
    for seed, ruler in enumerate(RULERS):
        assert bbz.play(game, [ruler, "Random"], seed=seed).outcome.winner_seat == 0


@pytest.mark.compiled
def test_most_games_end_by_conquest_and_every_kind_of_unit_gets_built():
    game, built, reasons = bbz.make("commander", deck="none"), set(), []
    for seed, pair in enumerate(list(itertools.permutations(STRATEGIES, 2)) * 2):
        record = bbz.play(game, pair, seed=seed)
        reasons.append(record.outcome.reason)
        built |= {action.piece.kind for action in record.actions if hasattr(action, "piece")}
    assert reasons.count("conquest") > len(reasons) / 2
    assert built >= {kind for kind, stats in game.new().kinds.items() if stats.unit}
