"""Seating entrants for one game, and summing it up."""

import operator
from collections.abc import Sequence

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope
from battleboardz.core.actions import checksum
from battleboardz.core.dice import stream_key
from battleboardz.core.referee import Referee
from battleboardz.core.summary import Summary

TALLIES = operator.attrgetter("played", "skipped", "thinking_ns", "read_clock")


def play(referee: Referee, scopes: Sequence[ImportScope | None]) -> None:
    """Play the game with the global generators seeded, and each bot among its own modules."""
    GLOBAL_RNG.seed(stream_key(referee.context.seed, "globals"))
    IMPORT_HOOKS.seat(scopes, referee.context)
    try:
        referee.play()
    finally:
        IMPORT_HOOKS.end_game()


def summarise(referee: Referee) -> Summary:
    state, seats, actions = referee.state, referee.seats, referee.actions
    assert state.outcome is not None
    faults = referee.faults
    ranks, scores, reason = state.outcome
    played, skipped, thinking_ns, read_clock = zip(*map(TALLIES, seats), strict=True)
    return Summary(
        tuple(map(int, ranks)),
        tuple([int(score) if hasattr(score, "__index__") else float(score) for score in scores]),
        str(reason),
        int(state.turn),
        len(actions),
        checksum(actions),
        played,
        skipped,
        thinking_ns,
        any(read_clock),
        tuple([one._replace(trace="") for one in faults]) if faults else (),
    )
