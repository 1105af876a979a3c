"""The Champion's class, with its parameters."""

import functools
from typing import Any

from battleboardz.core.ruler import Ruler
from battleboardz.games.squares import Action, Board, Effect, Equipment, State
from battleboardz.rulers.parameters import at_least
from battleboardz.rulers.squares.champion.card_counting import CardCounter
from battleboardz.rulers.squares.champion.evaluation import RaceEvaluator
from battleboardz.rulers.squares.champion.piece_features import MEAN_ROLL, EffectFeatures
from battleboardz.rulers.squares.champion.search import ChoiceSearch

STANDARD_CARD_VARIANCE = 0.1  # about that of the standard game, for which it was tuned
MOST_CARD_PLANS = 4  # in one turn, which bounds its time however many cards there are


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
        search = ChoiceSearch(state, *_tables(state.game, state.board, self.danger))
        if state.phase == "defence":
            return search.best_defence()
        if state.phase == "challenge":
            return search.best_challenge(self.boldness)
        self._plans = self._plans + 1 if state.turn == self._turn else 1
        self._turn = state.turn
        return search.best_turn(self.thrift, self._plans <= MOST_CARD_PLANS)


@functools.lru_cache(maxsize=16)
def _tables(game: Any, board: Board, danger: float) -> tuple[RaceEvaluator, CardCounter]:
    """Return the evaluator and the card counter, which many games share."""
    counter = CardCounter([card for card in game.cards if isinstance(card, Equipment)])
    extra_variance = max(_card_variance(game, board) - STANDARD_CARD_VARIANCE, 0.0)
    usual = counter.usual_threat()
    return RaceEvaluator(board, game.stop_at_battles, usual, danger, extra_variance), counter


def _card_variance(game: Any, board: Board) -> float:
    """Return the variance, in turns squared, that cards which move racers add to each roll."""
    copies, sum_of_squares = 0, 0.0
    for card in game.cards:
        if isinstance(card, Effect):
            effects = EffectFeatures()
            effects.add(card, 1.0)
            worth = effects.stalls + effects.steps / MEAN_ROLL
            copies += card.count
            sum_of_squares += card.count * worth * worth
    return sum_of_squares / max(copies, 1) * board.colours.count("blue") / board.end
