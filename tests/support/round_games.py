"""Games of simultaneous rounds, and games whose views are observations, as users write them."""

import threading

from battleboardz import Game, ObservedState, Option, SimultaneousState

PAYOFFS = {"CC": (3, 3), "CD": (0, 5), "DC": (5, 0), "DD": (1, 1)}


class DilemmaState(SimultaneousState):
    def _setup(self, dice):
        self.history = []
        self.points = [0, 0]

    def _choices(self, seat):
        return ["C", "D"]

    def _resolve(self, actions, dice):
        pay = PAYOFFS["".join(actions)]
        self.history.append(actions)
        self.points = [have + more for have, more in zip(self.points, pay, strict=True)]
        self._tell(f"They get {pay[0]} and {pay[1]}.", pay=pay)
        if self.turn == self.game.rounds:
            self._end("rounds")

    def _scores(self):
        return self.points


class Dilemma(Game):
    state_class = DilemmaState
    rank_by = "score"
    rounds = Option(200, low=1)


class AuctionState(SimultaneousState):
    """All who are left bid in secret, and the highest alone then picks a prize."""

    def _setup(self, dice):
        self.left = list(range(self.players))
        self.prizes = [0] * self.players
        self.buyer = None

    def _choices(self, seat):
        if self.buyer is not None:
            return ["cup", "vase"] if seat == self.buyer else []
        return range(3) if seat in self.left else []

    def _secret(self, action):
        return self.buyer is None

    def _resolve(self, actions, dice):
        if self.buyer is None:
            self.buyer = max(self.left, key=lambda seat: (actions[seat], dice.random()))
            self._tell(f"Seat {self.buyer} buys.")
            return
        self.prizes[self.buyer] += len(actions[self.buyer])
        self.buyer = None
        if self.turn >= 6:
            self._end("sold_out")

    def _retire(self, seat):
        self.left.remove(seat)

    def _scores(self):
        return self.prizes


class Auction(Game):
    state_class = AuctionState
    players = Option(3, low=2, high=4)


class GuessState(ObservedState):
    """Each seat has a number, and is told whether its guess at the next seat's is too low."""

    def _setup(self, dice):
        self.lock = threading.Lock()  # which cannot be copied or pickled
        self.numbers = [dice.roll(1, 5) for _ in range(self.players)]
        self.hints = [[] for _ in range(self.players)]

    def _actions(self):
        tried = [guess for guess, _ in self.hints[self.to_move]]
        return [guess for guess in range(1, 6) if guess not in tried]

    def _play(self, guess, dice):
        rival = (self.to_move + 1) % self.players
        if guess == self.numbers[rival]:
            self._end("guessed", [seat == self.to_move for seat in range(self.players)])
            return
        self.hints[self.to_move].append((guess, guess < self.numbers[rival]))
        self.to_move, self.turn = rival, self.turn + 1

    def _observe(self, seat):
        return {"number": self.numbers[seat], "hints": self.hints[seat]}

    def __str__(self):
        return f"The numbers are {self.numbers}."


class Guess(Game):
    state_class = GuessState
    players = Option(2, low=2, high=3)


class ObservedDilemmaState(ObservedState, DilemmaState):
    def _observe(self, seat):
        return [actions[1 - seat] for actions in self.history]


class ObservedDilemma(Dilemma):
    state_class = ObservedDilemmaState
