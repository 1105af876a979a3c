"""Where a bot's time goes: its own functions, and what they call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from battleboardz.api.check.findings import duration
from battleboardz.api.check.games import CheckGame, CheckSeries
from battleboardz.arena.loading.import_scope import is_users_code
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.workers.check_probe import Function
from battleboardz.core.faults import PACKAGE
from battleboardz.reports.count_words import some

MOST_ROWS = 15
NATIVE = re.compile(r"<method '(\w+)' of '(?:[\w.]+\.)?(\w+)' objects>|<built-in method (.+)>")


@dataclass
class Cost:
    """The calls to one function, and their seconds: in the function itself, and in all."""

    calls: int = 0
    own: float = 0.0
    total: float = 0.0


def profile(games: Sequence[CheckGame], series: CheckSeries) -> str:
    """A table of the bot's functions. The games are played again, since a profiler slows it."""
    numbers = [played.number for played in sorted(games, key=lambda one: -one.notes.slowest_ns)]
    with series.worker(profile=True) as worker:
        profiled = list(worker.play_all(numbers, "profiling"))
    costs: dict[Function, Cost] = {}
    calls = [call for played in profiled for call in played.notes.calls]
    for call in calls:
        if _is_bots(call.callee[0]) or _is_bots(call.caller[0]):
            cost = costs.setdefault(call.callee, Cost())
            cost.calls += call.count
            cost.own += call.own
            cost.total += 0 if call.caller == call.callee else call.total  # recursion counts once
    whole = sum(call.own for call in calls)
    if not costs or not whole:
        return "No profile: no Python code of the bot's ran in the worker's own process."
    rows = [
        (
            f"{min(cost.total / whole, 1):.0%}",
            f"{cost.own / whole:.0%}" if _is_bots(function[0]) else "",
            f"{cost.calls:,}",
            duration(min(cost.total, whole) / cost.calls),
            _name(function),
        )
        for function, cost in sorted(costs.items(), key=lambda item: -item[1].total)[:MOST_ROWS]
    ]
    headers = ["Time", "Itself", "Calls", "Each", "Function"]
    table = tabulate(rows, headers, colalign=[*["right"] * 4, "left"], disable_numparse=True)
    return f"Where its time goes, in {some(len(profiled), 'game')} under a profiler:\n\n{table}"


def _is_bots(file: str) -> bool:
    return is_users_code(file) or Path(file).is_relative_to(PACKAGE / "rulers")


def _name(function: Function) -> str:
    file, line, name = function
    if native := NATIVE.fullmatch(name):
        return f"{native[2]}.{native[1]}" if native[1] else native[3].removeprefix("builtins.")
    if Path(file).is_relative_to(PACKAGE):
        return f"{name} ({Path(file).relative_to(PACKAGE.parent)}:{line})"
    return f"{name} ({shown(file) if _is_bots(file) else Path(*Path(file).parts[-2:])}:{line})"
