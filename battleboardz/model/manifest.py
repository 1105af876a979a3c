"""What the store says of a run as a whole. It is JSON, and holds no code."""

import re
from pathlib import Path
from typing import Any

from msgspec import UNSET, Struct, UnsetType, structs

from battleboardz.core.teams import Teams
from battleboardz.model.bracket import Bracket
from battleboardz.model.entrants import Entrant, Origin, relative
from battleboardz.model.match_config import Limits, MatchConfig

STORE = "run.sqlite"


class ManifestBot(Struct):
    """One entrant of a stored run."""

    name: str
    source: str
    params: dict[str, Any]
    status: str
    """`ok`, `withdrawn` or `load_error`."""
    error: str = ""
    origin: Origin | None = None
    """None unless a replay can load it."""
    files: dict[str, str] = {}
    move_time: float | UnsetType | None = UNSET


class LadderStart(Struct):
    """What a ladder began with, which decides the games that it plays."""

    versions: list[int]
    """The ids of its bots' versions."""
    seed: int
    budget: int
    last_inherited: int
    """The row of the newest stored game that it may take over."""

    def goes_on_from(self, earlier: "LadderStart") -> bool:
        """Whether this is the earlier ladder again, with the same budget or a larger one."""
        same = (self.versions, self.seed) == (earlier.versions, earlier.seed)
        return same and self.budget >= earlier.budget


class Manifest(Struct):
    """A stored run's settings and entrants.

    Paths are relative to the output folder, so that it can move with its project.
    """

    release: str
    command: str
    title: str
    game_id: str
    game: Origin
    options: dict[str, Any]
    limits: Limits
    strict: bool
    isolate: bool
    anchor: tuple[str, float] | None
    bots: list[ManifestBot] = []
    complete: bool = False
    verdict: str = ""
    """What a comparison found, in a sentence."""
    verdict_word: str = ""
    """The same as one word, such as `stronger`."""
    kind: str = ""
    """The command that made the run: `tournament`, `compare` or `tune`."""
    ladder: LadderStart | None = None
    rank_by: str = "outcome"
    """What the standings go by: `outcome` or `score`."""
    host: int | None = None
    """In a gauntlet, the index of the bot that all the others meet."""
    teams: Teams = ()
    opening: int = 0
    label: str = ""
    """A run that has one is a stage of a season, and is kept for good."""
    seed: int | None = None
    rules: str = ""
    """A digest that is the same for runs of the same game, options and opening."""
    bracket: Bracket | None = None
    sandbox: bool = False
    luck_factor: float = 1.0
    """In a comparison, the variance of plain scores over that of those that gave the verdict."""

    def __post_init__(self) -> None:
        """Fill in what the first release did not store, from what it did."""
        if not self.kind:
            kind = "".join(self.command.split()[1:2])
            self.kind = kind if kind in ("compare", "tune") else "tournament"
        if self.verdict and not self.verdict_word:
            self.verdict_word = self._word_of_verdict()

    def _word_of_verdict(self) -> str:
        claim = self.verdict.removeprefix(self.bots[0].name)
        lead = re.match(r" is (not \S+ Elo )?(?:more than \S+ Elo )?(stronger|weaker) than", claim)
        if lead is None:
            return "same" if claim.endswith("games alike.") else "undecided"
        if lead[1] or lead[2] == "stronger":
            return ("not_" if lead[1] else "") + ("worse" if lead[2] == "weaker" else "stronger")
        tested_for_a_loss = re.search(r"--not-worse|--elo1[ =](-|[0.]+(\s|$))", self.command)
        return "worse" if tested_for_a_loss else "not_stronger"

    def config(self, folder: Path) -> MatchConfig:
        game = located(self.game, folder)
        config = MatchConfig(game, self.game_id, self.options, self.limits, self.strict)
        return structs.replace(
            config, isolate=self.isolate, opening=self.opening, sandbox=self.sandbox
        )


def manifest_bot(entrant: Entrant, withdrawn: bool, folder: Path) -> ManifestBot:
    """What the manifest of a run in that folder says of an entrant."""
    status = "load_error" if entrant.error else "withdrawn" if withdrawn else "ok"
    origin = portable(entrant.origin, folder) if entrant.reloadable else None
    return ManifestBot(
        name=entrant.name,
        source=entrant.source,
        params=entrant.params,
        status=status,
        error=entrant.error,
        origin=origin,
        files=entrant.files,
        move_time=entrant.move_time,
    )


def portable(origin: Origin, folder: Path) -> Origin:
    """The origin as a manifest holds it: with paths from the output folder, and no code."""
    start = str(folder.resolve())
    moved = origin.with_paths(lambda path: relative(path, start))
    return structs.replace(moved, payload=b"", sources={}, revision=None)


def located(origin: Origin, folder: Path) -> Origin:
    """The inverse of `portable`. A pickle or a source that the store may hold is never used."""
    moved = origin.with_paths(lambda path: str((folder / path).resolve()))
    return structs.replace(moved, payload=b"", sources={})
