"""The connection to a Dask scheduler, and keeping a pool staffed as its workers come and go."""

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
from battleboardz.arena.processes.channel import LogLine
from battleboardz.arena.workers.pool import Pool, RunnerLeft
from battleboardz.core.errors import InputError
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

ROLL_CALL_EVERY = 0.5
LONGEST_WAIT = 10


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        connect: Any = distributed.Client
        wait = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        try:
            resolve_address(address)  # a client would hang on a malformed one
            self._client = connect(
                address, timeout=min(wait, LONGEST_WAIT), set_as_default=False, name="battleboardz"
            )
        except (OSError, ValueError, AssertionError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=1)

    @contextlib.contextmanager
    def staffing(
        self,
        pool: Pool,
        most: int | None,
        warn: Callable[[str], None],
        config: MatchConfig,
        entrants: Sequence[Entrant],
        log: Callable[[LogLine], None],
    ) -> Iterator[None]:
        """Keep a hand in the pool for each thread of each Dask worker, up to `most`."""
        staff = NodeMonitor(
            self._client, self._address, pool, most, warn, RunFiles(config, entrants, log)
        )
        threading.Thread(target=staff.keep, daemon=True).start()
        try:
            yield
        finally:
            staff.dismiss()


class NodeMonitor:
    def __init__(
        self,
        client: Any,
        address: str,
        pool: Pool,
        most: int | None,
        warn: Callable[[str], None],
        run_files: RunFiles,
    ) -> None:
        self._client = client
        self._address = address
        self._pool = pool
        self._most = most
        self._warn = warn
        self._run_files = run_files
        self._sites: dict[str, tuple[NodeClient, int]] = {}
        """Each with its number of hands."""
        self._over = threading.Event()

    def keep(self) -> None:
        try:
            while not self._over.is_set():
                self._roll_call()
                self._over.wait(ROLL_CALL_EVERY)
        except BaseException as error:
            self._pool.fail(error)

    def dismiss(self) -> None:
        self._over.set()
        for site, _ in list(self._sites.values()):
            site.close()

    def _roll_call(self) -> None:
        threads, sites = self._threads(), self._sites
        for address, (site, _) in list(sites.items()):
            if site.refusal:
                self._warn(f"The worker {address} is refused: {site.refusal}.")
            if address not in threads or (site.gone and not site.refusal):
                if not site.refusal and not self._over.is_set():
                    self._tell(f"The worker {address} is gone. Its games are played elsewhere.")
                sites.pop(address)[0].close()
        for address in sorted(threads.keys() - sites.keys()):
            hands = sum(count for site, count in sites.values() if not site.refusal)
            count = min(threads[address], self._most - hands) if self._most else threads[address]
            if count > 0:
                sites[address] = NodeClient(self._client, address, self._run_files), count
                threading.Thread(target=self._hire, args=sites[address], daemon=True).start()
        if not threads:
            self._warn(f"The scheduler {self._address} has no workers. Waiting for one.")
        elif sites.keys() == threads.keys() and all(site.refusal for site, _ in sites.values()):
            why = next(iter(sites.values()))[0].refusal
            raise RunError(f"Every worker of {self._address} was refused. Of the first: {why}.")

    def _threads(self) -> dict[str, int]:
        try:
            threads: dict[str, int] = self._client.nthreads()
        except Exception:
            raise RunError(
                f"The scheduler {self._address} no longer answers. The games played are stored: "
                "run the same command again to go on."
            ) from None
        return threads

    def _hire(self, site: NodeClient, count: int) -> None:
        try:
            site.open()
            for number in range(count):
                self._pool.add(RemoteBatchRunner(site, number))
        except RunnerLeft:
            pass
        except BaseException as error:
            self._pool.fail(error)

    def _tell(self, text: str) -> None:
        self._warn(text)
        self._run_files.log(LogLine(logging.WARNING, "", "cluster", text))
