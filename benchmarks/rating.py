"""Rating a million games among 200 bots, beside reading their file with the csv module."""

import csv
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import battleboardz as bbz
from battleboardz.readers.combining import read_results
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
        works = {
            f"rate a million games on {seeds:,} seeds": (
                partial(rate, Games(seats, ranks, np.arange(GAMES) % seeds, BOTS)),
                2,
            )
            for seeds in (SEEDS, GAMES // 2)
        }
        alone = _seconds(partial(_read, path))
        times = {what: (_seconds(work), most) for what, (work, most) in works.items()}
        times["read their games.csv"] = _seconds(partial(read_results, path, {})), 3
        times["read it, rate them and score each pair"] = _seconds(partial(bbz.rate, path)), 4
    return [
        Row(f"seconds to {what}", seconds, "the csv module alone", alone, at_most=most)
        for what, (seconds, most) in times.items()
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
    """Returns the least CPU time of three tries."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
