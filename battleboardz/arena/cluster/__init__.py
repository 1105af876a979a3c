"""Playing on a Dask cluster: each of its workers, here called a node, runs workers of ours."""

import contextlib
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from battleboardz.core.errors import InputError

if TYPE_CHECKING:
    from battleboardz.arena.cluster.client import Cluster


@contextlib.contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Stay connected to a scheduler. Dask is optional, so it is imported only here."""
    if find_spec("distributed") is None:
        raise InputError('--cluster needs Dask: pip install "battleboardz[cluster]".')
    from battleboardz.arena.cluster.client import Cluster

    with contextlib.closing(Cluster(address)) as cluster:
        yield cluster
