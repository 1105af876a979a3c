"""What a search in BattleBoardz spends its time on: playouts and copies."""

from typing import Any

from battleboardz.games.boardz import BattleBoardz, State
from benchmarks.harness import Row, Work, openspiel_loop, rates

PLAYOUTS = 10
COPIES = 10_000
ROLLOUTS = 50


def playouts(start: State) -> Work:
    steps = sum(steps_in_playout(start, seed) for seed in range(PLAYOUTS))

    def work() -> int:
        for seed in range(PLAYOUTS):
            start.copy(seed).playout()
        return steps

    return work


def steps_in_playout(start: State, seed: int) -> int:
    """`playout` does not count its steps, but a sample of an equal copy takes the same ones."""
    state, steps = start.copy(seed).sample(), 0
    while not state.over:
        state.apply(state.random_action())
        steps += 1
    if state != start.copy(seed).playout():
        raise RuntimeError("the playout took other steps than those that were counted")
    return steps


def openspiel_rollouts(game: Any) -> Work:
    """Python reaches the C++ rollouts only through MCTS, which does not count their steps.

    So they are taken to be as long as the random games of the Python loop are on average.
    """
    import pyspiel

    play, games = openspiel_loop(game.get_type().short_name), 1000
    mean_length = sum(play() for _ in range(games)) / games
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, 0)
    # A search of two simulations evaluates the root and one of its children.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 100, False, 0, False)
    start = game.new_initial_state()

    def work() -> int:
        bot.mcts_search(start)
        return round(ROLLOUTS * (2 * mean_length - 1))

    return work


def calls(method: Any) -> Work:
    def work() -> int:
        for _ in range(COPIES):
            method()
        return COPIES

    return work


def measure() -> list[Row]:
    import pyspiel

    start, peer = BattleBoardz().new(0), pyspiel.load_game("breakthrough")
    steps, rollout_steps, copies, clones = rates(
        playouts(start),
        openspiel_rollouts(peer),
        calls(start.copy),
        calls(peer.new_initial_state().clone),
    )
    return [
        Row("boardz: playout() steps/s", steps, "breakthrough: C++ rollouts", rollout_steps, 2),
        Row("boardz: copy() calls/s", copies, "breakthrough: clone()", clones, 2),
    ]
