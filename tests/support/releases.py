"""The releases, whose programs and stored files must keep working."""

import functools
import io
import subprocess
import zipfile

from project import REPOSITORY

RELEASES = ["97eb30b"]
"""Each released commit. Its fixtures are in tests/release/COMMIT: see release_fixtures.py."""
FOLDER = REPOSITORY / "tests" / "release"


class MissingHistory(Exception):
    """A released commit cannot be read from git."""


@functools.cache
def released_files(commit, repository=REPOSITORY):
    """The bytes of the commit's README, docs, bots and tournaments, by path."""
    paths = ["README.md", "docs", "bots", "tournaments"]
    command = ["git", "-C", str(repository), "archive", "--format=zip", commit, *paths]
    try:
        done = subprocess.run(command, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", b"").decode(errors="replace").strip() or error
        raise MissingHistory(
            f"Cannot read the release {commit} from git ({cause}). These tests need git and a "
            "clone with its history: in a shallow one, run `git fetch --unshallow`."
        ) from None
    archive = zipfile.ZipFile(io.BytesIO(done.stdout))
    return {path: archive.read(path) for path in archive.namelist() if not path.endswith("/")}


def export(commit, folder, repository=REPOSITORY):
    """Write `released_files` into the folder."""
    for path, content in released_files(commit, repository).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
