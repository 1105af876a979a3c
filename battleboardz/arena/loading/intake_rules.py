"""How a command reads the folders and archives among its BOTs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class IntakeRules(NamedTuple):
    """The flags that concern submissions, and the means to unpack and build them."""

    build: Callable[[list[str], Path], str]
    """Runs a command in a folder, and returns how it failed, or "" if it did not."""
    name_by: str = "class"
    entry: str | None = None
    names: str | None = None
    sandbox: bool = False
    workspace: Callable[[], Path] | None = None
    """Gives the folder in which submissions are kept. Without it, they are temporary."""

    @property
    def is_class(self) -> bool:
        """Whether each folder inside a BOT is one student's."""
        return self.name_by == "folder" or self.names is not None
