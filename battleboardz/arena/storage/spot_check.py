"""Playing a few stored games of each bot again, to catch the changes that no fingerprint shows."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from battleboardz.arena.storage.fingerprints import Fingerprints, is_unsettled
from battleboardz.arena.storage.store import Store
from battleboardz.core.summary import Summary

GAMES_FOR_EACH_BOT = 4
MOST_SEATINGS_TRIED = 32

Seats = tuple[int, ...]
Finding = Literal["same", "changed", "unrepeatable"]


class StoredGame(NamedTuple):
    """A game to play again, and how it went before."""

    seed: int
    seats: Seats
    summary: Summary

    def shows(self, bot: int) -> bool:
        """Whether the bot really played in it: it made a move, or it forfeited."""
        forfeited = {fault.seat for fault in self.summary.faults}
        return any(
            self.summary.played[seat] or seat in forfeited
            for seat, index in enumerate(self.seats)
            if index == bot
        )


class SpotCheck:
    """One check of some bots against their stored games.

    `stored` gives a few games of a seating. Only the bots in `own` can have changed: the release
    vouches for the others.
    """

    def __init__(
        self,
        own: set[int],
        seatings: Iterable[Seats],
        stored: Callable[[Seats], Sequence[StoredGame]],
        play: Callable[[list[StoredGame]], list[Summary]],
    ) -> None:
        self._own = own
        self._stored = stored
        self._play = play
        self._seatings_of: dict[int, list[Seats]] = {}
        # With fewer of the user's bots in a game, it is clearer which of them has changed.
        for seats in sorted(seatings, key=lambda seats: len(own.intersection(seats))):
            for bot in own.intersection(seats):
                self._seatings_of.setdefault(bot, []).append(seats)
        self._findings: list[tuple[StoredGame, Finding]] = []

    def run(self, bots: Sequence[int]) -> tuple[set[int], set[int]]:
        """Return the bots that have changed, and those of the others that could not be checked."""
        bots = [bot for bot in bots if bot in self._seatings_of]
        self._check({bot: set() for bot in bots})
        # A game that went another way may be any of its bots' doing, so each plays apart.
        rivals: dict[int, set[int]] = {}
        for game, finding in self._findings:
            seated = self._own.intersection(game.seats)
            for bot in seated:
                if finding == "changed" or (finding != "same" and not self._found(bot, "same")):
                    rivals.setdefault(bot, set()).update(seated - {bot})
        suspicious = [game for game, finding in self._findings if finding == "changed"]
        self._check(rivals)
        changed: set[int] = set()
        for game in suspicious:
            seated = self._own.intersection(game.seats)
            changed |= {bot for bot in seated if not self._is_cleared(bot, rivals[bot])} or seated
        changed |= {bot for bot, avoid in rivals.items() if self._found(bot, "changed", avoid)}
        unchecked = {bot for bot in bots if not self._found(bot, "same")}
        tried = {bot for bot in unchecked if self._found(bot, "unrepeatable")}
        return changed.intersection(bots), tried - changed

    def _is_cleared(self, bot: int, rivals: set[int]) -> bool:
        return self._found(bot, "same", rivals) and not self._found(bot, "changed", rivals)

    def _found(self, bot: int, wanted: Finding, avoid: Iterable[int] = ()) -> bool:
        """Whether a game of the bot's, with none of `avoid` in it, gave that finding."""
        return any(
            finding == wanted and game.shows(bot) and set(avoid).isdisjoint(game.seats)
            for game, finding in self._findings
            if bot in game.seats
        )

    def _check(self, avoiding: Mapping[int, set[int]]) -> None:
        """Play each bot's games, among those with none of the bots that it is to avoid."""
        chosen = [game for game, _ in self._findings]
        for bot, avoid in avoiding.items():
            counted = [g for g in chosen if bot in g.seats and avoid.isdisjoint(g.seats)]
            wanted = GAMES_FOR_EACH_BOT - sum(game.shows(bot) for game in counted)
            others = (game for game in self._games_of(bot, avoid) if game not in counted)
            chosen += itertools.islice(others, max(0, wanted))
        games = chosen[len(self._findings) :]
        differing = []
        for game, now in zip(games, self._play(games), strict=True):
            if now.same_game(game.summary):
                self._findings.append((game, "same"))
            elif now.lost_to_a_limit():
                self._findings.append((game, "unrepeatable"))
            else:
                differing.append((game, now))
        # A game that is different every time shows no change: its bots are just not repeatable.
        twins = self._play([game for game, _ in differing])
        for (game, now), twin in zip(differing, twins, strict=True):
            self._findings.append((game, "changed" if now.same_game(twin) else "unrepeatable"))

    def _games_of(self, bot: int, avoid: set[int]) -> Iterator[StoredGame]:
        """The stored games in which the bot really played, from one seating after another."""
        seatings = [seats for seats in self._seatings_of[bot] if avoid.isdisjoint(seats)]
        for start in range(0, min(len(seatings), MOST_SEATINGS_TRIED), GAMES_FOR_EACH_BOT):
            groups = [self._stored(seats) for seats in seatings[start : start + GAMES_FOR_EACH_BOT]]
            # Each seating begins at another of its games, so that the seeds differ too.
            turned = [[*group[place:], *group[:place]] for place, group in enumerate(groups)]
            for game in itertools.chain(*itertools.zip_longest(*turned)):
                if game is not None and game.shows(bot):
                    yield game


def spot_check(
    bots: Sequence[int],
    own: set[int],
    fingerprints: Fingerprints,
    store: Store,
    play: Callable[[list[StoredGame]], list[Summary]],
) -> tuple[set[int], set[int]]:
    """Check those of the bots whose games would be reused, and return as `SpotCheck.run` does."""
    reused = [bot for bot in bots if bot in own and not fingerprints.is_new(bot)]
    if not reused:
        return set(), set()
    seatings = dict(fingerprints.stored_seatings())

    def stored(seats: Seats) -> list[StoredGame]:
        found = [
            StoredGame(seed, seats, row[1])
            for number, seed in store.some_seeds(seatings[seats])
            if (row := store.find(seatings[seats], number, seed))
        ]
        return [game for game in found if not is_unsettled(game.summary)]

    return SpotCheck(own, seatings, stored, play).run(reused)
