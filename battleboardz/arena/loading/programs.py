"""Bots that are programs, entered as `cmd:COMMAND`."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from battleboardz.arena.loading.bot_notation import BotSpec
from battleboardz.arena.loading.digests import file_digest
from battleboardz.arena.loading.referenced_files import files_in, mentioned
from battleboardz.core.errors import InputError
from battleboardz.core.plain import plain
from battleboardz.model.entrants import Entrant, Origin, relative


def program_entrant(spec: BotSpec) -> Entrant:
    """Make a program's entrant. Its files are those that the command names, and that they name."""
    folder, command = str(spec.base.resolve()), spec.command
    if " " in command and os.path.isfile(os.path.join(folder, command)):  # noqa: PTH113, PTH118
        command = shlex.quote(command)  # a path with a space, whose quotes have been taken off
    words = command_words(command)
    if not program_path(words[0], folder):
        raise InputError(f"Cannot run {spec.text}: there is no program {words[0]!r}.")
    paths = [os.path.join(folder, word) for word in words]  # noqa: PTH118
    files = [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)
    used = set(map(Path, files))
    if spec.owns_base and not Path.cwd().is_relative_to(folder):
        used.update(files_in(Path(folder), most=sys.maxsize))
    for word, path in zip(words, map(Path, paths), strict=True):
        if os.path.isdir(path) and not Path(folder).is_relative_to(path.resolve()):  # noqa: PTH112
            used.update(files_in(path, most=sys.maxsize))
        elif path in used and not (word is words[0] and Path(word).is_absolute()):
            used |= mentioned([path], path.parent)
    return Entrant(
        spec.name or Path(files[-1] if files else words[0]).stem,
        Origin("cmd", command, folders=(folder,)),
        spec.text,
        plain(spec.params),
        files={relative(str(path), folder): file_digest(path) for path in sorted(used)},
    )


def program_path(word: str, folder: str) -> str | None:
    """Find a program in the folder, or else on the PATH. On Windows it may be a `.cmd` file."""
    beside = os.path.join(folder, word)  # noqa: PTH118
    return beside if os.path.isfile(beside) else shutil.which(beside) or shutil.which(word)  # noqa: PTH113


def command_words(command: str) -> list[str]:
    """Split a command as a shell would, except that on Windows a backslash escapes nothing."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"Cannot read the command {command!r}: {error}.") from None
