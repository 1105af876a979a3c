"""All that a bot can reach from a view or an event is immutable, or else its own."""

import copy
import functools
import importlib
import json
import pickle
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import pytest
from tiny_games import Orchard, Race, RaceState, Tricks

import battleboardz as bbz
from battleboardz.games import game_ids
from battleboardz.testing.sharing import shared_parts


@dataclass
class Bonus:
    steps: list


class Track:
    def __init__(self):
        self.pits = {3, 4}


class TabledState(RaceState):
    def _setup(self, dice):
        super()._setup(dice)
        self.prices = self.game.prices
        self.track, self.trail = Track(), np.zeros(3)

    def _play(self, action, dice):
        self._tell("", nested=(self.places,), track=self.track, trail=self.trail)
        self._tell("", names=self.prices.keys(), bonus=self.game.bonus)
        super()._play(action, dice)


class Tabled(Race):
    """A game with every sort of table."""

    state_class = TabledState
    prices = bbz.Option({"oats": [1, 2]})
    lanes = bbz.Option([[1], [2]])
    COLOURS = ["red"]  # noqa: RUF012

    def _prepare(self):
        self.grid = [[0, 0], [0, 0]]
        self.pair = ({"a": 1}, deque([[1]]))
        self.odds = np.ones(4)
        self.bonus = Bonus([1])
        self.track = Track()
        self.seen = defaultdict(list)
        self.window = MappingProxyType({"row": [1]})
        self.loop = []
        self.loop.append(self.loop)
        self.lock = threading.Lock()

    @functools.cached_property
    def routes(self):
        return [[0, 1]]


BUILT_IN = [
    bbz.make("boardz", max_turns=40),
    bbz.make(
        "battlefield", width=8, height=8, knights=2, peasants=2, rounds=8, points={"knight": 9}
    ),
    bbz.make("squares", max_rounds=25),
    bbz.make("commander", rival_race="apes", card_round=2, max_rounds=4),
]


def test_every_built_in_game_is_walked():
    assert sorted(game.id for game in BUILT_IN) == sorted(game_ids())


@pytest.mark.parametrize("game", [*BUILT_IN, Tabled(), Orchard(), Tricks()], ids=lambda one: one.id)
def test_views_and_events_share_nothing_mutable_with_the_referee(game):
    state, given = game.new(1), {}
    while not state.over:
        action = state.random_action()
        event = state._bbz_play_watched(action).seen_by(0)
        kind = state._label(action), *event.details
        if kind not in given:
            view = state.view(state.to_move)
            given[kind] = event, view, view.legal_actions()[:3], getattr(view, "kinds", None)
    ending = state.view(1)
    assert shared_parts([given, ending, ending.sample()], "given", state) == []
    assert shared_parts(ending, "view", state.view(0)) == []
    assert shared_parts(ending.game, "game", game.new(2).view(1)) == []
    if game.id != "tabled":
        loaded, again = (pickle.loads(pickle.dumps(ending)) for _ in range(2))
        assert shared_parts(loaded, "loaded", again) == []


def test_the_walk_finds_what_is_shared():
    state = Tabled().new()
    found = shared_parts(state.game, "game", state)
    names = "COLOURS bonus grid lanes loop odds prices routes seen track pair[0] pair[1] "
    assert set(found) == {f"game.{name}" for name in (names + "window['row']").split()}


@pytest.mark.parametrize("id", game_ids())
def test_the_tables_that_a_games_package_exports_are_immutable(id):
    package = importlib.import_module(f"battleboardz.games.{id}")
    exports = tuple(getattr(package, name) for name in package.__all__)
    data = tuple(one for one in exports if type(one).__module__ != "typing")
    assert shared_parts(data, "exports", data) == []


def test_a_bot_that_edits_the_race_changes_no_game():
    class Shopper(bbz.Ruler):
        def start(self, state):
            state.game.race["standard"].pop("mine")

        def decide(self, state):
            assert "mine" not in state.game.race["standard"]
            return bbz.EndTurn()

    game = bbz.make("commander", max_rounds=1)
    for seed in range(2):
        bbz.play(game, [Shopper, Shopper], seed)
    state = game.new()
    state.apply(bbz.EndTurn())
    assert [piece.kind for piece in state.view(0).mine].count("mine") == 1


def test_a_seats_game_reads_like_the_real_one():
    game = Tabled(lanes=[[7]])
    seen = game.new().view(0).game
    assert (seen, hash(seen), repr(seen)) == (game, hash(game), repr(game))
    assert (seen.options, seen.lanes, seen.grid) == (game.options, [[7]], game.grid)
    assert json.dumps(seen.prices) == '{"oats": [1, 2]}'
    assert seen.loop[0] is seen.loop
    assert pickle.loads(pickle.dumps(seen)) == copy.deepcopy(seen) == game
    assert seen.new().view(1).game.lanes == [[7]]
    with pytest.raises(AttributeError, match="immutable"):
        seen.grid = []


def test_objects_with_no_equality_in_a_table_stay_the_same_objects():
    """They may be the game's actions, and the referee would refuse a copy."""

    class Stepper(Race):
        def _prepare(self):
            self.steps = [Track(), Track()]

    game = Stepper()
    assert game.new().view(0).game.steps == game.steps
