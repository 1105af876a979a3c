"""The `bbz` command. Each subcommand is a module here, and imports what it needs only when run."""

import importlib
import io
import os
import signal
import sys

import click

import battleboardz

COMMANDS = ["tournament", "compare", "play", "replay", "rate", "tune", "check", "init", "list"]
DID_NOT_PASS, WRONG_INPUT, RUN_FAILED, INTERRUPTED = 1, 2, 3, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            from battleboardz.core.errors import unknown

            raise unknown("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


def is_compiled() -> bool:
    from battleboardz.core import build, dice

    return build.is_compiled(dice.Dice)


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


def main() -> None:
    # The fit's matrices are small, and OpenBLAS's idle threads would take a core from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for number in (signal.SIGINT, signal.SIGTERM):  # a script's background job ignores the first
        signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a bot's name may be in any script
    sys.exit(_status())


def _status() -> int:
    try:
        words = [*sys.argv[2:3], "--help"] if sys.argv[1:2] == ["help"] else None
        return bbz.main(words, prog_name="bbz", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _failed(error.format_message(), WRONG_INPUT)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except Exception as error:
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
    click.echo(f"Error: {message}", err=True)
    return status
