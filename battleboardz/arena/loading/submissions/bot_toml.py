"""A `bot.toml`, which says how a submission's program is built and run."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from battleboardz.arena.loading.programs import command_words
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.files import read_text, read_toml, tidy_keys

KEYS = ("run", "build")
EXAMPLE = 'such as run = "./bot", with build = "make" if it must be built'
LONGEST_RUN = 4000  # bubblewrap fails on thousands of words, which would stop the whole class
SHELL_SIGNS = {"&&", "||", ";", "|", "<", ">", "2>", "&"}


class BotToml(NamedTuple):
    """The commands of a program, which both start in the folder of its `bot.toml`."""

    run: str
    build: str

    def build_command(self) -> list[str]:
        """The build is a line for the shell, so that `&&` and `*.java` work."""
        shell = ["cmd", "/c"] if os.name == "nt" else ["sh", "-c"]
        return [*shell, self.build]

    def programs(self) -> list[str]:
        """The first word of each command, which may be a script in the folder."""
        return [*command_words(self.run)[:1], *self.build.split()[:1]]


def says_run(path: Path) -> bool:
    """Whether a `bot.toml` is meant for us, and is not just a Python bot's own settings."""
    try:
        text = read_text(path)
    except InputError:
        return False
    return bool(re.search(r"""^[^\w\n#]*+run\W?\s*[=:]""", text.partition("\n[")[0], re.I | re.M))


def read_bot_toml(path: Path) -> BotToml:
    """Read the file, or raise `InputError` with what its author is to be told."""
    table = tidy_keys(read_toml(path), path.name)
    for key in sorted(table.keys() - KEYS):
        raise InputError(f"{unknown(f'key in {path.name}', key, KEYS)}")
    run, build = (_command(table.get(key, ""), key) for key in KEYS)
    if not command_words(run):
        raise InputError(f"{path.name} needs a command to run, {EXAMPLE}")
    if len(run) > LONGEST_RUN:
        raise InputError(f"`run` in {path.name} is over {LONGEST_RUN:,} letters: use a script")
    if signs := SHELL_SIGNS.intersection(command_words(run)):
        raise InputError(
            f"`run` in {path.name} is one command, with no shell to obey {signs.pop()}: "
            "move the rest to `build`, or to a script"
        )
    return BotToml(run, build)


def _command(given: Any, key: str) -> str:
    if isinstance(given, list) and all(isinstance(word, str) for word in given):
        given = subprocess.list2cmdline(given) if os.name == "nt" else shlex.join(given)
    if not isinstance(given, str) or "\0" in given:
        raise InputError(f"`{key}` in bot.toml must be a command in quotes, {EXAMPLE}")
    return given.replace("\xa0", " ").strip()  # as a command copied from a web page has
