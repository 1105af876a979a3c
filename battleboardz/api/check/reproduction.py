"""The commands, or the Python calls, that show a finding again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from battleboardz.api.check.games import CheckGame
from battleboardz.api.check.subject import Subject
from battleboardz.core.game import Game
from battleboardz.core.teams import to_sides
from battleboardz.model.bot import Bot
from battleboardz.reports.shell import command

PLAY_FLAGS = ("game", "set", "players", "move_time", "time_bank", "sandbox")
"""The flags of a check that shape its games, and that `bbz play` takes too."""

CHECK_FLAGS = (*PLAY_FLAGS, "against", "seed", "setup_time", "memory", "opening")


@dataclass(frozen=True)
class ReproCommands:
    """Writes the commands that show a finding again. `flags` are as the user gave them."""

    subject: Subject
    flags: Mapping[str, Any]

    def check(self, **more: Any) -> str:
        """The same check, with more flags."""
        flags = {**self.subject.intake, **self._given(CHECK_FLAGS), **more}
        return self._written("check", self.subject.bots[:1], flags)

    def play(self, played: CheckGame, **more: Any) -> str:
        """One of the check's games, in the user's own process, if `play` can find the bot."""
        if self.subject.intake:
            return self.check(only=played.number)
        sides = to_sides(self.subject.game._bbz_teams, played.seats)
        flags = self._given((*PLAY_FLAGS, "opening")) | {"seed": played.seed, **more}
        return self._written("play", [self.subject.bots[index] for index in sides], flags)

    def _given(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: self.flags[name] for name in names if name in self.flags}

    def _written(self, name: str, bots: list[Bot], flags: dict[str, Any]) -> str:
        words = []
        for key, given in flags.items():
            for value in given if isinstance(given, tuple) else [given]:
                words += [f"--{key.replace('_', '-')}", *([] if value is True else [value])]
        return command("bbz", name, *(bot.bot for bot in bots), *words)


class PythonCalls(ReproCommands):
    """Writes calls instead, for someone whose bot may exist only in a script or a notebook."""

    def play(self, played: CheckGame, **more: Any) -> str:
        """`bbz.play` has no sandbox, so a sandboxed bot's game is shown by the check itself."""
        if self.subject.config.sandbox:
            return self.check(only=played.number)
        return super().play(played, **more)

    def _written(self, name: str, bots: list[Bot], flags: dict[str, Any]) -> str:
        arguments = [_python(bots[0])]
        if name == "play":
            arguments = [_made(self.subject.game, self.subject.game_given), _python(bots)]
            flags = {key: value for key, value in flags.items() if key not in PLAY_FLAGS}
        arguments += [f"{key}={_python(value)}" for key, value in flags.items()]
        return f"bbz.{name}({', '.join(arguments)})"


def _made(game: Game, given: Any) -> str:
    """The call that makes the game with its options, from the id, file or class that was given."""
    if isinstance(given, Game):
        given = game.id if type(game).__module__.startswith("battleboardz.") else type(game)
    options = [f"{key}={value!r}" for key, value in game._bbz_chosen().items()]
    return f"bbz.make({', '.join([_python(given), *options])})"


def _python(value: Any) -> str:
    """A bot, a game or a flag's value as it would be written in Python."""
    if isinstance(value, Bot):
        keywords = ({"name": value.name} if value.name else {}) | value.params
        parts = [_python(value.bot), *(f"{key}={one!r}" for key, one in keywords.items())]
        return f"bbz.bot({', '.join(parts)})" if keywords else parts[0]
    if isinstance(value, Game):
        return _made(value, value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    return value.__name__ if isinstance(value, type) else repr(value)
