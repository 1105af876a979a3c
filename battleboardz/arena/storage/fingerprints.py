"""Which stored games still hold: what a game's key is made of, and why one is not there."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET, structs

from battleboardz.arena.loading.digests import MISSING, UNSTEADY, digest
from battleboardz.arena.loading.observation_recorder import MOST_OBSERVATIONS
from battleboardz.arena.loading.observations import (
    OVERFLOW,
    PROCESS,
    Observation,
    lacking_at_revision,
    names_in,
)
from battleboardz.arena.loading.pickling import steady_digest
from battleboardz.arena.loading.revision_gaps import changed_game_files, whole_paths_named
from battleboardz.arena.storage.release import release
from battleboardz.arena.storage.store import Store
from battleboardz.core.errors import escaped
from battleboardz.core.summary import Summary
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import GAME, MatchConfig

NOT_PLAYED = "they had not been played"
OVERFLOW_KEY = Observation(".", OVERFLOW).key
PROCESS_KEY = Observation(".", PROCESS).key


def is_unsettled(summary: Summary) -> bool:
    """Whether a game is tried again: the machine may be the cause, or a file that nobody noted."""
    return any(fault.kind in ("time", "memory", "crash") for fault in summary.faults)


def _rules(config: MatchConfig, rules_version: int) -> list[object]:
    game = config.game
    sources = {name: digest(source) for name, source in game.sources.items()}
    code = [game.member, steady_digest(game.payload), sources, game.library]
    return [config.game_id, rules_version, config.options, code]


def rules_digest(config: MatchConfig, rules_version: int) -> str:
    """A digest of which game is played: its code, its options and its opening."""
    parts = [_rules(config, rules_version), config.opening]
    return digest(json.dumps(parts, sort_keys=True).encode())


def config_digest(config: MatchConfig, rules_version: int) -> str:
    """A digest of all of a game's key but the seed, the bots, and what the rules observe."""
    rules = _rules(config, rules_version)
    *limits, time_bank = structs.astuple(config.limits)
    parts = [release(), rules, limits, config.strict, config.isolate]
    parts += [{"opening": config.opening}] if config.opening else []
    parts += [{"time_bank": time_bank}] if time_bank else []
    parts += ["sandbox"] if config.sandbox else []
    return digest(json.dumps(parts, sort_keys=True).encode())


def identity_of(entrant: Entrant) -> str:
    """A digest of all of a bot's fingerprint but its name and its observations."""
    origin = entrant.origin
    where = Path(origin.file).name or origin.where
    pickles = [steady_digest(origin.payload), steady_digest(entrant.pickled_params)]
    parts = [origin.kind, where, origin.member, entrant.params, pickles]
    parts += [] if entrant.move_time is UNSET else [{"move_time": entrant.move_time}]
    return digest(json.dumps(parts, sort_keys=True).encode())


class Version(NamedTuple):
    """One bot, or the game and its limits, for as long as its code and its files stay the same."""

    id: int
    entrant: Entrant
    files: dict[str, str]
    """The answer to each of its observations, from all its stored games."""


class Fingerprints:
    """The versions of a run's game and bots, which say which stored games the run may reuse."""

    def __init__(
        self,
        store: Store,
        config: MatchConfig,
        rules_version: int,
        fresh: bool,
        warn: Callable[[str], None],
    ) -> None:
        self.ids: dict[int, int] = {}
        """The id of each enrolled bot's version, by its index among the entrants."""
        self._store = store
        self._fresh = fresh
        self._warn = warn
        self._is_first_run = store.is_empty()
        self._why_renewed: dict[int, str] = {}
        self._seatings: dict[tuple[int, ...], tuple[int, str]] = {}
        game, identity = Entrant("", config.game, ""), config_digest(config, rules_version)
        found, self._game_edits = self._stored_version(game, identity)
        self._versions = {GAME: found or Version(store.add_version("", identity, {}), game, {})}
        self.terms = self._versions[GAME].id
        """The id of the version of the game, its options and the limits."""
        self.stored = store.seatings(self.terms)
        """The seatings of earlier runs with this game and these limits, by their bots' versions."""
        if found and not fresh:
            self._say_what_is_unheard(found)

    def enrol(self, index: int, entrant: Entrant) -> None:
        """Find the bot's version, or begin a new one."""
        found, edits = self._stored_version(entrant, identity_of(entrant))
        if found is None or self._fresh:
            news = "is new" if edits is None else f"changed{_in_brackets(edits)}"
            self.renew(index, entrant, f"{entrant.name} {news}")
        else:
            self.ids[index], self._versions[index] = found.id, found
            self.note_files(index, entrant.files)
            self._say_what_is_unheard(found)
        self._say_what_is_lacking(entrant, self._versions[index].files)
        if (revision := entrant.origin.revision) is not None:
            self._say_what_is_todays(entrant, self._versions[GAME].files)
            if paths := whole_paths_named(entrant, revision):
                self._warn(
                    f"{entrant.name} names {_listed(paths)} by a whole path. Python finds the "
                    "revision's files there, but C code that is handed such a path reads today's. "
                    "A path that starts from __file__ is safe."
                )

    def renew(self, index: int, entrant: Entrant, why: str) -> None:
        """Begin a new version of the bot, so that none of its stored games is used again."""
        self.ids[index] = self._store.add_version(entrant.name, identity_of(entrant), {})
        self._versions[index] = Version(self.ids[index], entrant, {})
        self._why_renewed[index] = why
        self.note_files(index, entrant.files)

    def is_new(self, index: int) -> bool:
        return index in self._why_renewed

    def note_files(self, index: int, answers: dict[str, str]) -> None:
        """Add to the fingerprint of a bot or of the `GAME`.

        A version that got two answers to one question holds games of both, so it is never reused.
        """
        id, entrant, files = self._versions[index]
        news = {
            key: UNSTEADY if key in files else answer
            for key, answer in answers.items()
            if files.get(key) not in (answer, UNSTEADY)
        }
        if not news:
            return
        files.update(news)
        self._store.set_files(id, files)
        who = entrant.name or "the game"
        if changed := names_in([key for key, answer in news.items() if answer == UNSTEADY]):
            self._warn(
                f"{_listed(changed)} changed while {who} was using it: run again to be sure."
            )
        if OVERFLOW_KEY in news:
            self._warn(
                f"The games of {who} will not be reused: it looks at more than "
                f"{MOST_OBSERVATIONS:,} paths, which is more than a fingerprint holds."
            )
        self._say_what_is_lacking(entrant, news)
        for version in self._versions.values() if index == GAME else ():
            self._say_what_is_todays(version.entrant, news)

    def seating(self, seats: tuple[int, ...]) -> tuple[int, str]:
        """The seating's id; and, if the store can have none of its games, why."""
        found = self._seatings.get(seats)
        if found is None:
            versions = tuple(self.ids[index] for index in seats)
            if versions in self.stored:
                found = self.stored[versions], ""
            else:
                id = self._store.add_seating(self.terms, versions)
                found = id, self._why_new(seats)
            self._seatings[seats] = found
        return found

    def stored_seatings(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """The entrants by seat, and the id, of each stored seating whose bots are all enrolled."""
        entrant_of = {version: index for index, version in self.ids.items()}
        for versions, seating in self.stored.items():
            if entrant_of.keys() >= set(versions):
                yield tuple(entrant_of[version] for version in versions), seating

    def _stored_version(
        self, entrant: Entrant, identity: str
    ) -> tuple[Version | None, list[str] | None]:
        """The newest version that still holds, or else the paths changed since the newest of all.

        Both are None for a name that the store has never seen.
        """
        origin, now = entrant.origin, dict(entrant.files)
        # A file that has joined a program, or a new module, may take the place of one further off.
        is_listed = origin.is_program or origin.sandbox
        code = now.keys() if is_listed else origin.sources.keys() & now.keys()
        code, edits = set(code), None
        for id, known, files in self._store.versions(entrant.name):
            changed = []
            if known == identity:
                for key in files.keys() - now.keys():
                    # A sandboxed bot's files are all that it sees, whatever else is on the disk.
                    asked = Observation.from_key(key)
                    now[key] = MISSING if origin.sandbox else asked.answer(origin.folders[0])
                changed = [key for key in files if files[key] != now[key] or now[key] == UNSTEADY]
                changed += code - files.keys()
                if not changed and OVERFLOW_KEY not in files:
                    return Version(id, entrant, files), []
            edits = names_in(changed) if edits is None else edits
        return None, edits

    def _why_new(self, seats: tuple[int, ...]) -> str:
        if self._is_first_run:
            return NOT_PLAYED
        if self._fresh:
            return "--fresh was given"
        if self._game_edits:
            return f"the game changed{_in_brackets(self._game_edits)}"
        if not self.stored:
            return "the game, its options, the limits or the release changed"
        renewed = [index for index in sorted(seats) if index in self._why_renewed]
        return self._why_renewed[renewed[0]] if renewed else NOT_PLAYED

    def _say_what_is_unheard(self, version: Version) -> None:
        if PROCESS_KEY in version.files:
            self._warn(
                f"{version.entrant.name or 'The game'} starts other processes, and what they read "
                "is in no fingerprint. Add --fresh if any of that has changed."
            )

    def _say_what_is_lacking(self, entrant: Entrant, answers: dict[str, str]) -> None:
        if lacking := lacking_at_revision(entrant.origin, answers):
            self._warn(
                f"{entrant.name} looked for {_listed(lacking)}, which git does not hold at that "
                "revision, and so it plays without."
            )

    def _say_what_is_todays(self, entrant: Entrant, game_answers: dict[str, str]) -> None:
        revision, folders = entrant.origin.revision, self._versions[GAME].entrant.origin.folders
        if (
            revision
            and folders
            and (names := changed_game_files(revision, folders[0], game_answers))
        ):
            self._warn(
                f"The game uses {_listed(names)}, changed since the revision of {entrant.name}. "
                "That bot too gets today's rules, and today's version of any function of the "
                "game's that it calls."
            )


def _listed(names: list[str]) -> str:
    return escaped(", ".join(names[:3]))


def _in_brackets(names: list[str]) -> str:
    return f" ({_listed(names)})" if names else ""
