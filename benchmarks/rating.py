"""Rating a million games among 200 bots, beside reading their CSV file twice."""

import csv
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from battleboardz.stats.ratings import Games, rate
from battleboardz.stats.scale import ELO
from benchmarks.harness import Row

GAMES, BOTS = 1_000_000, 200


def measure() -> list[Row]:
    rng = np.random.default_rng(0)
    first = rng.integers(BOTS, size=GAMES)
    seats = np.column_stack([first, (first + rng.integers(1, BOTS, GAMES)) % BOTS])
    form = rng.normal(0, 200 / ELO, BOTS)[seats] + rng.gumbel(size=seats.shape)
    ranks = 1 + (form < form[:, ::-1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.csv")
        _write(path, seats.tolist(), ranks.tolist())
        reading = 2 * _seconds(partial(_read, path))
    return [
        Row(
            f"seconds to rate a million games on {seeds:,} seeds",
            _seconds(partial(rate, Games(seats, ranks, np.arange(GAMES) % seeds, BOTS))),
            "reading their CSV file twice",
            reading,
            at_most=1,
        )
        for seeds in (25, GAMES // 2)
    ]


def _write(path: Path, seats: list[list[int]], ranks: list[list[int]]) -> None:
    """Only the columns that rating needs: a whole games.csv would take longer to read."""
    with path.open("w") as file:
        file.write("seed,bot_1,bot_2,winner\n")
        for number, ((one, two), (rank, _)) in enumerate(zip(seats, ranks, strict=True)):
            file.write(f"{10**14 + number},Bot{one},Bot{two},Bot{one if rank == 1 else two}\n")


def _read(path: Path) -> int:
    with path.open(newline="") as file:
        return sum(1 for _ in csv.reader(file))


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
