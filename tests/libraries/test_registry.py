"""Libraries' games by their ids: in commands and files, with their versions, and when refused."""

import pickle
import subprocess
import sys

import pytest

import battleboardz as bbz
from battleboardz.core.errors import InputError

pyspiel = pytest.importorskip("pyspiel")
pytest.importorskip("pettingzoo")

QUICK = ["--games", 2, "--workers", 1, "--quiet"]
BETTOR = """
    from battleboardz import Ruler

    class Bettor(Ruler):
        game = "openspiel:kuhn_poker"

        def decide(self, state):
            return "Bet"
"""


@pytest.mark.parametrize(
    ("id", "options", "words"),
    [
        ("openspiel:kuhn_pokr", {}, "Did you mean 'openspiel:kuhn_poker'?"),
        ("openspeil:kuhn_poker", {}, "Did you mean 'openspiel'?"),
        ("openspiel", {}, "`bbz list --game openspiel` shows them"),
        ("openspiel:zzz", {}, "bbz list --game openspiel"),
        ("openspiel:mfg_garnet", {}, "it is a mean-field game"),
        ("openspiel:crossword", {}, "it does not list its actions"),
        ("openspiel:misere", {}, "without options, which are game"),
        ("openspiel:go(komi", {}, "OpenSpiel cannot read"),
        ("openspiel:go", {"boardsize": 9}, "Did you mean 'board_size'?"),
        ("openspiel:go", {"board_size": "nine"}, "must be a whole number"),
        ("openspiel:go", {"players": 3}, "has 2 players, not 3"),
        ("openspiel:kuhn_poker", {"players": 11}, "OpenSpiel refuses these options"),
        ("openspiel:universal_poker", {"numPlayers": 3}, "with these options OpenSpiel crashes"),
        ("pettingzoo:tictactoe_v3", {}, "Did you mean 'pettingzoo:classic/tictactoe-v3'?"),
        ("pettingzoo:classic/tictactoe-v1", {}, "Did you mean 'pettingzoo:classic/tictactoe-v3'?"),
        ("pettingzoo:json", {}, "has no function parallel_env or env"),
        ("pettingzoo:classic/rps-v2", {"num_actions": 4}, "must be an odd number"),
    ],
)
def test_a_game_that_cannot_be_played_gets_one_line(id, options, words, capfd, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with pytest.raises(InputError) as caught:
        bbz.make(id, **options)
    assert words in str(caught.value)
    assert "\n" not in str(caught.value)
    assert capfd.readouterr().err == ""


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r'pip install "battleboardz\[openspiel\]"'):
        bbz.make("openspiel:chess")


def test_no_library_is_imported_for_another_game():
    script = "import sys, battleboardz as bbz; bbz.make('boardz'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert "battleboardz.libraries" in modules
    assert not {"pyspiel", "pettingzoo"} & set(modules)


def test_every_way_to_write_an_id_gives_one_game():
    names = ["classic/rps-v2", "classic/rps_v2", "classic/rps", "pettingzoo.classic.rps_v2"]
    assert {bbz.make(f"pettingzoo:{name}") for name in names} == {
        bbz.make("PettingZoo:classic/rps")
    }
    game = bbz.make("openspiel:leduc_poker(players=3,suit_isomorphism=True)")
    assert game == bbz.make("openspiel:leduc_poker", players=3, suit_isomorphism=True)
    assert game != bbz.make("openspiel:leduc_poker")
    assert (game.id, game.players) == ("openspiel:leduc_poker", 3)
    assert pickle.loads(pickle.dumps(game)) == game == eval(repr(game))


def test_a_ruler_may_write_its_game_s_id_in_any_way():
    class Rock(bbz.Ruler):
        game = "pettingzoo:classic/rps_v2"

        def decide(self, state):
            return 0

    assert bbz.play("pettingzoo:classic/rps-v2", [Rock, Rock]).outcome.scores == (0, 0)
    with pytest.raises(InputError, match="add --game pettingzoo:classic/rps_v2"):
        bbz.play("openspiel:matrix_rps", [Rock, Rock])


@pytest.mark.slow
def test_the_commands_take_an_id(project):
    project.write("bots/bettor.py", BETTOR)
    project.write("cup.toml", 'game = "openspiel:kuhn_poker"\nbots = ["Bettor", "Random"]')
    project.bbz("tournament", "cup.toml", *QUICK)
    assert len(project.rows("results/cup/games.csv")) == 2
    assert "Kuhn Poker" in project.bbz("check", "Bettor", "--games", 2).stdout
    assert "openspiel:hex\n" in project.bbz("list", "--game", "openspiel").stdout
    listed = project.bbz("list", "--game", "openspiel:dark_hex").stdout
    assert "board_size" in listed
    assert "MCTS" not in listed


@pytest.mark.slow
def test_a_new_project_plays_a_game_that_cannot_be_searched(project):
    project.bbz("init", "--game", "openspiel:phantom_ttt")
    project.bbz("tournament", "tournaments/my_bot.toml", "--fail-on-forfeit", *QUICK)


@pytest.mark.slow
def test_another_version_of_the_library_plays_again_and_a_replay_says_so(project):
    command = ["tournament", "Random", "Random", "--game", "openspiel:nim", *QUICK[:-1]]
    project.bbz(*command)
    folder = "results/openspiel-nim"
    game = project.rows(f"{folder}/games.csv")[0]["game_id"]
    assert project.bbz("replay", folder, game).stderr == ""
    project.write("later/sitecustomize.py", "import pyspiel\npyspiel.__version__ = '99'")
    later = {"PYTHONPATH": str(project / "later")}
    warning = project.bbz("replay", folder, game, env=later).stderr
    assert f"made with OpenSpiel {pyspiel.__version__}, and this is OpenSpiel 99" in warning
    assert "the game, its options" in project.bbz(*command, env=later).stderr


def test_a_file_that_the_library_reads_is_in_the_key(project):
    matrix = 'NFG 1 R "m" {{ "a" "b" }} {{ 2 2 }}\n\n{} 0 0 0 0 0 1 1\n'
    versions = set()
    for payoff in (1, 2):
        file = project.write("game.nfg", matrix.format(payoff))
        versions.add(bbz.make("openspiel:nfg_game", filename=str(file)).rules_version)
    assert len(versions) == 2
