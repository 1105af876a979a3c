"""What is kept of every game of a run."""

from collections.abc import Sequence
from hashlib import blake2b

from msgspec import Struct, msgpack, structs

from battleboardz.core.faults import Fault
from battleboardz.core.teams import Teams, side_ranks, side_scores, team_of, to_sides

_NO_GAME = blake2b(digest_size=7)


class Luck(Struct, array_like=True, gc=False):
    """This is how much the dice added to each seat's win chance, over a whole game."""

    judge: str
    """The version of the judge that measured it."""
    by_seat: tuple[float, ...]


class Summary(Struct, array_like=True, gc=False):
    """Tuples are by seat. The store holds this form, so fields are only ever added at the end."""

    ranks: tuple[int, ...]
    scores: tuple[int | float, ...]
    reason: str
    turns: int
    decisions: int
    checksum: int
    """Of all the actions, to tell two games apart that ended alike."""
    played: tuple[int, ...]
    skipped: tuple[int, ...]
    thinking_ns: tuple[int, ...]
    read_clock: bool
    faults: tuple[Fault, ...]
    played_out: tuple[float, ...] = ()
    """If a forfeit ended the game, these may be the scores that random play went on to."""
    luck: Luck | None = None
    """Only `compare` and `tune` measure it."""

    def same_game(self, other: "Summary") -> bool:
        names = ("ranks", "reason", "turns", "decisions", "checksum")
        alike = all(getattr(self, name) == getattr(other, name) for name in names)
        return alike and repr(self.scores) == repr(other.scores)  # by text, for NaN

    def lost_to_a_limit(self) -> bool:
        return any(fault.kind in ("time", "memory") for fault in self.faults)


read_summary = msgpack.Decoder(Summary).decode


class GameResult(Struct, frozen=True, order=True, gc=False):
    """One game of a run."""

    row: int
    """Its place in the store."""
    seed: int
    seats: tuple[int, ...]
    """The bots, as indexes into the run's entrants."""
    summary: Summary
    recorded: bool
    """Whether its actions were kept."""
    original: "GameResult | None" = None
    """In a result that `by_side` has made, the one that it was made from."""

    def by_side(self, teams: Teams) -> "GameResult":
        """Return the game as statistics take it: as if each team were one seat."""
        if not teams:
            return self
        summary = self.summary

        def totals(by_seat: tuple[int, ...]) -> tuple[int, ...]:
            return tuple([sum(by_seat[seat] for seat in team) for team in teams])

        faults = [f._replace(seat=teams.index(team_of(teams, f.seat))) for f in summary.faults]
        merged = structs.replace(
            summary,
            ranks=side_ranks(teams, summary.ranks),
            scores=side_scores(teams, summary.scores),
            played=totals(summary.played),
            skipped=totals(summary.skipped),
            thinking_ns=totals(summary.thinking_ns),
            faults=tuple(faults),
            played_out=summary.played_out and side_scores(teams, summary.played_out),
        )
        if (luck := summary.luck) is not None:
            by_side = (sum(luck.by_seat[seat] for seat in team) for team in teams)
            merged.luck = Luck(luck.judge, tuple(by_side))
        sides = to_sides(teams, self.seats)
        return structs.replace(self, seats=sides, summary=merged, original=self)

    def by_seat(self) -> "GameResult":
        """Return the game as it was played and stored. Its id and its record go by this."""
        return self.original or self


def game_id(seed: int, names: Sequence[str]) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    digest = _NO_GAME.copy()  # which is quicker than making one
    digest.update("\n".join([str(seed), *names]).encode())
    return "g" + digest.hexdigest()
