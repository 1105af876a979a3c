"""The command `bbz check`."""

from typing import Any

import click

from battleboardz.cli import DID_NOT_PASS, options

COLOURS = {"ok": "blue", "note": "yellow", "FAIL": "red"}


@options.command_with_bots("check", "CheckSettings", short_help="Find a bot's faults.")
@click.argument("bot")
def command(bot: str, **flags: Any) -> int:
    """Find a bot's crashes, illegal actions, slow turns and unrepeatable play.

    Each finding comes with a command that shows it again. Exits with 1 if any is a FAIL.
    BOT may be a whole class: a folder or a zip of submissions.
    """
    from battleboardz.api.check import run_check
    from battleboardz.api.check.findings import in_words
    from battleboardz.api.check.reproduction import ReproCommands

    checked = run_check(bot, options.given(flags), ReproCommands)
    click.echo(in_words(checked, lambda level: click.style(level, fg=COLOURS[level], bold=True)))
    return 0 if checked.passed else DID_NOT_PASS
