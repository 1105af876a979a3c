"""Battle Squares's decisions a second through the referee."""

import itertools

from battleboardz import Ruler
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games.squares import Action, BattleSquares, State
from battleboardz.rulers import Random
from battleboardz.rulers.squares import Greedy
from benchmarks.harness import Row, Work, openspiel_loop, rates

PEER = "OpenSpiel breakthrough, Python loop"


class Chooser(Ruler):
    """Does what the peer's loop does: lists every legal action, and picks one."""

    def decide(self, state: State) -> Action:
        return self.rng.choice(state.legal_actions())


def decisions(ruler: type[Ruler], players: int) -> Work:
    """A whole game, on the clock."""
    game, seeds = BattleSquares(players=players), itertools.count()

    def play() -> int:
        table = GameContext(next(seeds), move_time=1.0, enforce=True)
        referee = Referee(game, table, [(ruler.name, ruler)] * players, raising=True)
        referee.play()
        return len(referee.actions)

    return play


def measure() -> list[Row]:
    cases = {
        "random_action()": decisions(Random, 2),
        "random_action(), six seats": decisions(Random, 6),
        "a choice of legal_actions()": decisions(Chooser, 2),
    }
    peer, greedy, *ours = rates(
        openspiel_loop("breakthrough"), decisions(Greedy, 2), *cases.values()
    )
    rows = [
        Row(f"Battle Squares decisions/s, {case}", rate, PEER, peer, at_least=1)
        for case, rate in zip(cases, ours, strict=True)
    ]
    # Most of this time is Greedy's own thinking, which the peer's loop has none of.
    return [*rows, Row("Battle Squares decisions/s, Greedy", greedy, PEER, peer)]
