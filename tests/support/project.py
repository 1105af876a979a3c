"""A user's folder, in which tests write bots and run the real `bbz` command."""

import csv
import os
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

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

    def python(self, script, **how):
        return self.run(sys.executable, self.write("script.py", script), **how)
