"""Making up what students hand in, and reading it in this process."""

import contextlib
import io
import json
import zipfile

from tiny_games import Race

from battleboardz.arena.loading.importer import import_here
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.setup import intake_rules
from battleboardz.model.settings import TournamentSettings


def ruler(name="MyBot", plays="1", top=""):
    return (
        f"from battleboardz import Ruler\n{top}\n\nclass {name}(Ruler):\n"
        f"    def decide(self, state):\n        return {plays}\n"
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip's bytes. A key may be a `ZipInfo`."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def moodle(students):
    """An export of each student's files, by `Name_number`."""
    return zipped(
        {
            f"{student}_assignsubmission_file/{name}": contents
            for student, files in students.items()
            for name, contents in files.items()
        }
    )


def notebook(*cells):
    """A notebook's text. A cell that begins with `##` is Markdown."""
    kinds = ["markdown" if text.startswith("##") else "code" for text in cells]
    listed = [
        {"cell_type": kind, "source": text.splitlines(keepends=True)}
        for kind, text in zip(kinds, cells, strict=True)
    ]
    return json.dumps({"nbformat": 4, "cells": listed})


def write(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


class Reading(dict):
    """The entrants that some BOTs give, by name, with the warnings."""

    def __init__(self, folder, *bots, **flags):
        self.warnings = []
        settings = TournamentSettings().update({"bots": bots, **flags})
        rules = intake_rules(settings, lambda: folder / "kept")
        with contextlib.chdir(folder):
            roster = Roster(Race(), import_here, self.warnings.append, rules)
            found = roster.entrants(settings.bots, settings.each)
        super().__init__({one.name: one for one in found})

    @property
    def playing(self):
        return [name for name, one in self.items() if not one.error]
