"""`--each`, which enters one bot for each of a training run's checkpoints."""

import pytest
from hand_in import Reading, write
from racing import Track

from battleboardz.arena.loading.tournament_file import read_settings
from battleboardz.core.errors import InputError

# It never opens its file through Python, as a bot whose C library loads a network does not.
NETWORK = """
from battleboardz import Ruler

class Network(Ruler):
    def __init__(self, path, depth=1):
        pass

    def decide(self, state):
        return self.rng.choice([1, 2, "roll"])
"""


def checkpoints(folder, *names):
    write(folder, {"net.py": NETWORK} | dict.fromkeys(names, "weights"))


def test_files_enter_in_natural_order_under_their_own_names(tmp_path):
    checkpoints(tmp_path, "m/s10.zip", "m/s9.zip", "m/s0.5.zip", "m/s0.25.zip", "m/notes.txt")
    found = Reading(tmp_path, "Random", each=["net.py:depth=2,path=m/*.zip"])
    assert list(found) == ["Random", "s0.25", "s0.5", "s9", "s10"]
    assert found["s9"].params == {"depth": 2, "path": "m/s9.zip"}


def test_a_name_holds_all_that_the_pattern_leaves_open(tmp_path):
    checkpoints(tmp_path, "runs/a/best.pt", "runs/b/best.pt", "saved/1.5/weights")
    found = Reading(tmp_path, each=["net.py:path=runs/*/best.pt", "Big=net.py:path=saved/*"])
    assert list(found) == ["a/best", "b/best", "Big 1.5"]
    assert "saved/1.5/weights" in found["Big 1.5"].files


def test_a_pattern_in_a_toml_file_starts_from_its_folder(tmp_path):
    checkpoints(tmp_path / "cup", "m/s1.zip")
    write(tmp_path, {"cup/cup.toml": 'each = [{ bot = "net.py", params = { path = "m/*" } }]'})
    found = Reading(tmp_path, each=read_settings(tmp_path / "cup/cup.toml").each)
    assert found["s1"].params == {"path": (tmp_path / "cup/m/s1.zip").as_posix()}


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("net.py:path=m/s1.zip", "needs a pattern in one parameter, and has it in none"),
        ("net.py:path=m/*,depth=m/*", "has it in path and depth"),
        ("net.py:path=m/*.pt", r"no file matches m/\*\.pt"),
        ("net.py:file=m/*", "parameter of Network"),
    ],
)
def test_a_wrong_pattern_is_refused(tmp_path, bot, words):
    checkpoints(tmp_path, "m/s1.zip")
    with pytest.raises(InputError, match=words):
        Reading(tmp_path, each=[bot])


@pytest.mark.slow
def test_a_ladder_keeps_its_games_as_checkpoints_arrive_but_not_a_changed_ones(tmp_path):
    track = Track(tmp_path)

    def ladder():
        said = track.race("Random", "--each", "net.py:path=m/*", "--format", "ladder", games=8)
        return said.stderr, {game["game_id"] for game in track.games}

    checkpoints(tmp_path, "m/s1.zip", "m/s2.zip", "m/s3.zip")
    _, first = ladder()
    kept = first - {game["game_id"] for game in track.games_of("s2")}
    write(tmp_path, {"m/s2.zip": "trained again", "m/s4.zip": "weights"})
    said, second = ladder()
    assert kept <= second
    assert f"Reused {len(kept)} games" in said
    assert "because s2 changed (m/s2.zip)" in said
    assert "because s4 is new" in said
