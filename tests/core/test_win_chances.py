"""A user's game may write `_win_chances`, which the engine checks and keeps from doing harm."""

import math
import pickle
import random
import struct

import numpy as np
import pytest
from round_games import Guess, GuessState
from team_games import Relay, RelayState
from tiny_games import Race, RaceState, Tricks, TricksState

import battleboardz as bbz
from battleboardz.core.judges import JudgeError, has_judge, judge_version
from battleboardz.core.network import Network, odds
from battleboardz.core.teams import win_shares
from battleboardz.testing import check_game


def judged(hook, game=Race, state=RaceState):
    state_class = type("JudgedState", (state,), {"_win_chances": hook})
    return type("Judged", (game,), {"state_class": state_class})


def by_place(self):
    return [(1 + place) / (self.players + sum(self.places)) for place in self.places]


class PacedState(RaceState):
    _win_chances = by_place


class Paced(Race):
    state_class = PacedState


class FickleState(RaceState):
    def _win_chances(self):
        chance = random.random()
        return chance, 1 - chance


class Fickle(Race):
    state_class = FickleState


class ShortState(RaceState):
    def _win_chances(self):
        return [1.0]


class Short(Race):
    state_class = ShortState


class NosyState(TricksState):
    def _win_chances(self):
        first, second = (1 + sum(hand) for hand in self.hands)
        return first / (first + second), second / (first + second)


class Nosy(Tricks):
    state_class = NosyState


def test_a_game_without_a_judge_says_how_to_add_one():
    assert not has_judge(Race())
    assert judge_version(Race()) == ""
    with pytest.raises(JudgeError, match=r"Race has no judge.*_win_chances\(self\) on RaceState"):
        Race().new().win_chances()


def test_the_hook_gives_the_chances_until_the_result_does():
    state = Paced(goal=4).new()
    state.apply(2)
    assert has_judge(Paced)
    assert state.win_chances() == (0.75, 0.25)
    assert state.after(1).after(2).win_chances() == (1.0, 0.0)


def test_chances_in_32_bits_become_floats_that_sum_to_one():
    chances = judged(lambda self: np.full(3, 1 / 3, np.float32))(players=3).new().win_chances()
    assert chances == (1 / 3,) * 3
    assert {type(chance) for chance in chances} == {float}


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (0.5, "not a list of numbers"),
        (None, "not a list of numbers"),
        ({0: 0.5, 1: 0.5}, "not a list of numbers"),
        (["0.5", "0.5"], "not a list of numbers"),
        ([1.0], "its length is 1"),
        ([70, 30], "70 is not from 0 to 1"),
        ([-0.1, 1.1], "-0.1 is not from 0 to 1"),
        ([math.nan, 1], "nan is not from 0 to 1"),
        ([0.5, 0.4], "they sum to 0.9"),
    ],
)
def test_anything_but_chances_is_refused(given, why):
    with pytest.raises(JudgeError, match=rf"JudgedState._win_chances\(\) returned .*{why}"):
        judged(lambda self: given)().new().win_chances()


def test_a_teams_chance_is_shared_by_its_seats():
    game = judged(lambda self: [0.75, 0, 0, 0.25], Relay, RelayState)()
    assert game.new().win_chances() == (0.375, 0.125, 0.375, 0.125)


def test_a_draw_is_shared_by_sides_whatever_their_size():
    assert win_shares((), (1, 3, 1)) == (0.5, 0, 0.5)
    assert win_shares(((0,), (1, 2)), (1, 1, 1)) == (0.5, 0.25, 0.25)
    assert win_shares(((0,), (1, 2)), (3, 1, 1)) == (0, 0.5, 0.5)


def test_a_judge_that_plays_at_random_gives_one_answer_and_leaves_the_game_alone():
    def by_playouts(self):
        ranks = [self.playout().outcome.ranks[0] for _ in range(8)]
        self.places[0] = 99
        return ranks.count(1) / 8, ranks.count(2) / 8

    game = judged(by_playouts)(goal=9)
    asked, left = game.new(1), game.new(1)
    assert len({asked.win_chances() for _ in range(4)}) == 1
    assert [asked.view(0).playout() for _ in range(3)] == [left.view(0).playout() for _ in range(3)]


def test_the_hook_sees_no_cards_that_a_sample_dealt():
    hands = []
    game = judged(lambda self: hands.append(self.hands) or (0.5, 0.5), Tricks, TricksState)()
    state = game.new(1)
    state.view(0).sample().win_chances()
    state.win_chances()
    assert hands == [state.view(0).hands, state.hands]


def test_a_state_that_cannot_be_copied_is_judged_as_it_is():
    game = judged(lambda self: (0.25, 0.75), Guess, GuessState)()
    assert game.new().win_chances() == (0.25, 0.75)


def test_the_version_follows_the_judges_code():
    def version(text):
        return judge_version(judged(eval(f"lambda self: {text}")))

    assert version("(0.5, 0.5)") == version("(0.5, 0.5)") != version("(0.25, 0.75)")


class OlderState(RaceState):
    def _setup(self, dice):
        super()._setup(dice)
        self.win_chances = [3, 4]

    def _win_chances(self, seat):
        return self.win_chances[seat]


class Older(Race):
    state_class = OlderState


def test_a_game_that_uses_the_names_for_its_own_things_works_as_before():
    game = Older(goal=5)
    assert not has_judge(game)
    assert pickle.loads(pickle.dumps(game.new().view(1)))._win_chances(1) == 4
    assert bbz.play(game, ["Random", "Random"]).outcome.reason == "goal"
    check_game(game, games=1, positions=2)
    assert not has_judge(judged([0.5, 0.5]))


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (Short, "its length is 1"),
        (Fickle, "two answers for one position"),
        (Nosy, r"_win_chances\(\) raised TypeError on seat 0's view"),
    ],
)
def test_check_game_finds_a_faulty_judge(game, why):
    with pytest.raises(AssertionError, match=why):
        check_game(game, games=1, positions=2)


def test_check_game_passes_a_sound_judge():
    check_game(Paced(goal=6, players=3), games=1, positions=3)


def test_the_network_works_out_a_small_case():
    hidden = [[0.5, -1], [1, 0], [-2, 1]]  # the biases, and a row for each of two inputs
    rows = [*hidden, [0.25], [2], [4], *[[]] * 6]
    numbers = [number for row in rows for number in [*row, *[0] * (8 - len(row))]]
    network = Network("")
    network.load(b"2 8 8\n" + struct.pack(f"<{len(numbers)}e", *numbers))
    chances = network.chances([network.blank().fill([1.0, 0.5]), None, network.blank()])
    rating = 0.25 + 2 * (0.5 + 1 - 1) + 4 * max(0, -1 + 0.5)
    weight = math.exp(16 * math.asinh(rating / 16))
    assert chances == pytest.approx((weight / (1 + weight), 0, 1 / (1 + weight)))
    assert odds(-rating) == pytest.approx(1 / weight)
