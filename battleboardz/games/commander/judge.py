# compiled
"""Battle Commander's judge: each side's wealth, army and economy, and the time left.

It reads no battlecard, so both seats get the same chances.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from battleboardz.core.network import Blank, Features, Network, advantage, squashed
from battleboardz.games.commander import economy

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

NETWORK: Final = Network("battleboardz.games.commander")
FEATURES: Final = 16


class Assets:
    """A side's assets, each in R."""

    def __init__(self, state: State, seat: int) -> None:
        self.income: Final = float(economy.income(state._table, seat))
        self.stash: Final = float(state._stashes[seat])
        self.worth = self.army = self.guns = self.builders = self.output = 0.0
        for piece in state._table.army(seat):
            stats, worth = piece._stats, economy.worth(state, piece)
            self.worth += worth
            if not piece._working():
                continue
            if stats.shots and stats.unit:
                self.army += worth
            elif stats.shots:
                self.guns += worth
            elif stats.unit:
                self.builders += float(stats.constructs)
            else:
                self.output += float(stats.constructs)


def features(state: State, blank: Blank) -> list[Features | None]:
    """Return each side's features. They are blank until both have set up."""
    if state._phase == "setup":
        return [blank(), blank()]
    sides = [Assets(state, 0), Assets(state, 1)]
    return [
        blank().fill(side_features(state, seat, sides[seat], sides[1 - seat])) for seat in range(2)
    ]


def side_features(state: State, seat: int, own: Assets, rival: Assets) -> list[float]:
    left = float(state._rules.max_rounds - state.turn + 1)
    future = squashed(left / 30.0)
    scale = math.sqrt(own.worth + rival.worth + 10.0)
    worth, army = (own.worth - rival.worth) / scale, (own.army - rival.army) / scale
    income = advantage(own.income, rival.income, 2.0)
    return [
        2.0 * squashed(worth / 4.0),
        2.0 * squashed(worth / math.sqrt(left)),
        advantage(own.worth, rival.worth, 10.0),
        2.0 * squashed(army / 4.0),
        advantage(own.army, rival.army, 10.0) * future,
        advantage(own.guns, rival.guns, 20.0),
        income,
        income * future,
        advantage(own.output, rival.output, 5.0) * future,
        advantage(own.builders, rival.builders, 5.0) * future,
        advantage(own.stash, rival.stash, 50.0) * future,
        squashed(own.output / 5.0),
        future,
        squashed(float(state.turn) / 20.0),
        float(state._active == seat),
        float(state._rules.setup == "army_clash"),
    ]
