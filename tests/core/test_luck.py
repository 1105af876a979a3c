import dataclasses
from collections import Counter
from statistics import fmean, stdev

import pytest
from lucky_games import Race, Racer

import battleboardz as bbz
from battleboardz.api import paired_games
from battleboardz.core.dice import Dice
from battleboardz.core.errors import LuckError
from battleboardz.core.faults import Fault
from battleboardz.core.luck import GameLuck, spread_dice
from battleboardz.core.summary import GameResult, Luck, Summary
from battleboardz.games.boardz.odds import EveryRoll


def race(seed=0, bots=(Racer, Racer), opening=0, **options):
    return bbz.play(Race(**options), bots, seed, opening=opening)


def test_spread_dice_show_each_face_once_and_each_is_fair():
    source, pairs = Dice(1), Counter()
    for _ in range(900):
        rolls = [(dice.roll(1, 6), dice.roll(1, 6)) for dice in spread_dice(source, 6)]
        assert [sorted(faces) for faces in zip(*rolls, strict=True)] == [[1, 2, 3, 4, 5, 6]] * 2
        pairs[rolls[-1]] += 1
    assert len(pairs) == 36
    assert sum((count - 25) ** 2 / 25 for count in pairs.values()) < 67  # χ²(35) at 0.1%


def test_the_last_die_is_as_lucky_as_its_faces_say():
    for seed in range(12):
        record = race(seed, [bbz.bot(Racer, safe=1), Racer], rounds=1)
        face = record.outcome.scores[1]
        won = (face > 3) + (face == 3) / 2  # three faces win against the safe 3, and one draws
        luck = GameLuck(record)
        assert list(luck.by_action) == [1]
        assert luck.total == pytest.approx([3.5 / 6 - won, won - 3.5 / 6])


@pytest.mark.parametrize("judge", ["sound", "wild", "broken"])
def test_over_all_faces_luck_sums_to_zero_whatever_the_judge(judge):
    game, by_face = Race(judge=judge), {}
    for seed in range(40):
        meter = game._bbz_luck_meter(seed)
        luck = meter.measure("roll")
        by_face[meter.state.totals[0]] = luck[0]
    assert len(by_face) == 6
    assert max(by_face.values()) > 0.01
    assert sum(by_face.values()) == pytest.approx(0, abs=1e-12)
    assert ("an odd total" in meter.failure) == (judge == "broken")


@pytest.mark.slow
def test_every_blow_of_battleboardz_has_no_luck_on_average_and_is_near_the_judge_s():
    record = bbz.play("boardz", ["Brawler", "Random"], seed=3)
    state, blows, missed, whole = record.game.new(3), Counter(), 0.0, 0.0
    for action in record.actions:
        for one in [action, *state.legal_actions()[-1:]]:
            kind = state._label(one), len(state.outcomes(one))
            if kind[1] > 1 and not blows[kind] and blows.total() < 12:
                blows[kind] += 1
                rolls = list(every_roll(state, one))
                assert sum(p * luck for p, luck, _ in rolls) == pytest.approx(0, abs=1e-12)
                again = every_roll(state, one, after_another=True)
                assert sum(p * luck for p, luck, _ in again) == pytest.approx(0, abs=1e-12)
                mean = sum(p * chance for p, _, chance in rolls)
                missed += sum(p * (chance - mean - luck) ** 2 for p, luck, chance in rolls)
                whole += sum(p * (chance - mean) ** 2 for p, _, chance in rolls)
        state.apply(action)
    assert blows.total() >= 6
    assert missed < whole / 5


def every_roll(state, action, after_another=False):
    """The probability, seat 0's luck and its win chance, for each way that the dice can fall."""
    dice = EveryRoll()
    while True:
        meter = state.game._bbz_luck_meter(0)
        if after_another:  # like a sword's second blow, it may be valued as the first was
            meter.state = state.copy(0)
            meter.measure(action)
        meter.state = state.copy(0)
        meter.state._bbz_dice = dice
        luck = meter.measure(action)
        yield dice.probability, luck[0], meter.state.win_chances()[0]
        if not dice.next_path():
            return


@pytest.mark.slow
def test_the_cards_of_battle_squares_are_rolls_too_and_luck_follows_the_result():
    games = [bbz.play("squares", ["Greedy", "Greedy"], seed) for seed in range(40)]
    luck = [GameLuck(record).total[0] for record in games]
    wins = [record.outcome.ranks[0] == 1 for record in games]
    assert abs(fmean(luck)) < 3 * stdev(luck) / 40**0.5
    assert stdev(win - one for win, one in zip(wins, luck, strict=True)) < 0.8 * stdev(wins)


def test_what_a_bot_rolls_on_its_copies_is_no_luck():
    class Fisher(Racer):
        def decide(self, state):
            while state.after("roll").totals[state.seat] < state.totals[state.seat] + 6:
                pass
            state.apply("roll")
            return "roll"

    assert GameLuck(race(5, [Fisher, Racer])).by_action == GameLuck(race(5)).by_action


def test_the_opening_is_left_out_and_measuring_ends_at_a_forfeit():
    record = race(2, opening=3)
    assert list(GameLuck(record).by_action) == [3, 4, 5, 6, 7]
    failed = dataclasses.replace(record, _faults=[Fault(1, 3, 5, "error", "")])
    before = {index: luck for index, luck in GameLuck(record).by_action.items() if index < 5}
    assert GameLuck(failed).by_action == before


def test_rules_with_dice_of_their_own_are_refused():
    with pytest.raises(LuckError, match="add --no-luck"):
        list(map(GameLuck, [race(seed, stray_dice=True) for seed in range(30)]))


def result(seats, luck):
    ones = (1,) * len(seats)
    summary = Summary(ones, ones, "", 1, 1, 0, ones, ones, ones, False, (), (), Luck("v", luck))
    return GameResult(0, 0, seats, summary, False)


def test_a_bot_s_luck_is_that_of_its_seats_in_the_units_of_its_points():
    luck = (0.3, -0.1, 0.0, -0.2)
    assert paired_games.luck([result((1, 0), (0.25, -0.25))], 0) == -0.25
    # Alone among four, a bot takes all the points as the winner, and else a third on average.
    assert paired_games.luck([result((0, 1, 1, 1), luck)], 0) == pytest.approx(0.3 * 2 / 3)
    team_game = result((0, 1, 0, 1), luck).by_side(((0, 2), (1, 3)))
    assert paired_games.luck([team_game], 1) == pytest.approx(-0.3)
    assert paired_games.luck([result((0, 1, 0, 1), luck), result((1, 0, 1, 0), luck)], 0) == 0
