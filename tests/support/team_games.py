"""Games for teams, and a game with no dice, as a user would write them."""

from battleboardz import Game, Option, Ruler, State


class RelayState(State):
    """Each seat in turn adds a die and 0, 1 or 2 to its own score, for two laps."""

    def _setup(self, dice):
        self.points = [0] * self.players

    def _actions(self):
        return [0, 1, 2]

    def _play(self, action, dice):
        self.points[self.to_move] += action + dice.roll(0, self.game.luck)
        if self.turn == 2 * self.players:
            self._end("laps")
        else:
            self.to_move, self.turn = (self.to_move + 1) % self.players, self.turn + 1

    def _scores(self):
        return self.points


class Relay(Game):
    state_class = RelayState
    players = Option(4, low=2, high=6)
    letters = Option("ABAB", "Each seat's team")
    luck = Option(1, low=0)

    def _prepare(self):
        seats = list(enumerate(self.letters))
        self.teams = [[s for s, own in seats if own == one] for one in sorted(set(self.letters))]


def relay(letters="ABAB", **options):
    return Relay(players=len(letters), letters=letters, **options)


class Adder(Ruler):
    """It always adds the same, but raises if it sits in the seat `fails_in`."""

    def __init__(self, adds=0, fails_in=-1):
        self.adds, self.fails_in, self.sat = adds, fails_in, set()

    def decide(self, state):
        self.sat.add(state.to_move)
        assert self.sat == {self.seat}, "one instance has two seats"
        if self.seat == self.fails_in:
            raise KeyError("dropped the baton")
        return self.adds


class NimState(State):
    """Take one, two or three stones. Whoever takes the last wins."""

    def _setup(self, dice):
        self.stones = self.game.stones

    def _actions(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def _play(self, action, dice):
        self.stones -= action
        if self.stones == 0:
            self._end("last", [seat == self.to_move for seat in range(self.players)])
        else:
            self.to_move, self.turn = (self.to_move + 1) % self.players, self.turn + 1


class Nim(Game):
    state_class = NimState
    players = Option(2, low=2, high=3)
    stones = Option(14, low=1)


class Taker(Ruler):
    """It takes as near to `most` stones as it may."""

    def __init__(self, most=1):
        self.most = most

    def decide(self, state):
        return min(self.most, state.stones)
