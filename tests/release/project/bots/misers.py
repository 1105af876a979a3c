"""A user's bots. Releases' fixtures name this file, so it never changes."""

from battleboardz import Ruler


class Miser(Ruler):
    game = "purse"

    def __init__(self, bold_below=12):
        self.bold_below = bold_below

    def decide(self, state):
        purse = state.purses[self.seat]
        self.log.info("I hold %d", purse)
        self.record(purse=purse)
        return "draw 2" if purse < self.bold_below else "draw 1"


class Butterfingers(Ruler):
    """Plays any game, and forfeits from the second seat."""

    def decide(self, state):
        self.log.info("It is turn %d", state.turn)
        self.record(turn=state.turn)
        if state.turn == 6:
            raise ValueError("dropped it")
        return state.random_action()
