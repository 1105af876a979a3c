"""Poker, which can be searched, since the other seats' cards can be dealt anew.

OpenSpiel's own `resample_from_infostate` is not used. In hold'em it takes milliseconds, and in some
games it keeps the true deal in the state's history.
"""

from typing import Any

from battleboardz.core.dice import Dice
from battleboardz.libraries.openspiel.state import OpenSpielState

MOST_DEALS = 2000


class PokerState(OpenSpielState):
    """A position in a game that hides only each seat's hand.

    A view has stand-ins for the others' cards, which follow from what its seat can see alone.
    """

    def _bbz_mask(self, seat: int) -> None:
        self._bbz_masked = True
        self._redeal(seat, Dice(0))

    def _deal(self, dice: Dice) -> None:
        self._redeal(self._bbz_viewer(), dice)

    def _redeal(self, seat: int, dice: Dice) -> None:
        """Deal the others new hands. After a showdown those must give the result that it had."""
        rules, moves = self._rules, self._moves[: self._count]
        size, dealt = rules.hole_cards, rules.hole_cards * rules.players
        own, public = moves[seat * size : (seat + 1) * size], moves[dealt:]
        native = rules.game.new_initial_state()
        pack = [card for card in native.legal_actions() if card not in own]
        for move in moves[:dealt]:
            native.apply_action(move)
        for move in public:
            if native.is_chance_node():
                pack.remove(move)
            native.apply_action(move)
        result = native.returns() if native.is_terminal() else None
        for _ in range(MOST_DEALS):
            hands: list[Any] = []
            rest = pack.copy()
            while len(hands) < dealt - size:
                hands.append(rest.pop(dice.below(len(rest))))
            self._moves = [*hands[: seat * size], *own, *hands[seat * size :], *public]
            self._native = rules.game.new_initial_state()
            for move in self._moves:
                self._native.apply_action(move)
            if result is None or self._native.returns() == result:
                return
