"""A tournament: from its settings to a result and its files."""

import contextlib
import importlib
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from battleboardz.arena.errors import Interrupted, RunError
from battleboardz.arena.loading.tournament_file import is_toml, settings_for
from battleboardz.arena.run.run import Run, open_run
from battleboardz.arena.run.schedules import Schedule
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.storage.stages import runs_by_label
from battleboardz.core.errors import InputError, unknown
from battleboardz.model.settings import TournamentSettings

# These bring in NumPy and Jinja, so a run imports them while it waits for its workers.
if TYPE_CHECKING:
    from battleboardz.api.play import AnyBot, AnyGame
    from battleboardz.api.result import Result
    from battleboardz.api.stored_run import StoredRun
    from battleboardz.arena.run.knockout import KnockoutSchedule
    from battleboardz.arena.run.ladder import LadderSchedule
    from battleboardz.model.bracket import Bracket


def tournament(
    bots: "Sequence[AnyBot] | AnyBot" = (), game: "AnyGame | None" = None, **flags: Any
) -> "Result":
    """Play a tournament in worker processes. Each flag of `bbz tournament` is a keyword.

    `bots` may be a TOML file instead. Files are written only with `out`.
    """
    settings = settings_for([bots] if is_toml(bots) else bots, {"game": game, **flags})
    stored = run_tournament(settings, "battleboardz.tournament()")
    if settings.json:
        print(json.dumps(stored.as_data(), indent=1))
    raise_unless_sound(stored, settings.fail_on_forfeit)
    from battleboardz.api.result import Result

    return Result(stored)


def raise_unless_sound(stored: "StoredRun", fail_on_forfeit: bool) -> None:
    """Raise for a Python caller where the command would end with a failing status."""
    if not stored.manifest.complete:
        raise Interrupted(stored.how_to_go_on())
    if fail_on_forfeit and (forfeits := stored.forfeits_in_words()):
        raise RunError(forfeits)


def run_tournament(
    settings: TournamentSettings, command: str, default_out: str | None = None
) -> "StoredRun":
    """Play the tournament. After Ctrl-C the run holds the games so far, and is not `complete`."""
    if settings.budget is not None and settings.format != "ladder":
        raise InputError("Only a ladder has a budget: add --format ladder, or give --games.")
    if settings.top is not None and settings.format != "knockout":
        raise InputError("Only a knockout takes the best few: add --format knockout to --top.")
    if settings.label is not None:
        if settings.out is None and default_out is None:
            raise InputError("A label keeps a run in its output folder: give one, as out=DIR.")
        settings.record = "all"
    setup = Setup(settings, default_out)
    if settings.format == "knockout" and setup.sides > 2:
        raise InputError(
            f"A knockout's matches are between two, and this game has {setup.sides} sides. "
            "Give --players 2 if the game allows it, or else use another format."
        )
    with setup.roster(meanwhile=lambda: importlib.import_module("numpy")) as roster:
        entrants = roster.entrants(settings.bots, settings.each)
    names = {index: one.name for index, one in enumerate(entrants) if not one.error}
    schedule: Schedule | LadderSchedule | KnockoutSchedule = _schedule(settings, setup, names)
    folder, anchor = setup.output_folder(settings.out, default_out), settings.anchor
    if settings.format == "knockout":
        from battleboardz.api.seeding import seeded

        entrants, bracket = seeded(entrants, settings.top, folder, setup)
        schedule = _knockout(settings, setup, bracket)
        if anchor is not None and all(one.name != anchor[0] for one in entrants):
            anchor = None  # it is not among the --top
    label = settings.label or ""
    with open_run(
        settings, setup, entrants, command=command, folder=folder, anchor=anchor, label=label
    ) as run:
        run.manifest.host = _host(settings, names)
        _warn_of_repeated_label(run)
        with contextlib.suppress(Interrupted), run.playing(schedule.games) as runner:
            runner.when_idle = lambda: importlib.import_module("battleboardz.api.result")
            if isinstance(schedule, Schedule):
                runner.play_all(schedule)
            else:
                schedule.play(run, runner)
        from battleboardz.api.stored_run import StoredRun

        return StoredRun.finish(run)


def _warn_of_repeated_label(run: Run) -> None:
    label = run.manifest.label
    stage = runs_by_label(run.store, run.id - 1).get(label) if label else None
    if stage and run.store.manifest(stage[0]).complete:
        run.setup.progress.warn(
            f"There is a stage {label} already, and this run takes its place in the season. "
            f"The earlier run is kept, as {label}~1."
        )


def _knockout(settings: TournamentSettings, setup: Setup, bracket: "Bracket") -> "KnockoutSchedule":
    from battleboardz.arena.run.knockout import KnockoutSchedule

    games = settings.games or setup.game.default_games
    return KnockoutSchedule(bracket, games, settings.ranking(setup.game) == "score")


def _host(settings: TournamentSettings, names: dict[int, str]) -> int | None:
    """The bot that all the others meet, if this is a gauntlet."""
    return next(iter(names)) if settings.format == "gauntlet" else None


def _schedule(
    settings: TournamentSettings, setup: Setup, names: dict[int, str]
) -> "Schedule | LadderSchedule":
    """Who plays whom. `names` has the entrants that could be loaded, by index."""
    players = setup.sides
    if len(names) < players:
        sides = "teams" if setup.game._bbz_teams else "seats"
        raise InputError(
            f"A game of {players} {sides} needs at least {players} bots, but has {len(names)} "
            f"({', '.join(names.values())}). "
            "Add some, such as Random; a bot named twice enters twice."
        )
    if settings.anchor is not None and settings.anchor[0] not in names.values():
        raise unknown("bot to anchor", settings.anchor[0], names.values())
    if players == 1 and settings.format != "round-robin":
        raise InputError(
            f"In this game no bot meets another: leave out --format {settings.format}."
        )
    games = settings.games or setup.game.default_games
    schedule = Schedule(names, players, games, settings.seed, _host(settings, names))
    if settings.format == "ladder":
        from battleboardz.arena.run.ladder import LadderSchedule

        budget = settings.budget or max(schedule.games // 2, players * len(names))
        by_score = settings.ranking(setup.game) == "score"
        return LadderSchedule(names, players, budget, settings.seed, by_score)
    if schedule.sampled:
        setup.progress.note(
            f"The {schedule.all_tables:,} tables are too many: each seed is played by a balanced "
            f"sample of {schedule.tables:,}."
        )
    return schedule
