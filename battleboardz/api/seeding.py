"""Who takes part in a knockout, and in which order they are seeded."""

from pathlib import Path

from battleboardz.api.stored_run import StoredRun, listed_runs
from battleboardz.arena.run.setup import Setup
from battleboardz.model.bracket import Bracket
from battleboardz.model.entrants import Entrant
from battleboardz.model.manifest import STORE
from battleboardz.reports.terminal import some_of


def seeded(
    entrants: list[Entrant], top: int | None, folder: Path | None, setup: Setup
) -> tuple[list[Entrant], Bracket]:
    """The knockout's entrants and its empty bracket. Those that did not load keep their rows."""
    standings = _latest_standings(folder, setup.config.game_id) if folder else []
    places = {name: place for place, name in enumerate(standings)}
    able = [one.name for one in entrants if not one.error]
    order = sorted(able, key=lambda name: places.get(name, len(places)))
    unplaced = [name for name in order if name not in places]
    if unplaced == order:
        source = "in the order given"
    else:
        source = f"by the latest standings in {folder}"
        if unplaced:
            setup.progress.warn(f"Seeded last, having no rating in {folder}: {some_of(unplaced)}.")
    if top is not None and top > len(order):
        setup.progress.warn(f"--top is {top}, but only {len(order)} bots can play.")
    order = order[:top]
    setup.progress.note(f"A knockout of {len(order)}, seeded {source}.")
    kept = [one for one in entrants if one.error or one.name in order]
    index = {one.name: number for number, one in enumerate(kept)}
    return kept, Bracket(standings, [index[name] for name in order])


def _latest_standings(folder: Path, game_id: str) -> list[str]:
    """The ranked names of the latest finished tournament of this game.

    A knockout passes on the standings that seeded it, and never its own.
    """
    if not (folder / STORE).is_file() or not (folder / STORE).stat().st_size:
        return []
    for stored in (StoredRun(folder, run_id) for run_id in listed_runs(folder)):
        manifest = stored.manifest
        if (manifest.kind, manifest.game_id) == ("tournament", game_id):
            if manifest.bracket is not None:
                return manifest.bracket.standings
            if manifest.complete:
                return [row.bot for row in stored.scoreboard.standings if row.pool]
    return []
