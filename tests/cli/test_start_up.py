"""A short run is quick only while it leaves heavy imports until its workers have their games."""

import subprocess
import sys

SCRIPT = """
import sys
from battleboardz.arena.workers.pool import Pool
from battleboardz.cli import main

def submit(pool, jobs):
    print(*sys.modules)
    sys.exit()

Pool.submit = submit
main()
"""


def test_the_first_games_are_sent_off_before_the_reports_libraries_are_imported(tmp_path):
    command = [sys.executable, "-P", "-c", SCRIPT, "tournament", "Greedy", "Random", "--games", "2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = set(done.stdout.split())
    assert "sqlite3" in imported
    assert not imported & {"numpy", "jinja2", "tabulate", "tqdm"}
