"""What the arena costs in long runs, in CPU time of the whole command and all its processes."""

import csv
import os
import runpy
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import battleboardz as bbz
from battleboardz.arena.schedules import game_seed
from battleboardz.core.referee import Referee
from battleboardz.core.seat import TABLE, Seat, Table
from battleboardz.rulers.boardz import Greedy
from benchmarks.harness import REPOSITORY, Row
from benchmarks.tournament import BBZ

SLOW = True
GAMES = 100_000
PAIR = ["bots/finisher.py", "Greedy"]
SHORT = [*PAIR, "--set", "max_turns=2"]
Loop = Callable[[bbz.Game, int, list[Any]], int]
"""Plays one game, and gives its number of decisions."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process, which is the parent."""


def run(out: Path, games: int, *arguments: str) -> Cost:
    flags = ["--games", str(games), "--workers", "1", "--quiet", "--out", str(out)]
    command = [*BBZ, "tournament", *arguments, *flags]
    with subprocess.Popen(command, cwd=REPOSITORY, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    unit = 2**20 if os.uname().sysname == "Darwin" else 2**10
    return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / unit)


def bare(game: bbz.Game, seed: int, classes: list[Any]) -> int:
    """The loop that a user would write. Its views roll the same dice as the referee's."""
    table, state = Table(seed), game.new(seed)
    token, players, decisions = TABLE.set(table), [], 0
    for index, cls in enumerate(classes):
        table.active = seat = Seat(table, index, "")
        seat.views._next_key()  # the view for `start`
        players.append((cls().decide, seat.views._next_key))
    while state.outcome is None:
        decide, key = players[state.to_move]
        answer, turn = decide(state._view(state.to_move, key())), state.turn
        if not isinstance(answer, list):
            state.apply(answer)
            decisions += 1
            continue
        for action in answer:
            if state.turn == turn and state.is_legal(action):
                state.apply(action)
                decisions += 1
    TABLE.reset(token)
    return decisions


def refereed(game: bbz.Game, seed: int, classes: list[Any]) -> int:
    """The compiled referee, with its clocks, but with no worker, watchdog, store or report."""
    referee = Referee(game, Table(seed), [("", cls) for cls in classes])
    referee.play()
    return len(referee.actions)


def seconds_of(loop: Loop, out: Path) -> float:
    finisher = runpy.run_path(str(REPOSITORY / PAIR[0]))["Finisher"]
    game, began, decisions = bbz.make(), time.process_time(), 0
    for number in range(GAMES // 2):
        seed = game_seed(0, number)
        decisions += loop(game, seed, [finisher, Greedy]) + loop(game, seed, [Greedy, finisher])
    spent = time.process_time() - began
    with (out / "games.csv").open(encoding="utf-8-sig") as file:
        assert decisions == sum(int(row["decisions"]) for row in csv.DictReader(file))
    return spent


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "whole")
        first, again = run(out, GAMES, *PAIR).seconds, run(out, GAMES, *PAIR).seconds
        loop, referee = seconds_of(bare, out), seconds_of(refereed, out)
        few = run(Path(folder, "few"), GAMES, *SHORT)
        many = run(Path(folder, "many"), 10 * GAMES, *SHORT)
    return [
        Row("100,000 games, CPU s", first, "a bare loop", loop, at_most=1.15),
        Row("100,000 games, CPU s", first, "the referee alone", referee),
        Row("The same run again, CPU s", again, "the first", first, at_most=0.1),
        Row("A million short games, CPU s", many.seconds, "100,000", few.seconds, at_most=11),
        Row("A million short games, peak MB", many.megabytes, "the aim", 300, at_most=1),
    ]
