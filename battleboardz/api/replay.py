"""A stored game is rebuilt from its actions, or else played again and checked."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path

from msgspec import structs

from battleboardz.api.record import Record
from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.games import origin_of
from battleboardz.arena.loading.importer import game_class
from battleboardz.arena.loading.observations import outdated
from battleboardz.arena.storage.release import release
from battleboardz.arena.workers.messages import FinishedJob, Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import IllegalAction, InputError
from battleboardz.core.game import Game
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog, read_action_log
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.manifest import Manifest, located
from battleboardz.model.match_config import MatchConfig


class Replayer:
    """A replayer gives the records of one run's games, and never a game that differs."""

    def __init__(self, manifest: Manifest, folder: Path) -> None:
        self.config = manifest.config(folder)
        self._manifest = manifest
        self._folder = folder
        self._game: Game | None = None
        self._live: Sequence[Entrant] = ()
        self._entrants: dict[int, Entrant] = {}
        self._worker: Supervisor | None = None

    def live(self, game: Game, config: MatchConfig, entrants: Sequence[Entrant]) -> None:
        """Uses the very game and bots of a run that this process has just played."""
        self._game, self.config, self._live = game, config, entrants

    def game(self) -> Game:
        """Returns the run's game, which may mean importing the user's file."""
        if self._game is None:
            origin = self.config.game
            if origin.is_pickled:
                raise InputError(
                    f"{self._manifest.title} was defined in a script, so only that script can "
                    "replay it. Put the game in a file of its own."
                )
            if origin.file and not Path(origin.where).is_file():
                raise InputError(f"The game's file {origin.where} is no longer there.")
            self._game = game_class(self._as_installed())[0](**self.config.options)
        return self._game

    def _as_installed(self) -> Origin:
        """Returns the game's origin, and lets a library's be of whatever version is installed."""
        origin = structs.replace(self.config.game, library="")
        self.config = structs.replace(self.config, game=origin)
        return origin

    def other_library(self) -> str:
        """Says so if the game is a library's, and another version of it played the run."""
        then = self._manifest.game.library
        now = origin_of(self.game()).library if then else ""
        return "" if then == now else f"the run was made with {then}, and this is {now}"

    def can_load(self, index: int) -> bool:
        """Returns whether the store says where to load that bot from."""
        return self._manifest.bots[index].origin is not None

    def entrant(self, index: int) -> Entrant:
        """Returns the bot as its files are now."""
        if self._live:
            return self._live[index]
        bot = self._manifest.bots[index]
        if bot.origin is None or not (bot.origin.is_builtin or bot.origin.file):
            raise InputError(f"{bot.name} ({bot.source}) cannot be loaded from a stored run.")
        origin = located(bot.origin, self._folder)
        if origin.file and not Path(origin.where).is_file():
            raise InputError(f"{bot.name}'s file {origin.where} is no longer there.")
        return Entrant(bot.name, origin, bot.source, bot.params, move_time=bot.move_time)

    def record(self, played: GameResult, detail: ActionLog | None) -> Record:
        """Returns the game's record. Without its action log, the game is played again."""
        stored, game = played.summary, self.game()
        if detail is None:
            again = self._play(played)
            if again.detail is None or not again.summary.same_game(stored):
                raise RunError(self.why_different(played))
            detail = read_action_log(again.detail)
        names = [self._manifest.bots[index].name for index in played.seats]
        # Stores of the first release hold no tracebacks.
        faults = [
            fault._replace(trace=trace or fault.trace)
            for fault, trace in zip(stored.faults, chain(detail.traces, repeat("")), strict=False)
        ]
        with contextlib.suppress(IllegalAction):
            record = Record._read(
                game,
                played.seed,
                names,
                detail.actions,
                faults,
                detail.log_lines,
                detail.action_data,
                opening=self.config.opening,
            )
            ranks, scores, reason = record.outcome
            alike = (tuple(ranks), reason) == (stored.ranks, stored.reason)
            if alike and [*map(float, scores)] == [*map(float, stored.scores)]:
                return record
        cause = self.other_library() or "the game's rules have changed"
        raise RunError(f"The stored actions no longer give the stored result: {cause}.")

    def is_edited(self, index: int) -> bool:
        """Returns whether any file that the bot used in the run has changed since."""
        bot = self._manifest.bots[index]
        folder = bot.origin and bot.origin.folders and self._folder / bot.origin.folders[0]
        return bool(folder and outdated(bot.files, folder))

    def changes(self, played: GameResult) -> str:
        """Says what is known to have changed since the game was played, if anything has."""
        edited = filter(self.is_edited, dict.fromkeys(played.seats))
        causes = [f"{self._manifest.bots[index].name} has been edited since" for index in edited]
        if self._manifest.release != release():
            causes.append("the run was made by another release")
        return " and ".join(filter(None, [*causes, self.other_library()]))

    def why_different(self, played: GameResult) -> str:
        """Explains why playing the game again gave another one."""
        cause = self.changes(played) or "one of its bots is not repeatable, which `bbz check` finds"
        return (
            f"Played again, this game differs from the stored one: {cause}. "
            "With --record all, a tournament keeps every game's actions."
        )

    @contextlib.contextmanager
    def one_worker(self) -> Iterator[Supervisor]:
        """Keeps one worker for all the games that are played again inside this block."""
        if self._worker is not None:
            yield self._worker
            return
        self._worker = Supervisor(self.config, self._entrants, lambda line: None)
        try:
            yield self._worker
        finally:
            self._worker.close()
            self._worker = None

    def _play(self, played: GameResult) -> FinishedJob:
        self._entrants |= {index: self.entrant(index) for index in played.seats}
        with self.one_worker() as worker:
            return worker.play_one(Job(1, played.seed, played.seats, keep=True))
