"""What the arena costs in long runs, in CPU time of the whole command and all its processes."""

import csv
import os
import runpy
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import battleboardz as bbz
from battleboardz.arena.run.schedules import game_seed
from battleboardz.core.seat import CURRENT_GAME, GameContext, Seat
from battleboardz.rulers.boardz import Greedy
from benchmarks.harness import REPOSITORY, Row
from benchmarks.tournament import BBZ

SLOW = True
GAMES = 100_000
PAIR = ["bots/finisher.py", "Greedy"]
SHORT = [*PAIR, "--set", "max_turns=2"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process, which is the parent."""


def run(out: Path, games: int, *arguments: str) -> Cost:
    flags = ["--games", str(games), "--workers", "1", "--quiet", "--out", str(out)]
    return cost_of([*BBZ, "tournament", *arguments, *flags])


def cost_of(command: list[str]) -> Cost:
    with subprocess.Popen(command, cwd=REPOSITORY, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    unit = 2**20 if os.uname().sysname == "Darwin" else 2**10
    return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / unit)


def bare(game: bbz.Game, seed: int, classes: list[Any]) -> int:
    """The loop that a user would write. Its views roll the same dice as the referee's."""
    table, state = GameContext(seed), game.new(seed)
    token, players, decisions = CURRENT_GAME.set(table), [], 0
    for index, cls in enumerate(classes):
        table.active = seat = Seat(table, index, "")
        seat.views._next_key()  # the view for `start`
        players.append((cls().decide, seat.views._next_key))
    while state.outcome is None:
        decide, key = players[state.to_move]
        answer, turn = decide(state._bbz_view(state.to_move, key())), state.turn
        if not isinstance(answer, list):
            state.apply(answer)
            decisions += 1
            continue
        for action in answer:
            if state.turn == turn and state.is_legal(action):
                state.apply(action)
                decisions += 1
    CURRENT_GAME.reset(token)
    return decisions


def bare_games() -> tuple[float, int]:
    """Their CPU time and their decisions."""
    finisher = runpy.run_path(str(REPOSITORY / PAIR[0]))["Finisher"]
    game, began, decisions = bbz.make(), time.process_time(), 0
    for number in range(GAMES // 2):
        seed = game_seed(0, number)
        decisions += bare(game, seed, [finisher, Greedy]) + bare(game, seed, [Greedy, finisher])
    return time.process_time() - began, decisions


def long_runs(out: Path) -> list[Row]:
    with ThreadPoolExecutor() as aside:  # at the same time, so that both meet the same machine
        running = aside.submit(run, out, GAMES, *PAIR)
        loop, decisions = bare_games()
    first, again = running.result().seconds, run(out, GAMES, *PAIR).seconds
    with (out / "games.csv").open(encoding="utf-8-sig") as file:
        assert decisions == sum(int(row["decisions"]) for row in csv.DictReader(file))
    reports = f"import battleboardz; battleboardz.load({str(out)!r}).write()"
    playing = first - cost_of([sys.executable, "-P", "-c", reports]).seconds
    return [
        Row("100,000 games, CPU s", first, "a bare loop", loop),
        Row("The same, less start-up and reports", playing, "a bare loop", loop, at_most=1.15),
        Row("The same run again, CPU s", again, "the first", first, at_most=0.1),
    ]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        rows = long_runs(Path(folder, "whole"))
        with ThreadPoolExecutor() as aside:
            running = aside.submit(run, Path(folder, "many"), 10 * GAMES, *SHORT)
            shorter = []
            while not running.done():
                shorter.append(run(Path(tempfile.mkdtemp(dir=folder)), GAMES, *SHORT).seconds)
    many, few = running.result(), fmean(shorter)
    return [
        *rows,
        Row("A million short games, CPU s", many.seconds, "100,000", few, at_most=11),
        Row("A million short games, peak MB", many.megabytes, "the aim", 300, at_most=1),
    ]
