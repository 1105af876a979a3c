"""This measures how long a click takes in Chromium, until its answer is laid out on the page.

Two people click at random, so no bot thinks. The wall time needs a quiet machine. The CPU time, of
the server and the page's own thread together, does not.
"""

import contextlib
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import psutil

from benchmarks.harness import Row

CLICKS = 60
LIMIT_MS = 100
GAMES = {
    "BattleBoardz, large": ["--set", "size=large", "--set", "mode=king"],
    "Battlefield, after 3,000 actions": ["--game", "battlefield", "--opening", "3000"],
    "Battle Squares": ["--game", "squares"],
    "Battle Commander, after 300 actions": ["--game", "commander", "--opening", "300"],
}
# Clicks one of the things that can be clicked, and gives the milliseconds until the page is idle.
CLICK = """async (share) => {
    const all = "#start, #uncover, #again, .spot.lit, #offers [aria-disabled=false], #list .offer";
    const nodes = [...document.querySelectorAll(all)].filter((node) => node.checkVisibility());
    const watch = (done) => new MutationObserver(done).observe(document.body, {attributes: true});
    const began = performance.now();
    nodes[Math.floor(share * nodes.length)].dispatchEvent(new MouseEvent("click", {bubbles: true}));
    while (document.body.ariaBusy === "true") {
        await new Promise(watch);
    }
    document.body.getBoundingClientRect();
    return performance.now() - began;
}"""


@contextlib.contextmanager
def served(flags: list[str]) -> Iterator[tuple[str, psutil.Process]]:
    words = ["play", "human", "human", "--browser", "--seed", "1", *flags]
    command = [sys.executable, "-P", "-m", "battleboardz", *words]
    quiet = os.environ | {"BROWSER": "true", "PYTHONHASHSEED": "0"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=quiet, text=True, **pipes) as server:  # type: ignore[call-overload]
        try:
            yield server.stdout.readline().split()[-1], psutil.Process(server.pid)
        finally:
            server.terminate()


def timed_clicks(page: Any, flags: list[str]) -> tuple[list[float], list[float]]:
    """Returns the wall and the CPU milliseconds of each click after the one that starts a game."""
    devtools, chance = page.context.new_cdp_session(page), random.Random(0)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds(server: psutil.Process) -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        in_page: float = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
        return in_page + sum(server.cpu_times()[:2])

    walls, cpus = [], []
    with served(flags) as (address, server):
        page.goto(address)
        page.wait_for_selector("#start")
        page.evaluate(CLICK, 0)
        for _ in range(CLICKS):
            before = cpu_seconds(server)
            walls.append(page.evaluate(CLICK, chance.random()))
            cpus.append(1000 * (cpu_seconds(server) - before))
    return walls, cpus


def measure() -> list[Row]:
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        for name, flags in GAMES.items():
            walls, cpus = timed_clicks(page, flags)
            rows += [
                Row(f"{name}: ms of the median click", statistics.median(walls), "limit", LIMIT_MS),
                Row(f"{name}: ms of the slowest", max(walls), "limit", LIMIT_MS, at_most=1),
                Row(f"{name}: CPU ms of the slowest", max(cpus), "limit", LIMIT_MS, at_most=1),
            ]
    return rows
