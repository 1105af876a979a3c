"""Tournaments from a script or a notebook."""

import sys

import pandas as pd
import pytest
from project import REPOSITORY

import battleboardz as bbz
from battleboardz.games.boardz import Attack

SHORT = {"games": 4, "workers": 1, "quiet": True, "set": {"max_turns": 30}}


class Hitter(bbz.Ruler):
    def __init__(self, choose=min):
        self.choose = choose

    def decide(self, state):
        attacks = state.legal_actions(Attack)
        return self.choose(attacks, key=str) if attacks else state.random_action()


@pytest.fixture(scope="module")
def result():
    return bbz.tournament([Hitter, bbz.bot(Hitter, name="Last", choose=max), "Greedy"], **SHORT)


def test_rows_make_data_frames(result):
    assert set(pd.DataFrame(result.standings).bot) == {"Hitter", "Last", "Greedy"}
    assert pd.DataFrame(result.matchups).games.tolist() == [4] * 6
    assert pd.DataFrame(result.games).turns.max() == 30


def test_every_game_replays_to_its_row(result):
    for row in result.games:
        record = result.replay(row.game_id)
        assert (record.bots, record.seed) == ((row.bot_1, row.bot_2), row.seed)
        assert (record.outcome.scores, len(record.actions)) == (
            (row.score_1, row.score_2),
            row.decisions,
        )


def test_files_are_written_only_with_out_and_load_reads_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_memory = bbz.tournament(["Greedy", "Random"], **SHORT)
    assert not list(tmp_path.iterdir())
    bbz.tournament(["Greedy", "Random"], out="kept", **SHORT)
    assert bbz.load("kept").games == in_memory.games


def test_a_script_needs_no_main_guard_and_runs_once(project):
    done = project.python("""
        import functools
        import battleboardz as bbz

        @functools.cache
        def model():
            return 0

        class First(bbz.Ruler):
            def decide(self, state):
                return state.legal_actions()[model()]

        print("begun")
        game = bbz.make("boardz", max_turns=4)
        result = bbz.tournament([First, "Random"], game, games=4, workers=2, fail_on_forfeit=True)
        print(len(result.games))
    """)
    assert done.stdout.split() == ["begun", "4"]


def test_a_bot_and_a_game_with_no_file_play_as_in_a_notebook(project):
    cell = (REPOSITORY / "tests/support/tiny_games.py").read_text(encoding="utf-8") + (
        "\nimport battleboardz as bbz"
        "\nclass Runner(bbz.Ruler):\n    def decide(self, state):\n        return 2"
        "\nresult = bbz.tournament([Runner, 'Random'], Race(goal=300), games=2)"
        "\nprint(*(game.winner for game in result.games))"
    )
    assert project.run(sys.executable, "-", stdin=cell).stdout == "Runner Runner\n"


def test_mistakes_say_what_to_write_instead():
    with pytest.raises(ValueError, match="Pass the class Hitter, not an instance"):
        bbz.tournament([Hitter(), "Random"])
    with pytest.raises(ValueError, match="Did you mean 'games'"):
        bbz.tournament(["Greedy", "Random"], gmes=2)


@pytest.mark.skipif(sys.version_info < (3, 13), reason="only then does sqlite3 warn")
def test_a_result_with_no_folder_closes_its_store_when_it_is_dropped(project):
    script = (
        "import gc, battleboardz as bbz\n"
        f"print(len(bbz.tournament(['Random', 'Greedy'], **{SHORT}).games))\n"
        "gc.collect()"
    )
    done = project.python(script, env={"PYTHONWARNINGS": "always::ResourceWarning"})
    assert done.stdout == "4\n"
    assert "ResourceWarning" not in done.stderr
