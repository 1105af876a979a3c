"""Starting one episode after another: drawing the seed, the learner's seat and its opponents."""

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
from battleboardz.core.dice import MOST_SIDES, Dice, stream_key
from battleboardz.core.errors import InputError, escaped, unknown
from battleboardz.core.game import Game
from battleboardz.core.indices import encoder_of
from battleboardz.core.seat import BOT_LOGS, GameContext
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.settings import PlaySettings
from battleboardz.rl.episode import OPPONENT_FAULT, Episode
from battleboardz.rl.rewards import Potential, Rewards
from battleboardz.rl.surroundings import surroundings

MOST_TRIES = 100
MOST_LINEUPS = 100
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
    """A table plays one episode at a time. With `opponents` None, the learner has every seat.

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
        self._bots.append(LoadedBot(NO_RULER, game))
        self._lineups: dict[tuple[int, ...], Lineup] = {}
        self._config = settings.match_config(game, Origin("builtin"))
        self._processes = BotProcesses(self._config, _log)
        weakref.finalize(self, self._processes.close)
        self._are_builtin = all(bot.entrant.origin.is_builtin for bot in self._bots)
        self._dice: Dice | None = None
        self._warned: set[tuple[str, str]] = set()

    @property
    def is_seeded(self) -> bool:
        return self._dice is not None

    def start(self, seed: int | None = None) -> Episode:
        """Begin an episode, passing over games that end before the learner's first move.

        A seed is that of the first game, and decides all that is drawn after it.
        """
        if seed is not None:
            self._dice = Dice(stream_key(seed, "episodes"))
        dice = self._dice
        assert dice is not None
        for _ in range(MOST_TRIES):
            episode = self._seated(dice.below(MOST_SIDES) if seed is None else seed, dice)
            episode.begin()
            if not episode.reason:
                episode.potential = self.rewards.potential(episode, episode.seat)
                return episode
            self.report_fault(episode)
            seed = None
        raise RunError(
            f"{MOST_TRIES} games in a row ended before the learner's first move. The last: "
            f"{episode.fault or episode.reason}"
        )

    def first_info(self, episode: Episode) -> dict[str, Any]:
        """Return the `info` of a new episode."""
        referee = episode.referee
        names = [referee.seats[side[0]].name for side in self._sides if side is not episode.own]
        return {"seed": referee.context.seed, "seat": episode.seat, "opponent": ", ".join(names)}

    def last_info(self, episode: Episode, seat: int) -> dict[str, Any]:
        """Return the `info` of an episode that has just ended."""
        self.report_fault(episode)
        info = {"reason": episode.reason, "result": self.rewards.result(episode, seat)}
        return info | {"fault": episode.fault} if episode.fault else info

    def report_fault(self, episode: Episode) -> None:
        """Warn of an opponent's first forfeit of each kind. If strict, raise it."""
        if episode.reason != OPPONENT_FAULT or not episode.referee.faults:
            return
        fault = episode.referee.faults[0]
        words = f"On seed {episode.referee.context.seed}, {episode.fault}"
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

    def _seated(self, seed: int, dice: Dice) -> Episode:
        own = dice.choice(self._own_sides)
        numbers = [LEARNER] * self.game.players
        for side in self._sides:
            if side is not own:
                drawn = dice.below(len(self._bots) - 1)
                for seat in side:
                    numbers[seat] = drawn
        lineup, limits = self._lineup(tuple(numbers)), self._config.limits
        context = GameContext(seed, limits.move_time, limits.setup_time)
        return Episode(
            lineup.referee(self.game, context, self._config),
            own=own,
            drawing=sum([1 << seat for seat, one in enumerate(numbers) if one in self._randoms]),
            encoder=self.encoder,
            rewards=self.rewards,
            surroundings=None if self._are_builtin else partial(surroundings, lineup.scopes),
            strict=self.options.strict,
        )

    def _lineup(self, numbers: tuple[int, ...]) -> Lineup:
        """Seat the bots that have those numbers. One without processes serves game after game."""
        if (lineup := self._lineups.get(numbers)) is None:
            bots = [self._bots[number] for number in numbers]
            lineup = Lineup.of(bots, self._processes.makers(numbers, bots, isolated=()))
            if not lineup.remote and len(self._lineups) < MOST_LINEUPS:
                self._lineups[numbers] = lineup
        return lineup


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
