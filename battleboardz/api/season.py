"""Reading a season's stages from the store, with each entrant's versions told apart."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from battleboardz.arena.loading.digests import UNSTEADY
from battleboardz.arena.storage.store import Store
from battleboardz.model.manifest import Manifest
from battleboardz.reports.season import Season, SeasonStage, make_season
from battleboardz.stats.game_arrays import Games
from battleboardz.stats.repeats import RepeatedGames
from battleboardz.stats.score_rule import ScoreCollector
from battleboardz.stats.season import StageGames


def read_season(
    store: Store, runs: Sequence[int], shown_as: Mapping[str, str] | None = None
) -> Season | None:
    """The season of these runs, if two or more have games. `shown_as` renames the entrants."""
    if len(runs) < 2:
        return None
    stages = [stage for run in runs if (stage := _stage(store, run, shown_as or {}))]
    return make_season(stages) if len(stages) > 1 else None


def _stage(store: Store, run: int, shown_as: Mapping[str, str]) -> SeasonStage | None:
    """A run's games, but for those of withdrawn bots, which its own ratings leave out too."""
    manifest, versions = store.manifest(run), dict[int, int]()
    sides = len(manifest.teams) or manifest.options["players"]
    withdrawn = {index for index, bot in enumerate(manifest.bots) if bot.status != "ok"}
    seats, ranks, seeds = array("i"), array("h"), array("q")
    scores, repeats = ScoreCollector(sides), RepeatedGames()
    for stored in store.played(run):
        if not withdrawn.isdisjoint(stored.seats):
            continue
        if not all(map(versions.__contains__, stored.seats)):
            for index, version in zip(stored.seats, store.versions_in(stored.row), strict=True):
                versions[index] = _first_alike(store, manifest, index, version)
        played = stored.by_side(manifest.teams)
        seats.extend([versions[index] for index in played.seats])
        ranks.extend(played.summary.ranks)
        seeds.append(played.seed)
        scores.add(played.summary)
        repeats.add(played)
    if not seeds:
        return None
    names = {version: manifest.bots[index].name for index, version in versions.items()}
    anchor, elo = manifest.anchor or ("", 0)
    by_seat = (np.asarray(column).reshape(-1, sides) for column in (seats, ranks))
    results = StageGames(
        games=Games(next(by_seat), next(by_seat), np.asarray(seeds), max(names) + 1),
        scores=scores.raw() if manifest.rank_by == "score" else None,
        repeated=[tuple(versions[index] for index in one) for one in repeats.seatings()],
        anchor=next(((version, elo) for version, name in names.items() if name == anchor), None),
    )
    return SeasonStage(
        label=manifest.label if manifest.complete else f"{manifest.label} (unfinished)",
        names={version: shown_as.get(name, name) for version, name in names.items()},
        results=results,
        rules=(manifest.rules, manifest.rank_by),
        limits=(manifest.limits, manifest.strict),
    )


def _first_alike(store: Store, manifest: Manifest, index: int, version: int) -> int:
    """The version that stands for this one in the season.

    `--fresh` gives every bot a new version. A built-in ruler or the anchor is still the same bot,
    if its code, its parameters and its files are.
    """
    bot = manifest.bots[index]
    is_anchor = manifest.anchor is not None and manifest.anchor[0] == bot.name
    if not is_anchor and not (bot.origin and bot.origin.is_builtin):
        return version
    known = {id: (identity, files) for id, identity, files in store.versions(bot.name)}
    identity, files = known[version]
    return min(
        id
        for id, (other, others) in known.items()
        if id == version or (other == identity and _agree(files, others))
    )


def _agree(files: dict[str, str], others: dict[str, str]) -> bool:
    return all(files[key] == others[key] != UNSTEADY for key in files.keys() & others.keys())
