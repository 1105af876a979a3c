"""Rating a million games among 200 bots, beside reading their CSV file twice."""

import csv
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from battleboardz.api.rate import rate_file
from battleboardz.reports.rows import game_row_type
from battleboardz.stats.ratings import Games, rate
from battleboardz.stats.scale import ELO
from benchmarks.harness import Row

GAMES, BOTS, SEEDS = 1_000_000, 200, 25


def measure() -> list[Row]:
    rng = np.random.default_rng(0)
    first = rng.integers(BOTS, size=GAMES)
    seats = np.column_stack([first, (first + rng.integers(1, BOTS, GAMES)) % BOTS])
    form = rng.normal(0, 200 / ELO, BOTS)[seats] + rng.gumbel(size=seats.shape)
    ranks = 1 + (form < form[:, ::-1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.csv")
        _write(path, seats.tolist(), ranks[:, 0].tolist())
        reading = 2 * _seconds(partial(_read, path))
        whole = _seconds(partial(rate_file, path, 1.0, True, None))
    times = {
        f"seconds to rate a million games on {seeds:,} seeds": _seconds(
            partial(rate, Games(seats, ranks, np.arange(GAMES) % seeds, BOTS))
        )
        for seeds in (SEEDS, GAMES // 2)
    }
    times["seconds to read their games.csv, rate them and score each pair"] = whole
    return [
        Row(what, seconds, "reading it twice with csv", reading, at_most=1)
        for what, seconds in times.items()
    ]


def _write(path: Path, seats: list[list[int]], first_ranks: list[int]) -> None:
    with path.open("w") as file:
        file.write(",".join(game_row_type(2)._fields) + "\n")
        for number, (bots, rank) in enumerate(zip(seats, first_ranks, strict=True)):
            file.write(
                f"g{number:014x},{10**14 + number % SEEDS},Bot{bots[0]},Bot{bots[1]},"
                f"{rank},{3 - rank},120,80,Bot{bots[rank - 1]},turn_limit,100,200,\n"
            )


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
