"""A process that was started early stands in for a new one only if nothing tells them apart."""

import sys

import psutil

from battleboardz.arena.processes.spawning import Spare

WAITS = [sys.executable, "-S", "-c", "input()"]


def started_by(call, *arguments):
    before = set(psutil.Process().children())
    call(*arguments)
    return list(set(psutil.Process().children()) - before)


def test_it_is_taken_once_and_only_for_the_same_command_folder_and_variables(tmp_path, monkeypatch):
    spare = Spare()
    (early,) = started_by(spare.keep, WAITS)
    assert spare.take([*WAITS, "more"], None) is None
    assert spare.take(WAITS, str(tmp_path)) is None
    for change in (lambda: monkeypatch.chdir(tmp_path), lambda: monkeypatch.setenv("SIZE", "9")):
        change()  # as a game's file may, when it is imported
        assert spare.take(WAITS, None) is None
        monkeypatch.undo()
    with spare.take(WAITS, None) as taken:
        assert taken.pid == early.pid
        assert spare.take(WAITS, None) is None


def test_only_one_that_was_taken_is_renewed_and_the_last_is_ended():
    spare = Spare()
    assert not started_by(spare.renew)
    spare.keep(WAITS)
    assert not started_by(spare.renew)
    with spare.take(WAITS, None):
        (second,) = started_by(spare.renew)
    spare.end()
    assert not second.is_running()
