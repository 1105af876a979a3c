"""The connection to a Dask scheduler, and keeping a pool supplied as its nodes come and go."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dask.config
import dask.utils
import distributed
from distributed.comm.addressing import resolve_address

from battleboardz.arena.cluster.node_client import NodeClient, RemoteBatchRunner, RunFiles
from battleboardz.arena.errors import RunError
from battleboardz.arena.workers.pool import Pool, RunnerLeft
from battleboardz.core.errors import InputError
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine

CHECK_EVERY = 0.5
LONGEST_WAIT = 10
ADDRESS_ADVICE = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
TLS_ADVICE = (
    "Check the address, and name the certificates in DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
    "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
)


class Cluster:
    """A cluster is an open connection to a Dask scheduler."""

    def __init__(self, address: str) -> None:
        self.address = address
        connect: Any = distributed.Client
        wait = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        is_encrypted = address.startswith(("tls://", "wss://"))
        try:
            # A client would hang on a malformed address, or on one that it has no means to use.
            resolve_address(address)
            settings: Any = distributed.Security
            security = settings().get_connection_args("client")
            if is_encrypted and security["ssl_context"] is None:
                raise ValueError("no certificates are set")
            if security["require_encryption"] and "://" in address and not is_encrypted:
                raise ValueError("Dask's settings allow only tls://")
            self.client = connect(
                address, timeout=min(wait, LONGEST_WAIT), set_as_default=False, name="battleboardz"
            )
        except (OSError, ValueError, AssertionError) as error:
            advice = TLS_ADVICE if is_encrypted else ADDRESS_ADVICE
            raise InputError(
                f"Cannot reach a Dask scheduler at {address} ({error}). {advice}"
            ) from None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.client.close(timeout=1)

    @contextlib.contextmanager
    def supplying(
        self,
        pool: Pool,
        most: int | None,
        warn: Callable[[str], None],
        config: MatchConfig,
        entrants: Sequence[Entrant],
        log: Callable[[LogLine], None],
    ) -> Iterator[None]:
        """Keep a batch runner in the pool for each thread of each node, up to `most`."""
        monitor = NodeMonitor(self, pool, most, RunFiles(config, entrants, log, warn))
        threading.Thread(target=monitor.watch, daemon=True).start()
        try:
            yield
        finally:
            monitor.stop()


class NodeMonitor:
    """Asks the scheduler again and again which nodes it has, and opens or closes their clients."""

    def __init__(self, cluster: Cluster, pool: Pool, most: int | None, run_files: RunFiles) -> None:
        self._client, self._address = cluster.client, cluster.address
        self._pool = pool
        self._most = most
        self._warn = run_files.warn
        self._run_files = run_files
        self._nodes: dict[str, tuple[NodeClient, int]] = {}
        """For each address, the node's client and its number of batch runners."""
        self._stopped = threading.Event()

    def watch(self) -> None:
        try:
            while not self._stopped.is_set():
                self._check_nodes()
                self._stopped.wait(CHECK_EVERY)
        except BaseException as error:
            self._pool.fail(error)

    def stop(self) -> None:
        self._stopped.set()
        for node, _ in list(self._nodes.values()):
            node.close()

    def _check_nodes(self) -> None:
        threads, nodes = self._threads(), self._nodes
        for address, (node, _) in list(nodes.items()):
            if node.refusal:
                self._warn(f"The worker {address} is refused: {node.refusal}.")
            if address not in threads or (node.gone and not node.refusal):
                if not node.refusal and not self._stopped.is_set():
                    text = f"The worker {address} is gone. Its games are played elsewhere."
                    self._warn(text)
                    self._run_files.log(LogLine(logging.WARNING, "", "cluster", text))
                nodes.pop(address)[0].close()
        for address in sorted(threads.keys() - nodes.keys()):
            in_use = sum(count for node, count in nodes.values() if not node.refusal)
            count = min(threads[address], self._most - in_use) if self._most else threads[address]
            if count > 0:
                nodes[address] = NodeClient(self._client, address, self._run_files), count
                threading.Thread(target=self._add_runners, args=nodes[address], daemon=True).start()
        if not threads:
            self._warn(f"The scheduler {self._address} has no workers. Waiting for one.")
        elif nodes.keys() == threads.keys() and all(node.refusal for node, _ in nodes.values()):
            why = next(iter(nodes.values()))[0].refusal
            raise RunError(f"Every worker of {self._address} was refused. Of the first: {why}.")

    def _threads(self) -> dict[str, int]:
        """Ask for the threads of each node that takes tasks: not one that retires or is paused."""
        try:
            threads: dict[str, int] = self._client.sync(self._client.scheduler.ncores_running)
        except Exception:
            raise RunError(
                f"The scheduler {self._address} no longer answers. The games played are stored: "
                "run the same command again to go on."
            ) from None
        return threads

    def _add_runners(self, node: NodeClient, count: int) -> None:
        try:
            node.open()
            for number in range(count):
                self._pool.add(RemoteBatchRunner(node, number))
        except RunnerLeft:
            pass
        except BaseException as error:
            self._pool.fail(error)
