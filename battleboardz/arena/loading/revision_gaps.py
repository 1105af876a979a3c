"""Where a bot from a git revision may reach today's files, since nothing can redirect it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from battleboardz.arena.loading.digests import MISSING
from battleboardz.arena.loading.observations import CONTENTS, DATABASE, Observation, answer
from battleboardz.model.entrants import Entrant, Revision

REST_OF_PATH = r"""(?![^/\\"'])[/\\]*([^"'\n]*)"""  # after a folder, up to the closing quote


def changed_game_files(revision: Revision, folder: str, answers: Mapping[str, str]) -> list[str]:
    """The files that the game in that folder has read, and that were different at the revision."""
    changed = []
    for key, now in answers.items():
        observation = Observation.from_key(key)
        path = observation.path(folder).resolve()
        is_read = observation.question in (CONTENTS, DATABASE)
        if is_read and path.is_relative_to(revision.repository):
            name = path.relative_to(revision.repository)
            if answer(observation.question, str(revision.copy / name)) not in (now, MISSING):
                changed.append(name.as_posix())
    return sorted(changed)


def whole_paths_named(entrant: Entrant, revision: Revision) -> list[str]:
    """The folders and changed files of the repository that its code or parameters spell out."""
    roots = {revision.repository, Path(revision.repository).as_posix()}
    roots |= {root.replace(os.path.expanduser("~"), "~", 1) for root in roots} - {"~"}  # noqa: PTH111
    texts = [source.decode(errors="replace") for source in entrant.origin.sources.values()]
    text = "\n".join([*texts, repr(entrant.params)]).replace("\\\\", "\\")
    found = set()
    for match in re.finditer(f"(?:{'|'.join(map(re.escape, roots))}){REST_OF_PATH}", text):
        now, then = (str(Path(root, match[1])) for root in (revision.repository, revision.copy))
        if os.path.isdir(now) or answer(CONTENTS, now) != answer(CONTENTS, then):  # noqa: PTH112
            found.add(match[0])
    return sorted(found)
