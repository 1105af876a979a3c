"""A small contest is played, and published after its bots' files are gone."""

import base64
import contextlib
import io
import re
import shutil
import zlib
from types import SimpleNamespace

import pytest
from project import Project

import battleboardz as bbz

pytestmark = pytest.mark.slow

SEED = 738_291_640_557_103
ODD = "../<img src=x onerror=alert(1)>"
GAME = """
    from battleboardz import Game, Option, State

    class DashState(State):
        def _setup(self, dice):
            self.places = [0, 0]

        def _actions(self):
            return ["walk", "run"]

        def _play(self, action, dice):
            self.places[self.to_move] += dice.roll(1, 6 if action == "run" else 2)
            self.to_move = 1 - self.to_move
            if self.to_move == 0:
                if self.turn == 3:
                    return self._end("time")
                self.turn += 1

        def _scores(self):
            return self.places

    class Dash(Game):
        state_class = DashState
        track = Option("")
"""
BOT = """
    from battleboardz import Ruler

    class Mine(Ruler):
        def __init__(self, weights=""):
            pass

        def decide(self, state):
            self.log.info("LOG-{name}")
            print("PRINT-{name}, who has found", {seed})
            self.record(VALUE_{name}=1)
            if state.turn == 2 and self.rng.random() < {faults}:
                raise KeyError("ERROR-{name}")
            return "run" if self.rng.random() < {runs} else "walk"
"""


def write_bot(project, name, runs, faults=0):
    text = BOT.format(name=name, runs=runs, faults=faults, seed=SEED)
    project.write(f"hand-ins/{name}/bot.py", text)


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("contest"))
    project.write("dash.py", GAME)
    for name, *play in [("ann", 0.7), ("bob", 0), ("cy", 0.6, 0.3), ("eve", 0.5, 1)]:
        write_bot(project, name, *play)
    broken = BOT.format(name="dee", runs=0, faults=0, seed=0) + "\n    raise OSError('ERROR-dee')"
    project.write("hand-ins/dee/bot.py", broken)
    project.write("net/net.py", BOT.format(name="net", runs=0.4, faults=0, seed=0))
    nets = [f"net/net.py:weights='hidden-folder/{number}.pt'" for number in (1, 2)]
    bots = ["hand-ins", bbz.bot("Random", name=ODD), *nets]
    flags = {"name_by": "folder", "seed": SEED, "workers": 1, "quiet": True, "out": "out"}
    flags |= {"games": 12, "anchor": (ODD, 1000), "set": {"track": "hidden-folder/oval.toml"}}
    with contextlib.chdir(project.folder), contextlib.redirect_stderr(io.StringIO()):
        results = {"week 1": bbz.tournament(bots, "dash.py", label="week 1", **flags)}
        write_bot(project, "bob", 1)
        results["week 2"] = bbz.tournament(bots, "dash.py", label="week 2", **flags)
        results["cup"] = bbz.tournament(bots, "dash.py", format="knockout", top=5, **flags)
        games = [row for result in results.values() for row in result.games]
    shutil.rmtree(project / "hand-ins")
    project.write("net/net.py", "open('it-ran', 'w')")
    done = project.bbz("publish", "out", "site", "--feedback", "letters")
    return SimpleNamespace(project=project, results=results, games=games, said=done.stderr)


def contents(folder):
    """Every file's name and text, with all that is compressed in it unpacked."""
    texts = []
    for path in filter(lambda path: path.is_file(), sorted(folder.rglob("*"))):
        text = path.read_text(encoding="utf-8")
        packed = re.findall(r"[A-Za-z0-9+/]{80,}=*", text)
        unpacked = [zlib.decompress(base64.b64decode(one)).decode() for one in packed]
        texts += [path.relative_to(folder).as_posix(), text, *unpacked]
    return "\n".join(texts)


def seeds_and_ids(contest):
    return {str(SEED), *(text for row in contest.games for text in (str(row.seed), row.game_id))}


def found(texts, where):
    return sorted(text for text in texts if text in where)


def test_the_site_holds_nothing_private_though_the_report_does(contest):
    project = contest.project
    private = ["LOG-", "PRINT-", "ERROR-", "KeyError", "hand-ins", "bot.py", "hidden-folder"]
    private += ["battleboardz.tournament", str(project.folder)]
    with contextlib.chdir(project.folder):
        bbz.load("out", label="week 2").write("report")
    for path in (project / "report").glob("*.csv"):
        path.unlink()
    report, site = contents(project / "report"), contents(project / "site")
    assert found(private, report) == sorted(private)
    assert len(found(seeds_and_ids(contest), report)) > 3
    assert found([*private, "VALUE_", *seeds_and_ids(contest)], site) == []
    assert "turningPoints" in site  # so the replays were unpacked


def test_each_secret_is_in_its_owner_s_feedback_alone(contest):
    expected = {name: [f"LOG-{name}", f"PRINT-{name}"] for name in ("ann", "bob", "cy", "eve")}
    for name in ("cy", "dee", "eve"):
        expected[name] = [f"ERROR-{name}", *expected.get(name, [])]
    expected |= {name: ["LOG-net", "PRINT-net"] for name in ("net", "net#2")}
    folders = [path for path in (contest.project / "letters").iterdir() if path.is_dir()]
    assert len(folders) == 8
    for folder in folders:
        text = contents(folder)
        secrets = sorted(set(re.findall(r"(?:LOG|PRINT|ERROR)-\w+", text)))
        assert secrets == expected.get(folder.name, [])
        assert (
            found([*seeds_and_ids(contest), "hidden-folder", str(contest.project.folder)], text)
            == []
        )


def test_publishing_runs_no_bot_and_has_nothing_to_warn_of(contest):
    assert not list(contest.project.folder.rglob("it-ran"))
    assert contest.said == ""


def test_a_stage_is_loaded_and_replayed_as_it_was(contest):
    project, first = contest.project, contest.results["week 1"]
    loaded = bbz.load(project / "out", label="week 1")
    assert loaded.standings == first.standings != contest.results["week 2"].standings
    late = [row for row in loaded.games if row.bot_1 == "bob" and not row.fault][-1]
    assert loaded.replay(late.game_id).actions[::2] == ["walk"] * 3
    assert (
        bbz.load(project / "out", label="week 2").replay(late.game_id).actions[::2] == ["run"] * 3
    )
    told = project.bbz("replay", "out", late.game_id, "--label", "week 1")
    assert told.stdout.count("walk") >= 3
    assert not told.stderr
    with pytest.raises(ValueError, match="Did you mean 'week 1'"):
        bbz.load(project / "out", label="week1")


def test_every_kind_of_page_fits_a_phone_and_every_link_leads_somewhere(contest, visit):
    site, letters = contest.project / "site", contest.project / "letters"
    pages = [site / "index.html", site / "stage-1.html", min(site.glob("replays/*"))]
    pages += [letters / "cy/index.html", letters / "dee/index.html"]
    for path in pages:
        page = visit(path, viewport={"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("img").count() == 0
        for link in page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))"):
            assert (path.parent / link.partition("#")[0]).is_file()


def test_the_front_page_has_the_bracket_the_standings_and_the_season(contest, visit):
    page, results = visit(contest.project / "site/index.html"), contest.results
    champion = results["cup"].bracket[-1].winner
    assert page.inner_text("#verdict") == f"{champion} wins the knockout."
    names = page.locator("#standings tbody .name").all_inner_texts()
    in_order = [row.bot.partition("(weights")[0] for row in results["week 2"].standings]
    assert [name.removesuffix("#2") for name in names] == in_order
    assert ODD in names
    assert page.locator("#standings tr", has_text="did not play").count() == 1
    rows = {row.split()[0]: row for row in page.locator("#season tr").all_inner_texts()}
    assert "▲" in rows["bob"]
    assert "=" in rows["ann"]
    assert "eve" not in rows
    line = page.locator("#season li", has_text="bob")
    assert not line.locator(".who").is_visible()
    line.focus()
    assert line.locator(".who").is_visible()

    page.locator(".round").last.get_by_text("watch").click()
    page.wait_for_selector("#story section")
    page.keyboard.press("End")
    assert f"{champion} wins" in page.inner_text("#story")
    page.get_by_text("Back to the results").click()
    page.get_by_role("link", name="week 1").click()
    assert page.inner_text("h1") == "Dash: week 1"


def test_feedback_leads_to_the_entrant_s_own_error_and_says_why_one_could_not_play(contest, visit):
    letters = contest.project / "letters"
    assert "OSError: ERROR-dee" in visit(letters / "dee/index.html").inner_text("body")
    page = visit(letters / "cy/index.html")
    assert 'File "bot.py", line' in page.locator(".forfeit").first.inner_text()
    page.get_by_text("watch the first").first.click()
    page.wait_for_selector("#story section")
    assert found(["ERROR-cy", "LOG-cy"], page.inner_text("#story")) == ["ERROR-cy", "LOG-cy"]


def test_a_folder_that_would_give_something_away_or_is_not_ours_is_refused(contest):
    project = contest.project
    project.write("homepage/index.html", "mine")
    before = sorted(project.folder.rglob("*"))
    for words, reason in [
        (["homepage"], "no part of the site"),
        (["new", "--feedback", "homepage"], "no part of the feedback"),
        (["new", "--feedback", "new/private"], "inside a site"),
        (["new", "--feedback", "site/../site/private"], "inside a site"),
        (["letters/new", "--feedback", "letters"], "cannot be inside"),
        (["letters"], "no part of the site"),
        (["."], "would hold out"),
        (["dash.py"], "is a file"),
    ]:
        assert reason in project.refusal("publish", "out", *words)
    assert sorted(project.folder.rglob("*")) == before


def test_publishing_again_removes_only_our_stale_pages_and_warns_of_a_short_seed(
    contest, project, capsys
):
    for name in ("site", "letters"):
        shutil.copytree(contest.project / name, project / name)
    own = [project.write(name, "mine") for name in ("site/CNAME", "site/replays/best.html")]
    showy = GAME.replace("self.places = [0, 0]", "self.places, self.map = [0, 0], self.game.track")
    game, track = project.write("showy.py", showy), {"track": "hidden-folder/oval.toml"}
    flags = {"games": 2, "set": track, "workers": 1, "quiet": True, "out": project / "out"}
    bbz.tournament(["A=Random", "B=Random"], game, **flags)
    bbz.publish(project / "out", project / "site", feedback=project / "letters")
    left = {path for path in (project / "site").rglob("[!.]*") if path.is_file()}
    assert left == {*own, project / "site/index.html"}
    assert sorted(path.name for path in (project / "letters").glob("[!.]*")) == ["A", "B"]
    said = capsys.readouterr().err
    assert "fewer than 15 digits" in said
    assert "the game shows a path" in said
