"""PettingZoo's environments: its own, and a user's module."""

import itertools
import pickle
import sys

import pytest

import battleboardz as bbz
from battleboardz.core.errors import InputError

pettingzoo = pytest.importorskip("pettingzoo")

QUICK = ["--games", 2, "--workers", 1, "--out", "out"]
# Each round pays each agent the number that it names. The agent "a" leaves after the first round,
# and the mask, which is in the info, forbids the highest number in the second.
NUMBERS = """
    import numpy as np
    from gymnasium.spaces import Box, Discrete
    from pettingzoo import ParallelEnv
    from pettingzoo.utils import parallel_to_aec

    BONUS = 0

    class Numbers(ParallelEnv):
        metadata = {"name": "numbers"}
        possible_agents = ["a", "b"]
        render_mode = None

        def __init__(self, rounds, smooth):
            self.rounds, self.space = rounds, Box(0, 1) if smooth else Discrete(3, start=1)

        def action_space(self, agent):
            return self.space

        def observation_space(self, agent):
            return Discrete(9)

        def reset(self, seed=None, options=None):
            self.agents, self.round = ["a", "b"], 0
            return {"a": 0, "b": 0}, {"a": {}, "b": {}}

        def step(self, actions):
            assert list(actions) == self.agents
            self.round += 1
            done = {one: one == "a" or self.round == self.rounds for one in actions}
            self.agents = [one for one in actions if not done[one]]
            info = {"action_mask": np.array([1, 1, self.round != 1])}
            rewards = {one: number + BONUS for one, number in actions.items()}
            every = lambda value: dict.fromkeys(actions, value)
            return every(self.round), rewards, done, every(False), every(info)

    def parallel_env(rounds=3, smooth=False):
        return Numbers(rounds, smooth)

    def in_turns(rounds=3):
        return parallel_to_aec(Numbers(rounds, False))
"""


class Highest(bbz.Ruler):
    def decide(self, state):
        return max(state.legal_actions())


@pytest.fixture
def numbers(project, monkeypatch):
    project.write("numbers_env.py", NUMBERS)
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield "pettingzoo:numbers_env"
    sys.modules.pop("numbers_env", None)


def make(name, **options):
    return bbz.make(f"pettingzoo:classic/{name}", **options)


def test_a_game_follows_the_environment_s_rules():
    state = make("tictactoe").new()
    for action in (0, 3, 1, 4):
        state.apply(action)
    view = state.view(0)
    assert view.legal_actions() == [2, 5, 6, 7, 8]
    assert view.observation["action_mask"].sum() == 5
    assert view.to_array().shape == (3, 3, 2)
    assert str(view).splitlines()[1:] == ["x x .", "o o .", ". . ."]
    with pytest.raises(TypeError, match="cannot be searched"):
        view.after(2)
    state.apply(2)
    assert (state.outcome.scores, state.game.rank_by) == ((1, -1), "outcome")


@pytest.mark.parametrize(("name", "options"), [("connect_four", {}), ("go", {"board_size": 5})])
def test_random_bots_finish_a_game(name, options):
    record = bbz.play(make(name, **options), ["Random"] * 2, seed=1)
    assert sorted(record.outcome.scores) == [-1, 1]


def test_a_round_s_choices_are_hidden_until_all_are_made():
    game = make("rps", max_cycles=2)
    rock, paper = game.new(), game.new()
    rock.apply(0)
    paper.apply(1)
    assert pickle.dumps(rock.view(1)) == pickle.dumps(paper.view(1))
    for action in (1, 2, 1):  # paper beats rock, and scissors beat paper
        rock.apply(action)
    assert rock.outcome[1:] == ((0, 0), "truncated")
    assert game.rank_by == "score"


@pytest.mark.parametrize("function", ["", ":in_turns"])
def test_a_user_s_module_plays_with_its_masks_and_agents_that_leave(numbers, function):
    record = bbz.play(bbz.make(numbers + function, rounds=4), [Highest, Highest])
    assert record.outcome.scores == (3, 3 + 2 + 3 + 3)


def test_an_id_that_a_program_has_registered_plays(numbers, monkeypatch):
    monkeypatch.setattr(pettingzoo, "parallel_registry", registry := {})
    entry_point = "numbers_env:parallel_env"
    registry["mine/numbers-v0"] = pettingzoo.EnvSpec("mine/numbers-v0", entry_point, {"rounds": 2})
    assert bbz.play("pettingzoo:mine/numbers-v0", [Highest, Highest]).outcome.scores == (3, 5)


def test_actions_that_are_not_discrete_are_refused(numbers):
    with pytest.raises(InputError, match="its action space is a Box, and only Discrete will do"):
        bbz.make(numbers, smooth=True)


@pytest.mark.parametrize("name", ["leduc_holdem", "texas_holdem"])
def test_deals_that_differ_only_in_the_rival_s_cards_look_alike(name):
    pytest.importorskip("rlcard")
    game, seen = make(name), {}
    for seed in itertools.count():
        state = game.new(seed)
        own, rival = (str(state.view(seat).to_array()) for seat in (0, 1))
        twin, twin_s_rival = seen.setdefault((own, state.to_move), (state, rival))
        if twin_s_rival != rival:
            break
    one, other = (each.view(0).copy(seed=0) for each in (state, twin))
    assert one == other
    for form in (str, pickle.dumps, lambda view: view.to_dict()):
        assert form(one) == form(other)


@pytest.mark.slow
def test_a_tournament_is_the_same_when_isolated_and_replays(project):
    command = ["tournament", "Random", "Random", "--game", "pettingzoo:classic/leduc_holdem-v4"]
    project.bbz(*command, *QUICK, "--fail-on-forfeit")
    rows = project.rows("out/games.csv")
    project.bbz(*command, *QUICK, "--isolate")
    assert project.rows("out/games.csv") == rows
    project.bbz("replay", "out", rows[0]["game_id"], "--boards")


@pytest.mark.slow
def test_an_edit_to_a_user_s_module_ends_the_reuse_of_its_games(project):
    project.write("numbers_env.py", NUMBERS)
    command = ["tournament", "Random", "Random", "--game", "pettingzoo:numbers_env", *QUICK]
    project.bbz(*command, "--isolate")
    first = project.rows("out/games.csv")[0]
    project.bbz("replay", "out", first["game_id"])
    project.write("numbers_env.py", NUMBERS.replace("BONUS = 0", "BONUS = 10"))
    project.bbz(*command, "--isolate")
    assert float(project.rows("out/games.csv")[0]["score_1"]) == float(first["score_1"]) + 10
