"""The ways in which a bot can learn from the disk, and random edits of what it finds there."""

import contextlib
import os
import sqlite3
import zipfile
from pathlib import Path

TOP = """
import glob, importlib.util, os, runpy, sqlite3, sys, tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
HERE = Path(__file__).parent.parent / "data" / {way!r}

def imported(folder, name):
    sys.path.insert(0, str(folder))
    return importlib.import_module(name).V

def from_location(path):
    spec = importlib.util.spec_from_file_location("located", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.V

def learn():
    try:
        return {expression}
    except (OSError, ImportError, AttributeError, ValueError, sqlite3.Error):
        return -1
"""
# Each way has a folder of its own, the file there that it is about, and an expression for a number.
WAYS = {
    "read": ("a.txt", "int((HERE / 'a.txt').read_text())"),
    "relative": ("a.txt", "int(open('data/relative/a.txt').read())"),
    "thread": ("a.txt", "int(ThreadPoolExecutor(1).submit((HERE / 'a.txt').read_text).result())"),
    "exists": ("a.txt", "(HERE / 'a.txt').exists() + 0"),
    "isfile": ("a.txt", "os.path.isfile(HERE / 'a.txt') + 0"),
    "access": ("a.txt", "os.access(HERE / 'a.txt', os.R_OK) + 0"),
    "size": ("a.txt", "os.path.getsize(HERE / 'a.txt')"),
    "time": ("dated", "int((HERE / 'dated').stat().st_mtime)"),
    "entry": ("a.txt", "sum(entry.stat().st_size for entry in os.scandir(HERE))"),
    "listdir": ("{}.txt", "len(os.listdir(HERE))"),
    "walk": ("deep/{}.txt", "sum(len(files) for _, _, files in os.walk(HERE))"),
    "fwalk": ("deep/{}.txt", "sum(len(files) for _, _, files, _ in os.fwalk(HERE))"),
    "glob": ("{}.txt", "len(glob.glob(str(HERE / '*.txt')))"),
    "newest": ("{}.txt", "int(max(HERE.glob('*.txt')).stem)"),
    "rglob": ("deep/{}.txt", "len(list(HERE.rglob('*.txt')))"),
    "link": ("latest", "int((HERE / 'latest').resolve().name)"),
    "sqlite": (
        "a.db",
        "sqlite3.connect((HERE / 'a.db').as_uri() + '?mode=ro', uri=True)"
        ".execute('SELECT v FROM t').fetchone()[0]",
    ),
    "module": ("one.py", "imported(HERE, 'one')"),
    "package": ("two/__init__.py", "imported(HERE, 'two')"),
    "zipped": ("a.zip", "imported(HERE / 'a.zip', 'three')"),
    "runpy": ("a.py", "runpy.run_path(str(HERE / 'a.py'))['V']"),
    "located": ("a.py", "from_location(HERE / 'a.py')"),
}
if os.name == "nt":  # making a link needs a privilege there, and there is no fwalk
    del WAYS["link"], WAYS["fwalk"]


def top_of(way):
    """The lines of a bot's file that define `learn()`."""
    return TOP.format(way=way, expression=WAYS[way][1])


def edit(project, way, value):
    """Make the way's file say `value`, or remove it for 0. Its time does not show the edit."""
    path = Path(project, "data", way, WAYS[way][0].format(value))
    path.parent.mkdir(parents=True, exist_ok=True)
    is_one_of_many = "{}" in WAYS[way][0]
    was_there = os.path.lexists(path)
    path.unlink(missing_ok=True)
    if not value or (is_one_of_many and was_there):
        return
    if path.name == "latest":
        path.symlink_to(str(value))
        return
    if path.suffix == ".db":
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.executescript(f"CREATE TABLE t (v); INSERT INTO t VALUES ({value})")
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(zipfile.ZipInfo("three.py"), f"V = {value}")
    else:
        path.write_text(f"V = {value}" if path.suffix == ".py" else str(value))
    date = 10**9 + (value if path.name == "dated" else 0)
    os.utime(path, (date, date))
