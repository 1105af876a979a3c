"""A user's game with dice and secrets. Releases' fixtures name this file, so it never changes."""

from dataclasses import dataclass

from battleboardz import Game, Option, State


@dataclass(frozen=True)
class Draw:
    coins: int

    def __str__(self):
        return f"draw {self.coins}"


class PurseState(State):
    """Each turn a seat draws one or two coins, unseen. A purse over the limit bursts."""

    def _setup(self, dice):
        self.purses = [dice.roll(1, 6) for _ in range(self.players)]

    def _actions(self):
        return [Draw(1), Draw(2)]

    def _play(self, action, dice):
        gain = sum(dice.roll(1, 6) for _ in range(action.coins))
        self._tell(f"It gains {gain}.", only=self.to_move, gain=gain)
        total = self.purses[self.to_move] + gain
        self.purses[self.to_move] = total if total <= self.game.limit else 0
        if self.turn == 4 * self.players:
            self._end("counted")
        else:
            self.to_move = (self.to_move + 1) % self.players
            self.turn += 1

    def _scores(self):
        return [purse or 0 for purse in self.purses]

    def _hide(self, seat):
        self.purses = [purse if owner == seat else None for owner, purse in enumerate(self.purses)]

    def _deal(self, dice):
        self.purses = [dice.roll(0, 9) if purse is None else purse for purse in self.purses]


class Purse(Game):
    state_class = PurseState
    players = Option(2, "The number of seats", low=2, high=4)
    limit = Option(24, "The most that a purse holds", low=1)
