"""The group of all commands, and what becomes of an error in one of them."""

import importlib
import sys
from collections.abc import Callable

import click

import battleboardz
from battleboardz.cli import RUN_FAILED, WRONG_INPUT
from battleboardz.cli.options import is_compiled

COMMANDS = [
    "tournament",
    "compare",
    "play",
    "replay",
    "publish",
    "analyse",
    "rate",
    "tune",
    "check",
    "init",
    "list",
]


class Commands(click.Group):
    """A group that imports a command's module only when the command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            from battleboardz.core.errors import unknown

            raise unknown("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
        return command


def show_version(context: click.Context, parameter: object, wanted: bool) -> None:
    if wanted:
        click.echo(
            f"bbz {battleboardz.__version__} {'compiled' if is_compiled() else 'interpreted'}"
        )
        context.exit()


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.option(
    "--version",
    is_flag=True,
    expose_value=False,
    callback=show_version,
    help="Show the version and the build.",
)
def bbz() -> None:
    """Tournaments between game-playing bots: write a Ruler, learn whether it got better."""


def run_command(was_interrupted: Callable[[], bool]) -> int:
    """Run the command, and give its exit status. A mistake of the user's gets no traceback."""
    try:
        words = [*sys.argv[2:3], "--help"] if sys.argv[1:2] == ["help"] else None
        return bbz.main(words, prog_name="bbz", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _failed(error.format_message(), WRONG_INPUT)
    except click.Abort:
        raise KeyboardInterrupt from None
    except Exception as error:
        if was_interrupted():
            raise
        from battleboardz.arena.errors import RunError
        from battleboardz.core.errors import InputError

        if isinstance(error, InputError):
            return _failed(str(error), WRONG_INPUT)
        if isinstance(error, RunError | OSError):
            return _failed(str(error), RUN_FAILED)
        from battleboardz.arena.loading.import_scope import is_users_code
        from battleboardz.core.faults import trace_of

        frames = error.__traceback__
        while frames is not None:
            if is_users_code(frames.tb_frame.f_code.co_filename):
                trace = trace_of(error.with_traceback(frames))
                return _failed(f"The game's or a bot's code raised:\n{trace}", RUN_FAILED)
            frames = frames.tb_next
        raise  # a fault of ours, whose traceback is wanted


def _failed(message: str, status: int) -> int:
    from battleboardz.core.errors import escaped

    click.echo(f"Error: {escaped(message)}", err=True)
    return status
