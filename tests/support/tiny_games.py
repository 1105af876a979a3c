"""Three games written as a user would write them: only their rules."""

from dataclasses import dataclass

from battleboardz import EndTurn, Game, Option, State


class RaceState(State):
    """Go 1 or 2 steps, or roll for 0 to 4. The first to the goal wins."""

    def _setup(self, dice):
        self.places = [0] * self.players

    def _actions(self):
        return [1, 2, "roll"]

    def _play(self, action, dice):
        steps = dice.roll(0, 4) if action == "roll" else action
        self._tell(f"It goes {steps}.", steps=steps)
        self.places[self.to_move] += steps
        if self.places[self.to_move] >= self.game.goal:
            self._end("goal")
        else:
            self.to_move = (self.to_move + 1) % self.players
            self.turn += 1

    def _scores(self):
        return self.places


class Race(Game):
    state_class = RaceState
    players = Option(2, low=2, high=4)
    goal = Option(30, "The steps to go", low=1)


@dataclass(frozen=True)
class Pick:
    apple: int

    def __str__(self):
        return f"pick {self.apple}"


class OrchardState(State):
    """Pick up to three apples in a turn, each worth its number, for three turns each."""

    def _setup(self, dice):
        self.apples = set(range(20))
        self.baskets = [[], []]
        self.picked = 0

    def _actions(self):
        return [*(Pick(apple) for apple in sorted(self.apples) if self.picked < 3), EndTurn()]

    def _play(self, action, dice):
        if isinstance(action, Pick):
            self.apples.remove(action.apple)
            self.baskets[self.to_move].append(action.apple)
            self.picked += 1
        elif self.turn == 6:
            self._end("dusk")
        else:
            self.to_move, self.turn, self.picked = 1 - self.to_move, self.turn + 1, 0

    def _scores(self):
        return [sum(basket) for basket in self.baskets]


class Orchard(Game):
    state_class = OrchardState


class TricksState(State):
    """Seat 0 lays a card face down, seat 1 answers, and the higher card takes the trick."""

    def _setup(self, dice):
        deck = list(range(1, 13))
        dice.shuffle(deck)
        self.hands = [sorted(deck[:4]), sorted(deck[4:8])]
        self.laid = []
        self.shown = []
        self.tricks = [0, 0]

    def _actions(self):
        return self.hands[self.to_move]

    def _play(self, card, dice):
        self.hands[self.to_move].remove(card)
        if self.to_move == 0:
            self.laid = [card]
            self._tell(f"It lays the {card}.", only=0, laid=card)
        else:
            led = self.laid.pop()
            self._tell(f"The {card} meets the {led}.", cards=[led, card])
            self.shown += [led, card]
            self.tricks[card > led] += 1
            if not self.hands[1]:
                return self._end("no_cards")
            self.turn += 1
        self.to_move = 1 - self.to_move
        return None

    def _scores(self):
        return self.tricks

    def _secret(self, card):
        return self.to_move == 0

    def _hide(self, seat):
        self.hands[1 - seat] = [None] * len(self.hands[1 - seat])
        if seat == 1:
            self.laid = [None] * len(self.laid)

    def _deal(self, dice):
        seen = {*self.hands[0], *self.hands[1], *self.laid, *self.shown}
        deck = [card for card in range(1, 13) if card not in seen]
        dice.shuffle(deck)
        self.hands = [sorted(card or deck.pop() for card in hand) for hand in self.hands]
        self.laid = [card or deck.pop() for card in self.laid]


class Tricks(Game):
    state_class = TricksState
