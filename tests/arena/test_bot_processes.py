"""Which idle bot processes a worker ends, with proxies that start none."""

from types import SimpleNamespace

import pytest

from battleboardz.arena.errors import RunError
from battleboardz.arena.processes import machine
from battleboardz.arena.proxies import bot_processes, program
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import Limits, MatchConfig

CONFIG = MatchConfig(Origin("builtin"), "", {}, Limits(None, None, None))


def ended_in(games, monkeypatch, memory=0.1, open_files=1000):
    """The programs that are ended, in order, as those pairs of them play."""
    running, ended = set(), []

    def proxy(entrant, *_):
        running.add(entrant.name)

        def end():
            running.remove(entrant.name)
            ended.append(entrant.name)

        return SimpleNamespace(child=True, sit=None, end=end, end_if_swollen=lambda: None)

    monkeypatch.setattr(program, "ProgramProxy", proxy)
    monkeypatch.setattr(machine, "memory_in_use", lambda: memory)
    monkeypatch.setattr(machine, "spare_files", lambda: open_files - 3 * len(running))
    processes = bot_processes.BotProcesses(CONFIG, None)
    for names in games:
        bots = [SimpleNamespace(entrant=Entrant(name, Origin("cmd"), "")) for name in names]
        processes.makers([ord(name) for name in names], bots, ())
    return "".join(ended)


@pytest.mark.parametrize(
    ("machine_state", "ended"),
    [({}, ""), ({"memory": 0.9}, "bca"), ({"open_files": 50}, "bc"), ({"open_files": 14}, "bca")],
)
def test_the_longest_idle_go_when_memory_or_files_run_low(monkeypatch, machine_state, ended):
    assert ended_in(["ab", "ac", "da", "de"], monkeypatch, **machine_state) == ended


def test_too_few_files_for_one_game_is_an_error_that_names_the_limit(monkeypatch):
    with pytest.raises(RunError, match="ulimit -n"):
        ended_in(["ab"], monkeypatch, open_files=13)
