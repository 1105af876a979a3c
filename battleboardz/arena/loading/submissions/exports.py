"""Whose file is whose, in what Moodle, Canvas and Blackboard export."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import PurePath
from typing import NamedTuple

# The student chooses how a name ends, so each pattern takes the first place where it fits.
MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r".+?_(?P<who>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?P<id>)_?(?P<file>.*)")
CANVAS = re.compile(
    r"(?P<who>.+?)_(?:LATE_|late_)?(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
RESUBMITTED = re.compile(r"(?:-\d{1,2})+(?=\.\w+$)")


class Handed(NamedTuple):
    """What the name of one file or folder of an export says."""

    name: str
    """The student's name, with the id only if another student has that name too."""
    aliases: tuple[str, ...]
    """What else `--names` may call the student."""
    file: str
    """The name that the student gave the file. It is empty for a folder of files."""


def handed_in(entries: Collection[str]) -> dict[str, Handed]:
    """Read the names at the top of an export. The result is empty if this is no export."""
    readings = {
        site: {entry: match for entry in entries if (match := site.fullmatch(entry))}
        for site in (MOODLE, BLACKBOARD, CANVAS)
    }
    if len(readings[CANVAS]) < len(entries):  # its names could be anyone's, unless all are so
        del readings[CANVAS]
    # One file may be named in another site's way, so the site that explains the most is taken.
    site, matches = max(readings.items(), key=lambda reading: len(reading[1]))
    students = {
        entry: (unicodedata.normalize("NFC", match["who"]).strip(), match["id"])
        for entry, match in matches.items()
    }
    namesakes = Counter(who for who, _ in set(students.values()))
    files = {entry: match["file"] for entry, match in matches.items()}
    if site is CANVAS:  # it adds -1 to a file that is handed in again, which would break an import
        plain = {entry: RESUBMITTED.sub("", file) for entry, file in files.items()}
        uses = Counter((students[entry], file) for entry, file in plain.items())
        files |= {entry: file for entry, file in plain.items() if uses[students[entry], file] == 1}
    return {
        entry: Handed(
            f"{who} ({id})" if namesakes[who] > 1 else who,
            (entry, f"{who}_{id}", id),
            f"receipt{file}" if file.startswith(".") and not PurePath(file).suffix else file,
        )
        for entry, (who, id) in students.items()
        for file in [files[entry]]
    }
