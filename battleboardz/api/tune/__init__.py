"""Searching a bot's parameters by one of two methods, and measuring the winner on fresh seeds."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from battleboardz.api import paired_games
from battleboardz.api.paired_scores import ScoreLedger
from battleboardz.api.play import AnyBot, AnyGame
from battleboardz.api.tune.earlier_searches import sandboxed_search
from battleboardz.api.tune.measurement import UNTUNED, measure
from battleboardz.api.tune.space import Range, Space, read_space
from battleboardz.api.tune.spsa import SpsaSearch
from battleboardz.api.tune.tpe import TpeSearch
from battleboardz.api.tune.trials import Trials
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
    earlier = None
    if default_out and settings.out is None and not settings.sandbox:
        earlier = sandboxed_search([*settings.bots, *settings.against], default_out)
        settings.sandbox = earlier is not None
    setup = Setup(settings)
    if earlier is not None:
        setup.progress.warn(f"The runs in {earlier} are sandboxed, and so this one is too.")
    with setup.roster() as roster:
        bot, untuned = _find_bot(settings, space, roster, is_alone=setup.sides == 1)
        rivals = paired_games.opponents(roster, settings.against, setup.sides)
    by_score = settings.ranking(setup.game) == "score"
    duel = not (tpe or rivals or by_score)
    search = tpe or SpsaSearch(space, settings, bot.defaults | spec.params, duel)
    entrants = told_apart([untuned, *rivals] if untuned else rivals)
    rival_indexes = range(len(entrants) - len(rivals), len(entrants))
    opponents = FixedOpponents(rival_indexes or [UNTUNED], setup.sides, settings.seed)

    seed_games = 2 if duel else opponents.games
    shorter = 1 if tpe else SPSA_SHORTER
    games = settings.games or -(-setup.game.default_games // shorter)
    seeds = -(-games // seed_games)
    final_seeds = -(-(settings.final_games or FINAL_LENGTH * shorter * games) // opponents.games)
    of_untuned = 0 if not untuned else opponents.games if rivals else int(by_score)
    total = search.seeds_in_all(seeds) * seed_games + final_seeds * (opponents.games + of_untuned)

    name = re.sub(r"[^\w-]+", "_", bot.name)[:40]
    folder = setup.output_folder(settings.out, default_out and default_out.replace("{bot}", name))
    with (
        open_run(settings, setup, entrants, command=command, folder=folder) as run,
        run.playing(total) as runner,
    ):
        trials = Trials(
            run, runner, spec, bot, opponents, seed_games, ScoreLedger() if by_score else None
        )
        try:
            winner = search.run(trials, seeds)
            return measure(winner, trials, final_seeds, bool(rivals), untuned is not None)
        except Interrupted:
            raise Interrupted(trials.how_to_go_on()) from None
        finally:
            trials.write()


def _find_bot(
    settings: TuneSettings, space: Space, roster: Roster, is_alone: bool
) -> tuple[Entrant, Entrant | None]:
    """The bot, checked to take the parameters; and the bot as given, if it can do without."""
    given = settings.bots[0]
    some = {name: one.low if isinstance(one, Range) else one[0] for name, one in space.items()}
    bot = roster.only(replace(given, params=given.params | some))
    try:
        return bot, roster.only(given)
    except InputError as error:
        if settings.against or is_alone:
            return bot, None
        raise InputError(f"{error} Or give it opponents, with --against.") from None
