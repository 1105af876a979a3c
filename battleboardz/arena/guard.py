"""A guard against what a fingerprint cannot see: one stored game of each bot is played again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from battleboardz.arena.bots.entrants import Entrant
from battleboardz.arena.store import Store
from battleboardz.arena.versions import Versions
from battleboardz.core.summary import Summary


class Witness(NamedTuple):
    seed: int
    seats: tuple[int, ...]
    stored: Summary


def changed_bots(
    newcomers: Sequence[int],
    entrants: Sequence[Entrant],
    versions: Versions,
    store: Store,
    play: Callable[[list[Witness]], list[Summary]],
) -> set[int]:
    """Those that no longer play as stored. The release's digest vouches for built-in rulers."""
    own = {index for index in versions.ids if entrants[index].origin.kind != "builtin"}
    suspects = [index for index in newcomers if index in own and not versions.is_new(index)]
    indexes = {version: index for index, version in versions.ids.items()}
    tables = [
        (tuple(indexes[version] for version in key), seating)
        for key, seating in versions.stored.items()
        if suspects and indexes.keys() >= set(key)
    ]
    tables.sort(key=lambda table: len(own.intersection(table[0])))  # the clearest blame first

    def witness(bot: int, avoid: set[int]) -> Witness | None:
        for seats, seating in tables:
            for seed in (
                store.some_seeds(seating) if bot in seats and avoid.isdisjoint(seats) else ()
            ):
                found = store.find(seating, seed)
                if found and not found[1].read_clock and not found[1].lost_to_a_limit():
                    return Witness(seed, seats, found[1])
        return None

    def differing(witnesses: list[Witness]) -> list[Witness]:
        pairs = zip(witnesses, play(witnesses) if witnesses else (), strict=True)
        return [
            one for one, now in pairs if not now.lost_to_a_limit() and not now.same_game(one.stored)
        ]

    first: list[Witness] = []
    for bot in suspects:
        if not any(bot in one.seats for one in first) and (found := witness(bot, set())):
            first.append(found)
    changed: set[int] = set()
    for game in differing(first):
        # Each of its bots plays someone else, to show which of them it was.
        blamed = own.intersection(game.seats)
        second = {bot: witness(bot, blamed - {bot}) for bot in blamed} if len(blamed) > 1 else {}
        wrong = differing([one for one in second.values() if one])
        changed |= {bot for bot, one in second.items() if one is None or one in wrong} or blamed
    return changed
