"""A race of dice with a judge, whose every outcome can be counted by hand."""

import random

from battleboardz import Game, Option, Ruler, State


class RaceState(State):
    """In each round, each seat adds a die to its total, or takes a safe 3. The highest wins."""

    def _setup(self, dice):
        self.totals = [0] * self.players

    def _actions(self):
        return ["roll", "safe"]

    def _play(self, action, dice):
        source = random.randint if self.game.stray_dice else dice.roll
        self.totals[self.to_move] += source(1, 6) if action == "roll" else 3
        if self.to_move < self.players - 1:
            self.to_move += 1
        elif self.turn < self.game.rounds:
            self.to_move, self.turn = 0, self.turn + 1
        else:
            self._end("finished")

    def _scores(self):
        return self.totals

    def _win_chances(self):
        judge, seats = self.game.judge, range(self.players)
        if judge == "broken" and self.totals[0] % 2:
            raise ZeroDivisionError("an odd total")
        if judge == "wild":
            weights = [1000 ** (total % 3) for total in self.totals]
        else:
            left = self.game.rounds - self.turn + 1
            heads = [self.totals[seat] + 3.5 * (seat >= self.to_move) for seat in seats]
            weights = [2.1 ** (head / left**0.5) for head in heads]
        return [weight / sum(weights) for weight in weights]


class Race(Game):
    state_class = RaceState
    players = Option(2, low=2, high=4)
    rounds = Option(4)
    judge = Option("sound", choices=("sound", "wild", "broken"))
    stray_dice = Option(False)
    pairs = Option(False)

    def _prepare(self):
        self.teams = ((0, 2), (1, 3)) if self.pairs else ()


class Racer(Ruler):
    """Plays safe in its first turns, and then rolls. It may fail when it is far behind."""

    def __init__(self, safe=0, gives_up=99):
        self.safe, self.gives_up = safe, gives_up

    def decide(self, state):
        if max(state.totals) - state.totals[state.seat] >= self.gives_up:
            raise ValueError("too far behind")
        return "safe" if state.turn <= self.safe else "roll"
