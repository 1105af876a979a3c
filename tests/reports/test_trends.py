"""The report's chart of strength against a number in the bots' names or parameters."""

import re

import pytest
from tiny_games import Race

import battleboardz as bbz
from battleboardz import Ruler

pytestmark = pytest.mark.slow


class Runner(Ruler):
    def __init__(self, haste=0.5):
        self.haste = haste

    def decide(self, state):
        return 2 if self.rng.random() < self.haste else 1


class Learner(Ruler):
    def __init__(self, skill="0"):
        self.haste = int(skill) / 4

    decide = Runner.decide


def test_each_number_gets_a_chart_that_agrees_with_the_standings(visit, tmp_path):
    steps = {"ppo2_20k": "1", "ppo2_40k": "2", "ppo2_100000": "3"}
    bots = [bbz.bot(Runner, haste=haste) for haste in (0.7, 0.3, 0.5)]
    bots += [bbz.bot(Learner, name=name, skill=skill) for name, skill in steps.items()]
    bots += ["Random"] * 4
    result = bbz.tournament(bots, Race(goal=9), games=8, workers=1, out=tmp_path / "out")
    elo = {row.bot: f"{row.elo:.0f}" for row in result.standings}
    page = visit(tmp_path / "out/report.html", viewport={"width": 390, "height": 740})
    assert page.locator(".trend h2").all_inner_texts() == [
        "Elo by haste",
        "Elo by the number in the name",
    ]
    hastes = [f"Runner(haste={haste})" for haste in (0.3, 0.5, 0.7)]
    for chart, names in zip(page.locator(".trend").all(), (hastes, steps), strict=True):
        assert chart.locator("text:not(.who)").all_text_contents() == [elo[one] for one in names]
        assert chart.locator("line.bar").count() == 3
    first, second, third = (
        float(re.sub("%", "", dot.get_attribute("cx"))) for dot in chart.locator("circle").all()
    )
    assert (third - second) / (second - first) == pytest.approx(3, abs=0.01)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
