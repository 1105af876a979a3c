"""report.html in a browser, against the CSV files of the same run."""

import re
import shlex
import shutil
from collections import Counter
from statistics import median_low

import pytest
from project import REPOSITORY, Project
from tiny_games import Race

import battleboardz as bbz
from battleboardz.games import game_ids

MARKUP = "<img src=x onerror=1>"
LONG = "AVeryLongNameThatTwoOfTheBotsShare"
SHORT = {"battlefield": {"rounds": 15}, "commander": {"max_rounds": 4}}
PHONE = {"viewport": {"width": 360, "height": 740}}
BOTS = f"""
from battleboardz import Ruler

class Hare(Ruler):
    name = "{LONG} as a hare"

    def decide(self, state):
        return 2

class Tortoise(Ruler):
    name = "{LONG} as a tortoise"

    def decide(self, state):
        return 1

class Roller(Ruler):
    name = "{MARKUP}"

    def decide(self, state):
        self.log.info("{MARKUP}")
        return "roll"

class Clumsy(Ruler):
    def decide(self, state):
        if self.seat == 1:
            raise ValueError("{MARKUP}")
        return [7, 1]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A race to 6, in which the Roller's luck makes upsets. Each action is its own kind."""
    project = Project(tmp_path_factory.mktemp("run"))
    rules = (REPOSITORY / "tests/support/tiny_games.py").read_text()
    project.write("race.py", f"{rules}\nRaceState._label = lambda self, action: str(action)\n")
    project.write("bots/all.py", BOTS)
    project.write("bots/broken.py", f"raise ImportError('{MARKUP}')")
    flags = ["--game", "race.py::Race", "--set", "goal=6", "--games", "40", "--record", "all"]
    done = project.bbz("tournament", "bots", *flags, "--workers", "1", "--out", "out")
    assert "Tracebacks, and what the bots printed, are in out" in done.stdout
    return project


@pytest.fixture
def page(visit, run):
    return visit(run / "out/report.html")


def cells(page, rows):
    return page.eval_on_selector_all(
        rows, "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"
    )


def test_the_standings_chart_agrees_with_the_csv_file(page, run):
    *rated, broken = run.rows("out/standings.csv")
    rows = cells(page, "#standings tbody tr")
    for row, standing in zip(rows, rated, strict=False):
        assert float(row[2]) == pytest.approx(float(standing["elo"]), abs=0.5)
        assert float(row[5][:-1]) == pytest.approx(100 * float(standing["points_rate"]), abs=0.5)
    assert rows[-1][1:4] == [broken["bot"], "", "did not load"]
    assert len({row[1] for row in rows}) == 5, "long names stay distinct"

    def middle(element):
        box = element.bounding_box()
        return box["x"] + box["width"] / 2

    first, *_, last = page.locator("#standings div.axis span").all()
    scale = (float(last.inner_text()) - float(first.inner_text())) / (middle(last) - middle(first))
    for dot, standing in zip(page.locator("#standings .interval b").all(), rated, strict=True):
        read = float(first.inner_text()) + scale * (middle(dot) - middle(first))
        assert read == pytest.approx(float(standing["elo"]), abs=2 * scale)


def test_the_heat_map_has_every_matchup(page, run):
    shown = [float(cell) for cell in page.locator(".heat").all_inner_texts()]
    rates = [100 * float(row["points_rate"]) for row in run.rows("out/matchups.csv")]
    assert shown == pytest.approx(rates, abs=0.5)


def test_endings_lengths_and_seats_are_those_of_the_games(page, run):
    games = run.rows("out/games.csv")
    reasons = Counter(game["reason"] for game in games)
    assert {row[0]: int(row[2]) for row in cells(page, "#endings tbody tr")} == reasons
    turns = [int(game["turns"]) for game in games]
    assert page.inner_text("#lengths") == (
        f"From {min(turns)} to {max(turns)} turns, with a median of {median_low(turns)}."
    )
    bars = page.eval_on_selector_all(".histogram div", "(bars) => bars.map((bar) => bar.title)")
    assert sum(int(re.search(r"(\d+) games?", bar)[1]) for bar in bars) == len(games)
    first_seat = sum(game["winner"] == game["bot_1"] for game in games) / len(games)
    assert cells(page, "#seats tbody tr")[0][1] == f"{first_seat:.1%}"
    assert "bbz tournament bots --game race.py::Race --set goal=6" in page.inner_text("#run")


def test_the_mix_tells_strategies_apart(page):
    kinds, *rows = cells(page, "#styles tr")
    mixes = {row[0]: {k: v for k, v in zip(kinds[1:], row[1:], strict=True) if v} for row in rows}
    assert mixes[MARKUP] == {"roll": "100"}
    assert mixes["Clumsy"] == {"1": "100"}
    assert [mix for name, mix in mixes.items() if name.endswith("hare")] == [{"2": "100"}]


def test_upsets_come_first_and_lead_to_their_replays(page, run):
    elo = {row["bot"]: round(float(row["elo"] or 0)) for row in run.rows("out/standings.csv")}
    games = {game["game_id"]: game for game in run.rows("out/games.csv") if not game["fault"]}

    def gap(game):
        return elo[game["bot_1"]] + elo[game["bot_2"]] - 2 * elo[game["winner"]]

    first = games[page.get_attribute("#games a", "href")[8:-5]]
    assert gap(first) == max(map(gap, games.values())) > 0
    page.click("#games a")
    page.wait_for_selector("#story section")
    assert f"seed {first['seed']}" in page.inner_text("header")
    page.click("text=Back to the report")
    page.wait_for_selector("#standings")


def test_a_bots_name_leads_to_its_losses_whose_commands_work(page, run):
    page.click("#standings a:text('Clumsy')")
    assert all("beats Clumsy" in card for card in page.locator("[open] .game").all_inner_texts())
    command = shlex.split(page.inner_text("[open] code"))
    assert "Clumsy" in run.bbz(*command[1:]).stdout.partition("2. ")[2]
    assert (run / "game.html").is_file()


def test_forfeits_have_their_causes_and_markup_stays_text(page):
    text = " ".join(page.inner_text("#forfeits").split())
    assert f"broken did not load bots/broken.py, line 1: ImportError: {MARKUP}" in text
    assert f"Clumsy 60 games · watch Turn 2: decide raised ValueError: {MARKUP} bbz replay" in text
    assert "skipped as illegal" in text
    assert page.locator("img").count() == 0
    page.click("#forfeits a")
    assert MARKUP in page.wait_for_selector(".fault").inner_text()


def test_the_top_of_the_page_warns_of_forfeits(page):
    assert page.inner_text(".warning") == "Bots forfeited 60 times. 1 bot did not load. See why"
    head, *rows = cells(page, "#standings tr")
    forfeits = {row[1]: row[head.index("Forfeits")] for row in rows}
    assert {bot: count for bot, count in forfeits.items() if count} == {"Clumsy": "60"}


def test_it_fits_a_phone_and_follows_dark_mode(visit, run):
    page = visit(run / "out/report.html", "#losses-0", color_scheme="dark", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 64


def test_writing_again_clears_its_own_stale_replays_and_no_other_file(run, tmp_path):
    out = shutil.copytree(run.folder, tmp_path / "copy") / "out"
    ours = sorted((out / "replays").iterdir())
    shutil.copy(ours[0], out / "replays/saved.html")
    stale = ours[0].read_text(encoding="utf-8").replace(ours[0].stem, "gone")
    (out / "replays/gone.html").write_text(stale, encoding="utf-8")
    Project(out).python("import battleboardz as bbz; bbz.load('.').write()")
    assert sorted((out / "replays").iterdir()) == [*ours, out / "replays/saved.html"]


@pytest.mark.parametrize("id", game_ids())
def test_every_game_gets_a_mix_and_replays(visit, tmp_path, id):
    game = bbz.make(id, **SHORT.get(id, {}))
    bbz.tournament(["Greedy", "Random"], game, games=2, workers=1, quiet=True, out=tmp_path / "out")
    page = visit(tmp_path / "out/report.html", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".warning").count() == 0
    assert len(cells(page, "#styles tr")) == 3
    page.click("#games a")
    page.wait_for_selector(".moves .token")


def test_a_comparison_leaves_the_verdict_to_its_own_test(visit, project):
    flags = ["--game", "squares", "--players", "3", "--max-games", "6", "--workers", "1"]
    project.bbz("compare", "Greedy", "Random", *flags, "--out", "out", status=1)
    page = visit(project / "out/report.html")
    assert page.inner_text("h1") == "Battle Squares comparison"
    assert page.inner_text("#verdict").startswith("It is undecided whether Greedy is stronger")
    assert "stopping early" in page.inner_text("header")
    for card in page.locator(".game > span").all_text_contents():
        assert "Greedy" in card
        assert "Random" in card


def test_fifty_bots_at_tables_of_four(visit, project):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project.folder)
    bots = [f"{LONG}{number}=Random" for number in range(50)]
    game = ["--game", "tiny_games.py::Race", "--set", "goal=4", "--players", "4"]
    project.bbz("tournament", *bots, *game, "--games", "8", "--workers", "1")
    page = visit(project / "results/race/report.html")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert len({row[0] for row in cells(page, "#matchups tr")[1:]}) == 50
    assert len(cells(page, "#seats tbody tr")) == 4


def test_the_lowest_rated_bot_does_not_fill_the_list_of_upsets(visit, project):
    bots = [f"Bot{number}=Random" for number in range(20)]
    bbz.tournament(bots, Race(goal=4), games=4, workers=1, quiet=True, out=project / "out")
    winners = visit(project / "out/report.html").locator("#games .game b").all_inner_texts()
    assert len(set(winners)) == len(winners) > 9
