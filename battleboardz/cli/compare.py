"""The command `bbz compare`."""

import json
from typing import Any

import click

from battleboardz.cli import DID_NOT_PASS, options
from battleboardz.cli.tournament import exit_status


@options.command_with_bots("compare", "CompareSettings")
@click.argument("new")
@click.argument("old")
def command(new: str, old: str, **flags: Any) -> int:
    """Play until it is known whether NEW is stronger than OLD.

    Exits with 0 if it is or, with --not-worse, if it is no weaker; otherwise with 1. The games go
    to results/<the game's name>-compare, and a second run there plays only what is missing.
    """
    from battleboardz.api.compare import as_data, run_comparison
    from battleboardz.model.settings import CompareSettings

    settings = CompareSettings().update({"bots": [new, old], **options.given(flags)})
    options.notice_if_interpreted(settings.quiet)
    comparison, stored, passed = run_comparison(
        settings, options.command_line(), "results/{game}-compare"
    )
    click.echo(json.dumps(as_data(comparison), indent=1) if settings.json else comparison)
    return exit_status(stored, settings.fail_on_forfeit) or (0 if passed else DID_NOT_PASS)
