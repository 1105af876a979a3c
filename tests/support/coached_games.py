"""A game whose judge is exact, so that every loss is known from its rules."""

from battleboardz import Game, Option, State

WORTH = 0.04  # of a point of lead, in win chance


class TallyState(State):
    """The seats take turns to add to their tallies. At the end a lottery picks the winner.

    `add` gives 1, and `skip` nothing. `roll` gives 0 or 2. A call of the hidden coin gives 2 if it
    is right. So all but `skip` are worth the same to a seat that cannot see the coin.
    """

    def _setup(self, dice):
        self.tallies = [0] * self.players
        self.coin = dice.choice(["heads", "tails"])

    def _actions(self):
        return ["add", "skip", "roll", "heads", "tails"]

    def _play(self, action, dice):
        points = {"add": 1, "roll": 2 * dice.roll(0, 1), self.coin: 2}
        self.tallies[self.to_move] += points.get(action, 0)
        self.coin = dice.choice(["heads", "tails"])
        if self.turn == self.game.turns:
            winner = int(dice.random() >= self._chance(self.turn + 1))
            self._end("lottery", [seat % 2 == winner for seat in range(self.players)])
        else:
            self.to_move, self.turn = (self.to_move + 1) % self.players, self.turn + 1

    def _chance(self, next_turn):
        """That of the even seats, were all to add from that turn on."""
        lead = sum(self.tallies[::2]) - sum(self.tallies[1::2])
        lead += sum(1 if turn % 2 else -1 for turn in range(next_turn, self.game.turns + 1))
        return 0.5 + WORTH * lead

    def _win_chances(self):
        even = self._chance(self.turn)
        return [(1 - even if seat % 2 else even) * 2 / self.players for seat in range(self.players)]

    def _hide(self, seat):
        self.coin = None

    def _deal(self, dice):
        self.coin = dice.choice(["heads", "tails"])


class Tally(Game):
    state_class = TallyState
    players = Option(2, low=2, high=4)
    turns = Option(10, low=1, high=12)

    def _prepare(self):
        self.teams = [(0, 2), (1, 3)] if self.players == 4 else ()
