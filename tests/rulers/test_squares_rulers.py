"""Battle Squares's built-in rulers: what each strategy does, and how they fare."""

import math

import pytest
from matches import play, points

from battleboardz.games.squares import BattleSquares, Equipment
from battleboardz.rulers import Random
from battleboardz.rulers.squares import Champion, Greedy, Keeper, Raider, Sprinter
from battleboardz.rulers.squares.champion import evaluation
from battleboardz.rulers.squares.champion.card_counting import RANDOM_CARD_SHARE, CardCounter
from battleboardz.testing import decision, position

QUICK = [Greedy, Sprinter, Keeper, Raider]
STRAIGHT = "S" + "Y" * 99 + "E"
WILD = {
    "equipment": [
        {"name": "ace", "count": 2, "special": "win"},
        {"name": "ghost", "count": 0, "attack": 9},
        {"name": "trap", "count": 3, "special": "win_if_behind"},
        {"name": "pin", "count": 3, "attack": 1},
    ],
    "effects": [
        {"name": "gale", "count": 4, "kind": "move", "steps": -9},
        {"name": "wind", "count": 4, "kind": "move", "steps": 15},
        {"name": "flag", "count": 3, "kind": "plant_save"},
        {"name": "hop", "count": 3, "kind": "leap"},
        {"name": "rubber", "count": 2, "kind": "delete_save"},
    ],
}
SET_UPS = {
    "three": {"players": 3, "board": "S" + "RBRBX" * 4 + "RBE"},
    "six stopping": {"players": 6, "stop_at_battles": True, "max_rounds": 9},
    "no tiles": {"board": "SE"},
    "no battles": {"board": "S" + "RB" * 10 + "E"},
    "only battles": {"board": "S" + "X" * 30 + "E", "players": 3},
    "wild deck": {"board": "S" + "BRBX" * 12 + "E", "deck": WILD, "max_rounds": 20},
    "no equipment": {"deck": {"effects": WILD["effects"]}},
    "no effects": {"deck": {"equipment": WILD["equipment"]}, "max_rounds": 12},
    "one round": {"max_rounds": 1},
}


def choice(ruler, diagram, **details):
    answer = decision(ruler, position(diagram, "squares", **details))
    return ", ".join(map(str, answer)) if isinstance(answer, list) else str(answer)


@pytest.mark.parametrize(
    ("ruler", "diagram", "expected"),
    [
        (Greedy, "at 5 holds back \n at 9", "play back 1"),
        (Greedy, "at 18 holds leap \n at 9", "play leap"),
        (Greedy, "at 5 holds delete \n at 9 saves 2 7", "play delete 1 7"),
        (Greedy, "at 79 \n at 70", "roll"),
        (Sprinter, "at 5 holds back \n at 9", "roll"),
        (Sprinter, "at 90 holds back \n at 100", "play back 1"),
        (Sprinter, "at 18 holds leap \n at 9", "roll"),
        (Sprinter, "at 22 holds leap \n at 9", "play leap"),
        (Keeper, "at 57 \n at 50", "save"),
        (Keeper, "at 57 holds plant \n at 50", "play plant 59"),
        (Keeper, "at 57 saves 39 \n at 50", "roll"),
        (Keeper, "at 50 \n at 50", "roll"),
        (Raider, "at 20 holds back \n at 50", "play back 0"),
        (Raider, "at 33 holds forward \n at 50", "play forward 0"),
        (Champion, "at 5 holds back \n at 9", "roll"),
        (Champion, "at 98 holds back back \n at 100", "play back 1"),
        (Champion, "at 61 holds leap \n at 58", "play leap"),
        (Champion, "at 38 holds leap \n at 30", "roll"),
        (Champion, "at 95 holds back \n at 90 \n at 100", "play back 2"),
    ],
)
def test_a_rulers_turn(ruler, diagram, expected):
    assert choice(ruler, diagram) == expected


@pytest.mark.parametrize(
    ("ruler", "diagram", "expected"),
    [
        (Greedy, "at 20 holds sword cannon \n at 90 holds axe", "fight cannon 1"),
        (Greedy, "at 20 holds sword \n at 90 holds axe", "decline"),
        (Sprinter, "at 20 holds crown \n at 90 holds axe", "decline"),
        (Raider, "at 20 holds sword \n at 90 holds axe", "fight sword 1"),
        (Raider, "at 80 holds axe \n at 5 reached 80 holds axe", "decline"),
        (Champion, "at 80 holds sword \n at 99 holds axe", "fight sword 1"),
        (Champion, "at 80 holds axe \n at 5 reached 80 holds axe axe", "decline"),
        (Champion, "at 80 holds sword crown \n at 90 holds axe", "fight crown 1"),
        (Champion, "at 40 holds crown sword \n at 50", "fight sword 1"),
        (Champion, "at 60 holds axe \n at 70 holds axe \n at 70", "fight axe 2"),
    ],
)
def test_a_rulers_attack(ruler, diagram, expected):
    assert choice(ruler, diagram, landed=True) == expected


def test_champion_plays_several_cards_where_one_would_not_help():
    """From 92 only two steps bring the end within a roll, and the rival is about to finish."""
    plan = choice(Champion, "at 92 holds forward forward \n at 99 holds net", board=STRAIGHT)
    assert plan == "play forward 0, play forward 0"


@pytest.mark.parametrize(("tile", "expected"), [(10, "defend ambush"), (90, "defend armour")])
def test_champion_defends_with_an_ambush_only_from_behind(tile, expected):
    diagram = f"at 80 holds net net net \n at {tile} reached 80 holds armour ambush"
    state = position(diagram, "squares", landed=True)
    state.apply(state.parse_action("fight net 1"))
    assert str(decision(Champion, state)) == expected


def test_champion_saves_before_a_battle_that_is_sure_to_come():
    diagram = "at 57 bonus 2 holds stick \n at 52 holds sword sword sword sword"
    assert choice(Champion, diagram, stop_at_battles=True) == "save"
    assert choice(Champion, diagram, board=STRAIGHT) == "roll"


def test_the_chance_that_a_card_is_the_best_of_a_hand():
    """Of the 10 hands of two among A, B, B, C, C: 4 have the A, 1 only Cs, and 5 a B as best."""
    counter = CardCounter([Equipment(id, name, 2, 3 - id, 0) for id, name in enumerate("abc")])
    exact, shares = [0.4, 0.5, 0.1, 0], [0.2, 0.4, 0.4, 0]
    expected = [
        (1 - RANDOM_CARD_SHARE) * one + RANDOM_CARD_SHARE * two
        for one, two in zip(exact, shares, strict=True)
    ]
    assert counter.card_chances([0, 1, 2], [1, 2, 2], 2) == pytest.approx(expected)


def test_the_forecasts_arithmetic():
    assert evaluation.landing_chances(0)[1:7] == pytest.approx(
        [7**n / 6 ** (n + 1) for n in range(6)]
    )
    assert evaluation.landing_chances(2)[1:4] == pytest.approx([0, 0, 1 / 6])
    for z in [tenth / 10 for tenth in range(-50, 51)]:
        assert evaluation.normal_cdf(z) == pytest.approx((1 + math.erf(z / 2**0.5)) / 2, abs=0.01)


@pytest.mark.parametrize("options", SET_UPS.values(), ids=SET_UPS)
def test_every_ruler_plays_legally_on_any_board_with_any_deck(options):
    game = BattleSquares(**options)
    for seed, rival in enumerate(QUICK):
        rulers = [Champion, rival, Random, *QUICK][: game.players]
        assert play(game, rulers[::-1] if seed % 2 else rulers, seed).state.over


@pytest.mark.parametrize("ruler", QUICK)
def test_a_quick_ruler_beats_random(ruler):
    assert points(BattleSquares(), ruler, Random, 40) > 0.7


@pytest.mark.compiled
@pytest.mark.parametrize("rival", QUICK)
def test_champion_beats_each_quick_ruler(rival):
    assert points(BattleSquares(), Champion, rival, 400) > 0.55


@pytest.mark.compiled
@pytest.mark.parametrize(
    "options", [{"players": 4}, SET_UPS["wild deck"] | {"max_rounds": 100}], ids=["four", "wild"]
)
def test_champion_beats_greedy_in_other_set_ups(options):
    assert points(BattleSquares(**options), Champion, Greedy, 200) > 0.53


def test_champion_does_not_give_up_a_race_that_strong_cards_can_still_turn():
    """Going back for another try at square 80 would throw away a card worth several turns."""
    deck = {"equipment": WILD["equipment"], "effects": [WILD["effects"][0] | {"count": 8}]}
    diagram = "at 84 holds pin gale \n at 90 holds pin gale gale gale"
    assert choice(Champion, diagram, deck=deck) == "roll"
