"""Battlefield's orders a second through the referee, and how their cost grows with the game."""

import itertools

from battleboardz import Ruler
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games.battlefield import Action, Battlefield, Move, State
from benchmarks.harness import Row, Work, openspiel_loop, rates

PEER = "OpenSpiel breakthrough, Python loop"
FLAT = 1.25  # the most that an order may cost on the large board, beside the small


class Wanderer(Ruler):
    """Moves every subject to an empty square beside it, with one list a turn."""

    def decide(self, state: State) -> list[Action]:
        random, orders = self.rng.random, list[Action]()
        for piece in state.knights + state.peasants:
            if squares := state.neighbours(piece, True):
                orders.append(Move(piece, squares[int(random() * len(squares))]))
        return orders


class Stepper(Ruler):
    """Gives one random order for each call."""

    def decide(self, state: State) -> Action:
        return state.random_action()


def orders(game: Battlefield, ruler: type[Ruler]) -> Work:
    """A whole game, on the clock. Only the orders that were carried out count."""
    seeds = itertools.count()

    def play() -> int:
        table = GameContext(next(seeds), move_time=1.0, enforce=True)
        referee = Referee(game, table, [(ruler.name, ruler)] * game.players, raising=True)
        referee.play()
        return len(referee.actions)

    return play


def measure() -> list[Row]:
    small, large = Battlefield(), Battlefield(players=6, width=72, height=64)
    works = [orders(game, ruler) for ruler in (Wanderer, Stepper) for game in (small, large)]
    peer, listed, listed_large, single, single_large = rates(openspiel_loop("breakthrough"), *works)
    return [
        Row("Battlefield orders/s, a list a turn", listed, PEER, peer, at_least=2),
        Row("Battlefield orders/s, one for each decide", single, PEER, peer),
        *(
            Row(
                f"Battlefield ns an order, 72x64 with six, {way}",
                1e9 / on_large,
                "40x40 with two",
                1e9 / on_small,
                at_most=FLAT,
            )
            for way, on_small, on_large in [
                ("a list a turn", listed, listed_large),
                ("one for each decide", single, single_large),
            ]
        ),
    ]
