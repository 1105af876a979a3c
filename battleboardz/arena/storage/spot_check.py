"""A guard against what a fingerprint cannot see: one stored game of each bot is played again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from battleboardz.arena.storage.fingerprints import Fingerprints, is_unsettled
from battleboardz.arena.storage.store import Store
from battleboardz.core.summary import Summary


class SpotCheck(NamedTuple):
    seed: int
    seats: tuple[int, ...]
    stored: Summary


def changed_bots(
    newcomers: Sequence[int],
    own: set[int],
    fingerprints: Fingerprints,
    store: Store,
    play: Callable[[list[SpotCheck]], list[Summary]],
) -> set[int]:
    """Those of the newcomers that no longer play as stored. Only the user's `own` are doubted."""
    suspects = [index for index in newcomers if index in own and not fingerprints.is_new(index)]
    indexes = {version: index for index, version in fingerprints.ids.items()}
    tables = [
        (tuple(indexes[version] for version in key), seating)
        for key, seating in fingerprints.stored.items()
        if suspects and indexes.keys() >= set(key)
    ]
    tables.sort(key=lambda table: len(own.intersection(table[0])))  # the clearest blame first

    def spot_check(bot: int, avoid: set[int]) -> SpotCheck | None:
        for seats, seating in tables:
            fits = bot in seats and avoid.isdisjoint(seats)
            for number, seed in store.some_seeds(seating) if fits else ():
                found = store.find(seating, number, seed)
                if found and not found[1].read_clock and not is_unsettled(found[1]):
                    return SpotCheck(seed, seats, found[1])
        return None

    def differing(spot_checks: list[SpotCheck]) -> list[SpotCheck]:
        """A game that is different every time shows no change: its bots are just not repeatable."""
        others = [
            (one, now)
            for one, now in zip(spot_checks, play(spot_checks), strict=True)
            if not now.lost_to_a_limit() and not now.same_game(one.stored)
        ]
        again = play([one for one, _ in others])
        return [one for (one, now), twin in zip(others, again, strict=True) if now.same_game(twin)]

    first: list[SpotCheck] = []
    for bot in suspects:
        if not any(bot in one.seats for one in first) and (found := spot_check(bot, set())):
            first.append(found)
    changed: set[int] = set()
    for game in differing(first):
        # Each of its bots plays someone else, to show which of them it was.
        blamed = own.intersection(game.seats)
        second = {bot: spot_check(bot, blamed - {bot}) for bot in blamed} if len(blamed) > 1 else {}
        wrong = differing([one for one in second.values() if one])
        changed |= {bot for bot, one in second.items() if one is None or one in wrong} or blamed
    return changed.intersection(newcomers)
