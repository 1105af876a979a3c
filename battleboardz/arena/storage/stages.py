"""Which run each label stands for. A labelled run is a stage of the folder's season."""

import math

from battleboardz.arena.storage.store import Store


def runs_by_label(store: Store, until: float = math.inf) -> dict[str, list[int]]:
    """Return each label's runs up to the run `until`, with the labels in order of first use.

    The first run of each is its stage: the newest that was finished, or else the newest.
    """
    found: dict[str, list[tuple[bool, int]]] = {}
    for run, label, is_complete in store.labelled():
        if run <= until:
            found.setdefault(label, []).append((bool(is_complete), run))
    return {label: [run for _, run in sorted(own, reverse=True)] for label, own in found.items()}


def kept_runs(store: Store) -> dict[str, int]:
    """Return every labelled run by name: `week1` is a stage, and `week1~1` the run it replaced."""
    return {
        f"{label}~{back}" if back else label: run
        for label, runs in runs_by_label(store).items()
        for back, run in enumerate(runs)
    }
