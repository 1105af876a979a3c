"""The contract suite passes sound games, and names the fault of a game broken in each way."""

import copy
import random
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from tiny_games import Orchard, OrchardState, Pick, Race, RaceState, Tricks, TricksState

from battleboardz import Game, IllegalAction, Outcome, State
from battleboardz.testing import check_game

BROKEN = {}


def breaks(message, **options):
    """Make a game of a faulty state class, under a name that pickle can find."""

    def register(state_class):
        base = next(g for g in (Race, Orchard, Tricks) if issubclass(state_class, g.state_class))
        name = f"{state_class.__name__}Game"
        game = type(name, (base,), {"state_class": state_class, "__module__": __name__})
        globals()[name] = game
        BROKEN[state_class.__name__] = game(**options), message
        return state_class

    return register


@breaks("has not ended by 2,000 actions")
class NeverEnds(RaceState):
    def _end(self, reason, merits=None):
        self.turn += 1


@breaks("no legal action, but the game is not over")
class GetsStuck(RaceState):
    def _actions(self):
        return super()._actions() if self.turn < 4 else []


@breaks("to_move is 2, but seats run from 0 to 1")
class LosesItsPlace(RaceState):
    def _play(self, action, dice):
        self.to_move += 1


@breaks("the turn stays at 1", goal=200)
class NeverTurns(RaceState):
    def _play(self, action, dice):
        super()._play(action, dice)
        self.turn = 1


@breaks("Take all chance from `dice`")
class OwnChance(RaceState):
    def _play(self, action, dice):
        self.noise = random.random()
        super()._play(action, dice)


@breaks("raised ZeroDivisionError")
class Crashes(RaceState):
    def _play(self, action, dice):
        super()._play(action, dice)
        self.pace = 1 / (5 - self.turn)


@breaks("lists an action twice")
class ListsTwice(RaceState):
    def _actions(self):
        return [1, 2, 2]


@breaks("same str")
class SharesAText(RaceState):
    def _actions(self):
        return [1, 2, "2"]

    def _play(self, action, dice):
        super()._play(int(action), dice)


@breaks("not hashable")
class ListsLists(RaceState):
    def _actions(self):
        return [[1], [2]]

    def _play(self, action, dice):
        super()._play(action[0], dice)


@breaks("legal actions|another list")
class Unordered(OrchardState):
    def legal_actions(self, kind=None):
        actions = super().legal_actions(kind)
        return random.sample(actions, len(actions))


@breaks(r"legal_actions\((Pick|EndTurn)\) is not that part")
class IgnoresTheKind(OrchardState):
    def legal_actions(self, kind=None):
        return super().legal_actions()


@breaks("is legal, but legal_actions.. leaves it out")
class ListsTooLittle(OrchardState):
    def legal_actions(self, kind=None):
        return [a for a in super().legal_actions(kind) if not isinstance(a, Pick) or a.apple % 2]

    def parse_action(self, text):
        for action in self._actions():
            if str(action) == text:
                return action
        raise IllegalAction("no such apple")


@breaks("3 is listed, but is_legal refuses it")
class ListsTooMuch(RaceState):
    def legal_actions(self, kind=None):
        return [a for a in (1, 2, 3) if not self.over and isinstance(a, kind or int)]

    def _actions(self):
        return [1, 2]


@breaks("random_action.. gave 3, which is not legal")
class DrawsBadly(RaceState):
    def _random_action(self, dice):
        return 3


@breaks("is_legal accepts None")
class AcceptsAnything(RaceState):
    def _objection(self, action):
        return ""


@breaks("refused without a reason")
class GivesNoReason(RaceState):
    def _bbz_refusal(self, action, objection):
        return ""


@breaks("changed")
class PunishesMistakes(RaceState):
    def _bbz_refusal(self, action, objection):
        self.places[0] -= 1
        return objection


@breaks("shares a part of it")
class CopiesShallowly(RaceState):
    def _copy(self):
        twin = type(self)(self.game)
        twin.places = self.places
        return twin


@breaks(r"copy\(\) does not give an equal state")
class CopiesTooLittle(OrchardState):
    def _copy(self):
        twin = super()._copy()
        twin.picked = 0
        return twin


@breaks("does not give an equal state")
class PicklesTooLittle(RaceState):
    def __setstate__(self, stored):
        super().__setstate__(stored)
        self.places = [0, 0]


@breaks(r"parse_action\('2'\) gives 1")
class MisreadsItsNotation(RaceState):
    def parse_action(self, text):
        action = super().parse_action(text)
        return 1 if action == 2 else action


@dataclass(unsafe_hash=True)
class Stride:
    steps: int


@breaks("is not immutable: its steps can be set")
class HasMutableActions(RaceState):
    def _actions(self):
        return [Stride(1), Stride(2)]

    def _play(self, action, dice):
        super()._play(action.steps, dice)


@breaks("the piece .* is not immutable")
class SharesMutablePieces(RaceState):
    pieces = (Stride(1),)

    def _copy(self):
        return super()._copy()


@breaks("to_dict.. is not plain JSON data")
class HasOddData(OrchardState):
    def _bbz_data(self):
        return {"apples": copy.copy(self.apples)}


@breaks("changed its shape")
class HasAShrinkingArray(OrchardState):
    def to_array(self):
        return np.zeros(len(self.apples))


@breaks("one rank and one score for each seat")
class ScoresOneSeat(RaceState):
    def _scores(self):
        return self.places[:1]


@breaks("are not ranks")
class RanksFromZero(RaceState):
    def _end(self, reason, merits=None):
        self.outcome = Outcome((0, 1), (0, 0), reason)


@breaks("went another way in a pickle, unwatched")
class PlaysToTheGallery(RaceState):
    def _play(self, action, dice):
        self.places[0] += self._bbz_watched
        super()._play(action, dice)


@breaks("raised IndexError", players=3)
class FallsApartOnAForfeit(RaceState):
    def _retire(self, seat):
        self.places.clear()


@breaks("the view shows something hidden")
class LeaksTheSum(TricksState):
    def _hide(self, seat):
        if None not in self.hands[1 - seat]:
            self.total = sum(self.hands[1 - seat])
        super()._hide(seat)


class Blank:
    """Looks like nothing, but holds the card."""

    def __init__(self, card):
        self.card = card

    def __bool__(self):
        return False

    def __eq__(self, other):
        return isinstance(other, Blank)

    def __hash__(self):
        return 0

    def tolist(self):
        return None


@breaks("by pickle")
class LeaksInItsPickle(TricksState):
    def _hide(self, seat):
        hand = [Blank(getattr(card, "card", card)) for card in self.hands[1 - seat]]
        super()._hide(seat)
        self.hands[1 - seat] = hand


@breaks("sample.. changes something seen")
class DealsTheOwnHand(TricksState):
    def _deal(self, dice):
        self.hands = [[None] * len(hand) for hand in self.hands]
        super()._deal(dice)


@breaks("deals the same whatever its seed")
class DealsWithoutDice(TricksState):
    def _deal(self, dice):
        super()._deal(type(dice)(0))


@breaks("seat 1 can tell the secret")
class ShowsTheLaidCard(TricksState):
    def _hide(self, seat):
        laid = self.laid
        super()._hide(seat)
        self.laid = laid


@breaks("`_needs_hidden` should be true")
class GuessesOnAView(TricksState):
    def _needs_hidden(self, card):
        return False

    def _play(self, card, dice):
        self.laid = [led or 1 for led in self.laid]
        super()._play(card, dice)


@breaks("the mover's view has other legal actions")
class PeeksForItsActions(TricksState):
    def _actions(self):
        hand = super()._actions()
        return hand[:1] if None in self.hands[1 - self.to_move] else hand


class Token:
    place = 0


@breaks(r"self.tokens\[0\] is not equal to a copy of itself.*class Token an __eq__")
class HasNoEquality(RaceState):
    def _setup(self, dice):
        super()._setup(dice)
        self.tokens = [Token()]


@breaks("has another == or hash")
class HasActionsWithNoEquality(RaceState):
    def _actions(self):
        return [Token()]


@breaks("has an attribute _secret, which hides the method")
class HidesAHookInMidGame(RaceState):
    def _play(self, action, dice):
        super()._play(action, dice)
        self._secret = 7


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", [Race, Race(players=4), Orchard, Tricks], ids=repr)
def test_a_sound_game_passes(game):
    check_game(game, games=2)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_game_fails_with_its_fault_and_its_seed(name):
    game, message = BROKEN[name]
    with pytest.raises(AssertionError, match=rf"^{name}Game\(.*\), seed \d+, .*({message})"):
        check_game(game, seed=7, max_actions=2000)


class Menu(BROKEN["ListsTooLittle"][0].__class__):
    _menu = True


def test_a_game_that_declares_a_menu_need_not_list_everything():
    check_game(Menu, games=1)


class Slotted:
    __slots__ = ("place",)

    def __init__(self):
        self.place = 0

    def __eq__(self, other):
        return self.place == other.place


class SlottedState(RaceState):
    def _setup(self, dice):
        super()._setup(dice)
        self.token = Slotted()


class SlottedRace(Race):
    state_class = SlottedState


def test_an_attribute_with_slots_is_compared_by_its_contents():
    assert SlottedRace().new().to_dict()["token"] == {"place": 0}
    check_game(SlottedRace, games=1)


class BidState(State):
    """Any whole number up to 100 may be bid, but only three are listed."""

    kind = int

    def _setup(self, dice):
        self.bids = []

    def _actions(self):
        return [self.kind(amount) for amount in (0, 50, 100)]

    def _objection(self, action):
        return "" if action in map(self.kind, range(101)) else "a bid is from 0 to 100"

    def _play(self, action, dice):
        self.bids.append(action)
        self._end("sold")


class Bid(Game):
    state_class = BidState
    _menu = True


class PickState(BidState):
    kind = Pick


class BidByClass(Bid):
    state_class = PickState


@pytest.mark.parametrize("kind", [int, str, "bid {}".format, lambda amount: ("bid", amount)])
def test_unlisted_numbers_texts_and_tuples_of_a_menu_game_are_read_from_text(kind, monkeypatch):
    monkeypatch.setattr(BidState, "kind", staticmethod(kind))
    state = Bid().new()
    assert state.parse_action(str(kind(37))) == kind(37)
    with pytest.raises(IllegalAction, match="from 0 to 100"):
        state.parse_action(str(kind(101)))
    with pytest.raises(IllegalAction):
        state.parse_action("(" * 500)
    check_game(Bid)


def test_a_menu_game_whose_unlisted_actions_have_no_notation_is_told_so():
    with pytest.raises(AssertionError, match=r"pick \d+ is legal, but parse_action cannot read"):
        check_game(BidByClass)


class Tokens(Race):
    def _prepare(self):
        self.tokens = [Token()]


def test_it_warns_of_what_a_bot_could_change_in_the_real_game():
    with pytest.warns(UserWarning, match=r"through state\.game\.tokens\[0\]\. "):
        check_game(Tokens, games=1)


def test_it_takes_only_games_and_will_not_check_nothing():
    with pytest.raises(TypeError, match="takes a Game"):
        check_game(RaceState)
    with pytest.raises(ValueError, match="at least 1"):
        check_game(Race, games=0)


def test_it_needs_no_pytest_and_no_assert_statements():
    script = """
import sys
sys.modules["pytest"] = None
from battleboardz.testing import check_game
check_game("boardz", max_actions=3)
"""
    done = subprocess.run([sys.executable, "-OP", "-c", script], capture_output=True, text=True)
    assert "AssertionError: BattleBoardz(), seed 0, after 3 actions" in done.stderr
