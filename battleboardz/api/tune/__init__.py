"""Searching a bot's parameters by one of two methods, and measuring the winner on fresh seeds."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any

from battleboardz.api import paired_games
from battleboardz.api.play import AnyBot, AnyGame
from battleboardz.api.tune.space import Range, Space, bot_text, read_space
from battleboardz.api.tune.spsa import SpsaSearch
from battleboardz.api.tune.tpe import TpeSearch
from battleboardz.api.tune.trials import FRESH_SEEDS, Trial, Trials
from battleboardz.api.tune.tuned import Tuned
from battleboardz.arena.errors import Interrupted
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.run import open_run
from battleboardz.arena.run.schedules import FixedOpponents
from battleboardz.arena.run.setup import Setup
from battleboardz.core.errors import InputError
from battleboardz.model.entrants import Entrant
from battleboardz.model.settings import TuneSettings
from battleboardz.stats.common_opponents import CommonOpponentsTest

UNTUNED = 0
"""The untuned bot's index among the entrants, if it can play without the parameters."""
FINAL_LENGTH = 5
"""The games that measure the winner, as a multiple of a trial's."""
SPSA_SHORTER = 5
"""SPSA's trials are this many times shorter, but its measurement is not."""


def tune(
    bot: AnyBot, params: Mapping[str, Any], game: AnyGame | None = None, **flags: Any
) -> Tuned:
    """Search a bot's parameters, and measure the best on fresh seeds.

    `params` gives each name its values: a text such as "1..4", or a list to choose from. Each
    other flag of `bbz tune` is a keyword. Files are written only with `out`.
    """
    settings = TuneSettings().update({**flags, "bots": [bot], "param": params, "game": game})
    tuned = run_tuning(settings, "battleboardz.tune()")
    if settings.json:
        print(json.dumps(asdict(tuned), indent=1, default=repr))
    return tuned


def run_tuning(settings: TuneSettings, command: str, default_out: str | None = None) -> Tuned:
    """Search, and measure the winner. In `default_out`, `{bot}` is the bot's name."""
    space, spec = read_space(settings.param), parse(settings.bots[0])
    tpe = TpeSearch(space, settings) if settings.method == "tpe" else None
    setup = Setup(settings)
    with setup.roster() as roster:
        bot, untuned = _find_bot(settings, space, roster)
        rivals = paired_games.opponents(roster, settings.against)
    search = tpe or SpsaSearch(space, settings, bot.defaults | spec.params)
    entrants = told_apart([untuned, *rivals] if untuned else rivals)
    rival_indexes = range(len(entrants) - len(rivals), len(entrants))
    opponents = FixedOpponents(rival_indexes or [UNTUNED], setup.sides, settings.seed)

    seed_games = opponents.games if tpe or rivals else 2  # or else the trials meet in pairs
    shorter = 1 if tpe else SPSA_SHORTER
    games = settings.games or -(-setup.game.default_games // shorter)
    seeds = -(-games // seed_games)
    final_seeds = -(-(settings.final_games or FINAL_LENGTH * shorter * games) // opponents.games)
    measured = 2 if rivals and untuned else 1
    total = search.seeds_in_all(seeds) * seed_games + measured * final_seeds * opponents.games

    name = re.sub(r"[^\w-]+", "_", bot.name)[:40]
    folder = setup.output_folder(settings.out, default_out and default_out.replace("{bot}", name))
    with (
        open_run(settings, setup, entrants, command=command, folder=folder) as run,
        run.playing(total) as runner,
    ):
        trials = Trials(run, runner, spec, bot, opponents, seed_games)
        try:
            winner = search.run(trials, seeds)
            return _measure(winner, trials, final_seeds, bool(rivals), untuned is not None)
        except Interrupted:
            raise Interrupted(trials.how_to_go_on()) from None
        finally:
            trials.write()


def _find_bot(
    settings: TuneSettings, space: Space, roster: Roster
) -> tuple[Entrant, Entrant | None]:
    """The bot, checked to take the parameters; and the bot as given, if it can do without."""
    given = settings.bots[0]
    some = {name: one.low if isinstance(one, Range) else one[0] for name, one in space.items()}
    bot = roster.only(replace(given, params=given.params | some))
    try:
        return bot, roster.only(given)
    except InputError as error:
        if settings.against:
            return bot, None
        raise InputError(f"{error} Or give it opponents, with --against.") from None


def _measure(
    winner: Trial, trials: Trials, seeds: int, has_rivals: bool, has_untuned: bool
) -> Tuned:
    """Play the winner and the untuned bot on seeds that had no part in choosing the winner."""

    def on_fresh_seeds(bot: int) -> list[list[float]]:
        by_seed = trials.against_opponents(bot, range(FRESH_SEEDS, FRESH_SEEDS + seeds))
        return [paired_games.points_by_table(games, bot) for games in by_seed]

    trials.write()
    trials.progress.status("the winner on fresh seeds")
    new, old = on_fresh_seeds(winner.bot), None
    if not has_rivals:
        old = [[0.5]] * len(new)  # what the untuned bot scores against itself
    elif has_untuned:
        old = on_fresh_seeds(UNTUNED)
    if trials.has_failed(winner):
        raise trials.failure("The winner failed in every game")
    if UNTUNED in trials.runner.withdrawn:
        old = None
    gain = [round(elo, 1) + 0.0 for elo in CommonOpponentsTest.measure(new, old)] if old else None
    elo, low, high = gain or (None, None, None)
    states = [trial.state for trial in trials.done]
    return Tuned(
        bot=bot_text(trials.spec, winner.params),
        params=trials.spec.params | winner.params,
        trial=winner.number if winner in trials.done else None,
        trials=len(states),
        dropped=states.count("dropped"),
        failed=states.count("failed"),
        games=len(new) * trials.opponents.games,
        points_rate=round(fmean(map(fmean, new)), 4),
        untuned_points_rate=round(fmean(map(fmean, old)), 4) if old else None,
        elo=elo,
        elo_low=low,
        elo_high=high,
        out=None if trials.run.folder is None else str(trials.run.folder),
    )
