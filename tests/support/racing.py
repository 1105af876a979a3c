"""Tournaments of a tiny game, for tests of the arena. It is as quick on either build."""

import contextlib
import shutil
import sqlite3
import subprocess
import textwrap
import time

import psutil
from project import BBZ, ENVIRONMENT, REPOSITORY, Project

IMPORTS = """
import ctypes, os, random, signal, subprocess, sys, threading, time
from pathlib import Path
from battleboardz import Ruler
"""
PICK = "return self.rng.choice([1, 2, 'roll'])"
RACE = ["--game", "tiny_games.py::Race", "--out", "out"]


class Track(Project):
    def __init__(self, folder):
        super().__init__(folder)
        shutil.copy(REPOSITORY / "tests/support/tiny_games.py", folder)

    def bot(self, name, decide="", file=None, top="", **methods):
        """Write a ruler from the bodies of its methods, and give its file. It picks at random."""
        methods["decide"] = f"{textwrap.dedent(decide)}\n{PICK}"
        lines = [IMPORTS, textwrap.dedent(top), f"class {name}(Ruler):"]
        for method, body in methods.items():
            head = "__init__(self)" if method == "init" else f"{method}(self, state)"
            lines += [f"    def {head}:", textwrap.indent(textwrap.dedent(body), " " * 8)]
        file = file or f"bots/{name.lower()}.py"
        self.write(file, "\n".join(lines) + "\n")
        return file

    def race(self, *arguments, games=2, workers=1, **how):
        sizes = "--games", games, "--workers", workers
        return self.bbz("tournament", *RACE, *sizes, *arguments, **how)

    @contextlib.contextmanager
    def started(self, *arguments, **variables):
        """A tournament in the background."""
        process = psutil.Popen(
            [*BBZ, "tournament", *RACE, *map(str, arguments)],
            cwd=self.folder,
            env=ENVIRONMENT | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()
            process.communicate()

    @property
    def games(self):
        return self.rows("out/games.csv")

    @property
    def log(self):
        return self.read("out/run.log")

    @property
    def standings(self):
        return {row["bot"]: row for row in self.rows("out/standings.csv")}

    def games_of(self, name):
        return [game for game in self.games if name in (game["bot_1"], game["bot_2"])]

    def stored(self, out="out"):
        """How many games the store holds, even while a run goes on."""
        uri = f"{(self / out / 'run.sqlite').as_uri()}?mode=rw"
        with (
            contextlib.suppress(sqlite3.OperationalError),
            contextlib.closing(sqlite3.connect(uri, uri=True)) as store,
        ):
            return store.execute("SELECT count(*) FROM games").fetchone()[0]
        return 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.02)
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
