"""A tournament: from settings to a result and its files."""

import contextlib
import os
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from battleboardz.api.play import AnyBot, AnyGame
from battleboardz.api.result import Result
from battleboardz.arena.errors import Interrupted, RunError
from battleboardz.arena.run.ladder import LadderSchedule
from battleboardz.arena.run.run import Run
from battleboardz.arena.run.schedules import Schedule
from battleboardz.arena.run.settings import Settings, is_toml, read_settings
from battleboardz.core.errors import InputError, unknown


class Flags(TypedDict, total=False):
    set: Mapping[str, Any]
    players: int
    games: int
    format: str
    budget: int
    seed: int
    workers: int
    move_time: float | None
    setup_time: float | None
    memory: int | None
    out: str | os.PathLike[str] | None
    fresh: bool
    anchor: str | tuple[str, float]
    name_by: Literal["class", "file", "folder"]
    record: Literal["some", "all"]
    isolate: bool
    cluster: str
    strict: bool
    fail_on_forfeit: bool
    quiet: bool
    json: bool


def tournament(
    bots: Sequence[AnyBot] | AnyBot = (), game: AnyGame | None = None, **flags: Unpack[Flags]
) -> Result:
    """Play a tournament in worker processes. Each flag of `bbz tournament` is a keyword.

    `bots` may be a TOML file instead. Files are written only with `out`.
    """
    given = [bots] if is_toml(bots) else bots
    settings = settings_for(given, {"game": game, **flags})
    result = run_tournament(settings, "battleboardz.tournament()")
    if settings.json:
        print(result._json())
    if not result._manifest.complete:
        raise Interrupted(how_to_go_on(result))
    if settings.fail_on_forfeit and result._failures():
        raise RunError(result._failures())
    return result


def settings_for(bots: Any, flags: Mapping[str, Any]) -> Settings:
    """From BOTs or a TOML file, and the flags, which override the file."""
    files = [bot for bot in bots if is_toml(bot)] if isinstance(bots, list | tuple) else []
    if not files:
        return Settings().update({"bots": bots, **flags})
    if len(files) > 1:
        raise InputError(f"Give one TOML file, not {len(files)}.")
    settings = read_settings(files[0])
    extra = Settings().update({"bots": [bot for bot in bots if not is_toml(bot)]}).bots
    settings.bots = [*settings.bots, *extra]
    if flags.get("format") and Settings().update({"format": flags["format"]}).format != "ladder":
        settings.budget = None  # it went with the file's format
    return settings.update(flags)


def run_tournament(settings: Settings, command: str, default_out: str | None = None) -> Result:
    """After Ctrl-C or SIGTERM the result holds the games so far, and is not `complete`.

    `default_out` may hold `{game}`.
    """
    if settings.budget is not None and settings.format != "ladder":
        raise InputError("Only a ladder has a budget: add --format ladder, or give --games.")
    run = Run(settings, command)
    if run.folder is None and default_out is not None:
        run.folder = Path(default_out.replace("{game}", run.game.id))
    run.entrants += run.find(settings.bots)
    names, players = run.names(), run.game.players
    if len(names) < players:
        raise InputError(
            f"A game of {players} seats needs at least {players} bots, but has {len(names)} "
            f"({', '.join(names.values())}). "
            "Add some, such as Random; a bot named twice enters twice."
        )
    if settings.anchor is not None and settings.anchor[0] not in names.values():
        raise unknown("bot to anchor", settings.anchor[0], names.values())
    schedule = _schedule(run)
    with run.open():
        with contextlib.suppress(Interrupted), run.running(schedule.games) as runner:
            if isinstance(schedule, LadderSchedule):
                while scheduled := schedule.next_round(runner.withdrawn):
                    schedule.record(runner.play(scheduled))
            else:
                deque(runner.play(schedule), maxlen=0)
        result = Result._of(run)
        if run.folder is not None:
            result._write(run.folder)
    return result


def _schedule(run: Run) -> Schedule | LadderSchedule:
    settings, names, players = run.settings, run.names(), run.game.players
    host = next(iter(names)) if settings.format == "gauntlet" else None
    games = settings.games or run.game.default_games
    schedule = Schedule(names, players, games, settings.seed, host)
    if settings.format == "ladder":
        budget = settings.budget or max(schedule.games // 2, players * len(names))
        return LadderSchedule(names, players, budget, settings.seed)
    if schedule.sampled:
        run.progress.note(
            f"The {schedule.all_tables:,} tables are too many: each seed is played by a balanced "
            f"sample of {schedule.tables:,}."
        )
    return schedule


def how_to_go_on(result: Result) -> str:
    if result._folder is None:
        return "Interrupted. With out=DIR, a run goes on from where it stopped."
    return (
        f"Interrupted after {result._scoreboard.games:,} games, whose reports are in "
        f"{result._folder}. Run the same command again, without --fresh, to go on."
    )
