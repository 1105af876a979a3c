"""Nothing that a reader does to run.sqlite holds up the run that writes it."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest
from racing import wait_until

import battleboardz as bbz
from battleboardz.arena.storage import database
from battleboardz.arena.storage.store import Store


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WRITER_PATIENCE", 0.01)
    with contextlib.closing(Store(tmp_path / "run.sqlite", writing=True)) as store:
        add(store, 3)
    return tmp_path / "run.sqlite"


def add(store, count):
    ids = [store.add_version("Ann", "", {}) for _ in range(count)]
    store.commit()
    return ids


def count(path):
    with contextlib.closing(Store(path)) as store:
        return len(store.versions("Ann"))


@contextlib.contextmanager
def open_cursor(path, table="versions"):
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as reader:
        cursor = reader.execute(f"SELECT * FROM {table}")
        assert cursor.fetchone()
        yield
        cursor.close()


def is_one_plain_file(path):
    """Bytes 18 and 19 of the header are 1 in rollback mode, and 2 with a write-ahead log."""
    return list(path.parent.glob("run.*")) == [path] and path.read_bytes()[18:20] == b"\1\1"


@pytest.mark.parametrize("outlasts_the_run", [False, True])
@pytest.mark.parametrize("when", ["before the run", "during it", "during it, on a network drive"])
def test_an_open_cursor_costs_nothing(path, monkeypatch, when, outlasts_the_run):
    monkeypatch.setattr(database, "is_on_network", lambda path: "network" in when)
    warnings = []
    with contextlib.ExitStack() as reader:
        if "before" in when:
            reader.enter_context(open_cursor(path))
        store = Store(path, writing=True, warn=warnings.append)
        assert add(store, 1) == [4]
        if "during" in when:
            reader.enter_context(open_cursor(path))
        assert add(store, 2) + add(store, 1) == [5, 6, 7]
        assert count(path) == 7
        assert path.with_name("run.sqlite-shm").exists() == (when == "during it")
        if not outlasts_the_run:
            reader.close()
        store.add_version("Ann", "never committed", {})
        store.close()
        assert count(path) == 7
    assert ["Keep the two together" in text for text in warnings] == [True] * outlasts_the_run
    if outlasts_the_run:
        Store(path, writing=True).close()
    assert is_one_plain_file(path)
    assert count(path) == 7


def other_store(path, rows):
    other = path.with_name("other.sqlite")
    with contextlib.closing(Store(other, writing=True)) as store:
        for _ in range(rows):
            store.add_version("Ann", "another", {})
        store.commit()
    return other


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("fate", ["deleted", "replaced", "replaced during the run"])
def test_a_copy_never_overwrites_another_store_and_is_not_lost(path, fate):
    warnings = []
    with open_cursor(path), contextlib.closing(Store(path, True, warnings.append)) as store:
        add(store, 1)
        if "during" in fate:
            other_store(path, 3).replace(path)
    if fate == "deleted":
        path.unlink()
    elif fate == "replaced":
        other_store(path, 3).replace(path)
        assert count(path) == 3
    Store(path, writing=True, warn=warnings.append).close()
    assert is_one_plain_file(path)
    assert count(path) == (0 if fate == "deleted" else 3)
    assert "is now set-aside-1.sqlite" in warnings[-1]
    assert count(path.with_name("set-aside-1.sqlite")) == 4


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_killed_run_s_log_is_applied_to_its_own_file_only(path, is_replaced):
    killed = path.parent / "killed" / path.name
    killed.parent.mkdir()
    with contextlib.closing(Store(path, writing=True)) as store:
        add(store, 1)
        shutil.copy(path, killed)
        add(store, 1)
        shutil.copy(f"{path}-wal", f"{killed}-wal")
    if is_replaced:
        other_store(path, 9).replace(killed)
    assert count(killed) == (9 if is_replaced else 5)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX permissions")
@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_store_is_read_in_a_read_only_folder_whatever_mode_it_was_left_in(path, mode):
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute(f"PRAGMA journal_mode = {mode}")
    script = """if True:
        import pathlib
        from battleboardz.arena.storage.store import Store
        print(len(Store(pathlib.Path("run.sqlite")).versions("Ann")))
    """
    command = [sys.executable, "-c", script]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root can write anywhere")
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    path.parent.chmod(0o555)
    try:
        assert subprocess.check_output(command, cwd=path.parent, text=True) == "3\n"
    finally:
        path.parent.chmod(0o755)


@pytest.mark.slow
def test_a_run_goes_on_under_an_open_cursor_and_hears_ctrl_c(track):
    with track.started(track.bot("Ann"), "Random", "--games", 10**7, "--workers", 1) as run:
        wait_until(lambda: track.stored() > 2)
        with open_cursor(track / "out/run.sqlite", "games"):
            before = track.stored()
            wait_until(lambda: track.stored() > before, 30)
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 130
    assert len(bbz.load(track / "out").games) > before
