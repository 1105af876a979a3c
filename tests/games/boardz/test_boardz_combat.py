"""Hit, block and damage: exactly by `outcomes`, and `outcomes` itself against real dice."""

import math
from collections import Counter

import pytest
from boardz_moves import evenly, hp, odds, play, wounds

from battleboardz import IllegalAction
from battleboardz.games.boardz import Attack, BattleBoardz, Cast, Defend, Move
from battleboardz.testing import position

# The published numbers: HP, MP, lowest and highest damage, Def, % hit, % block.
CLASSES = {
    "A": (90, 40, 15, 35, 1, 90, 0),
    "M": (80, 100, 1, 15, 0, 100, 0),
    "D": (80, 100, 1, 15, 0, 100, 0),
    "W": (100, 0, 10, 25, 2, 75, 20),
    "N": (120, 0, 20, 40, 5, 80, 10),
    "K": (250, 0, 1, 50, 10, 60, 25),
}


def duel(attacker, target, **details):
    gap = "." if attacker == "A" else ""
    return position(f"{attacker} {gap} {target.lower()}", **details)


@pytest.mark.parametrize("letter", CLASSES)
def test_a_piece_starts_with_its_class_s_numbers(letter):
    piece = duel(letter, "W").piece(0)
    stats = piece.stats
    assert stats is BattleBoardz().stats[piece.kind]
    assert (stats.max_hp, stats.max_mp) == (piece.hp, piece.mp)
    numbers = (stats.min_damage, stats.max_damage, stats.defence, stats.hit, stats.block)
    assert (piece.hp, piece.mp, *numbers) == CLASSES[letter]


@pytest.mark.parametrize("target", CLASSES)
@pytest.mark.parametrize("attacker", CLASSES)
def test_an_attack_hits_passes_the_block_and_loses_def_but_on_its_top_roll(attacker, target):
    _, _, low, high, _, hit, _ = CLASSES[attacker]
    *_, defence, _, block = CLASSES[target]
    damages = [*(max(0, roll - defence) for roll in range(low, high)), high]
    found = wounds(duel(attacker, target), f"{attacker}0 attack {target}1")
    assert found == evenly(hit / 100 * (1 - block / 100), damages)


@pytest.mark.parametrize(
    ("target", "defence", "block"),
    [("A", 2, 0), ("M", 0, 0), ("D", 0, 0), ("W", 4, 30), ("N", 10, 20), ("K", 20, 50)],
)
def test_a_defender_has_double_def_and_a_better_block(target, defence, block):
    state = position(f"W {target.lower()} w", defending={(1, 0): 1})
    damages = [*(max(0, roll - defence) for roll in range(10, 25)), 25]
    assert wounds(state, f"W0 attack {target}1") == evenly(0.75 * (1 - block / 100), damages)


def test_double_dmg_doubles_the_roll_before_def():
    state = position("W n", statuses={(0, 0): "double_dmg"})
    damages = [*(2 * roll - 5 for roll in range(10, 25)), 50]
    assert wounds(state, "W0 attack n1") == evenly(0.75 * 0.9, damages)


def test_confuse_cuts_the_chance_to_hit_to_40():
    state = position("M m", statuses={(0, 0): "confuse"})
    assert wounds(state, "M0 attack m1") == evenly(0.4, range(1, 16))


@pytest.mark.parametrize(
    ("status", "action", "ends"),
    [
        ("double_dmg", "A0 attack w1", 0.9 * 0.8),
        ("double_dmg", "A0 poison_arrow w1", 0.9 * 0.8),
        ("double_dmg", "A0 magic_arrow w1", 1),
        ("confuse", "A0 attack w1", 0.4 * 0.8),
        ("confuse", "A0 poison_arrow w1", 0.4 * 0.8),
        ("confuse", "A0 magic_arrow w1", 1),
    ],
)
def test_double_dmg_and_confuse_end_on_a_strike_not_missed_or_blocked(status, action, ends):
    state = position("A . w", statuses={(0, 0): status})
    assert odds(state, action, lambda after: after.piece(0).statuses)[()] == pytest.approx(ends)


def test_a_strike_that_def_absorbs_still_ends_double_dmg():
    state = position("M k", statuses={(0, 0): "double_dmg"})
    found = odds(state, "M0 attack k1", lambda after: (hp(after, 1), after.piece(0).statuses))
    assert found[250, ()] == pytest.approx(0.75 * 5 / 15)


@pytest.mark.parametrize(("spell", "high"), [("fireball", 50), ("lightning", 65)])
def test_spells_but_the_arrows_neither_use_nor_end_double_dmg_and_confuse(spell, high):
    state = position("M a", statuses={(0, 0): ["double_dmg", "confuse"]})
    assert wounds(state, f"M0 {spell} a1") == evenly(1, range(25, high + 1))
    assert play(state, f"M0 {spell} a1").piece(0).statuses == ("double_dmg", "confuse")


def test_a_piece_leaves_the_board_when_its_hp_reaches_0():
    state = play(position("M m w", hp={(1, 0): 1}), "M0 attack m1")
    assert state.piece(1) is None
    assert state.at((1, 0)) is None
    assert [piece.id for piece in state.pieces] == [0, 2]


def close(count, trials, chance):
    """Within four standard deviations."""
    return abs(count - trials * chance) <= 4 * math.sqrt(trials * chance * (1 - chance)) + 1e-6


def test_real_dice_miss_block_and_strike_as_often_as_published():
    start, trials = position("W n"), 4000
    attack = start.parse_action("W0 attack n1")
    told = [
        start.game.new(seed)._bbz_play_watched(attack).seen_by(0).details for seed in range(trials)
    ]
    results = Counter(details["result"] for details in told)
    assert close(results["miss"], trials, 0.25)
    assert close(results["block"], trials, 0.75 * 0.1)
    assert close(results["critical"], trials, 0.75 * 0.9 / 16)
    rolls = Counter(details["roll"] for details in told if "roll" in details)
    assert sorted(rolls) == list(range(10, 26))
    assert all(close(count, rolls.total(), 1 / 16) for count in rolls.values())


@pytest.mark.parametrize(
    ("diagram", "action", "details"),
    [
        ("N w", "N0 attack w1", {"hp": {(1, 0): 30}}),
        ("W k w", "W0 attack k1", {"hp": {(1, 0): 20}, "defending": {(1, 0): 1}}),
        ("K n", "K0 attack n1", {"hp": {(1, 0): 60}, "statuses": {(0, 0): "double_dmg"}}),
        ("A . n", "A0 magic_arrow n1", {"hp": {(2, 0): 25}}),
        ("A . w", "A0 poison_arrow w1", {"hp": {(2, 0): 28}, "statuses": {(0, 0): "confuse"}}),
        ("M k", "M0 fireball k1", {"hp": {(1, 0): 40}}),
        ("M w", "M0 lightning w1", {"hp": {(1, 0): 50}}),
        ("D w", "D0 life_leech w1 30", {"hp": {(1, 0): 30}}),
    ],
)
def test_the_exact_odds_match_simulation(diagram, action, details):
    state, trials = position(diagram, **details), 1500
    exact, blow = wounds(state, action), state.parse_action(action)
    full = blow.target.hp
    seen = Counter(full - hp(state.after(blow), 1) for _ in range(trials))
    assert sum(exact.values()) == pytest.approx(1)
    assert seen.keys() <= exact.keys()
    assert all(close(seen[wound], trials, min(1, chance)) for wound, chance in exact.items())

    mean = sum(wound * chance for wound, chance in exact.items())
    assert state.expected_damage(blow) == pytest.approx(mean)
    assert state.kill_chance(blow) == pytest.approx(exact[full])
    spread = math.sqrt(
        sum((wound - mean) ** 2 * chance for wound, chance in exact.items()) / trials
    )
    assert abs(sum(seen.elements()) / trials - state.expected_damage(blow)) <= 4 * spread + 1e-9


def test_the_odds_of_a_threat_ignore_turn_and_reach():
    state = position("M . . . . n", hp={(0, 0): 31})
    threat = Attack(state.piece(1), state.piece(0))
    assert state.kill_chance(threat) == pytest.approx(0.8 * 10 / 21)
    assert state.expected_damage(threat) == pytest.approx(0.8 * (sum(range(20, 31)) + 310) / 21)


def test_the_odds_read_the_pieces_as_they_are_now():
    state = position("D w", hp={(1, 0): 40})
    attack = Attack(state.piece(0), state.piece(1))
    play(state, "D0 life_leech w1 39")
    assert state.kill_chance(attack) == pytest.approx(0.8 * 13 / 15)


def test_an_earthquake_is_expected_to_take_a_quarter_from_all_enemies():
    state = position("M W w n")
    quake = Cast(state.piece(0), "earthquake")
    assert (state.expected_damage(quake), state.kill_chance(quake)) == (25 + 30, 0)


def test_a_harmless_action_has_one_outcome_and_no_damage():
    state = position("M . w")
    mage = state.piece(0)
    for action in (Move(mage, (1, 0)), Defend(mage), Cast(mage, "heal")):
        assert state.outcomes(action) == state.forecast(action) == [(1, state.after(action))]
        assert state.expected_damage(action) == state.kill_chance(action) == 0


@pytest.mark.parametrize("method", ["outcomes", "forecast"])
def test_an_illegal_action_has_no_outcomes(method):
    state = position("M . w")
    with pytest.raises(IllegalAction, match="only adjacent"):
        getattr(state, method)(state.parse_action("M0 attack w1"))


def test_a_forecast_has_the_kill_and_the_average_wound_otherwise():
    state = position("M w w", hp={(1, 0): 56})
    (lives, wounded), (dies, fallen) = state.forecast(state.parse_action("M0 lightning w1"))
    assert (lives, dies) == pytest.approx((31 / 41, 10 / 41))
    assert (hp(wounded, 1), hp(fallen, 1)) == (56 - 40, 0)
    assert wounded.piece(0).mp == fallen.piece(0).mp == 60
    assert wounded.to_move == fallen.to_move == 1


@pytest.mark.parametrize("doubled", [(), "double_dmg"])
@pytest.mark.parametrize("left", [1, 2, 15, 24, 25, 38, 39, 40, 41, 79, 80, 100])
@pytest.mark.parametrize("text", ["N0 attack w1", "W2 attack w1", "A3 magic_arrow w1"])
def test_a_forecast_agrees_with_the_exact_odds(text, left, doubled):
    statuses = dict.fromkeys([(0, 0), (2, 0), (3, 0)], doubled)
    state = position("N w W A w", hp={(1, 0): left}, statuses=statuses)
    exact = wounds(state, text)
    rough = {left - hp(after, 1): odds for odds, after in state.forecast(state.parse_action(text))}
    assert sum(rough.values()) == pytest.approx(1)
    assert rough.get(left, 0) == pytest.approx(exact.get(left, 0))
    means = [sum(wound * odds for wound, odds in one.items()) for one in (exact, rough)]
    assert abs(means[0] - means[1]) <= 1


def test_the_odds_of_something_that_is_no_action_are_refused():
    state = position("M . w")
    with pytest.raises(TypeError, match="action must be a Move, Attack, Defend or Cast, not 'M0"):
        state.expected_damage("M0 lightning w1")


def test_the_odds_of_a_misspelt_or_unfinished_cast_are_refused():
    state = position("M D w")
    mage, dark_mage, warrior = state.pieces
    mistakes = {
        "Did you mean 'lightning'": Cast(mage, "lightening", warrior),
        "needs a target": Cast(mage, "lightning"),
        "needs an amount": Cast(dark_mage, "life_leech", warrior),
    }
    for message, cast in mistakes.items():
        with pytest.raises(ValueError, match=message):
            state.expected_damage(cast)
