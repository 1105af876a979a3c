"""The messages between a worker and its supervisor."""

from typing import Self

from msgspec import Struct, msgpack

from battleboardz.core.faults import Fault, Kind
from battleboardz.core.summary import Summary, read_summary
from battleboardz.model.analysis import Coaching
from battleboardz.model.entrants import Entrant, Origin


class Script(Struct):
    """A script is a forfeited game, to be played again with only the accused seat's bot."""

    fault: Fault
    faults: tuple[Fault, ...]
    action_log: bytes
    list_ends: dict[int, int]


class HungGame(Struct, tag=True):
    """This is the game so far, which a worker sends when asked, just before it is killed."""

    ticket: int
    calls: int
    script: Script


class ForcedForfeit(Struct, frozen=True):
    """A call that ended a worker in an earlier try at a game. This time it forfeits instead."""

    seat: int
    calls: int
    finishing: bool
    kind: Kind
    cause: str
    trace: str = ""
    lines: list[str] = []
    """What the bot wrote during that call."""
    shared_games: int = 0
    """How many games it had begun in that worker, if another bot may have been the cause."""
    script: Script | None = None
    """The game that it hung in. The next try may differ, if some bot is not repeatable."""


class Job(Struct, array_like=True, omit_defaults=True, gc=False):
    """A job is one game to play."""

    ticket: int
    seed: int
    seats: tuple[int, ...]
    """Indexes into the run's entrants."""
    keep: bool = False
    """Whether to keep its actions, even if nothing goes wrong."""
    isolate: bool = False
    forced: tuple[ForcedForfeit, ...] = ()
    probe: tuple[int, bool] | None = None
    """For `bbz check`: the seat to take notes on, and whether to profile it."""
    losses: int = 0
    """How many workers were lost in it with no bot to blame."""
    script: Script | None = None
    coaching: Coaching | None = None
    """If set, no game is played: the bot in `seats` is asked about this stored one."""


class Batch(Struct, tag=True):
    """A batch is the jobs that a worker is given at one time."""

    jobs: list[Job]
    entrants: dict[int, Entrant]
    """Those that this worker has not met yet."""
    separated: set[int]
    """The entrants that play in processes of their own."""


class ImportRequest(Struct, tag=True):
    """This asks a worker which rulers a file defines."""

    origin: Origin


class FinishedJob(Struct, array_like=True, omit_defaults=True, gc=False):
    """This is all that comes back of one game. The parent can store it without decoding it."""

    ticket: int
    packed_summary: bytearray
    """The sqlite3 module takes this type much faster than `bytes`."""
    has_faults: bool = False
    detail: bytes | None = None
    """An `ActionLog`, compressed."""
    metrics: bytes | None = None
    """A list of (seat, turn, key, value)."""
    notes: bytes | None = None
    """A probe's `Notes`, or what a coach found."""
    list_ends: dict[int, int] | None = None
    """After a forfeit, which of the actions were answered as lists, for a `Script`."""

    @classmethod
    def of(cls, ticket: int, summary: Summary) -> Self:
        """This raises if the summary could not be read again, so that no store ever holds it."""
        packed = bytearray(msgpack.encode(summary))
        return cls(ticket, packed, bool(read_summary(packed).faults))

    @property
    def summary(self) -> Summary:
        return read_summary(self.packed_summary)


class BatchResults(Struct, tag=True):
    """These are the games of a batch that have finished since the last report."""

    games: list[FinishedJob]
    files: dict[int, dict[str, str]]
    """For each entrant and the `GAME`, the files that it has newly read."""
    last: bool
    """The worker waits for a new batch. It leaves jobs undone when a batch takes too long."""


class Failure(Struct, tag=True):
    """Something other than a bot raised: the rules of the game, most likely."""

    text: str
    final: bool = False
    """Whether playing the game again with its bots isolated could show nothing new."""
