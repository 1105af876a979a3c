"""Which stored games still hold: what a game's key is made of, and why one is not there."""

import json
from pathlib import Path

from msgspec import structs

from battleboardz.arena.loading.digests import UNSTEADY, digest, file_digest
from battleboardz.arena.loading.pickling import steady_digest
from battleboardz.arena.storage.release import release
from battleboardz.arena.storage.store import Store
from battleboardz.core.summary import Summary
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import GAME, MatchConfig

NOT_PLAYED = "they had not been played"


def is_unsettled(summary: Summary) -> bool:
    """Whether a game is tried again: the machine may be the cause, or a file that nobody noted."""
    return any(fault.kind in ("time", "memory", "crash") for fault in summary.faults)


def context_of(config: MatchConfig, rules_version: int) -> str:
    """All of a game's key but the seed, the bots, and the files that the rules read."""
    game = config.game
    code = [
        game.member,
        steady_digest(game.payload),
        {n: digest(s) for n, s in game.sources.items()},
    ]
    rules = [config.game_id, rules_version, config.options, code]
    parts = [release(), rules, structs.astuple(config.limits), config.strict, config.isolate]
    return digest(json.dumps(parts, sort_keys=True).encode())


def identity_of(entrant: Entrant) -> str:
    """All of a bot's fingerprint but its name and its files."""
    origin = entrant.origin
    where = Path(origin.file).name or origin.where
    pickles = [steady_digest(origin.payload), steady_digest(entrant.pickled_params)]
    parts = [origin.kind, where, origin.member, entrant.params, pickles]
    return digest(json.dumps(parts, sort_keys=True).encode())


class Fingerprints:
    """A version is one bot, or the run's terms, while its code and its files stay as they are."""

    def __init__(self, store: Store, config: MatchConfig, rules_version: int, fresh: bool) -> None:
        self.ids: dict[int, int] = {}
        """By index among the entrants."""
        self._store = store
        self._fresh = fresh
        self._first_run = store.is_empty()
        self._files: dict[int, tuple[int, dict[str, str]]] = {}
        self._news: dict[int, str] = {}
        self._seatings: dict[tuple[int, ...], tuple[int, str]] = {}
        context = context_of(config, rules_version)
        found, _ = self._stored_version(Entrant("", config.game, ""), context)
        self._files[GAME] = found or (store.add_version("", context, {}), {})
        self._config = self._files[GAME][0]
        self.stored = store.seatings(self._config)
        """The seatings that earlier runs on these terms made, by their versions."""

    def enrol(self, index: int, entrant: Entrant) -> None:
        found, news = self._stored_version(entrant, identity_of(entrant))
        if found is None or self._fresh:
            self.renew(index, entrant, news)
        else:
            self.ids[index], self._files[index] = found[0], found
            self.note_files(index, entrant.files)

    def _stored_version(
        self, entrant: Entrant, identity: str
    ) -> tuple[tuple[int, dict[str, str]] | None, str]:
        """The id and files of the newest that still holds; or else what has changed."""
        now, news = dict(entrant.files), f"{entrant.name} is new"
        for place, (id, known, files) in enumerate(self._store.versions(entrant.name)):
            edited = []
            if known == identity:
                for name in files.keys() - now.keys():
                    now[name] = file_digest(Path(entrant.origin.folders[0], name))
                edited = sorted(name for name in files if now[name] != files[name])
                # A new module may have taken the place of one further off.
                edited += sorted((entrant.origin.sources.keys() & now.keys()) - files.keys())
                if not edited:
                    return (id, files), ""
            if place == 0:
                news = f"{entrant.name} changed" + f" ({', '.join(edited[:3])})" * bool(edited)
        return None, news

    def renew(self, index: int, entrant: Entrant, why: str) -> None:
        """None of the bot's stored games is used again."""
        self.ids[index] = self._store.add_version(entrant.name, identity_of(entrant), entrant.files)
        self._files[index], self._news[index] = (self.ids[index], dict(entrant.files)), why

    def is_new(self, index: int) -> bool:
        return index in self._news

    def note_files(self, index: int, read: dict[str, str]) -> list[str]:
        """Add to a bot's fingerprint. Gives the files that have changed during the run."""
        version, files = self._files[index]
        changed = [
            name for name, one in read.items() if files.get(name, one) not in (one, UNSTEADY)
        ]
        if changed or read.keys() - files.keys():
            files = read | files | dict.fromkeys(changed, UNSTEADY)
            self._files[index] = version, files
            self._store.set_files(version, files)
        return changed

    def seating(self, seats: tuple[int, ...]) -> tuple[int, str]:
        """Its id; and, if the store can have none of its games, why."""
        found = self._seatings.get(seats)
        if found is None:
            versions = tuple(self.ids[index] for index in seats)
            if versions in self.stored:
                found = self.stored[versions], ""
            else:
                found = self._store.add_seating(self._config, versions), self._why_new(seats)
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
