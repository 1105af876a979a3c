"""Commands as text. This is apart from the tables, since a run needs it before it needs NumPy."""

import os
import shlex
import subprocess


def command(*words: object) -> str:
    """Returns a command that can be pasted into this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*map(str, words)])
