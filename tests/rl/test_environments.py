"""The environments, and `Policy`."""

import random
import sys
import warnings

import numpy as np
import pytest
from round_games import Auction, Dilemma, Guess
from team_games import Adder, Nim, Relay, Taker
from tiny_games import Orchard, Pick, Race

import battleboardz as bbz
from battleboardz import rl
from battleboardz.arena.errors import RunError
from battleboardz.core.errors import InputError
from battleboardz.games.battlefield import Attack
from battleboardz.rulers import Random

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

SMALL = {
    "boardz": bbz.make("boardz", layout="AW../..wa", max_turns=12),
    "squares": bbz.make("squares", players=3, board="SBRBXBRBXBRE"),
    "battlefield": bbz.make("battlefield", width=6, height=5, knights=2, peasants=1, rounds=4),
}
each_game = pytest.mark.parametrize("game", SMALL.values(), ids=SMALL)


def numbered(base, actions, to_array=None, **options):
    """A game of the support's with `_all_actions`, and perhaps its own `to_array`."""
    members = {"_all_actions": lambda self: actions}
    if to_array is not None:
        members["state_class"] = type("Arrayed", (base.state_class,), {"to_array": to_array})
    return type(base.__name__, (base,), members)(**options)


def choose(observation, mask):
    """Pick a legal index by the observation, so that any difference in it changes the game."""
    legal = np.flatnonzero(mask)
    return legal[random.Random(observation.tobytes()).randrange(len(legal))]


def episode(env, seed=None, act=choose):
    """Play one, and return what was shown before each step, the rewards, and the last step."""
    observation, first = env.reset(seed=seed)
    shown, rewards = [], []
    while True:
        mask = env.action_masks()
        shown.append((observation.tobytes(), mask.tobytes()))
        observation, reward, terminated, truncated, info = env.step(act(observation, mask))
        rewards.append(reward)
        if terminated or truncated:
            return shown, rewards, first | info | {"terminated": terminated, "truncated": truncated}


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
def test_the_libraries_own_checks_pass(name):
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import api_test, seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(rl.gym_env(name, "Random"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it frowns on any observation that holds a mask
        api_test(rl.pettingzoo_env(SMALL[name]), num_cycles=100)
        seed_test(lambda: rl.pettingzoo_env(name), num_cycles=20)


@each_game
@pytest.mark.parametrize("opponent", ["Random", "Greedy"])
def test_a_policy_sees_what_the_environment_showed_and_plays_the_same_game(game, opponent):
    class Noting(rl.Policy):
        def act(self, observation, mask):
            seen.append((observation.tobytes(), mask.tobytes()))
            return choose(observation, mask)

    env = rl.gym_env(game, opponent)
    for seed in (3, None):
        seen, bots = [], [opponent] * game.players
        shown, rewards, info = episode(env, seed)
        bots[info["seat"]] = Noting
        outcome = bbz.play(game, bots, info["seed"]).outcome
        assert seen == shown
        mine = outcome.ranks[info["seat"]]
        lead = sum(np.sign(rank - mine) for rank in outcome.ranks)
        assert rewards == [0] * (len(shown) - 1) + [lead / (game.players - 1)]
        assert (info["reason"], info["result"]) == (outcome.reason, rewards[-1])


class Unruly(bbz.Ruler):
    def decide(self, state):
        legal = state.legal_actions()
        return legal[(random.randrange(99) + np.random.randint(99)) % len(legal)]


def test_a_seed_repeats_episodes_and_the_trainer_s_generators_are_left_alone():
    env = rl.gym_env(numbered(Race, [1, 2, "roll"], goal=6), [Unruly, "Random"])
    random.seed(5)
    np.random.seed(5)
    first, again = ([episode(env, seed) for seed in [1, *[None] * 11]] for _ in range(2))
    assert first == again
    draws = {(info["seat"], info["opponent"]) for _, _, info in first}
    assert draws == {(seat, name) for seat in (0, 1) for name in ("Unruly", "Random")}
    assert random.random() == random.Random(5).random()
    assert np.random.rand() == np.random.RandomState(5).rand()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "mode"), [("boardz", "NextStep"), ("squares", "SameStep"), ("battlefield", "Disabled")]
)
def test_the_vector_environment_is_gymnasium_s_vector_of_single_ones(name, mode):
    from gymnasium.utils.env_checker import data_equivalence

    arguments = SMALL[name], ["Random", Unruly]
    ours = rl.vector_env(*arguments, 2, autoreset_mode=mode)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: rl.gym_env(*arguments)] * 2, autoreset_mode=mode
    )
    given, endings = [(ours.reset(seed=4), theirs.reset(seed=4))], 0
    for step in range(25):
        masks = ours.action_masks()
        assert (masks == theirs.call("action_masks")).all()
        actions = np.array(list(map(choose, given[-1][0][0], masks)))
        actions[0] = -1 if step == 3 else actions[0]
        given.append((ours.step(actions), theirs.step(actions)))
        ended = given[-1][0][2] | given[-1][0][3]
        endings += ended.sum()
        if mode == "Disabled" and ended.any():
            given.append([env.reset(options={"reset_mask": ended}) for env in (ours, theirs)])
    assert endings > 1
    for one, other in given:  # compared last, so that an array that was used again would show
        assert data_equivalence(one, other, exact=True)


def test_a_turn_limit_is_a_truncation_and_terminates_too_if_it_gives_a_result():
    def ending(game, act):
        _, rewards, info = episode(rl.gym_env(game, seat=0), 0, act)
        return rewards[-1], info["terminated"], info["truncated"]

    assert ending(bbz.make("boardz", max_turns=2), choose) == (0, False, True)
    save = 1  # so that the opponent's roll wins
    assert ending(bbz.make("squares", max_rounds=1), lambda *_: save) == (-1, True, True)
    assert ending(SMALL["battlefield"], choose)[1:] == (True, False)


def test_a_truncation_is_shaped_as_the_same_step_of_a_longer_game_is():
    def lead(view):
        return view.over + sum(piece.hp for piece in view.mine) / 100

    def rewards(max_turns):
        game = bbz.make("boardz", layout="W......./......../w.......", max_turns=max_turns)
        return episode(rl.gym_env(game, seat=0, shaping=lead, gamma=0.9), 0, defend)[1]

    def defend(_, mask):
        return 26

    assert rewards(2) == rewards(4)[:1] == [pytest.approx(0.9 * 1 - 1)]


@pytest.mark.parametrize(("index", "why"), [(0, "cannot move to"), (10**30, "from 0 to")])
def test_an_illegal_index_loses_or_with_strict_raises_and_changes_nothing(index, why):
    *_, rewards, info = episode(rl.gym_env(SMALL["boardz"]), 0, lambda *_: index)
    assert (rewards, info["reason"], info["terminated"]) == ([-1], "illegal", True)
    assert why in info["fault"]
    env = rl.gym_env(SMALL["boardz"], strict=True)
    env.reset(seed=0)
    before = env.render()
    with pytest.raises(bbz.IllegalAction, match=why):
        env.step(index)
    assert env.render() == before
    assert before.startswith("Turn")


def test_a_strict_vector_steps_no_game_if_one_index_is_illegal():
    env = rl.vector_env(SMALL["boardz"], "Random", 2, strict=True)
    env.reset(seed=0)
    before = env.render()
    with pytest.raises(bbz.IllegalAction):
        env.step([env.action_masks()[0].argmax(), 0])
    with pytest.raises(ValueError, match="2 whole numbers"):
        env.step([1.0, 2.0])
    assert env.render() == before


@pytest.mark.parametrize("name", ["squares", "battlefield"])
def test_an_array_that_was_given_out_never_changes(name):
    env = rl.gym_env(name, seat=0)
    kept = env.reset(seed=0)[0], env.action_masks()
    before = [array.copy() for array in kept]
    for seed in range(1, 4):
        env.reset(seed=seed)
        env.step(env.action_masks().argmax())
        own = np.ones(env.action_space.n, bool)
        assert env.action_masks(own) is own
        assert (own == env.action_masks()).all()
    assert all(map(np.array_equal, kept, before))


def test_an_episode_that_has_ended_needs_a_reset():
    env = rl.gym_env(SMALL["boardz"])
    episode(env, 0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("shaping", [0.5, lambda view: view.turn * (1 + view.seat)])
def test_discounted_shaping_adds_up_to_a_constant_of_the_start(shaping):
    game = SMALL["battlefield"]
    _, rewards, info = episode(rl.gym_env(game, shaping=shaping, gamma=0.9, seat=0), 2)
    start = (
        shaping(game.new(2).view(0)) if callable(shaping) else game.new(2).win_chances()[0] - 0.5
    )
    total = sum(reward * 0.9**step for step, reward in enumerate(rewards))
    assert all(rewards[1:-1])
    assert total == pytest.approx(info["result"] * 0.9 ** (len(rewards) - 1) - start)


def test_an_opponent_s_list_is_played_by_the_referee_s_rule():
    class Lister(bbz.Ruler):
        def decide(self, state):
            return [Pick(19), Pick(19), "pick 18", Pick(99)]

    actions = [bbz.EndTurn(), *map(Pick, range(20))]
    env = rl.gym_env(numbered(Orchard, actions, lambda self: self._scores()), Lister, seat=1)
    assert env.reset(seed=0)[0].tolist() == [37, 0]


def test_an_opponent_s_fault_is_told_and_earns_nothing():
    class Clumsy(bbz.Ruler):
        def decide(self, state):
            raise KeyError("dropped the baton")

    game = numbered(Relay, [0, 1, 2])
    env = rl.gym_env(game, Clumsy, seat=0)
    with pytest.warns(RuntimeWarning, match="On seed 7, Clumsy forfeits in turn 2") as told:
        endings = [episode(env, 7), episode(env)]
    assert len(told) == 1
    for _, rewards, info in endings:
        assert (rewards, info["reason"], info["truncated"]) == ([0], "opponent_fault", True)
        assert "dropped the baton" in info["fault"]
    with pytest.raises(RunError, match="dropped the baton"):
        episode(rl.gym_env(game, Clumsy, seat=0, strict=True), 7)


def test_games_that_end_before_the_learner_s_first_move_are_passed_over():
    game, taker = numbered(Nim, [1, 2, 3], stones=3), bbz.bot(Taker, most=3)
    env = rl.gym_env(game, taker)
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(8)} == {0}
    with pytest.raises(RunError, match="100 games in a row ended before the learner's first move"):
        rl.gym_env(game, taker, seat=1).reset()


def test_the_learner_plays_all_of_its_team_s_seats():
    env = rl.gym_env(numbered(Relay, [0, 1, 2], luck=0), bbz.bot(Adder, adds=1), seat=3)
    shown, rewards, _ = episode(env, 0, lambda *_: 2)
    assert [np.frombuffer(seen, np.float32)[0] for seen, _ in shown] == [1, 3, 1, 3]
    assert rewards == [0, 0, 0, 1]


def test_a_seat_that_is_out_waits_for_the_game_s_end():
    class Hunter(bbz.Ruler):
        def decide(self, state):
            return state.legal_actions(Attack)

    game = bbz.make("battlefield", players=3, layout="P0K1../...C2", rounds=5)
    _, rewards, info = episode(rl.gym_env(game, Hunter, seat=0), 0, lambda _, mask: len(mask) - 1)
    assert (rewards, info["reason"]) == ([-0.5], "rounds")  # it ties with one, and loses to one


def test_a_scored_game_pays_its_score_and_no_choice_of_a_round_shows():
    class Defector(bbz.Ruler):
        def decide(self, state):
            return "D"

    def to_array(self):
        return [*self.points, len(self._bbz_choices)]

    env = rl.gym_env(numbered(Dilemma, "CD", to_array, rounds=3), Defector, seat=1)
    shown, rewards, _ = episode(env, 0, lambda *_: 1)
    assert [np.frombuffer(seen, np.float32).tolist() for seen, _ in shown] == [
        [points, points, 0] for points in range(3)
    ]
    assert rewards == [0, 0, 3]


def test_alone_it_needs_no_opponent_and_quitting_costs_more_than_playing_on():
    class Toll(Race.state_class):
        def _scores(self):
            return [-self.turn]

    class Road(Race):
        players, state_class = 1, Toll

        def _all_actions(self):
            return [1, 2, "roll"]

    env = rl.gym_env(Road(goal=8), [])
    assert episode(env, 0, lambda *_: 1)[1] == [0, 0, 0, -4]
    assert episode(env, 0, lambda *_: 3)[2]["result"] <= -2 - 1  # 8 steps take two rolls at best


def test_self_play_pays_every_agent_and_masks_all_but_the_mover():
    env = rl.pettingzoo_env(numbered(Auction, [0, 1, 2, "cup", "vase"], lambda self: self.prizes))
    env.reset(seed=0)
    paid = {}
    for agent in env.agent_iter():
        seen, reward, terminated, *_ = env.last()
        movers = [one for one in env.agents if env.observe(one)["action_mask"].any()]
        assert movers == ([] if terminated else [agent])
        paid[agent] = reward
        bid = 2 if agent == "player_1" else 0
        env.step(None if terminated else bid if seen["action_mask"][bid] else 3)
    assert paid == {"player_0": -0.5, "player_1": 1, "player_2": -0.5}
    env.reset(seed=0)
    env.step(4)
    assert env.rewards == {"player_0": -1, "player_1": 0, "player_2": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "openspiel:tic_tac_toe",
        "openspiel:kuhn_poker",
        "openspiel:liars_dice",
        "openspiel:goofspiel(num_cards=3)",
        "openspiel:catch",
        "pettingzoo:classic/tictactoe-v3",
    ],
)
def test_in_a_library_s_game_a_policy_sees_the_same_too(name):
    pytest.importorskip("pyspiel")

    class Noting(rl.Policy):
        def act(self, observation, mask):
            seen.append((observation.tobytes(), mask.tobytes()))
            return choose(observation, mask)

        def decide(self, state):
            assert np.flatnonzero(state.action_mask()).tolist() == state.legal_actions()
            return super().decide(state)

    game, seen = bbz.make(name), []
    shown, _, info = episode(rl.gym_env(game, Random), 1)
    bbz.play(game, [Noting if seat == info["seat"] else Random for seat in range(game.players)], 1)
    assert seen == shown


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: rl.gym_env("commander"), "continuous"),
        (lambda: rl.gym_env("boardz", []), "needs an opponent"),
        (lambda: rl.gym_env("boardz", "Gredy"), "Did you mean 'Greedy'"),
        (lambda: rl.gym_env("boardz", shapeing=1), "Did you mean 'shaping'"),
        (lambda: rl.gym_env("boardz", shaping="lead"), "shaping must be"),
        (lambda: rl.gym_env("boardz", gamma=None), "gamma must be"),
        (lambda: rl.gym_env("boardz", seat=2), "from 0 to 1"),
        (lambda: rl.gym_env(numbered(Race, [1]), shaping=True), "no _win_chances"),
        (lambda: rl.vector_env("boardz", "Random", 0), "num_envs"),
        (lambda: rl.pettingzoo_env("boardz", seat=0), "takes no seat"),
        (
            lambda: episode(rl.gym_env(numbered(Guess, range(1, 6)), seat=0), 0),
            "shape never changes",
        ),
    ],
)
def test_wrong_input_is_refused_with_the_reason(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.slow
def test_files_and_programs_are_opponents_too(project, monkeypatch):
    project.write("bots/helper.py", "GAMES = []")
    project.write(
        "bots/counter.py",
        """
        from battleboardz import Ruler

        class Counter(Ruler):
            def start(self, state):
                import helper
                helper.GAMES.append(self)

            def decide(self, state):
                import helper
                assert helper.GAMES[-1] is self, "two games share a module"
                return state.random_action()
        """,
    )
    project.write(
        "first.py",
        """
        import json, sys
        for request in map(json.loads, sys.stdin):
            action = (request.get("legal_actions") or [None])[0]
            print(json.dumps({"id": request["id"], "action": action}), flush=True)
        """,
    )
    monkeypatch.chdir(project.folder)
    opponents = ["Counter", f'First=cmd:"{sys.executable}" -S first.py']
    env = rl.vector_env(SMALL["boardz"], opponents, 2, strict=True, move_time=None)
    met = set()
    for seed in range(0, 8, 2):  # each reset but the first abandons games in play
        met.update(env.reset(seed=seed)[1]["opponent"])
        for _ in range(5):
            env.step(env.action_masks().argmax(1))
    env.close()
    assert met == {"Counter", "First"}
    assert "helper" not in sys.modules
