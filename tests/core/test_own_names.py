"""A game's author may use any name that the docs do not, and is told of one that they do."""

import pickle

import pytest
from tiny_games import Race, RaceState, Tricks, TricksState

import battleboardz as bbz

FREE = ["_key", "_dice", "_notes", "_start", "_data", "_fields", "_view", "_mask", "_copies"]
HOOKS = ["_scores", "_secret", "_label", "_deal", "_end", "_tell", "_actions", "sample", "view"]


class Watcher(bbz.Ruler):
    def observe(self, event):
        pass

    def decide(self, state):
        return 2


class CrowdedState(RaceState):
    def _setup(self, dice):
        super()._setup(dice)
        for name in FREE:
            setattr(self, name, [name])


class Crowded(Race):
    state_class = CrowdedState

    def _prepare(self):
        self._identity = self._declared = self._chosen = self._position = "mine"


def test_undocumented_names_are_the_authors_own():
    game = Crowded(goal=5)
    state = game.new(1)
    for twin in (state.copy(), state.view(0).playout(), pickle.loads(pickle.dumps(state))):
        assert [getattr(twin, name) for name in FREE] == [[name] for name in FREE]
    assert state.to_dict()["_data"] == ["_data"]
    assert bbz.play(game, [Watcher, Watcher]).outcome.scores == (6, 4)
    assert (repr(game), game._identity) == ("Crowded(goal=5)", "mine")
    assert game != Crowded(goal=6)


def race_with(**state_attributes):
    return type("Odd", (Race,), {"state_class": type("OddState", (RaceState,), state_attributes)})


@pytest.mark.parametrize("name", HOOKS)
def test_data_in_the_place_of_a_states_method_is_refused(name):
    message = f"OddState has an attribute {name}, which hides the method"
    with pytest.raises(TypeError, match=message):
        race_with(_setup=lambda self, dice: setattr(self, name, [0, 0]))().new()
    for value in (7, property(lambda self: 7)):
        with pytest.raises(TypeError, match=message):
            race_with(**{name: value})
    state = race_with()().new()
    setattr(state, name, 7)
    with pytest.raises(TypeError, match=message):
        state.copy()


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"_picture": "map.png"}, "attribute _picture, which hides"),
        ({"_prepare": lambda self: setattr(self, "new", 3)}, "attribute new, which hides"),
        ({"_prepare": lambda self: setattr(self, "_menu", ["soup"])}, "_menu must be True or"),
        ({"options": bbz.Option(3)}, "cannot have an option named options"),
        ({"title": bbz.Option("Sir")}, "cannot have an option named title"),
    ],
)
def test_a_name_that_the_engine_needs_on_a_game_is_refused(attributes, message):
    with pytest.raises(TypeError, match=message):
        type("Odd", (Race,), attributes)()


def test_a_hide_that_calls_the_bases_still_deals():
    class PoliteState(TricksState):
        def _hide(self, seat):
            bbz.State._hide(self, seat)
            super()._hide(seat)

    view = type("Polite", (Tricks,), {"state_class": PoliteState})().new(1).view(0)
    assert view.hands[1] == [None] * 4
    assert None not in view.sample().hands[1]
    with pytest.raises(bbz.IllegalAction, match="sample"):
        view.apply(view.hands[0][0])
