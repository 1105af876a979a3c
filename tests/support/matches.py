"""Games between rulers, in which an illegal action fails the test."""

from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext


def play(game, rulers, seed):
    """The referee of the finished game. Each of `rulers` makes a ruler when it is called."""
    bots = [(f"seat {seat}", ruler) for seat, ruler in enumerate(rulers)]
    referee = Referee(game, GameContext(seed), bots, strict=True, raising=True)
    referee.play()
    assert not referee.faults
    return referee


def points(game, ruler, rival, games):
    """The share of its rivals that the ruler outranks, a tie counting half, from every seat."""
    total = 0
    for number in range(games):
        seed, seat = divmod(number, game.players)
        rulers = [ruler if place == seat else rival for place in range(game.players)]
        ranks = list(play(game, rulers, seed).state.outcome.ranks)
        own = ranks.pop(seat)
        total += sum((own < rank) + (own == rank) / 2 for rank in ranks) / len(ranks)
    return total / games
