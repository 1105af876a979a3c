"""Every release must open what an earlier one stored. The files in format_1/ never change."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import battleboardz as bbz

FORMAT_1 = Path(__file__).parent / "format_1"


def restored(track):
    (track / "out").mkdir()
    with contextlib.closing(sqlite3.connect(track / "out/run.sqlite")) as store:
        store.executescript((FORMAT_1 / "run.sql").read_text(encoding="utf-8"))
    return track / "out"


def test_a_store_of_format_1_opens_whole(track):
    track.python(f"import battleboardz; battleboardz.load({str(restored(track))!r}).write()")
    for name in ("games.csv", "metrics.csv"):
        shutil.copy(FORMAT_1 / name, track / name)
        assert track.rows(f"out/{name}") == track.rows(name)
    statuses = {name: row["status"] for name, row in track.standings.items()}
    assert statuses == {"Ann": "ok", "Random": "ok", "Bad": "withdrawn", "broken": "load_error"}
    assert float(track.standings["Random"]["elo"]) == 1000
    assert "Ann: hello" in track.bbz("replay", "out", "g003a08fbbd0f33").stdout


def test_a_run_adds_to_a_store_of_format_1_and_its_old_games_still_replay(track):
    restored(track)
    before = track.stored()
    track.race("Random", "Random")
    assert track.stored() == before + 2
    assert "Bad forfeits in turn 2" in track.bbz("replay", "out", "g39807aa326fa34").stdout


def test_loading_a_store_runs_none_of_the_files_that_it_names(track):
    track.write("tiny_games.py", "open(__file__ + '.ran', 'w')")
    result = bbz.load(restored(track))
    assert (len(result.games), len(result.metrics), len(result.bots)) == (12, 8, 4)
    assert "withdrawn" in str(result)
    assert not (track / "tiny_games.py.ran").exists()
