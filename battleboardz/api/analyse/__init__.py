"""Why a bot loses: a coach goes over its stored games, and its mistakes are summed into habits."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from battleboardz.api.analyse.analysis import HABIT_COLUMNS, POSITIONS, Analysis, Habit, Mistake
from battleboardz.api.analyse.coach import find_coach
from battleboardz.api.analyse.examples import example_of, positions_module
from battleboardz.api.analyse.game_choice import find_bot_in, games_in_order
from battleboardz.api.analyse.habits import habits_in, mistakes_in
from battleboardz.api.analyse.reviews import MOST_GAMES, Reviews
from battleboardz.api.result import Result
from battleboardz.api.stored_run import StoredRun, runs_in
from battleboardz.arena.errors import RunError
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.storage.output_folder import claimed
from battleboardz.arena.storage.store import Store, explained
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.core.judges import has_judge
from battleboardz.core.observed import can_search
from battleboardz.core.summary import GameResult
from battleboardz.model.analyse_settings import AnalyseSettings
from battleboardz.model.analysis import StoredAnalysis
from battleboardz.model.manifest import STORE
from battleboardz.reports.files import replacing, write_csv


def analyse(results: "str | os.PathLike[str] | Result", bot: Any, **flags: Any) -> Analysis:
    """Find the habits that cost a bot most, in the games of an output folder or of a result.

    Each flag of `bbz analyse` is a keyword. The files and the coach's work go to the run's folder.
    """
    settings = AnalyseSettings().update(flags)
    if not isinstance(results, Result | str | os.PathLike):
        raise InputError(f"Give a run's output folder, or its result, not {results!r}.")
    runs = [results._stored] if isinstance(results, Result) else runs_in(Path(results))
    analysis = run_analysis(*find_bot_in(runs, bot), settings)
    if settings.json:
        print(json.dumps(analysis._as_data(), indent=1))
    return analysis


def run_analysis(stored: StoredRun, bot: int, settings: AnalyseSettings) -> Analysis:
    """Analyse the run's bot of that index, store what is found, and write the files."""
    game, name = stored.replayer.game(), stored.names[bot]
    _refuse_unless_analysable(game)
    games = list(games_in_order(stored.games(), bot, max(settings.games or 0, MOST_GAMES)))
    if not games:
        raise InputError(f"{name} played no game in that run.")
    coach = find_coach(stored, settings)
    with _writing(stored, coach.setup.progress) as store:
        reviews = Reviews(stored, store, bot, games, coach, settings)
        reviewed = reviews.findings()
        if not reviewed:
            raise RunError(
                f"No game of {name} was stored with its actions, or can be played again. Run the "
                "tournament once more, with --record all."
            )
        _say_what_is_left_out(stored, bot, [one for one, _ in reviewed], coach.setup.progress)
        mistakes = mistakes_in(reviewed, stored.game_id)
        found = StoredAnalysis(
            bot=name,
            coach=coach.entrant.name,
            judged_by="judge" if has_judge(game) else "playouts",
            rows=[played.row for played, _ in reviewed],
            seeds=len({played.seed for played, _ in reviewed}),
            decisions=sum(findings.decisions for _, findings in reviewed),
            habits=habits_in(reviewed, mistakes),
            mistakes=mistakes,
        )
        reviews.tables.set_analysis(found)
        store.commit()
        try:
            if stored.folder is not None and store.runs()[0] == stored.id:
                stored.report(stored.counts()).write(stored.folder)  # it is of the latest run
            analysis = _with_examples(stored, found, {played.row: played for played in games})
            if stored.folder is not None:
                _write(analysis, stored.folder)
        except OSError as error:
            raise RunError(
                f"Cannot write {error.filename}: {error.strerror}. The coach's work is stored. "
                "Make room, or close the program that has the file open, and run again."
            ) from None
    return analysis


def _refuse_unless_analysable(game: Game) -> None:
    if not can_search(game):
        raise InputError(
            f"{game.title} cannot be analysed: its views are observations, so no other action can "
            "be tried in a position. `bbz replay --turn N --ask BOT` works."
        )
    if has_judge(game):
        game.new()._bbz_win_chances()  # a judge that gives nonsense says so here
    if len(game._bbz_sides()) == 1 or (game._bbz_rank_by() == "score" and not has_judge(game)):
        raise InputError(
            f"{game.title} cannot be analysed: it is played for a score, and a mistake is measured "
            "in the chance to win. `bbz replay --turn N --ask BOT` works."
        )


def _say_what_is_left_out(
    stored: StoredRun, bot: int, games: list[GameResult], progress: Progress
) -> None:
    """Warn of what no habit will show: the bot's forfeits, and the edits since it played."""
    name = stored.names[bot]
    forfeited = [one for one in games if any(one.seats[f.seat] == bot for f in one.summary.faults)]
    if forfeited:
        progress.warn(
            f"{name} forfeited {len(forfeited):,} of these {len(games):,} games, such as "
            f"{stored.game_id(forfeited[0])}. No habit counts that: the run's report says why."
        )
    if stored.replayer.is_edited(bot):
        progress.warn(
            f"{name} has been edited since this run, so these are its habits as it was. To "
            "analyse it as it is, play the run again first."
        )


@contextlib.contextmanager
def _writing(stored: StoredRun, progress: Progress) -> Iterator[Store]:
    """Lock the run's folder, and open its store for writing."""
    if stored.folder is None:
        with stored._store() as store:
            yield store
        return
    path = stored.folder / STORE
    with claimed(stored.folder), explained(path):
        store = Store(path, writing=True, warn=progress.warn)
        try:
            yield store
        except KeyboardInterrupt:
            progress.warn("The coach's work so far is stored. Run this again to go on.")
            raise
        finally:
            store.close()


def _with_examples(
    stored: StoredRun, found: StoredAnalysis, games: dict[int, GameResult]
) -> Analysis:
    """Make the result. The worst of the habits that chance cannot explain get an example."""
    named = found.named_habits()
    habits = [
        Habit(
            played_kind=habit.played_kind,
            better_kind=habit.better_kind,
            turns=habit.turns,
            loss_per_game=round(habit.loss_per_game, 4),
            loss_low=habit.loss_low and round(habit.loss_low, 4),
            loss_high=habit.loss_high and round(habit.loss_high, 4),
            words=habit.words,
            example=example_of(stored, games[habit.example.row], habit.example)
            if habit in named
            else None,
        )
        for habit in found.habits
    ]
    mistakes = [
        Mistake(
            game_id=made.game_id,
            seat=(one := made.mistake).seat,
            turn=one.turn,
            played="; ".join(one.played),
            played_kind=one.played_kind,
            better="; ".join(one.better),
            better_kind=one.better_kind,
            loss=round(one.loss, 4),
        )
        for made in found.mistakes
    ]
    return Analysis(
        bot=found.bot,
        coach=found.coach,
        judged_by=found.judged_by,
        games=len(found.rows),
        seeds=found.seeds,
        decisions=found.decisions,
        habits=habits,
        mistakes=mistakes,
        out=None if stored.folder is None else str(stored.folder),
    )


def _write(analysis: Analysis, folder: Path) -> None:
    write_csv(folder / "mistakes.csv", Mistake._fields, analysis.mistakes)
    rows = [habit[: len(HABIT_COLUMNS)] for habit in analysis.habits]
    write_csv(folder / "habits.csv", HABIT_COLUMNS, rows)
    if named := [(habit.words, habit.example) for habit in analysis.habits if habit.example]:
        with replacing(folder / POSITIONS) as file:
            file.write(positions_module(named))
    else:
        (folder / POSITIONS).unlink(missing_ok=True)
