"""A process that was started early stands in for a new one only if nothing tells them apart."""

import sys

import psutil

from battleboardz.arena.processes import spawning

WAITS = [sys.executable, "-S", "-c", "input()"]


def start_early():
    before = set(psutil.Process().children())
    spawning.launch_early(WAITS)
    (process,) = set(psutil.Process().children()) - before
    return process


def test_it_is_taken_once_and_only_for_the_same_command_folder_and_variables(tmp_path, monkeypatch):
    early = start_early()
    assert spawning.take_early([*WAITS, "more"], None) is None
    assert spawning.take_early(WAITS, str(tmp_path)) is None
    for change in (lambda: monkeypatch.chdir(tmp_path), lambda: monkeypatch.setenv("SIZE", "9")):
        change()  # as a game's file may, when it is imported
        assert spawning.take_early(WAITS, None) is None
        monkeypatch.undo()
    with spawning.take_early(WAITS, None) as taken:
        assert taken.pid == early.pid
        assert spawning.take_early(WAITS, None) is None


def test_one_that_nobody_takes_is_ended():
    early = start_early()
    spawning._end_early()
    assert not early.is_running()
