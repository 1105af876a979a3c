"""BattleBoardz's quick rulers: what each strategy does, and how they fare."""

import itertools
import pickle

import pytest
from matches import play, points

from battleboardz.games.boardz import Attack, BattleBoardz, Cast, Defend, Move
from battleboardz.rulers import Random
from battleboardz.rulers.boardz import Brawler, Greedy, Warlock
from battleboardz.testing import decision, position

QUICK = [Greedy, Warlock, Brawler]
SET_UPS = [
    {"mode": "king"},
    {"size": "medium", "shuffle": True},
    {"size": "large", "mode": "king", "shuffle": True},
    {"layout": "Aa"},
    {"layout": "A.../...a"},
    {"layout": "MDAWNnwadm"},
    {"layout": "KW/NA/na/wk", "mode": "king"},
    {"layout": "K......k", "mode": "king"},
    {"layout": "D/./././././w"},
]


def test_greedy_moves_to_strike_in_the_same_turn():
    state = position("N . . . w")
    knight, warrior = state.pieces
    assert decision(Greedy, state) == [Move(knight, (2, 0)), Attack(knight, warrior)]


def test_greedy_steps_back_to_use_its_bow():
    state = position(". A w", mp={(1, 0): 0})
    archer, warrior = state.pieces
    assert decision(Greedy, state) == [Move(archer, (0, 0)), Attack(archer, warrior)]


def test_greedy_walks_towards_an_enemy_out_of_reach():
    state = position(". W . . . w")
    warrior = state.at((1, 0))
    assert decision(Greedy, state) == [Move(warrior, (2, 0)), Defend(warrior)]


@pytest.mark.parametrize(("kill_bonus", "victim"), [(0, (2, 0)), (100, (0, 0))])
def test_the_kill_bonus_weighs_a_kill_against_more_damage(kill_bonus, victim):
    state = position("a N m", hp={(0, 0): 3})
    (attack,) = decision(Greedy, state, kill_bonus=kill_bonus)
    assert attack.target.pos == victim


@pytest.mark.parametrize(("mana_price", "spell"), [(0, "lightning"), (0.5, "fireball")])
def test_the_mana_price_weighs_a_cheap_spell_against_a_strong_one(mana_price, spell):
    (cast,) = decision(Greedy, position("M . . . . a"), mana_price=mana_price)
    assert cast.spell == spell


def test_warlock_rests_for_mp_where_greedy_would_march():
    state = position("M W . . . . w", mp={(0, 0): 10})
    assert decision(Warlock, state) == [Defend(state.at((0, 0)), 9)]
    assert isinstance(decision(Greedy, state)[0], Move)


def test_warlock_heals_a_mage_in_danger():
    state = position("M . . . a", hp={(0, 0): 20})
    assert decision(Warlock, state) == [Cast(state.at((0, 0)), "heal")]


def test_brawler_opens_by_draining_the_mage():
    (cast,) = decision(Brawler, BattleBoardz().new())
    assert (cast.spell, cast.target.kind) == ("mind_drain", "mage")


@pytest.mark.parametrize("ruler", QUICK)
def test_a_subclass_may_hand_over_in_the_middle_of_a_turn(ruler):
    class Restless(ruler):
        def decide(self, state):
            moves = state.legal_actions(Move)
            return self.rng.choice(moves) if moves else super().decide(state)

    assert play(BattleBoardz(max_turns=60), [Restless, ruler], 1).state.over


@pytest.mark.parametrize("ruler", QUICK)
def test_a_ruler_survives_pickling(ruler):
    state = BattleBoardz().new()
    assert pickle.loads(pickle.dumps(ruler())).decide(state) == ruler().decide(state)


@pytest.mark.parametrize("options", SET_UPS, ids=str)
@pytest.mark.parametrize("ruler", QUICK)
def test_every_set_up_is_played_legally_and_repeatably(ruler, options):
    game = BattleBoardz(max_turns=80, **options)
    assert play(game, [Random, ruler], 3).actions == play(game, [Random, ruler], 3).actions


@pytest.mark.compiled
@pytest.mark.parametrize("mode", ["normal", "king"])
@pytest.mark.parametrize("size", ["small", "medium", "large"])
@pytest.mark.parametrize("ruler", QUICK)
def test_random_is_beaten_over_95_times_in_100(ruler, size, mode):
    assert points(BattleBoardz(mode=mode, size=size), ruler, Random, 60) > 0.95


@pytest.mark.compiled
@pytest.mark.parametrize("pair", list(itertools.combinations_with_replacement(QUICK, 2)))
def test_under_a_tenth_of_games_reach_the_turn_limit(pair):
    reasons = [play(BattleBoardz(), pair, seed).state.outcome.reason for seed in range(100)]
    assert reasons.count("turn_limit") < 10
