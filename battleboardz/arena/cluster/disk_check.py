"""Checking that what a bot learned from a node's disk is what it would have learned here."""

from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path

from battleboardz.arena.cluster.file_sync import FileSet, needed_for
from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.digests import MISSING
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.loading.observations import (
    CONTENTS,
    KIND,
    OVERFLOW,
    PROCESS,
    STAT_FIELDS,
    Observation,
)

UNCHECKABLE = {
    PROCESS: "starts other processes, whose files cannot be checked",
    OVERFLOW: "looks at more files than can be checked",
}


@dataclass
class DiskCheck:
    """Compares one batch's observations on a node with this machine's disk.

    A difference is mended by sending files, or else is an error. It is only a warning where it may
    be harmless, as when a bot finds a file that it wrote there itself.
    """

    sent: Set[Path]
    """What the node had been sent when the batch began."""
    to_send: FileSet = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def compare(self, who: str, top: str, files: dict[str, str]) -> None:
        """Check the observations of a bot whose folder is `top`. Raises `RunError`."""
        for key, theirs in list(files.items()):
            observation = Observation.from_key(key)
            if observation.question in UNCHECKABLE:
                self.warnings.append(
                    f"{who} {UNCHECKABLE[observation.question]}, so the cluster may lack some that "
                    "it needs. Keep them in a folder of the bot's own, which is sent whole."
                )
            elif Path(observation.name).anchor:
                if not self._is_alike_outside(who, top, observation, theirs):
                    del files[key]  # it says nothing about this machine's files
            else:
                self._compare_in_mirror(who, top, observation, theirs)

    def _compare_in_mirror(self, who: str, top: str, observation: Observation, theirs: str) -> None:
        ours = observation.answer(top)
        if ours == theirs:
            return
        unsent = needed_for(observation, top).keys() - self.sent
        self.to_send |= dict.fromkeys(unsent)
        if unsent or _gist(observation, ours) == _gist(observation, theirs):
            return
        path = shown(observation.path(top))
        if theirs == MISSING:
            raise RunError(f"{who} looks for {path}, which could not be copied to the cluster.")
        if observation.question in STAT_FIELDS and ours != MISSING:
            raise RunError(
                f"{who} reads the {observation.question} of {path}, which is not the same on the "
                "cluster. Have it choose files by name, or run without --cluster."
            )
        # A file that was edited here after it was sent is played as it was, and the next run knows.
        if observation.question != CONTENTS or ours == MISSING:
            self.warnings.append(
                f"{who} finds {path} on the cluster other than it is here, so its games may "
                "differ. A bot has written there, or it has changed here during the run."
            )

    def _is_alike_outside(self, who: str, top: str, observation: Observation, theirs: str) -> bool:
        """Compare what a bot reached by a fixed whole path, where nothing can be sent."""
        ours, path = observation.answer(top), shown(observation.path(top))
        if _gist(observation, ours) != _gist(observation, theirs):
            if ours != MISSING:
                raise RunError(
                    f"{who} uses {path} by its whole path, and a worker of the cluster has no such "
                    "file, or another. Reach it by a path that starts from __file__."
                )
            self.warnings.append(
                f"{who} finds {path} on the cluster and not here, so its games may differ."
            )
        return ours == theirs


def _gist(observation: Observation, answer: str) -> str:
    """Leave out how a link spells its target, which may differ between machines."""
    return answer.partition(" -> ")[0] if observation.question == KIND else answer
