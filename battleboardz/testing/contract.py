"""The contract suite: plays seeded random games, and inspects positions all along them."""

import contextlib
import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from battleboardz.core.game import Game
from battleboardz.core.judges import has_judge
from battleboardz.core.observed import can_search
from battleboardz.core.state import State
from battleboardz.testing import invariants, judging, leaks, observed, secrecy
from battleboardz.testing.inspection import (
    BrokenContract,
    Inspection,
    as_game,
    require,
    require_comparable,
    spread,
)
from battleboardz.testing.sharing import shared_parts

# A seat that gets the move this often in a game that stays in turn 1 is not playing one turn.
MOST_HANDOVERS = 10
CHECKS = (*invariants.OF_ANY_STATE, *invariants.OF_A_DECISION, *secrecy.CHECKS, judging.win_chances)


def check_game(
    game: Game | type[Game] | str,
    *,
    games: int = 3,
    positions: int = 12,
    seed: int = 0,
    max_actions: int = 1_000_000,
) -> None:
    """Raise `AssertionError`, with the seed and the position, if the game breaks a promise.

    It plays `games` random games, from `seed` up, and inspects about `positions` positions of each.
    A game must end within `max_actions`.
    """
    if min(games, positions, max_actions) < 1:
        raise ValueError("games, positions and max_actions must each be at least 1")
    game = as_game(game)
    for number in range(seed, seed + games):
        checked = CheckedGame(game, number)
        with _failing(checked.describe):
            (checked.run if can_search(game) else checked.run_observed)(positions, max_actions)
    if can_search(game):
        with _failing(lambda cause: f"{game!r}: {cause}"):
            leaks.require_hiding(game.state_class)
            leaks.require_no_leak(game, seed)
    if shared := shared_parts(checked.state.view(0), "state", checked.state):
        warnings.warn(
            f"A bot could change the real game of {game.title} through {', '.join(shared[:5])}. "
            "Make that immutable, or begin its name with _ if it is not for bots.",
            stacklevel=2,
        )


@contextlib.contextmanager
def _failing(describe: Callable[[str], str]) -> Iterator[None]:
    """Turn whatever is raised into the `AssertionError` of a failed test."""
    try:
        yield
    except BrokenContract as error:
        raise AssertionError(describe(str(error))) from error.__cause__
    except Exception as error:
        cause = f"the game raised {type(error).__name__}: {error}"
        raise AssertionError(describe(cause)) from error


class CheckedGame:
    """This is one seed's game, played twice: first quickly, then with stops for inspection."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game = game
        self.seed = seed
        self.rng = random.Random(seed)
        self.state: Any = None
        self.played = 0

    def run(self, positions: int, max_actions: int) -> None:
        actions, labels = self.play(max_actions)
        ending = self.state
        require_comparable(ending)
        stops = self.stops(labels, positions)
        self.state, self.played = self.game.new(self.seed), 0
        inspection = Inspection(self.state, self.rng, spread(actions, labels, 200, self.rng))
        for action in actions:
            require(self.state.is_legal(action), invariants.UNREPEATABLE)
            if self.played in stops:
                inspection.move_to(self.state)
                for check in CHECKS:
                    check(inspection)
                    inspection.require_unchanged(check.__name__.replace("_", " "))
                invariants.advance(self.state, action)
            else:
                self.state.apply(action)
            self.played += 1
        require(self.state == ending, invariants.UNREPEATABLE)
        inspection.move_to(self.state)
        for check in (*invariants.OF_ANY_STATE, invariants.ending, secrecy.views):
            check(inspection)
        secrecy.require_variety(inspection)

    def run_observed(self, positions: int, max_actions: int) -> None:
        """Check a game that cannot be copied, beside a twin that is played on the same seed."""
        actions, labels = self.play(max_actions)
        outcome, stops = self.state.outcome, self.stops(labels, positions)
        self.state, self.played = self.game.new(self.seed), 0
        twin = self.game.new(self.seed)
        for action in actions:
            require(self.state.is_legal(action) and twin.is_legal(action), observed.DISTURBED)
            if self.played in stops:
                observed.inspect_views(self.state, twin)
                if has_judge(self.game):
                    judging.require_chances(self.state)
            invariants.require_tellable(self.state._bbz_play_watched(action))
            twin.apply(action)
            self.played += 1
        require(self.state.outcome == outcome, observed.DISTURBED)
        observed.inspect_views(self.state, twin)
        invariants.require_outcome(self.state)

    def play(self, max_actions: int) -> tuple[list[Any], list[str]]:
        state: State = self.game.new(self.seed)
        self.state = state
        actions: list[Any] = []
        labels: list[str] = []
        handovers, players = 0, self.game.players
        require(not state.over, "the game is over before it starts")
        while not state.over:
            require(self.played < max_actions, f"the game has not ended by {max_actions:,} actions")
            seat, turn = state.to_move, state.turn
            if type(seat) is not int or not 0 <= seat < players:
                raise BrokenContract(f"to_move is {seat!r}, but seats run from 0 to {players - 1}")
            action = invariants.legal_random_action(state)
            actions.append(action)
            labels.append(state._label(action))
            state.apply(action)
            self.played += 1
            require(state.turn >= turn, "the turn went back")
            handovers += state.to_move != seat
            require(
                state.turn > 1 or handovers <= MOST_HANDOVERS * players,
                "the turn stays at 1, so one move time would have to last a ruler the whole game",
            )
        return actions, labels

    def stops(self, labels: Sequence[str], positions: int) -> set[int]:
        """Choose where to inspect: the first and last decisions, and some of each kind."""
        return {0, len(labels) - 1, *spread(range(len(labels)), labels, positions - 2, self.rng)}

    def describe(self, cause: str) -> str:
        try:
            board = "" if self.state is None else f"\n{self.state}"
        except Exception:
            board = ""
        return f"{self.game!r}, seed {self.seed}, after {self.played} actions: {cause}{board}"
