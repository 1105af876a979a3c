"""Each built-in game's judge gives sound chances, from what a seat can see, that come true."""

import importlib
import math
import runpy
import sys
from pathlib import Path

import pytest

import battleboardz as bbz
from battleboardz.core import network
from battleboardz.core.judges import has_judge, judge_version, weights_file
from battleboardz.core.referee import retire
from battleboardz.testing import position

REPOSITORY = Path(__file__).parents[2]
CROWD = "/".join(["AMDWNAMDWN"] * 4 + ["." * 10] + ["amdwnamdwn"] * 4)
GAMES = [
    ("boardz", {"max_turns": 12}),
    ("boardz", {"mode": "king", "size": "large", "shuffle": True, "max_turns": 4}),
    ("boardz", {"layout": CROWD, "max_turns": 2}),
    ("boardz", {"layout": "W.w"}),
    ("squares", {"board": "SRBRXRBRXRBRE", "stop_at_battles": True}),
    ("squares", {"players": 6, "max_rounds": 2}),
    ("battlefield", {"rounds": 2, "knights": 1, "peasants": 2}),
    ("battlefield", {"players": 3, "scoring": "coderuler", "rounds": 2, "knights": 0}),
    ("commander", {"max_rounds": 1, "setup": "scratch"}),
]
each_game = pytest.mark.parametrize(("name", "options"), GAMES)


def positions(name, options, seed=1):
    state = bbz.make(name, **options).new(seed)
    while not state.over:
        yield state
        state.apply(state.random_action())
    yield state


@each_game
def test_chances_sum_to_one_all_along_and_end_as_the_result(name, options):
    for state in positions(name, options):
        chances = state.win_chances()
        assert len(chances) == state.players
        assert min(chances) >= 0
        assert math.fsum(chances) == pytest.approx(1, abs=1e-12)
    ranks = state.outcome.ranks
    assert chances == tuple((rank == 1) / ranks.count(1) for rank in ranks)
    assert has_judge(state.game)


def test_each_judge_has_a_version_of_its_own():
    assert len({judge_version(bbz.make(name)) for name, _ in GAMES}) == 4


def test_a_racer_is_judged_by_its_own_cards_and_not_by_its_rivals():
    def race(mine, theirs):
        return position(f"at 40 holds {mine}; at 44 holds {theirs}", "squares", landed=True)

    strong, weak = race("crown", "stick"), race("stick", "stick")
    assert strong.view(0).win_chances()[0] > weak.view(0).win_chances()[0]
    assert strong.view(1).win_chances() == weak.view(1).win_chances()
    assert strong.win_chances()[0] > weak.win_chances()[0]
    view = strong.view(1)
    assert {view.sample(seed).win_chances() for seed in range(10)} == {view.win_chances()}


@pytest.mark.parametrize("name", ["squares", "battlefield"])
def test_a_seat_that_forfeited_has_no_chance(name):
    state = bbz.make(name, players=3).new(1)
    retire(state, 1, [])
    first, second, third = state.win_chances()
    assert (second, first + third) == (0, pytest.approx(1))


def test_the_judge_of_battleboardz_is_the_same_for_both_seats():
    state = position("M A . . n / W . . d m", hp={(0, 0): 30, (4, 0): 50})
    turned = position("M D . . w / N . . a m", hp={(4, 1): 30, (0, 1): 50}, to_move=1)
    assert state.win_chances() == pytest.approx(turned.win_chances()[::-1], abs=0.02)


def test_the_judge_of_battleboardz_knows_what_matters():
    def chance(diagram="A M D . . . . . / . . . . . . . . / . . . . . d m a", **details):
        return position(diagram, **details).win_chances()[0]

    even = chance()
    assert chance(hp={(6, 2): 10}) > even + 0.1
    assert chance(hp={(1, 0): 10}, to_move=1) < even - 0.1
    assert chance(mp={(1, 0): 0, (0, 0): 0}) < even - 0.1
    assert chance(statuses={(0, 0): "poison"}) < even
    assert chance("A M D N . . . . . . . w") > 0.9
    assert chance("A M D N . . . . . . . w", max_turns=1) < 0.8  # the limit makes it a draw


def test_a_lead_counts_for_more_near_the_end():
    early, late = (position(f"at {tile + 8}; at {tile}", "squares") for tile in (2, 85))
    assert 0.5 < early.win_chances()[0] < late.win_chances()[0]


@pytest.mark.compiled
@each_game
def test_the_source_gives_the_very_numbers_that_its_compiled_form_does(name, options):
    package = importlib.import_module(f"battleboardz.games.{name}").__name__
    plain = runpy.run_path(str(REPOSITORY / "battleboardz/core/network.py"))["Network"](package)
    features = runpy.run_path(str(weights_file(package).with_suffix(".py")))["features"]
    for state in positions(name, options):
        if not state.over:
            assert plain.chances(features(state, plain.blank)) == state.win_chances()


@pytest.mark.slow
@pytest.mark.compiled
@pytest.mark.parametrize(
    ("name", "options", "games"),
    [
        ("boardz", {}, 150),
        ("squares", {"players": 3}, 200),
        ("battlefield", {"rounds": 40}, 30),
        ("commander", {"max_rounds": 30}, 30),
    ],
)
def test_chances_come_true_for_bots_that_were_not_fitted_to(monkeypatch, name, options, games):
    monkeypatch.setattr(sys, "path", [*sys.path, str(REPOSITORY)])
    judges = importlib.import_module("benchmarks.judges")
    found = judges.forecasts(judges.Trial("", name, options, games), judges.unseen_bots(name)[:4])
    favoured = found.chances > 0.6
    assert found.results[favoured].mean() == pytest.approx(found.chances[favoured].mean(), abs=0.1)
    plain = judges.from_scores(found.scores, found.results)
    assert judges.log_loss(found.chances, found.results) < judges.log_loss(plain, found.results)


@pytest.mark.slow
@pytest.mark.compiled
def test_the_fitting_script_writes_the_same_usable_weights_from_kept_games(project):
    def fit(out):
        flags = ["--share", 0.002, "--keep", "games", "--out", out]
        project.run(sys.executable, REPOSITORY / "scripts/fit_judges", "squares", *flags)
        return (project.folder / out / "squares/judge.weights").read_bytes()

    weights = fit("first")
    assert fit("second") == weights
    fitted = network.Network("")
    fitted.load(weights)
    judge = importlib.import_module("battleboardz.games.squares.judge")
    assert (
        fitted.chances(judge.features(position("at 95; at 30", "squares"), fitted.blank))[0] > 0.5
    )
