"""What `check_game` finds of hidden things given away, and what `show_views` prints of them."""

import pytest
from round_games import Auction, Dilemma, Guess, GuessState, ObservedDilemma

from battleboardz import Cache, Game, State
from battleboardz.testing import check_game, show_views

DECK = range(10, 22)


class BluffState(State):
    """Each seat has three cards. Seat 0 lays one face down, and seat 1 answers."""

    def _setup(self, dice):
        self.hands = self.shuffled(dice)
        self.laid, self.shown = [], []

    def shuffled(self, dice):
        deck = list(DECK)
        dice.shuffle(deck)
        return [deck[:3], deck[3:6]]

    def _actions(self):
        return sorted(self.hands[self.to_move])

    def _play(self, card, dice):
        self.hands[self.to_move].remove(card)
        self.laid.append(card)
        if self.to_move == 1:
            self._tell(f"They show {self.laid}.")
            self.shown, self.laid, self.turn = self.shown + self.laid, [], self.turn + 1
        self.to_move = 1 - self.to_move
        if not self.hands[1]:
            self._end("no_cards")

    def _secret(self, card):
        return self.to_move == 0

    def _hide(self, seat):
        self.hands[1 - seat] = [0] * len(self.hands[1 - seat])
        self.laid = [card if seat == 0 else 0 for card in self.laid]

    def _deal(self, dice):
        seen = [*self.hands[0], *self.hands[1], *self.laid, *self.shown]
        deck = [card for card in DECK if card not in seen]
        dice.shuffle(deck)
        for cards in (*self.hands, self.laid):
            cards[:] = [card or deck.pop() for card in cards]


def checked(state_class, base=Game):
    name = f"{state_class.__name__}Game"
    game = globals()[name] = type(name, (base,), {"state_class": state_class})  # so it pickles
    check_game(game, games=1, positions=3)


class NeverHides(BluffState):
    _secret = State._secret
    _hide = State._hide


class KeepsTheDeal(BluffState):
    def _setup(self, dice):
        super()._setup(dice)
        self.order = [card for pair in zip(*self.hands, strict=True) for card in pair]


class ThinksAloud(BluffState):
    def _play(self, card, dice):
        super()._play(card, dice)
        self._tell(f"Its best card is {max(self.hands[0], default=0)}.")


class TellsInDetails(BluffState):
    def _play(self, card, dice):
        self._tell("It lays a card.", card=card)
        super()._play(card, dice)


class KeepsNoSecret(BluffState):
    _secret = State._secret


class HidesByACache(BluffState):
    rival = Cache(list)

    def _hide(self, seat):
        self.rival.extend(self.hands[1 - seat])
        super()._hide(seat)


@pytest.mark.parametrize(
    ("state_class", "complaint"),
    [
        (NeverHides, "has `_deal` but no `_hide`"),
        (KeepsTheDeal, r"sees in self\.order.* gives away self\.hands"),
        (ThinksAloud, r"seat 1 is told .* gives away self\.hands\[0\]"),
        (TellsInDetails, r"seat 1 is told .* gives away self\.laid"),
        (KeepsNoSecret, "seat 1 is told the action .* `_secret`"),
        (HidesByACache, "a cache that `_hide` filled"),
    ],
)
def test_a_leak_is_caught(state_class, complaint):
    with pytest.raises(AssertionError, match=complaint):
        checked(state_class)


class Whispers(BluffState):
    def _play(self, card, dice):
        self._tell(f"You hold {self.hands[self.to_move]}.", only=self.to_move)
        super()._play(card, dice)


class ShowsWhatIsUnseen(BluffState):
    def _setup(self, dice):
        super()._setup(dice)
        self.unseen = []

    def _hide(self, seat):
        super()._hide(seat)
        self.unseen = sorted(set(DECK) - {*self.hands[seat], *self.shown})


class DealsOpenly(NeverHides):
    def _setup(self, dice):
        self._deal(dice)

    def _deal(self, dice):
        BluffState._setup(self, dice)


@pytest.mark.parametrize("state_class", [BluffState, Whispers, ShowsWhatIsUnseen, DealsOpenly])
def test_an_honest_game_passes(state_class):
    checked(state_class)


class Pairs(Auction):
    players = 4
    teams = ((0, 2), (1, 3))


class Solo(Auction):
    players = 1


@pytest.mark.parametrize(
    "game", [Dilemma(rounds=4), Auction, Guess, ObservedDilemma(rounds=3), Pairs, Solo]
)
def test_every_kind_of_game_passes(game):
    check_game(game, games=1, positions=6)


@pytest.mark.parametrize(
    ("observe", "complaint"),
    [
        (lambda self, seat: [self], "holds the true state"),
        (lambda self, seat: [self.lock], "cannot be pickled"),
        (lambda self, seat: id(self), "another game"),
    ],
)
def test_a_bad_observation_is_caught(observe, complaint):
    with pytest.raises(AssertionError, match=complaint):
        checked(type(f"Bad{len(complaint)}", (GuessState,), {"_observe": observe}), Guess)


def test_show_views_prints_an_attribute_that_the_text_leaves_out(capsys):
    class Summed(BluffState):
        def _setup(self, dice):
            self.hands, self.laid, self.shown, self.total = [[10], [12]], [], [], 22

        def __str__(self):
            return "a table"

    show_views(type("Sums", (Game,), {"state_class": Summed}), actions=1)
    assert capsys.readouterr().out.splitlines() == [
        "Sums, seed 0",
        "  seat 0 sees: hands = [[10], [0]]",
        "  seats 0 and 1 see: laid = []",
        "  seats 0 and 1 see: shown = []",
        "  seats 0 and 1 see: total = 22",
        "  seat 1 sees: hands = [[0], [12]]",
        "Turn 1: seat 0 plays 10",
        "  seat 0 hears: seat 0 played 10",
        "  seat 1 hears: seat 0 played a hidden action",
        "  seat 0 sees: hands = [[], [0]]",
        "  seat 0 sees: laid = [10]",
        "  seat 1 sees: hands = [[], [12]]",
        "  seat 1 sees: laid = [0]",
    ]
