"""Three rulers that look no further than this turn, each with a strategy of its own."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.boardz import Action, State
from battleboardz.rulers.boardz import tactics
from battleboardz.rulers.old_names import formerly
from battleboardz.rulers.parameters import at_least

FIGHTERS = ("knight", "warrior")
WEAK_BLOW = 9.0  # a blow worth no more than this, as a staff's is, can wait
KING_WEIGHT = 2.0  # what a King's HP counts for, beside another piece's


class Greedy(Ruler):
    """Deals the most damage that it can this turn, or else walks towards the enemy.

    A kill counts as `kill_bonus` HP more, and each MP spent as `mana_price` HP less.
    """

    game = "boardz"
    _bbz_scorer = formerly("_taste")

    def __init__(self, kill_bonus: float = 20.0, mana_price: float = 0.1) -> None:
        kill_bonus = at_least(0, kill_bonus, "kill_bonus", self)
        mana_price = at_least(0, mana_price, "mana_price", self)
        self._bbz_scorer = tactics.BlowScorer(kill_bonus, mana_price, {"king": KING_WEIGHT})

    def decide(self, state: State) -> Action | list[Action]:
        return (
            tactics.best_blow(state, self._bbz_scorer, WEAK_BLOW)
            or tactics.advance(state, FIGHTERS)
            or tactics.recharge(state)
            or tactics.last_resort(state, self._bbz_scorer)
        )


class Warlock(Ruler):
    """Stays at home, fells the enemy's magic-users from afar, and rests for more MP.

    Its Mage heals itself when it has under `heal_below` HP.
    """

    game = "boardz"
    _bbz_scorer = formerly("_taste")

    def __init__(self, heal_below: float = 35) -> None:
        self.heal_below = at_least(0, heal_below, "heal_below", self)
        weights = {"mage": 1.4, "dark_mage": 1.3, "archer": 1.2, "king": KING_WEIGHT}
        self._bbz_scorer = tactics.BlowScorer(30.0, 0.0, weights)

    def decide(self, state: State) -> Action | list[Action]:
        return (
            tactics.heal_mage(state, self.heal_below)
            or tactics.best_blow(state, self._bbz_scorer, 2 * WEAK_BLOW)
            or tactics.recharge(state)
            or tactics.best_blow(state, self._bbz_scorer, WEAK_BLOW)
            or tactics.advance(state, FIGHTERS)
            or tactics.last_resort(state, self._bbz_scorer)
        )


class Brawler(Ruler):
    """Drains the enemy's Mage, doubles its Knight's blows, and charges.

    Until a blow is worth `patience` HP, it would rather bring up another fighter.
    """

    game = "boardz"
    _bbz_scorer = formerly("_taste")

    def __init__(self, patience: float = 15.0) -> None:
        self.patience = at_least(0, patience, "patience", self)
        self._bbz_scorer = tactics.BlowScorer(40.0, 0.6, {"king": KING_WEIGHT})

    def decide(self, state: State) -> Action | list[Action]:
        return (
            tactics.drain_mage(state, 60)
            or tactics.best_blow(state, self._bbz_scorer, 2 * self.patience)
            or tactics.double_knight(state)
            or tactics.best_blow(state, self._bbz_scorer, self.patience)
            or tactics.advance(state, FIGHTERS)
            or tactics.best_blow(state, self._bbz_scorer, WEAK_BLOW)
            or tactics.recharge(state)
            or tactics.last_resort(state, self._bbz_scorer)
        )
