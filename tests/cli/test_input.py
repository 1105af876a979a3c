"""BOT texts and TOML files, as people write them; and what they are told about mistakes."""

import sys
from pathlib import Path

import pytest

import battleboardz as bbz

MANY = """
    from battleboardz import Ruler
    from battleboardz.rulers import Random

    class One(Random):
        def __init__(self, depth=1, style="calm", weights=()):
            pass

    class Two(Random):
        name = "Second"

    class Other(Random):
        game = "squares"
"""
CUP = """# Café
Games = 2
move-time = 0.5
bots = ["Random", { bot = "../bots/many.py::One", name = "Zoë", params = { depth = 2 } }]

[set]
max_turns = 4
"""


@pytest.fixture
def here(project, monkeypatch):
    project.write("bots/many.py", MANY)
    monkeypatch.chdir(project.folder)
    return project


def run(*bots, **flags):
    flags = {"games": 1, "set": {"max_turns": 2}, "workers": 1, "quiet": True} | flags
    return bbz.tournament(bots, **flags)


@pytest.mark.parametrize(
    ("text", "entered"),
    [
        ("greedy", [("Greedy", {})]),
        ("second", [("Second", {})]),
        ("bots/many.py", [("One", {}), ("Second", {})]),
        ("bots", [("One", {}), ("Second", {})]),
        ("Deep=bots/many.py::One:depth=3,style=rush", [("Deep", {"depth": 3, "style": "rush"})]),
        ('One:weights=[1, 2.5],style="a,b=c"', [("One", {"weights": [1, 2.5], "style": "a,b=c"})]),
    ],
)
def test_a_bot_text_enters_what_it_names(here, text, entered):
    assert [(bot.name, bot.parameters) for bot in run(text, "Random").bots[:-1]] == entered


def test_a_path_that_exists_is_a_path_whatever_signs_it_holds(here):
    here.write("a=b@c.py", MANY)
    assert [bot.name for bot in run("a=b@c.py").bots] == ["One", "Second"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["x/a.py", "x/b.py"], ["Random(a.py)", "Random(b.py)"]),
        (["x/ann/bots/a.py", "x/bob/bots/a.py"], ["Random(ann)", "Random(bob)"]),
        (["x/a.py"], ["Random(a.py)"]),
    ],
)
def test_bots_of_one_name_are_told_apart_by_where_their_paths_part(here, files, names):
    for file in files:
        here.write(file, "from battleboardz import rulers\nclass Random(rulers.Random): pass")
    assert [bot.name for bot in run("x", "Random").bots] == [*names, "Random"]


def test_bots_are_named_after_their_files_on_request(here):
    assert run("bots/many.py::One", "Random", name_by="file").bots[0].name == "many"


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_a_toml_file_is_read_however_it_was_saved(here, encoding, newline):
    here.write("cups/cup.toml", "").write_bytes(CUP.replace("\n", newline).encode(encoding))
    result = bbz.tournament("cups/cup.toml", quiet=True, workers=1)
    assert [(game.bot_2, game.turns) for game in result.games] == [("Zoë", 4), ("Random", 4)]
    assert result.bots[1].parameters == {"depth": 2}


def test_a_flag_overrides_the_file_whose_name_the_folder_takes(here):
    here.write("cups/cup.toml", CUP)
    here.bbz("tournament", "cups/cup.toml", "--games", 4, "--set", "size=medium")
    games = here.rows("results/cup/games.csv")
    assert [game["turns"] for game in games] == ["4"] * 4
    assert int(games[0]["score_1"]) > 570  # more HP than a small army has


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tournamnt", "Did you mean 'tournament'?"),
        ("tournament --gmes 3", "--games"),
        ("tournament --game bordz", "Unknown game 'bordz'. Did you mean 'boardz'?"),
        ("tournament --game nope.py", "There is no game file nope.py"),
        ("tournament --set mod=king", "Did you mean 'mode'?"),
        ("tournament --set mode=kng", "Did you mean 'king'?"),
        ("tournament --set king", "KEY=VALUE"),
        ("tournament --games 0", "games must be a whole number from 1"),
        ("tournament --move-time fast", "move-time must be a number of seconds"),
        ("tournament --players 3", "players must be 2, not 3"),
        ("tournament --format swiss", "Unknown format 'swiss'"),
        ("tournament Gredy Random", "Did you mean 'Greedy'?"),
        ("tournament Greedy", "needs at least 2 bots"),
        ("tournament Greedy MCTS:iterations=0", "MCTS's iterations must be a number"),
        ("play Greedy:kill_bonus=high", "Greedy's kill_bonus must be a number"),
        ("tournament One:dept=2 Random", "Did you mean 'depth'?"),
        ("tournament bots/mny.py Random", "many.py'?"),
        ("tournament bots/many.py::Tow Random", "Did you mean 'Two'?"),
        ("tournament Other Random", "add --game squares"),
        ("tournament cup.toml", str(Path("tournaments/cup.toml"))),
        ("tournament tournaments/cup", "cup.toml'?"),
        ("tournament --game own", "use own.py"),
        ("tournament own.py Random", "Mine plays own, not boardz: add --game FILE.py"),
        ("tournament bad.py Random", "Cannot load bad.py, line 1: SyntaxError: invalid syntax\n"),
        ("play Greedy Random Random", "2 seats, but 3 bots"),
        ("tournament typo.toml", "typo.toml: Unknown setting 'gmes'. Did you mean 'games'?"),
        ("tournament quotes.toml", "It has curly quotes"),
        ("tournament spaces.toml", "It has no-break spaces"),
        ("tournament empty.toml", "empty.toml is empty"),
        ("play bots/many.py", "name one ruler"),
        ("replay nowhere g12345", "There is no run.sqlite in nowhere"),
    ],
)
def test_a_mistake_gets_one_line_before_any_game(here, command, message):
    here.write("typo.toml", "gmes = 3")
    here.write("quotes.toml", "game = “boardz”")
    here.write("spaces.toml", "games =\xa03")
    here.write("empty.toml", "")
    here.write("tournaments/cup.toml", "games = 2")
    here.write("own.py", "import battleboardz\nclass Mine(battleboardz.Ruler): game = 'own'")
    here.write("bad.py", "class")
    lines = [
        line for line in here.refusal(*command.split()).splitlines() if not line.startswith("Note:")
    ]
    assert len(lines) == 1
    assert message in f"{lines[0]}\n"
    assert not (here / "results").exists()


def test_help_is_a_command_too(here):
    assert here.bbz("help", "play").stdout == here.bbz("play", "--help").stdout


@pytest.mark.parametrize("name", ["boardz", "BattleBoardz", "BATTLEBOARDZ"])
def test_a_game_goes_by_its_id_or_title_in_any_case(name):
    assert bbz.make(name, mode="King") == bbz.make("boardz", mode="king")
    assert bbz.make("battle squares").id == "squares"


PLAIN = "from battleboardz.rulers import Random\nclass B(Random): pass\n"
SHORT = ["--games", 2, "--workers", 1, "--set", "max_turns=2", "--out", "out"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_path_that_is_not_utf_8_costs_that_entry_alone(project):
    for folder in ("ada", "bob", "Jos\udce9"):
        project.write(f"class/{folder}/bot.py", PLAIN)
    project.write("class/Ren\udce9/notes.txt", "")
    project.write("class/bob/caf\udce9.py", PLAIN)
    done = project.bbz("tournament", "class", "--name-by", "folder", "N\udce9=Random", *SHORT)
    assert "its path is not UTF-8, so rename it" in done.stderr
    statuses = sorted((row["bot"][:3], row["status"]) for row in project.rows("out/standings.csv"))
    assert statuses == [
        ("Jos", "load_error"), ("N", "ok"), ("Ren", "load_error"), ("ada", "ok"), ("bob", "ok"),
    ]  # fmt: skip


@pytest.mark.parametrize("named", [[], ["bots"]])
def test_too_many_bots_are_refused_whether_or_not_their_folder_is_named(project, named):
    project.write("bots/many.py", PLAIN + "".join(f"class B{n}(B): pass\n" for n in range(2000)))
    assert "at most 2000 bots" in project.bbz("tournament", *named, *SHORT, status=2).stderr


def test_a_huge_source_file_costs_itself_alone(project):
    with project.write("bots/huge.py", "").open("r+b") as file:
        file.truncate(65 << 20)
    done = project.bbz("tournament", "bots", "Greedy", "Random", *SHORT)
    assert "huge.py is over the limit of 64 MB" in done.stderr
    assert len(project.rows("out/games.csv")) == 2
