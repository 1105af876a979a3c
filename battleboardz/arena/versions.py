"""Which stored games still hold: what a game's key is made of, and why one is not there."""

import json
from pathlib import Path

from msgspec import structs

from battleboardz.arena.bots.entrants import UNSTEADY, Entrant, digest, file_digest, release
from battleboardz.arena.bots.pickling import steady_digest
from battleboardz.arena.store import Store
from battleboardz.arena.workers.messages import Terms

NOT_PLAYED = "they had not been played"


def context_of(terms: Terms, rules_version: int) -> str:
    """All of a game's key but the seed and the bots."""
    game = terms.game
    code = [
        game.member,
        steady_digest(game.payload),
        {n: digest(s) for n, s in game.sources.items()},
    ]
    rules = [terms.game_id, rules_version, terms.options, code]
    parts = [release(), rules, structs.astuple(terms.limits), terms.strict, terms.isolate]
    return digest(json.dumps(parts, sort_keys=True).encode())


def identity_of(entrant: Entrant) -> str:
    """All of a bot's fingerprint but its name and its files."""
    origin = entrant.origin
    where = Path(origin.where).name if origin.kind == "file" else origin.where
    pickles = [steady_digest(origin.payload), steady_digest(entrant.pickled_params)]
    parts = [origin.kind, where, origin.member, entrant.params, pickles]
    return digest(json.dumps(parts, sort_keys=True).encode())


class Versions:
    """A version is one bot while its code, parameters and files stay as they are."""

    def __init__(self, store: Store, context: str, fresh: bool) -> None:
        self.ids: dict[int, int] = {}
        """By index among the entrants."""
        self.stored = store.seatings(context)
        """The seatings that earlier runs in this context made, by their versions."""
        self._store = store
        self._context = context
        self._fresh = fresh
        self._first_run = store.is_empty()
        self._files: dict[int, dict[str, str]] = {}
        self._news: dict[int, str] = {}
        self._seatings: dict[tuple[int, ...], tuple[int, str]] = {}

    def enrol(self, index: int, entrant: Entrant) -> None:
        identity, news = identity_of(entrant), f"{entrant.name} is new"
        now = dict(entrant.files)
        for place, (id, known, files) in enumerate(self._store.versions(entrant.name)):
            edited = []
            for name in files if known == identity else ():
                if name not in now:
                    now[name] = file_digest(Path(entrant.origin.folders[0], name))
                edited += [name] * (now[name] != files[name])
            if known == identity and not edited and not self._fresh:
                self.ids[index], self._files[index] = id, files
                self.note_files(index, entrant.files)
                return
            if place == 0:
                news = f"{entrant.name} changed" + f" ({', '.join(edited[:3])})" * bool(edited)
        self.renew(index, entrant, news)

    def renew(self, index: int, entrant: Entrant, why: str) -> None:
        """None of the bot's stored games is used again."""
        self._files[index], self._news[index] = dict(entrant.files), why
        self.ids[index] = self._store.add_version(entrant.name, identity_of(entrant), entrant.files)

    def is_new(self, index: int) -> bool:
        return index in self._news

    def note_files(self, index: int, read: dict[str, str]) -> list[str]:
        """Add to a bot's fingerprint. Gives the files that have changed during the run."""
        files = self._files[index]
        changed = [
            name for name, one in read.items() if files.get(name, one) not in (one, UNSTEADY)
        ]
        if changed or read.keys() - files.keys():
            self._files[index] = read | files | dict.fromkeys(changed, UNSTEADY)
            self._store.set_files(self.ids[index], self._files[index])
        return changed

    def seating(self, seats: tuple[int, ...]) -> tuple[int, str]:
        """Its id; and, if the store can have none of its games, why."""
        found = self._seatings.get(seats)
        if found is None:
            versions = tuple(self.ids[index] for index in seats)
            if versions in self.stored:
                found = self.stored[versions], ""
            else:
                found = self._store.add_seating(self._context, versions), self._why_new(seats)
            self._seatings[seats] = found
        return found

    def _why_new(self, seats: tuple[int, ...]) -> str:
        if self._first_run:
            return NOT_PLAYED
        if self._fresh:
            return "--fresh was given"
        if not self.stored:
            return "the game, its options, the limits or the release changed"
        return next(
            (self._news[index] for index in sorted(seats) if index in self._news), NOT_PLAYED
        )
