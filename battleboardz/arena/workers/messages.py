"""What the processes say to each other: MessagePack, each message behind its length."""

from msgspec import Struct

from battleboardz.core.faults import Kind
from battleboardz.core.summary import Summary
from battleboardz.model.entrants import Entrant, Origin


class ForcedForfeit(Struct, frozen=True):
    """A seat's call that ended an earlier try at a game. This time it forfeits instead."""

    seat: int
    calls: int
    finishing: bool
    kind: Kind
    cause: str


class Job(Struct, array_like=True, gc=False):
    ticket: int
    seed: int
    seats: tuple[int, ...]
    """Indexes into the run's entrants."""
    keep: bool = False
    isolate: bool = False
    verdicts: tuple[ForcedForfeit, ...] = ()
    probe: tuple[int, bool] | None = None
    """For `bbz check`: the seat to take notes on, and whether to profile it."""
    losses: int = 0
    """How many workers were lost in it with no bot to blame."""


class Batch(Struct, tag=True):
    jobs: list[Job]
    entrants: dict[int, Entrant]
    """Those that this worker has not met yet."""


class ImportRequest(Struct, tag=True):
    origin: Origin


class FinishedJob(Struct, array_like=True, gc=False):
    ticket: int
    summary: Summary
    detail: bytes | None
    """A `ActionLog`, compressed."""
    metrics: bytes | None
    """A list of (seat, turn, key, value)."""
    notes: bytes | None = None
    """A probe's `Notes`."""


class BatchResults(Struct, tag=True):
    games: list[FinishedJob]
    files: dict[int, dict[str, str]]
    """For each entrant and the `GAME`, the files that it has newly read."""
    last: bool
    """The worker waits for a new batch. It leaves jobs undone when a batch takes too long."""


class Failure(Struct, tag=True):
    """Something other than a bot raised: the rules of the game, most likely."""

    text: str
