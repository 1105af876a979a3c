"""The releases, whose programs and stored files must keep working."""

import io
import subprocess
import zipfile

from project import REPOSITORY

RELEASES = ["97eb30b"]
"""Each released commit. Its fixtures are in tests/release/COMMIT: see release_fixtures.py."""
FOLDER = REPOSITORY / "tests" / "release"


class MissingHistory(Exception):
    """A released commit cannot be read from git."""


def export(commit, folder, repository=REPOSITORY):
    """Write the commit's README, docs, bots and tournaments into the folder."""
    paths = ["README.md", "docs", "bots", "tournaments"]
    command = ["git", "-C", str(repository), "archive", "--format=zip", commit, *paths]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", b"").decode(errors="replace").strip() or error
        raise MissingHistory(
            f"Cannot read the release {commit} from git ({cause}). These tests need git and a "
            "clone with its history: in a shallow one, run `git fetch --unshallow`."
        ) from None
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder
