"""What an environment is made of: its game, its options, its rewards and its opponents."""

import contextlib
import logging
import warnings
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import LoadedBot, LocalImporter
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.run.setup import intake_rules
from battleboardz.arena.workers.one_game import Lineup
from battleboardz.core import checks
from battleboardz.core.errors import InputError, escaped, unknown
from battleboardz.core.game import Game
from battleboardz.core.indices import encoder_of
from battleboardz.core.referee import Referee
from battleboardz.core.seat import BOT_LOGS, GameContext
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.model.settings import PlaySettings
from battleboardz.rl.episode import Episode, Seating
from battleboardz.rl.rewards import Potential, Rewards
from battleboardz.rl.surroundings import surroundings

RANDOM = Origin("builtin", member="Random")
NO_RULER = Entrant("learner", RANDOM, "")
"""This fills the learner's seats in a lineup. The referee awaits those, and never makes it."""
LEARNER = -1  # its place among a table's bots
RENDER_MODES = ["ansi", "human"]


@dataclass(frozen=True, kw_only=True)
class EnvOptions:
    """These are the keywords that the environments take."""

    seat: int | None = None
    shaping: float | Potential = 0.0
    gamma: float = 0.99
    strict: bool = False
    move_time: float | None = 1.0
    render_mode: str | None = "ansi"


class Table:
    """A table serves one episode at a time. With `opponents` None, the learner has every seat.

    It loads its own copy of each opponent, so that what a bot keeps in its module never mixes two
    games that are in play together.
    """

    def __init__(self, game: Any, opponents: Any, given: dict[str, Any]) -> None:
        for name in given.keys() - EnvOptions.__annotations__.keys():
            raise unknown("option of an environment", name, EnvOptions.__annotations__)
        self.options = options = EnvOptions(**given)
        settings = PlaySettings().update({"bots": opponents or (), "move_time": options.move_time})
        self.game = game = game if isinstance(game, Game) else find_game(game, {})
        self.encoder = encoder_of(game)
        self.rewards = Rewards(game, options.shaping, options.gamma)
        checks.boolean("strict", options.strict)
        if options.render_mode is not None:
            checks.one_of("render_mode", options.render_mode, RENDER_MODES)
        self._sides = (tuple(range(game.players)),) if opponents is None else game._bbz_sides()
        self._own_sides = list(self._sides)
        if options.seat is not None:
            seat = checks.whole_number("seat", options.seat, 0, game.players - 1)
            self._own_sides = [side for side in self._sides if seat in side]
        self._bots = _loaded(game, settings.bots) if len(self._sides) > 1 else []
        self._randoms = {
            number
            for number, bot in enumerate(self._bots)
            if bot.entrant.origin == RANDOM and not self.encoder.needs_view
        }
        # How many there are to draw from: of the learner's sides, and then of bots for each other.
        self.choices = [len(self._own_sides), *[len(self._bots)] * (len(self._sides) - 1)]
        self._bots.append(LoadedBot(NO_RULER, game))
        self._config = settings.match_config(game, Origin("builtin"))
        self._processes = BotProcesses(self._config, _log)
        weakref.finalize(self, self._processes.close)
        self._are_builtin = all(bot.entrant.origin.is_builtin for bot in self._bots)
        self._warned: set[tuple[str, str]] = set()

    def report_fault(self, episode: Episode) -> None:
        """Warn of an opponent's first forfeit of each kind. If strict, raise it."""
        if episode.referee is None or not episode.referee.faults:
            return
        fault = episode.referee.faults[0]
        words = f"On seed {episode.seed}, {episode.fault}"
        if self.options.strict:
            raise RunError(f"{words}\n{fault.trace}".rstrip())
        key = episode.referee.seats[fault.seat].name, fault.kind
        if key not in self._warned:
            self._warned.add(key)
            advice = "Such episodes are truncated, with no reward. strict=True raises instead."
            warnings.warn(f"{words}\n{advice}\n{fault.trace}".rstrip(), RuntimeWarning, 2)

    def render(self, episode: Episode) -> str | None:
        """Return the position as the learner sees it, or print it in the mode `human`."""
        text = str(episode.state._bbz_view(episode.seat, 0))
        if self.options.render_mode == "human":
            print(text)
        return text if self.options.render_mode == "ansi" else None

    def close(self) -> None:
        self._processes.close()

    def seating(self, own_side: int, *drawn: int) -> Seating:
        """Seat the learner and its opponents, given a number for each of the `choices`."""
        own = self._own_sides[own_side]
        others = [side for side in self._sides if side is not own]
        by_seat = {seat: one for side, one in zip(others, drawn, strict=True) for seat in side}
        numbers = tuple(by_seat.get(seat, LEARNER) for seat in range(self.game.players))
        bots = [self._bots[number] for number in numbers]
        lineup = Lineup.of(bots, self._processes.makers(numbers, bots, isolated=()))
        drawing = [seat for seat, number in by_seat.items() if number in self._randoms]
        has_rulers = len(drawing) < len(by_seat)
        return Seating(
            self.game,
            own=own,
            opponents=", ".join(bots[side[0]].entrant.name for side in others),
            drawing=drawing,
            new_referee=partial(_referee, self.game, lineup, self._config) if has_rulers else None,
            surroundings=None if self._are_builtin else partial(surroundings, lineup.scopes),
            encoder=self.encoder,
            rewards=self.rewards,
            strict=self.options.strict,
            is_reusable=not lineup.remote,
        )


def _referee(game: Game, lineup: Lineup, config: MatchConfig, seed: int) -> Referee:
    context = GameContext(seed, config.limits.move_time, config.limits.setup_time)
    return lineup.referee(game, context, config)


def _loaded(game: Game, bots: Sequence[Bot]) -> list[LoadedBot]:
    """Load every ruler that the BOTs name."""
    found = []
    with contextlib.closing(LocalImporter()) as importer:
        roster = Roster(game, importer, warnings.warn, intake_rules(PlaySettings()))
        for bot in bots:
            cls = bot.bot if isinstance(bot.bot, type) else None
            found += [
                importer.load(entrant, game) if cls is None else LoadedBot(entrant, game, cls)
                for entrant in roster.find(parse(bot))
                if not entrant.error
            ]
    if not found:
        raise InputError(f"{game.title} needs an opponent, such as 'Random'.")
    return found


def _log(level: int, seat: object, text: str) -> None:
    logging.getLogger(BOT_LOGS).log(level, escaped(text))
