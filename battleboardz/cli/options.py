"""The command line's options, which are made from the flags that a command's settings declare."""

import pkgutil
import sys
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from battleboardz.model.flags import Flag

BOT_HELP = """\b
A BOT is one of:
  Greedy                     a name, found in ./bots or built in
  bots/mine.py  bots/        the rulers in a file or a folder
  bots/many.py::Finisher     one class
  Deep=MCTS:iterations=2000  with parameters, under another name
  bots/mine.py@HEAD~1        as it was at a git revision
  Js=cmd:"node bot.js"       a program in any language
"""


class Command(click.Command):
    """A command with an option for each flag of a `Settings` class, which checks the values.

    `settings` is the class's path in this package. It is imported only when the command is used,
    so that `bbz --help` stays quick.
    """

    def __init__(self, *arguments: Any, settings: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._settings = settings

    @cached_property
    def _flags(self) -> dict[str, "Flag"]:
        declared = pkgutil.resolve_name(f"battleboardz.{self._settings}").flags()
        return {f"--{name.replace('_', '-')}": one for name, one in declared.items() if one.help}

    @cached_property
    def _options(self) -> list[click.Parameter]:
        return [
            click.Option(
                [name],
                help=flag.help_with_default(),
                metavar=flag.metavar or None,
                is_flag=None if flag.metavar else True,  # False would make the value optional
                multiple=flag.repeats or flag.takes_rest,
            )
            for name, flag in self._flags.items()
        ]

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._options, *super().get_params(ctx)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Write a flag that takes many words again before each, since click's take only one."""
        greedy = {name for name, flag in self._flags.items() if flag.takes_rest}
        words: list[str] = []
        taking = ""
        for word in args:
            if word.startswith("-"):
                if words[-1:] == [taking]:
                    raise click.UsageError(f"{taking} needs at least one BOT.")
                taking = name if (name := word.partition("=")[0]) in greedy else ""
            elif taking and words[-1] != taking:
                words.append(taking)
            words.append(word)
        return super().parse_args(ctx, words)


def command_with_bots(name: str, settings: str, **keywords: Any) -> Callable[..., Command]:
    """Declare a command that takes BOTs, and the flags of that class in `model.settings`."""
    path = f"model.settings:{settings}"
    return click.command(name, cls=Command, settings=path, epilog=BOT_HELP, **keywords)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Only the flags that were on the command line, so that they override a TOML file's."""
    return {name: value for name, value in values.items() if value not in (None, False, ())}


def command_line() -> str:
    """The command that is running, as it could be typed again."""
    from battleboardz.core.errors import escaped
    from battleboardz.reports.shell import command

    return escaped(command("bbz", *sys.argv[1:]))


def is_compiled() -> bool:
    from battleboardz.core import build, dice

    return build.is_compiled(dice.Dice)


def notice_if_interpreted(quiet: bool) -> None:
    if not quiet and not is_compiled():
        click.echo(
            "Note: the engine is interpreted, and 20 to 50 times slower than compiled. "
            "Install a C compiler, then install battleboardz again (not with -e).",
            err=True,
        )
