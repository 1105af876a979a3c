"""Publishing a contest: which of a folder's runs go on the site, and where it may be written."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from battleboardz.api.public_names import authors_marks, public_names
from battleboardz.api.season import read_season
from battleboardz.api.stored_run import StoredRun, runs_in
from battleboardz.arena.errors import RunError
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.storage.stages import runs_by_label
from battleboardz.arena.storage.store import Store, reading
from battleboardz.core.errors import InputError
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog
from battleboardz.model.manifest import STORE
from battleboardz.model.seeds import short_seed_warning
from battleboardz.reports.site.contest_run import ContestRun
from battleboardz.reports.site.feedback import Feedback
from battleboardz.reports.site.own_folder import FEEDBACK, SITE, OwnFolder
from battleboardz.reports.site.site import FRONT_PAGE, Site

AnyPath = str | os.PathLike[str]
LIKE_A_PATH = re.compile(r".[\\/].|^[\\/].|\w\.[A-Za-z]\w*$")


class Chosen(NamedTuple):
    """A run that is published. `stage` and `is_latest` are those of a `ContestRun`."""

    stored: StoredRun
    stage: int
    is_latest: bool


def publish(folder: AnyPath, site: AnyPath, feedback: AnyPath | None = None) -> Path:
    """Write a static site that is safe to show anyone, and give the path of its front page.

    With `feedback`, each entrant also gets a private folder in that one. No bot's code is run.
    """
    warn, listed = Progress(quiet=False).warn, list(runs_in(Path(folder)))
    out = listed[0].folder
    assert out is not None
    public, private = _folders(out, site, feedback)
    with reading(out / STORE) as store:
        chosen = _choose(listed, store, out)
        if not listed[0].manifest.complete:
            warn(f"The latest run in {out} is unfinished, so it is left out.")
        for warning in {_seed_warning(one.stored.manifest.seed) for one in chosen} - {""}:
            warn(warning)
        bots = [bot for one in chosen for bot in one.stored.manifest.bots]
        names = public_names(bots)
        marks = {names[bot.name]: authors_marks(bot) for bot in bots}
        season = read_season(store, [one.stored.id for one in chosen if one.stage], names)
        try:
            public.open()
            pages, letters = Site(public), None
            if private is not None:
                private.open()
                letters = Feedback(private, names.values())
            for one in chosen:
                run = _contest_run(one, store, names)
                pages.add(run)
                if letters is not None:
                    refusals = {bot.name: bot.error for bot in one.stored.manifest.bots}
                    letters.add(run, refusals, _logs(store, one.stored))
            pages.finish(season)
            if letters is not None:
                letters.finish(season, marks)
        except OSError as error:
            raise RunError(f"Cannot write {error.filename}: {error.strerror}.") from None
    for trouble in sorted(
        pages.replays.troubles | (letters.replays.troubles if letters else set())
    ):
        warn(trouble)
    return public.path / FRONT_PAGE


def _folders(
    out: Path, site: AnyPath, feedback: AnyPath | None
) -> tuple[OwnFolder, OwnFolder | None]:
    """The site's folder and the feedback's, unless something private would lie in a site."""
    if not str(site).strip() or (feedback is not None and not str(feedback).strip()):
        raise InputError("The name of a folder cannot be empty.")
    public = Path(site).expanduser()
    if _holds(public, out):
        raise InputError(
            f"The site would hold {out}, with its seed and every bot's log. "
            "Give the site a folder of its own."
        )
    own = OwnFolder(public, SITE)
    if earlier := next(public.rglob(FEEDBACK), None):
        raise InputError(f"{earlier.parent} holds private feedback: move it out of the site.")
    if feedback is None:
        return own, None
    private = Path(feedback).expanduser()
    whole = private.resolve()
    if _holds(public, private) or any((one / SITE).exists() for one in (whole, *whole.parents)):
        raise InputError(
            f"The feedback is private, and {private} is inside a site. "
            "Give --feedback a folder beside the site."
        )
    if _holds(private, public):
        raise InputError(f"The site cannot be inside {private}, which holds the entrants' folders.")
    return own, OwnFolder(private, FEEDBACK)


def _holds(outer: Path, inner: Path) -> bool:
    """Whether one folder is the other or lies within it, on a system that ignores case too."""
    return Path(str(inner.resolve()).casefold()).is_relative_to(str(outer.resolve()).casefold())


def _choose(listed: list[StoredRun], store: Store, out: Path) -> list[Chosen]:
    """The finished stages in order, and then the front page's runs that have no label.

    The front page has the last league, and a knockout that came after it. A stage that was played
    again keeps its place, so it does not come before later stages.
    """
    if (kind := listed[0].manifest.kind) != "tournament":
        raise InputError(
            f"{out} holds the results of `bbz {kind}`: only a tournament's are published."
        )
    finished = {stored.id: stored for stored in listed if stored.manifest.complete}
    if not finished:
        raise InputError(f"No run in {out} has finished: run its command again, to go on.")
    began = {own[0]: min(own) for own in runs_by_label(store).values() if own[0] in finished}
    stages = {run: number for number, run in enumerate(began, 1)}
    current = [run for run, one in finished.items() if run in stages or not one.manifest.label]
    leagues = [run for run in current if finished[run].manifest.bracket is None]
    league = next(iter(leagues), 0)
    if league in stages:
        league = max(stages.keys() & leagues, key=stages.__getitem__)
    cups = [run for run in current if run not in leagues and run > began.get(league, league)]
    latest = dict.fromkeys(filter(None, [league, *cups[:1]]))
    return [Chosen(finished[run], stages.get(run, 0), run in latest) for run in stages | latest]


def _seed_warning(seed: int | None) -> str:
    if seed is None:
        return "An older release kept no note of this run's seed. One under 15 digits can be found."
    return short_seed_warning(seed)


def _contest_run(chosen: Chosen, store: Store, names: Mapping[str, str]) -> ContestRun:
    stored, manifest, counts = chosen.stored, chosen.stored.manifest, chosen.stored.counts()
    for bot in manifest.bots:
        bot.name = names[bot.name]
    stored.names = [bot.name for bot in manifest.bots]
    manifest.anchor = manifest.anchor and (names[manifest.anchor[0]], manifest.anchor[1])
    seeds = {manifest.seed, *(played.seed for played in stored.games())}

    def read(played: GameResult) -> BaseRecord:
        actions = store.detail(played.row)
        assert actions is not None  # or else the replayer would run the bots
        return stored.replayer.record(played.by_seat(), actions)

    texts = [value for value in manifest.options.values() if isinstance(value, str)]
    return ContestRun(
        game=manifest.title,
        label=manifest.label,
        stage=chosen.stage,
        is_latest=chosen.is_latest,
        scoreboard=stored.scoreboard,
        counts=counts,
        bracket=stored.bracket,
        read=read,
        seeds=set(map(str, seeds)),
        paths=[text for text in texts if LIKE_A_PATH.search(text)],
    )


def _logs(store: Store, stored: StoredRun) -> Iterator[tuple[GameResult, ActionLog]]:
    for played in store.played(stored.id):
        if played.recorded and (log := store.detail(played.row)) is not None:
            yield played, log
