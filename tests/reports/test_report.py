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
from battleboardz import Ruler
from battleboardz.games import game_ids

MARKUP = "<img src=x onerror=1>"
LONG = "AVeryLongNameThatTwoOfTheBotsShare"
SHORT = {"battlefield": {"rounds": 15}, "commander": {"max_rounds": 4}}
PHONE = {"viewport": {"width": 390, "height": 740}}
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
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project / "race.py")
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
        assert float(row[6][:-1]) == pytest.approx(100 * float(standing["points_rate"]), abs=0.5)
        assert row[5] == " · ".join(standing[key] for key in ("wins", "draws", "losses"))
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
    mixes = {}
    for heading, *shares in rows:
        name, sample = heading.split("\n")
        assert sample == "all 120 games"
        mixes[name] = {kind: share for kind, share in zip(kinds[1:], shares, strict=True) if share}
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
    fault = page.wait_for_selector(".fault").inner_text()
    assert MARKUP in fault
    assert re.search(r'all\.py", line \d+, in decide', fault)


def test_the_top_of_the_page_warns_of_forfeits(page):
    warnings = page.locator(".warning").all_inner_texts()
    assert "Bots forfeited 60 times. 1 bot did not load. See why" in warnings
    head, *rows = cells(page, "#standings tr")
    forfeits = {row[1]: row[head.index("Forfeits")] for row in rows}
    assert {bot: count for bot, count in forfeits.items() if count} == {"Clumsy": "60"}


def test_it_fits_a_phone_and_follows_dark_mode(visit, run):
    page = visit(run / "out/report.html", "#losses-0", color_scheme="dark", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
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


@pytest.mark.slow
@pytest.mark.parametrize("id", game_ids())
def test_every_game_gets_a_mix_and_replays(visit, tmp_path, id):
    game = bbz.make(id, **SHORT.get(id, {}))
    bbz.tournament(["Greedy", "Random"], game, games=2, workers=1, quiet=True, out=tmp_path / "out")
    page = visit(tmp_path / "out/report.html", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".warning").count() == 0
    assert len(cells(page, "#styles tr")) == 3
    page.click("#games a")
    page.wait_for_selector(".moves .token")


@pytest.mark.slow
def test_a_comparison_leaves_the_verdict_to_its_own_test_and_counts_games_not_seats(visit, project):
    flags = ["--game", "squares", "--players", "4", "--max-games", "6", "--workers", "1"]
    project.bbz("compare", "Greedy", "Random", *flags, "--out", "out", status=1)
    page = visit(project / "out/report.html")
    assert page.inner_text("h1") == "Battle Squares comparison"
    assert page.inner_text("#verdict").startswith("It is undecided whether Greedy is stronger")
    assert "stopping early" in page.inner_text("header")
    for card in page.locator(".game > span").all_text_contents():
        assert "Greedy" in card
        assert "Random" in card
    games = project.rows("out/games.csv")
    lost = sum(game["winner"] == "Greedy" for game in games)
    assert f"Random lost {lost} of {len(games)}" in page.locator("summary").all_inner_texts()
    cards = page.locator("details:has(summary b:text('Random')) .game").all_text_contents()
    assert len(cards) == lost


@pytest.mark.slow
def test_fifty_bots_at_tables_of_four(visit, project):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project.folder)
    bots = [f"{LONG}{number}=Random" for number in range(50)]
    game = ["--game", "tiny_games.py::Race", "--set", "goal=4", "--players", "4"]
    project.bbz("tournament", *bots, *game, "--games", "8", "--workers", "1")
    page = visit(project / "results/race/report.html")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert len({row[0].split()[1] for row in cells(page, "#matchups tr")[1:]}) == 50
    assert len(cells(page, "#seats tbody tr")) == 4


def report_of(project, bots, game, **flags):
    bbz.tournament(bots, game, workers=1, quiet=True, out=project / "out", **flags)
    return project / "out/report.html"


@pytest.mark.slow
def test_many_alike_names_can_be_read_on_a_phone_and_the_upsets_vary(visit, project):
    names = [f"battle-bot-2024-final-submission-{number}" for number in range(20)]
    report = report_of(project, [f"{name}=Random" for name in names], Race(goal=4), games=2)
    page = visit(report, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    clipped = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth).length"
    assert page.eval_on_selector_all(".name, summary", clipped) == 0
    assert sorted(page.locator("#standings tbody .name").all_inner_texts()) == sorted(names)
    winners = page.locator("#games .game b").all_inner_texts()
    assert len(set(winners)) == len(winners) > 9


def test_on_a_phone_no_figure_needs_a_hover(visit, run):
    page = visit(run / "out/report.html", **PHONE)
    clumsy = page.locator("#standings tr:has-text('Clumsy')")
    standing = next(row for row in run.rows("out/standings.csv") if row["bot"] == "Clumsy")
    assert clumsy.locator("[data-label=Forfeits]").inner_text() == "60"
    assert clumsy.locator("[data-label=Forfeits]").is_visible()
    assert str(round(float(standing["elo_high"]))) in clumsy.inner_text()
    assert page.locator("[title]:not([tabindex])").count() == 0
    cell = page.locator(".heat").first
    cell.click()
    shown = cell.evaluate("(cell) => getComputedStyle(cell, '::after').content")
    assert "ahead {wins}, level {draws}".format(**run.rows("out/matchups.csv")[0]) in shown


class Walker(Ruler):
    def __init__(self, step=1):
        self.step = step

    def decide(self, state):
        return self.step


class Unlucky(Ruler):
    """It fails in its second turn, in another way in each seat but the first."""

    def decide(self, state):
        if state.turn > 4 and self.seat:
            raise [KeyError, ValueError, OSError][self.seat - 1]
        return 1


def test_each_cause_links_to_its_forfeit_and_the_others_losses_are_listed(visit, project):
    bots = [Unlucky, "Random", bbz.bot(Walker, "Slow"), bbz.bot(Walker, "Quick", step=2)]
    page = visit(report_of(project, bots, Race(goal=9, players=4), games=8))
    assert "Quick beats Slow" in page.text_content("details:has(summary b:text('Slow'))")
    assert page.locator("#forfeits a").count() == page.locator("#forfeits pre").count() == 3
    page.click("#forfeits div:has-text('ValueError') a")
    assert "Turn 7: Unlucky" in page.wait_for_selector("#story h2").inner_text()
    assert "in decide\nValueError" in page.inner_text(".fault")
    assert page.inner_text(".side.out b") == "Unlucky"


def headline(project, bots, **flags):
    page = report_of(project, bots, Race(goal=6), **flags).read_text(encoding="utf-8")
    return re.search(r'<p id="verdict">(.*)</p>', page)[1]


def test_the_headline_names_all_who_tie(project):
    bots = [bbz.bot(Walker, name, step=2) for name in "ABC"] + [Walker]
    assert headline(project, bots, games=2) == "A, B and C share first place."


def test_a_gauntlets_headline_is_about_the_bot_that_met_all(project):
    """A bot that walks one step at a time cannot keep up, and equal bots split each seed."""
    bots = ["Host=Random", Walker, "Twin=Random"]
    words = headline(project, bots, games=60, format="gauntlet")
    assert words.startswith("Host played every game")
    assert words.endswith("it beat Walker. Chance could explain its results against Twin.")


def test_the_mix_counts_a_fifth_of_a_run_and_says_so(project):
    """Random takes each of the three actions as often."""
    page = report_of(project, ["Random", "B=Random"], Race(goal=6), games=300).read_text("utf-8")
    sample, *shares = re.findall(r"<span>Random</span>(.*?)</tr>", page, re.DOTALL)[-1].split("<td")
    margin = int(re.search(r"60 of 300 games,\s+±(\d+)", sample)[1])
    shown = [int(re.search(r"(\d+)</td>", share)[1]) for share in shares]
    assert shown == pytest.approx([100 / 3] * 3, abs=margin)
    assert margin < 15


def test_the_top_of_the_page_warns_when_every_seed_gave_the_same_game(project):
    report = report_of(project, [Walker, bbz.bot(Walker, "Quick", step=2)], Race(goal=6), games=40)
    header = report.read_text(encoding="utf-8").partition("</header>")[0]
    assert "every seed gave the same game" in header
    assert "more than chance explains" not in header
