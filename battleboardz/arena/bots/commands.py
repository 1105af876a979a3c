"""Bots that are programs, entered as `cmd:COMMAND`."""

import os
import shlex
import shutil
from pathlib import Path

from battleboardz.arena.bots.entrants import Entrant, Origin, file_digest, relative
from battleboardz.arena.bots.specs import Spec
from battleboardz.core.errors import InputError
from battleboardz.core.plain import plain


def program_entrant(spec: Spec) -> Entrant:
    """Its fingerprint holds the files that the command names."""
    folder = str(spec.base.resolve())
    words = command_words(spec.command)
    if not (Path(folder, words[0]).is_file() or shutil.which(words[0])):
        raise InputError(f"Cannot run {spec.text}: there is no program {words[0]!r}.")
    paths = [os.path.join(folder, word) for word in words]  # noqa: PTH118
    files = [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)
    return Entrant(
        spec.name or Path(files[-1] if files else words[0]).stem,
        Origin("cmd", spec.command, folders=(folder,)),
        spec.text,
        plain(spec.params),
        files={relative(path, folder): file_digest(path) for path in files},
    )


def command_words(command: str) -> list[str]:
    """Split as a shell would, but with no shell: and on Windows a backslash is only a backslash."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"Cannot read the command {command!r}: {error}.") from None
