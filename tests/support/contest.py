"""A game of one move each, in which a bot is exactly as strong as it says. And bots for it."""

import math
import shutil

from battleboardz import Game, Option, State

ELO = 400 / math.log(10)
BIDS = [*range(0, 1001, 5), "gamble"]


class ContestState(State):
    """Ranking by bid plus Gumbel noise gives each pair the odds of their bids in Elo."""

    def _setup(self, dice):
        self.forms = []

    def _actions(self):
        return BIDS

    def _play(self, bid, dice):
        noise = -ELO * math.log(-math.log(dice.roll(1, 10**6 - 1) / 10**6))
        if bid == "gamble":  # as good as any bid: it comes first or last
            bid = dice.choice([-10_000, 10_000])
        self.forms.append(bid + noise + self.game.head_start * (self.to_move == 0))
        if len(self.forms) == self.players:
            self._end("judged")
        else:
            self.to_move += 1

    def _scores(self):
        return [*self.forms, *[0] * (self.players - len(self.forms))]


class Contest(Game):
    state_class = ContestState
    players = Option(2, low=2, high=6)
    head_start = Option(0, "The first seat's edge in Elo", low=0)


BOTS = """
import os
import signal
import time

from battleboardz import Ruler

made = 0


class Bid(Ruler):
    def __init__(self, elo=0, fails=0.0):
        self.elo, self.fails = elo, fails

    def start(self, state):
        global made
        made += 1
        if str(made) == os.environ.get("CTRL_C_AT"):
            os.kill(os.getppid(), signal.SIGINT)
            time.sleep(60)

    def decide(self, state):
        if self.rng.random() < self.fails:
            raise ValueError("out of luck")
        return self.elo
"""


def set_up(project):
    """The words that make a command play this game."""
    shutil.copy(__file__, project / "contest.py")
    project.write("bots/bid.py", BOTS)
    return ["--game", "contest.py", "--workers", "1"]
