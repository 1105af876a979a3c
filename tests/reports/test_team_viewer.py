"""Teams and random openings in the replay viewer."""

import pytest
from team_games import Adder, relay

import battleboardz as bbz
from battleboardz.reports.html import replay_page


@pytest.mark.slow
def test_a_replay_shows_teams_and_keeps_the_opening_from_the_bots(visit):
    bots = [bbz.bot(Adder, name="Weak"), bbz.bot(Adder, name="Strong", adds=2)]
    page = visit(replay_page(bbz.play(relay(luck=0), bots, opening=1)), "#2")
    assert page.inner_text("h1").split() == ["Weak", "v", "Strong"]
    assert page.locator("#story h2").all_inner_texts()[:2] == [
        "Turn 2: Strong (seat 1)",
        "Turn 1: the random opening, for seat 0",
    ]
    page.keyboard.press("End")
    assert page.inner_text("#result") == "Strong wins (laps)"
    assert page.locator(".rank").all_inner_texts() == ["rank 2", "winner"] * 2
    assert page.locator("#chart .lead").count() == 2
