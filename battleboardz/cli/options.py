"""The flags that several commands share. They are passed on as text, and `Settings` checks them."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

BOT_HELP = """\b
A BOT is one of:
  Greedy                     a name, found in ./bots or built in
  bots/mine.py  bots/        the rulers in a file or a folder
  bots/many.py::Finisher     one class
  Deep=MCTS:iterations=2000  with parameters, under another name
  bots/mine.py@HEAD~1        as it was at a git revision
  Js=cmd:"node bot.js"       a program in any language
"""

# Each flag's placeholder (None for a switch) and help.
FLAGS = {
    "game": ("GAME", "An id from `bbz list`, or your own game's .py file.  [boardz]"),
    "set": ("KEY=VALUE", "An option of the game; may be repeated."),
    "players": ("N", "The number of seats.  [2]"),
    "games": ("N", "Games for each pairing or table.  [200, fewer for long games]"),
    "format": ("FORMAT", "round-robin, gauntlet (the first bot against the rest) or ladder."),
    "budget": ("N", "A ladder's games, spent where the order is in doubt.  [half a round robin]"),
    "seed": ("N", "The seed that all else follows from.  [0]"),
    "workers": ("N", "Worker processes.  [the usable cores]"),
    "move-time": ("SECONDS", "CPU time for a bot's turn, or none.  [1]"),
    "setup-time": ("SECONDS", "For import, __init__ and start, or none.  [30]"),
    "memory": ("MB", "For each worker or isolated bot.  [2048]"),
    "out": ("DIR", "The output folder, whose stored games are reused."),
    "fresh": (None, "Play every game again."),
    "anchor": ("BOT=ELO", "Fix one bot's rating.  [the mean is 1500]"),
    "name-by": ("class|file|folder", "What bots are named after.  [class]"),
    "record": ("some|all", "Which games' actions are kept.  [some]"),
    "isolate": (None, "Give each bot a process of its own."),
    "cluster": ("ADDRESS", "Play on the workers of this Dask scheduler."),
    "strict": (None, "An illegal entry in a list forfeits, instead of being skipped."),
    "fail-on-forfeit": (None, "Exit with 1 if a bot forfeits or does not load."),
    "quiet": (None, "Show no progress."),
    "json": (None, "Print the result as JSON."),
}


# Those that shape a run of any kind.
ARENA = [
    "game", "set", "players", "seed", "workers", "move-time", "setup-time", "memory", "out",
    "fresh", "record", "isolate", "cluster", "strict", "quiet", "json",
]  # fmt: skip


class WithAgainst(click.Command):
    """Its `--against` takes every word up to the next flag, which click's options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        taking = False
        for word in args:
            if word.startswith("-"):
                if words[-1:] == ["--against"]:
                    raise click.UsageError("--against needs at least one BOT.")
                taking = word.partition("=")[0] == "--against"
            elif taking and words[-1] != "--against":
                words.append("--against")
            words.append(word)
        return super().parse_args(ctx, words)


def flags(*names: str) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for name in reversed(names):
            metavar, help = FLAGS[name]
            kind: dict[str, Any] = {"metavar": metavar} if metavar else {"is_flag": True}
            function = click.option(f"--{name}", help=help, multiple=name == "set", **kind)(
                function
            )
        return function

    return decorate


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Only the flags that were on the command line, so that they override a TOML file's."""
    return {name: value for name, value in values.items() if value not in (None, False, ())}


def command_line() -> str:
    from battleboardz.reports.terminal import command

    return command("bbz", *sys.argv[1:])


def notice_if_interpreted() -> None:
    from battleboardz.cli import is_compiled

    if not is_compiled():
        click.echo(
            "Note: the engine is interpreted, and 10 to 35 times slower than compiled. "
            "Install a C compiler, then install battleboardz again (not with -e).",
            err=True,
        )
