"""Actions as numbers, and observations. None of this needs Gymnasium."""

import contextlib
import random
from typing import NamedTuple

import numpy as np
import pytest
from tiny_games import Race, RaceState, Tricks

import battleboardz as bbz
from battleboardz import rl
from battleboardz.core.errors import InputError
from battleboardz.games.boardz import Cast
from battleboardz.testing import position

SMALL_FIELD = {"width": 9, "height": 7, "knights": 3, "peasants": 2, "rounds": 12}
SHORT_TRACK = "SBBRBXBBRBXBBRE"
GAMES = [
    ("boardz", {}),
    ("boardz", {"size": "large", "mode": "king"}),
    ("boardz", {"size": "medium", "shuffle": True}),
    ("boardz", {"layout": "DM.../..A../...dk/n..wm"}),
    ("boardz", {"layout": "D" + "." * 61 + "m."}),
    ("squares", {"board": SHORT_TRACK}),
    ("squares", {"players": 5, "board": SHORT_TRACK}),
    ("battlefield", SMALL_FIELD),
    ("battlefield", SMALL_FIELD | {"players": 3}),
]


def views(game, seed, most):
    state = game.new(seed)
    for _ in range(most):
        if state.over:
            return
        yield state, state.view(state.to_move)
        state.apply(state.random_action())


def check_indices(name, options, seeds, most):
    game, pick, kinds = bbz.make(name, **options), random.Random(0), {}
    for seed in seeds:
        for state, view in views(game, seed, most):
            legal, mask = view.legal_actions(), view.action_mask()
            assert (mask.dtype, mask.shape, mask.sum()) == (bool, (game.action_count,), len(legal))
            assert (mask == state.action_mask()).all()
            for action in pick.sample(legal, min(len(legal), most // 2)):
                index = view.action_index(action)
                assert mask[index]
                assert view.action_at(index) == action
                kind = type(action) if name == "battlefield" else view._label(action)
                assert kinds.setdefault(index, kind) == kind
            for index in pick.choices(np.flatnonzero(~mask), k=5):
                with pytest.raises(bbz.IllegalAction, match=f"index {index} is not legal: ."):
                    view.action_at(index)
            seen = rl.observe(view)
            assert 0 <= seen.min() <= seen.max() <= 1
            assert (seen == rl.observe(state, np.full_like(seen, 7))).all()
            assert (seen == rl.observe(view.sample())).all(), "it shows something hidden"
    return set(kinds.values())


@pytest.mark.parametrize(("name", "options"), [GAMES[3], GAMES[4], GAMES[5], GAMES[8]])
def test_the_mask_is_the_legal_actions_and_indices_go_both_ways(name, options):
    check_indices(name, options, [1], most=16)


@pytest.mark.slow
@pytest.mark.parametrize("width", [8, 11, 64])
def test_the_mask_has_just_the_indices_that_the_rules_allow_beside_an_edge_and_a_box(width):
    def is_allowed(index):
        with contextlib.suppress(bbz.IllegalAction):
            return bool(state.action_at(index))
        return False

    rows = ["N" + "." * (width - 3) + "D.", "." * (width - 4) + "W..d", "a" + "." * (width - 1)]
    state = position("/".join(rows))
    for text in (f"D1 black_box {width - 2},1 4", f"d3 move {width - 1},2", "d3 defend 1", ""):
        assert state.action_mask().tolist() == list(map(is_allowed, range(state.game.action_count)))
        if text:
            state.apply(state.parse_action(text))


@pytest.mark.slow
@pytest.mark.compiled
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_that_holds_through_whole_games(name, options):
    kinds = check_indices(name, options, range(6 if name == "squares" else 1), most=120)
    if name == "squares":
        assert {"fight", "defend", "play delete", "play plant", "play back"} <= kinds


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_every_cast_of_all_18_spells_has_an_index_of_its_own(seat):
    board = "AMD./..../a.../.md."
    wounded = dict.fromkeys([(0, 0), (1, 0), (2, 0), (0, 2), (1, 3), (2, 3)], 30)
    state = position(board, to_move=seat, hp=wounded, mp={(0, 0): 30, (0, 2): 30})
    legal = state.legal_actions()
    assert {action.spell for action in legal if isinstance(action, Cast)} == set(state.game.spells)
    indices = [state.action_index(action) for action in legal]
    assert sorted(indices) == np.flatnonzero(state.action_mask()).tolist()
    assert [state.action_at(index) for index in indices] == legal


def test_both_seats_of_boardz_see_a_mirrored_game_alike():
    """Seat 1 answers each of seat 0's turns with the same indices, which keeps the board even."""
    state = bbz.make("boardz").new(0)
    for turn in ([11, 31], [48 + 23, 48 + 31]):  # a move and a defence, by the Archer and the Mage
        before = rl.observe(state)
        for index in turn + turn:
            state.apply(state.action_at(index))
        pieces = [rl.observe(state.view(seat))[:216] for seat in (0, 1)]
        assert (pieces[0] != before[:216]).any()
        pieces[0][10::18] = pieces[1][10::18] = 0  # seat 0 began to defend a turn sooner
        assert (pieces[0] == pieces[1]).all()


# Trained networks depend on the rest. The numbers are worked out from docs/learning-layouts.md.


@pytest.mark.parametrize(
    ("name", "options", "count", "shape"),
    [
        ("boardz", {}, 6 * 36 + 12 + 45 + 2114, (225,)),
        ("squares", {}, 3 + 10 * 2 + 2 * 2 + 2 * 101 + 101 + 1, (268 + 2 * 101,)),
        ("battlefield", {"players": 3}, 18 * 1600 + 1, (20, 40, 40)),
    ],
)
def test_the_sizes_never_change(name, options, count, shape):
    game = bbz.make(name, **options)
    assert (game.action_count, rl.observe(game.new(0)).shape) == (count, shape)


def test_the_layout_of_boardz_never_changes():
    state = bbz.make("boardz").new(0)
    dark = 36 + 12 + 36 + 45 + 36  # where the Dark Mage's spells begin
    meanings = {
        11: ("A0 move 1,0", "a11 move 6,7"),
        33: ("A0 defend 5", "a11 defend 5"),
        36 + 2: ("A0 magic_arrow d9", "a11 magic_arrow D2"),
        48 + 36 + 38 + 3: ("M1 lightning n8", "m10 lightning N3"),
        dark + 13 + 7 * 50 + 19: ("D2 life_leech m10 20", "d9 life_leech M1 20"),
        dark + 613 + 8 * 20 + 2: ("D2 black_box 3,2 3", "d9 black_box 4,5 3"),
        dark + 1340 + 64 + 3 * 8 + 1: ("D2 telekinesis M1 1,3", "d9 telekinesis m10 6,4"),
    }
    for seat in (0, 1):
        assert {index: str(state.action_at(index)) for index in meanings} == {
            index: texts[seat] for index, texts in meanings.items()
        }
        state.apply(state.action_at(2387 - 5))  # the last Warrior defends for 1 turn

    details = {"hp": {(0, 0): 40}, "mp": {(0, 0): 25}, "statuses": {(0, 0): "poison"}}
    state = position("M..../...../....w", max_turns=4, defending={(4, 2): 3}, **details)
    mage = [0, 1, 0, 0, 0, 0, 1, 1, 0.5, 0.25, 0, 0, 0, 0, 0, 0, 0, 1]
    warrior = [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1 / 3, 0, 0, 0, 0, 0, 0, 0]
    assert rl.observe(state.view(1)).tolist() == pytest.approx([*warrior, *mage, *[0] * 8, 0.25])


def test_the_layout_of_battlefield_never_changes():
    state = bbz.make("battlefield", layout="CKp/0.c", rounds=4).new(0)
    meanings = {3 * 6 + 2: "K#1 move 1,1", 10 * 6 + 2: "K#1 attack P#2"}
    meanings |= {17 * 6: "C#0 produce knight", 18 * 6: "end turn"}
    assert {index: str(state.action_at(index)) for index in meanings} == meanings
    state.apply(state.action_at(17 * 6))
    expected = np.zeros((15, 3, 2), np.float32)
    for plane, x, y in [(0, 2, 0), (2, 2, 1), (6, 1, 0), (7, 0, 0), (8, 0, 1), (11, 0, 0)]:
        expected[plane, x, y] = 1
    expected[10] = [[10 / 11, 0], [1 / 2, 0], [0, 10 / 11]]
    expected[12, 0, 0], expected[14] = 1, 1 / 4
    assert (rl.observe(state.view(1)) == expected).all()


def test_the_layout_of_squares_never_changes():
    cards = {"equipment": [{"name": "axe", "count": 9}]}
    cards["effects"] = [{"name": "cut", "count": 2, "kind": "delete_save"}]
    game = bbz.make("squares", players=3, board="SBBBBBBE", deck=cards)
    state = game.new(0)
    for index in (0, 1, 1):  # seat 0 rolls and draws the card, and the others save on tile 0
        state.apply(state.action_at(index))
    assert game.action_count == 3 + 3 + 3 * 8
    assert np.flatnonzero(state.action_mask()).tolist() == [0, 1, 6 + 8, 6 + 16]
    assert str(state.action_at(6 + 16)) == "play cut 2 0"
    view = state.view(2)
    array, tiles = np.split(rl.observe(view), [len(view.to_array())])
    assert (array == view.to_array()).all()
    assert tiles.reshape(3, 8).argmax(1).tolist() == [0, state.racers[0].tile, 0]


class Go(NamedTuple):
    steps: int


class Stay(NamedTuple):
    steps: int


def listing(actions, base=Race, **members):
    return type("Listed", (base,), {"_all_actions": lambda self: actions, **members})()


def test_a_game_of_one_s_own_is_numbered_by_all_its_actions():
    game = listing([Go(1), Stay(1), "roll", np.int64(2), 1])
    state = game.new(0)
    assert game.action_count == 5
    assert state.action_mask().tolist() == [False, False, True, True, True]
    assert (state.action_index(np.int8(2)), state.action_at(np.int64(2))) == (3, "roll")
    hand = listing(range(1, 13), Tricks).new(0)
    assert (np.flatnonzero(hand.action_mask()) + 1).tolist() == hand.hands[0]


def test_a_game_that_is_over_has_an_empty_mask():
    state = bbz.make("boardz", max_turns=1).new(0).playout()
    assert not state.action_mask(np.ones(2387, bool)).any()
    with pytest.raises(bbz.IllegalAction, match="the game is over"):
        state.action_at(31)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (bbz.make("commander"), "actions are continuous"),
        (Race(), "Give its Game class a method _all_actions"),
        (listing([1, 2]), "leaves out 'roll', which is legal in turn 1"),
        (listing([1, 2, "roll", 2]), "gives 2 twice"),
    ],
)
def test_a_game_that_cannot_be_numbered_says_why(game, words):
    with pytest.raises(InputError, match=words):
        game.new(0).action_mask()


@pytest.mark.parametrize(
    "out", [np.zeros(3, bool), np.zeros(2387), np.zeros(2 * 2387, bool)[::2], [False] * 2387]
)
def test_a_buffer_that_does_not_fit_is_refused(out):
    with pytest.raises(ValueError, match=r"contiguous array of bool with the shape \(2387,\)"):
        bbz.make("boardz").new(0).action_mask(out)


def test_a_game_may_have_these_names_for_things_of_its_own():
    class OwnState(RaceState):
        def _setup(self, dice):
            super()._setup(dice)
            self.action_mask, self.action_at, self.action_index = [1], 2, 3

    class Assigned(Race):
        state_class = OwnState

        def _prepare(self):
            self.action_count, self._all_actions = 7, [1, 2]

    class Declared(Race):
        action_count = bbz.Option(4)

    view = Assigned().new(0).view(0).copy()
    assert (view.action_mask, view.game.action_count, Declared().action_count) == ([1], 7, 4)
    assert bbz.play(Assigned, ["Random", "Random"]).outcome.reason == "goal"
    assert not hasattr(Race(), "action_count")
