"""`make run` in a fresh clone of the last commit, and of the release, by the wall clock."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import REPOSITORY, Row
from benchmarks.release import RELEASE, Cost, cost_of

SLOW = True


def clone(commit: str, folder: Path) -> Path:
    cost_of("git", "clone", "--no-checkout", REPOSITORY, folder)
    cost_of("git", "checkout", commit, cwd=folder)
    return folder


def make(target: str, folder: Path) -> Cost:
    """Run it with nothing handed down by the `make bench` that may have started this."""
    cache, python = str(folder / "build" / "cache"), f"PYTHON={sys.executable}"
    return cost_of(
        "make", python, target, cwd=folder, BBZ_COMPILE="1", BBZ_BUILD_CACHE=cache, MAKEFLAGS=""
    )


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = clone("HEAD", Path(scratch, "now"))
        ours, theirs = make("run", folder), make("run", clone(RELEASE, Path(scratch, "then")))
        package = folder / "battleboardz"
        for path in (next(package.rglob("*.css")), package / "arena" / "errors.py"):
            path.write_bytes(path.read_bytes() + b"\n")
        again = make("install", folder)
        make("dist", folder)
        cost_of(sys.executable, "-m", "venv", Path(scratch, "class"))
        pip = Path(scratch, "class", "bin", "pip")
        wheel = cost_of(pip, "install", *folder.glob("dist/*.whl"), CC="false")
    fresh = f"make run in a fresh clone, on {os.cpu_count()} cores"
    return [
        Row(f"{fresh}, s", ours.wall, "the release", theirs.wall, at_most=0.333),
        Row("The same, CPU s", ours.cpu, "the release", theirs.cpu),
        Row(
            "make install after edits to arena and a stylesheet, s", again.wall, "fresh", ours.wall
        ),
        Row("Installing the wheel and what it needs, s", wheel.wall, "fresh", ours.wall),
    ]
