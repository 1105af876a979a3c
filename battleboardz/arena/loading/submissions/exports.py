"""Whose file is whose, in what Moodle, Canvas and Blackboard export."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import PurePath
from typing import NamedTuple

MOODLE = re.compile(r"(?P<who>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r".+_(?P<who>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?P<id>)_?(?P<file>.*)")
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
    found = {entry: MOODLE.fullmatch(entry) or BLACKBOARD.fullmatch(entry) for entry in entries}
    canvas = {entry: CANVAS.fullmatch(entry) for entry in entries}
    # Canvas's names could be anyone's, so they count only if all are like that.
    is_canvas = not any(found.values()) and all(canvas.values())
    matches = {entry: match for entry, match in (canvas if is_canvas else found).items() if match}
    students = {
        entry: (unicodedata.normalize("NFC", match["who"]).strip(), match["id"])
        for entry, match in matches.items()
    }
    namesakes = Counter(who for who, _ in set(students.values()))
    files = {entry: match["file"] for entry, match in matches.items()}
    if is_canvas:  # it adds -1 to a file that is handed in again, which would break an import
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
