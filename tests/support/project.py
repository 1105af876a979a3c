"""A user's folder, in which tests write bots and run the real `bbz` command."""

import contextlib
import csv
import io
import os
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path
from unittest import mock

REPOSITORY = Path(__file__).parent.parent.parent
# Finds this environment's `bbz` and `python`, whether or not it is activated.
ENVIRONMENT = {
    **os.environ,
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
    "PYTHONUTF8": "1",
}
BBZ = [sys.executable, "-P", "-m", "battleboardz"]


class Project:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, text):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def read(self, name):
        return (self / name).read_text(encoding="utf-8-sig")

    def rows(self, name):
        """A CSV file's rows, as dicts."""
        with (self / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def run(self, *command, status=0, stdin="", env=None):
        """The finished process, which must have exited with `status` unless that is None."""
        done = subprocess.run(
            [*map(str, command)],
            cwd=self.folder,
            env=ENVIRONMENT | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert status in (None, done.returncode), f"{command}\n{done.stdout}\n{done.stderr}"
        return done

    def bbz(self, *arguments, **how):
        return self.run(*BBZ, *arguments, **how)

    def refusal(self, *arguments):
        """What the command says as it refuses wrong input. It runs in this process, for speed."""
        from battleboardz.cli.commands import run_command

        if arguments[0] == "play":  # which starts its process again, with fixed hashing
            return self.bbz(*arguments, status=2).stderr
        said, printed, words = io.StringIO(), io.StringIO(), ["bbz", *map(str, arguments)]
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stderr(said),
            contextlib.redirect_stdout(printed),
            mock.patch.object(sys, "argv", words),
        ):
            assert run_command(lambda: False) == 2, said.getvalue()
        assert not printed.getvalue()
        return said.getvalue()

    def python(self, script, **how):
        return self.run(sys.executable, self.write("script.py", script), **how)
