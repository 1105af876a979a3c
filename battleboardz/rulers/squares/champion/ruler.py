"""The Champion's class, with its parameters."""

import functools
from typing import Any

from battleboardz.core.ruler import Ruler
from battleboardz.games.squares import Action, Board, Effect, Equipment, State
from battleboardz.rulers.parameters import at_least
from battleboardz.rulers.squares.champion.card_counting import Odds
from battleboardz.rulers.squares.champion.evaluation import Forecast
from battleboardz.rulers.squares.champion.piece_features import MEAN_ROLL, Kit
from battleboardz.rulers.squares.champion.search import Planner

USUAL_SWING = 0.1  # about that of the standard game, on which the forecast was tuned
MOST_PLANS = 4  # in one turn, which bounds its time however many cards there are


class Champion(Ruler):
    """Counts cards, and takes the choice with the best forecast of the race and its battles.

    `danger` weighs the battles to come. A save must raise its chances by `thrift`, and an attack
    may lower them by `boldness`.
    """

    game = "squares"

    def __init__(self, danger: float = 0.55, thrift: float = 0.02, boldness: float = 0.02) -> None:
        self.danger = at_least(0, danger, "danger", self)
        self.thrift = at_least(0, thrift, "thrift", self)
        self.boldness = at_least(0, boldness, "boldness", self)
        self._turn = self._plans = 0

    def decide(self, state: State) -> Action | list[Action]:
        planner = Planner(state, *_tables(state.game, state.board, self.danger))
        if state.phase == "defence":
            return planner.defend()
        if state.phase == "challenge":
            return planner.challenge(self.boldness)
        self._plans = self._plans + 1 if state.turn == self._turn else 1
        self._turn = state.turn
        return planner.turn(self.thrift, self._plans <= MOST_PLANS)


@functools.lru_cache(maxsize=16)
def _tables(game: Any, board: Board, danger: float) -> tuple[Forecast, Odds]:
    odds = Odds([card for card in game.cards if isinstance(card, Equipment)])
    wild = max(_swing(game, board) - USUAL_SWING, 0.0)
    return Forecast(board, game.stop_at_battles, odds.usual(), danger, wild), odds


def _swing(game: Any, board: Board) -> float:
    """The variance, in turns squared, that the cards which move racers add with each roll."""
    copies, squares = 0, 0.0
    for card in game.cards:
        if isinstance(card, Effect):
            kit = Kit()
            kit.add(card, 1.0)
            worth = kit.stalls + kit.steps / MEAN_ROLL
            copies += card.count
            squares += card.count * worth * worth
    return squares / max(copies, 1) * board.colours.count("blue") / board.end
