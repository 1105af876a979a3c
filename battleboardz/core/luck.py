# compiled
"""The luck of a roll is the judge's win chance after it, less the mean over what could have come.

Luck is measured by playing a finished game's actions again from its seed. So it takes none of the
game's dice and no bot's time, and nothing that a bot does on its own copies can move it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from mypy_extensions import i64

from battleboardz.core.dice import Dice, scramble, stream_key
from battleboardz.core.errors import LuckError
from battleboardz.core.state import State

FEW_ROLLS: Final = 6
"""The fresh rolls of an action that throws one die. They give the exact mean of a coin or a d6."""
MANY_ROLLS: Final = 12


def spread_dice(source: Dice, count: i64) -> list[Dice]:
    """Return up to 62 fresh dice whose first draws are spread evenly, as are their second draws.

    This is a Latin hypercube. Each is as fair as any other dice, and a mean over them all is exact
    for one die whose sides divide `count`.
    """
    found: list[Dice] = []
    firsts: i64 = 0  # a bit for each part of the range that is taken
    seconds: i64 = 0
    one: i64 = 1
    while len(found) < count:
        key = source._next_key()
        first = one << (scramble(key, 1) * count >> 32)
        second = one << (scramble(key, 2) * count >> 32)
        if not (firsts & first or seconds & second):
            firsts |= first
            seconds |= second
            found.append(Dice(key))
    return found


class LuckMeter:
    """A luck meter plays one game again, and measures the luck of each action that rolls."""

    def __init__(self, game: Any, seed: int) -> None:
        self.state: State = game.new(seed)
        self.failure = ""
        """This is the first error that the judge, or the rules on a fresh roll, have raised."""

    def skip(self, action: Any) -> None:
        """Play the next action without measuring it."""
        self.state._play(action, self.state._bbz_rules_dice())

    def measure(self, action: Any) -> tuple[float, ...]:
        """Play the next action, and return each seat's luck. It is empty if nothing was rolled."""
        raise NotImplementedError


class FreshRollMeter(LuckMeter):
    """This meter takes the mean from fresh rolls of the action on copies, so it suits any game.

    A second true state follows one action behind, so that only an action that rolls needs a copy.
    """

    def __init__(self, game: Any, seed: int) -> None:
        super().__init__(game, seed)
        self._before: State = game.new(seed)
        self._source = Dice(stream_key(seed, "luck"))

    def skip(self, action: Any) -> None:
        super().skip(action)
        self._before._play(action, self._before._bbz_rules_dice())

    def measure(self, action: Any) -> tuple[float, ...]:
        state, before = self.state, self._before
        state._play(action, state._bbz_rules_dice())
        draws = _draws(state) - _draws(before)
        luck: list[float] = []
        if draws:
            luck = list(self._judged(state))
            fresh = spread_dice(self._source, FEW_ROLLS if draws == 1 else MANY_ROLLS)
            for dice in fresh:
                chances = self._judged_after(action, dice)
                for seat in range(len(luck)):
                    luck[seat] -= chances[seat] / len(fresh)
        before._play(action, before._bbz_rules_dice())
        return tuple(luck)

    def _judged_after(self, action: Any, dice: Dice) -> tuple[float, ...]:
        """Judge a copy in which only the game's dice differ, whatever else the rules draw on."""
        before = self._before
        twin, picker = before._bbz_twin(before._bbz_key), before._bbz_picker
        twin._bbz_copies, twin._bbz_dice = before._bbz_copies, dice
        twin._bbz_picker = None if picker is None else Dice(picker._key, picker._count)
        try:
            twin._play(action, dice)
        except Exception as error:
            return self._even(error)
        return self._judged(twin)

    def _judged(self, state: State) -> tuple[float, ...]:
        try:
            return state._bbz_win_chances()
        except Exception as error:
            return self._even(error)

    def _even(self, error: Exception) -> tuple[float, ...]:
        """Call a position even if it cannot be judged. Leaving its roll out would be a bias."""
        self.failure = self.failure or f"{type(error).__name__}: {error}"
        players = self.state.players
        return (1 / players,) * players


def _draws(state: State) -> i64:
    """Count the numbers that a true state has drawn from the real dice."""
    total: i64 = 0
    for dice in state._bbz_seat_dice or []:
        total += dice._count
    return total


class GameLuck:
    """This is the luck of one finished game, which must have a judge and states that can be copied.

    `record` is a `BaseRecord`, or has its `game`, `seed`, `actions`, `outcome`, `opening` and
    `_faults`. `on_roll` is called after each roll, for a judge that is slow.

    The set-up and the opening are not measured: they are alike in all the games of a seed, in which
    each bot takes every seat, so their luck sums to zero. Measuring ends at the first forfeit. What
    came before it counts, since a bot may fail because of its luck.
    """

    def __init__(self, record: Any, on_roll: Callable[[], object] | None = None) -> None:
        game, faults = record.game, record._faults
        actions: Sequence[Any] = record.actions[: faults[0].played] if faults else record.actions
        meter: LuckMeter = game._bbz_luck_meter(record.seed)
        self.by_action: dict[int, tuple[float, ...]] = {}
        """Each seat's luck, by the index of each action that rolled."""
        self.total: list[float] = [0.0] * meter.state.players
        try:
            self._play(meter, actions, record.opening, on_roll)
        except Exception as error:
            raise _unrepeatable(game, f"raised {type(error).__name__}: {error}") from error
        ended = meter.state.outcome
        if not faults and (ended is None or list(ended.ranks) != list(record.outcome.ranks)):
            raise _unrepeatable(game, "came to another end")
        self.warning = meter.failure and (
            f"luck could not be measured in some positions ({meter.failure}). They count as even, "
            "so the result is sound but may take longer. Mend the game, or add --no-luck."
        )

    def _play(
        self,
        meter: LuckMeter,
        actions: Sequence[Any],
        opening: int,
        on_roll: Callable[[], object] | None,
    ) -> None:
        for index, action in enumerate(actions):
            if index < opening:
                meter.skip(action)
            elif luck := meter.measure(action):
                self.by_action[index] = luck
                for seat in range(len(luck)):
                    self.total[seat] += luck[seat]
                if on_roll is not None:
                    on_roll()


def _unrepeatable(game: Any, what: str) -> LuckError:
    return LuckError(
        f"Its luck cannot be measured: played again with the same seed and actions, {game.title} "
        f"{what}. Its rules must take all their chance from `dice`. Mend that, or add --no-luck."
    )
