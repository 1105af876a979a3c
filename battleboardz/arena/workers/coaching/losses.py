"""What a decision costs: win chances after it and after another, over the same dice and deals."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from battleboardz.arena.workers.coaching.asking import answer, seat_rulers
from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.game import Game
from battleboardz.core.judges import has_judge
from battleboardz.core.luck import spread_dice
from battleboardz.core.referee import Referee
from battleboardz.core.seat import CURRENT_GAME, GameContext
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.core.teams import team_of
from battleboardz.rulers.catalogue import builtin_rulers

LEAST_MISTAKE = 0.02
FIRST_ROLLS, FRESH_ROLLS = 8, 32
PLAYOUT_FACTOR = 4  # a playout says so much less than a judge that it needs more rolls
LOOKAHEAD = 0


class Loss(NamedTuple):
    size: float
    is_mistake: bool


class LossMeter:
    """A loss meter measures the decisions of one game, each from what its seat could see."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game = game
        self._seed = seed
        self._has_judge = has_judge(game)
        self._stand_ins: Referee | None = None
        if greedy := builtin_rulers(type(game)).get("Greedy"):
            self._stand_ins = Referee(game, GameContext(seed), [("", greedy)] * game.players)
            token = CURRENT_GAME.set(self._stand_ins.context)
            seat_rulers(self._stand_ins, tuple(range(game.players)))
            CURRENT_GAME.reset(token)

    def win_chance(self, state: State, seat: int) -> float:
        """Give the judge's chance for that seat's team. With no judge, only an end says much."""
        if not self._has_judge and not state.over:
            return 0.5
        chances = state._bbz_final_chances() if state.over else state._bbz_win_chances()
        return sum(chances[member] for member in team_of(self._game._bbz_teams, seat))

    def losses(
        self, view: State, after: int, played: list[Any], others: Sequence[list[Any]]
    ) -> list[Loss]:
        """Measure by how much each of the other decisions is better than the one that was played.

        A first set of dice only flags a loss. Its size always comes from fresh ones, so having
        been flagged does not make it look larger.
        """
        dice = Dice(stream_key(self._seed, f"losses {after}"))
        factor = 1 if self._has_judge else PLAYOUT_FACTOR
        first, fresh = _keys(dice, FIRST_ROLLS, factor), _keys(dice, FRESH_ROLLS, factor)
        own: dict[int, float] = {}

        def gains(other: list[Any], keys: list[int]) -> list[float]:
            own.update({one: self._value(view, played, one) for one in keys if one not in own})
            return [self._value(view, other, one) - own[one] for one in keys]

        found = []
        for other in others:
            is_flagged = fmean(gains(other, first)) >= LEAST_MISTAKE / 2
            again = gains(other, fresh)
            size = fmean(again)
            error = math.sqrt(fmean([(one - size) ** 2 for one in again]) / (len(again) - 1))
            found.append(Loss(size, is_flagged and size >= max(LEAST_MISTAKE, 2 * error)))
        return found

    def _value(self, view: State, actions: list[Any], key: int) -> float:
        """Play a decision on one deal of what is hidden, with one set of dice, and judge it."""
        state, seat, turn = view.sample(key), view.to_move, view.turn
        state._bbz_dice = Dice(key)
        for action in actions:
            if (state.to_move, state.turn) == (seat, turn) and state.is_legal(action):
                state.apply(action)
        if not self._has_judge:
            state._bbz_play_on(1 << 60)
        elif self._stand_ins is not None:
            self._play_on(self._stand_ins, state, seat, turn)
        elif isinstance(state, SimultaneousState):
            state._bbz_play_on(turn + 1)
        return self.win_chance(state, seat)

    def _play_on(self, stand_ins: Referee, state: State, seat: int, turn: int) -> None:
        token = CURRENT_GAME.set(stand_ins.context)
        try:
            mover = seat, turn
            for _ in range(1 + LOOKAHEAD):
                while not state.over and (state.to_move, state.turn) == mover:
                    answer(stand_ins, state)
                mover = state.to_move, state.turn
        finally:
            CURRENT_GAME.reset(token)


def _keys(source: Dice, count: int, times: int) -> list[int]:
    """Draw the keys of dice whose first rolls are spread evenly, which leaves less noise."""
    return [dice._key for _ in range(times) for dice in spread_dice(source, count)]
