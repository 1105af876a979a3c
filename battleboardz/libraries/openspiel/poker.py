"""Poker, which can be searched, since the other seats' cards can be dealt anew.

OpenSpiel's own `resample_from_infostate` is not used. In hold'em it takes milliseconds, and in some
games it keeps the true deal in the state's history.
"""

from battleboardz.core.dice import Dice
from battleboardz.libraries.openspiel.state import OpenSpielState

MOST_DEALS = 2000


class PokerState(OpenSpielState):
    """A position in a game that hides only each seat's hand.

    A view has stand-ins for the others' cards, which follow from what its seat can see alone.
    """

    def _bbz_mask(self, seat: int) -> None:
        self._bbz_masked = True
        self._hide(seat)

    def _hide(self, seat: int) -> None:
        self._redeal(seat, Dice(0))

    def _deal(self, dice: Dice) -> None:
        self._redeal(self._bbz_viewer(), dice)

    def _redeal(self, seat: int, dice: Dice) -> None:
        """Deal the others new hands. After a showdown those must give the result that it had."""
        rules, moves = self._rules, self._moves[: self._count]
        size, dealt = rules.hole_cards, rules.hole_cards * rules.players
        own, public = moves[seat * size : (seat + 1) * size], moves[dealt:]
        seen = {move[0] for move in own + public if isinstance(move, tuple)}
        unseen = [card for card in rules.pack if card not in seen]
        result = list(self.outcome.scores) if self.outcome and not self._legal else None
        for _ in range(MOST_DEALS):
            rest = unseen.copy()
            hands = [(rest.pop(dice.below(len(rest))),) for _ in range(dealt - size)]
            self._moves = [*hands[: seat * size], *own, *hands[seat * size :], *public]
            self._native = None
            if result is None or self._position().returns() == result:
                return
