"""Runs the same command under this build and under the release, so as to compare their costs.

The release is compiled from git on first use, into `.venv-release`. The variable
BBZ_RELEASE_ENV may name an environment that has it already.
"""

import csv
import functools
import io
import os
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.harness import REPOSITORY

T = TypeVar("T")

RELEASE = "97eb30b"


class Cost(NamedTuple):
    """What one command took, with the processes that it started and waited for."""

    cpu: float
    wall: float
    megabytes: float
    """The peak of its largest process."""
    output: str


def cost_of(*command: object, cwd: Path = REPOSITORY, **variables: str) -> Cost:
    """Run a command, which must succeed. Its standard error is shown only if it fails."""
    words, environment = [str(word) for word in command], os.environ | variables
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        with subprocess.Popen(words, cwd=cwd, env=environment, stdout=output, stderr=errors) as run:
            _, status, used = os.wait4(run.pid, 0)
        wall = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(f"{' '.join(words)} failed:\n{errors.read()}")
        megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(used.ru_utime + used.ru_stime, wall, megabytes, output.read())


class Install(NamedTuple):
    """An environment that has battleboardz."""

    executable: Path

    def python(self, *arguments: object, cwd: Path = REPOSITORY) -> Cost:
        """Run its Python, which imports the installed package and not the source in `cwd`."""
        return cost_of(self.executable, "-P", *arguments, cwd=cwd)

    def bbz(self, *arguments: object, cwd: Path = REPOSITORY) -> Cost:
        return self.python("-m", "battleboardz", *arguments, cwd=cwd)

    def tournament(self, *arguments: object, cwd: Path = REPOSITORY) -> Cost:
        """Play into a new folder, so that no game is reused. The `output` is its games.csv."""
        with tempfile.TemporaryDirectory() as out:
            cost = self.bbz("tournament", *arguments, "--quiet", "--out", out, cwd=cwd)
            return cost._replace(output=Path(out, "games.csv").read_text(encoding="utf-8-sig"))


THIS_BUILD = Install(Path(sys.executable))


@functools.cache
def release() -> Install:
    """The release, compiled."""
    if ready := os.environ.get("BBZ_RELEASE_ENV"):
        return Install(Path(ready, "bin", "python").absolute())
    folder = REPOSITORY / ".venv-release"
    python, built = folder / "bin" / "python", folder / f"built-{RELEASE}"
    if not built.exists():
        print(f"Compiling the release {RELEASE}, which takes a few minutes.", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        cost_of(
            python, "-m", "pip", "install", f"git+{REPOSITORY.as_uri()}@{RELEASE}", BBZ_COMPILE="1"
        )
        built.touch()
    return Install(python)


def side_by_side(job: Callable[[Install], T]) -> tuple[T, T]:
    """Run the job in this build and in the release at once, on one core where that can be asked.

    A virtual core's speed can drift by more than the difference that is sought.
    """

    def on_one_core(install: Install) -> T:
        if sys.platform == "linux":
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # this thread and its children
        return job(install)

    with ThreadPoolExecutor() as pool:
        ours, theirs = pool.map(on_one_core, [THIS_BUILD, release()])
    return ours, theirs


def decisions(tournament: Cost) -> int:
    """How many decisions were made in a run of `Install.tournament`."""
    return sum(int(row["decisions"]) for row in csv.DictReader(io.StringIO(tournament.output)))
