"""The replay viewer, in a browser."""

import dataclasses
import re

import pytest
from page_text import text
from tiny_games import Race, Tricks

import battleboardz as bbz
from battleboardz import Ruler
from battleboardz.core.record import BaseRecord, BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games import game_ids
from battleboardz.picture import Area, Arrow, Bar, Card, Mark, Picture, Side, Text, Token
from battleboardz.reports.html import replay_page
from battleboardz.reports.html.replay_steps import replay_steps
from battleboardz.rulers import Random

MARKUP = "</script><img src=x onerror=alert(1)>&amp;'\"{{7*7}}"
SHORT = {"battlefield": {"rounds": 25}, "commander": {"max_rounds": 12}}
DRAWN = """() => [...document.querySelectorAll('.board g[style]')]
    .map((node) => node.style.transform + node.innerHTML).sort()"""


def scripted(*texts):
    class Scripted(Ruler):
        def __init__(self):
            self.left = list(texts)

        def decide(self, state):
            return self.left.pop(0)

    return Scripted


def played(game, *rulers, names=("Ann", "Bo", "Cy"), seed=1):
    """Unlike `bbz.play`, this lets an exception forfeit."""
    referee = Referee(game, GameContext(seed), list(zip(names, rulers, strict=False)))
    referee.play()
    return BaseRecord._of(referee)


def skirmish():
    """An Earthquake takes a quarter of each piece's HP."""
    return played(
        bbz.make("boardz", layout="DM../...m"),
        scripted("M1 move 2,0", "M1 earthquake"),
        scripted("m2 defend 1"),
    )


@pytest.mark.slow
@pytest.mark.parametrize("id", game_ids())
def test_every_game_steps_and_ends_as_its_record_does(visit, id):
    record = bbz.play(bbz.make(id, **SHORT.get(id, {})), ["Greedy", "Random"], seed=2)
    page = visit(replay_page(record))
    start = page.evaluate(DRAWN)
    for _ in range(12):
        page.keyboard.press("ArrowRight")
    stepped = page.evaluate(DRAWN)
    assert page.input_value("#slider") == "12"
    assert stepped != start

    page.keyboard.press("End")
    *_, (_, end) = record._frames()
    picture = record.game._picture(end, ())
    shown = page.locator(".moves > .token > title").all_text_contents()
    assert sorted(shown) == sorted(one.title for one in picture.shapes if isinstance(one, Token))
    scores = page.locator(".standing b").all_text_contents()
    assert [float(score) for score in scores] == list(record.outcome.scores)
    winner = record.outcome.winner_seat
    result = "A draw" if winner is None else f"{record.bots[winner]} wins"
    assert text(page, "#story .end") == f"{result} ({record.outcome.reason.replace('_', ' ')})"

    page.fill("#slider", "12")
    assert page.evaluate(DRAWN) == stepped
    page.keyboard.press("Home")
    assert page.evaluate(DRAWN) == start


def test_a_turn_shows_its_actions_and_what_they_did(visit):
    page = visit(replay_page(skirmish()))
    page.click("#next")
    assert text(page, "#story section") == (
        "Turn 1: Ann The Mage at (1, 0) moves to (2, 0). The Mage at (2, 0) casts Earthquake. "
        "The Dark Mage at (0, 0) loses 20 HP. The Mage at (2, 0) loses 20 HP. "
        "The Mage at (3, 1) loses 20 HP."
    )
    assert page.locator(".change").all_text_contents() == ["−20"] * 3
    assert page.locator(".trail path").get_attribute("d") == "M1 0L2 0"
    page.click("#next")
    assert "Mage m2: 60 of 80 HP, 100 of 100 MP, Defending" in page.text_content(".board")
    page.locator(".moves .token.s1").hover()
    assert text(page, "#pointed").startswith("Mage m2")


def test_a_bots_log_shows_in_its_turn_and_a_forfeit_has_its_traceback(visit):
    record = played(Race(), scripted(1, 2), scripted(2, 2))
    remarks = [
        BotLogLine(0, 0, "opening"),
        BotLogLine(2, 0, "second thoughts"),
        BotLogLine(4, 0, "oh no"),
    ]
    page = visit(replay_page(dataclasses.replace(record, _remarks=remarks)))
    told = []
    for _ in range(5):
        page.keyboard.press("ArrowRight")
        told.append(page.locator("#story section:first-child .log").all_inner_texts())
    assert told == [["opening"], [], ["second thoughts"], [], ["oh no"]]
    assert text(page, ".fault").startswith("Ann forfeits in turn 5: decide raised IndexError")
    assert "self.left.pop(0)" in text(page, ".fault")
    assert text(page, "#story .end") == "Bo wins (forfeit)"


def test_a_game_goes_on_after_one_of_three_forfeits_before_it_starts(visit):
    class Broken(Ruler):
        def __init__(self):
            raise ValueError("no model")

    page = visit(replay_page(played(Race(players=3), Random, Broken, Random)), "#1")
    assert "Bo forfeits" in text(page, "#story section")
    page.click("#last")
    assert page.locator(".rank").all_inner_texts()[1] == "rank 3"


def test_a_pin_and_the_result_lead_to_a_forfeit_after_which_the_seat_is_out(visit):
    page = visit(replay_page(played(Race(players=3), Random, scripted(2, 2), Random)))
    assert page.locator(".forfeited:visible").count() == 0
    page.click("#turning-points >> text=forfeits")
    assert text(page, "#story section").startswith("Turn 8: Bo Bo forfeits in turn 8")
    assert text(page, ".side.out").startswith("Bo seat 1 forfeited")
    forfeit = page.input_value("#slider")
    page.click("#last")
    assert "a stand-in for Bo" in text(page, "#story")
    page.click("text=Bo ranks last, since it forfeited in turn 8.")
    assert page.input_value("#slider") == forfeit


def test_what_a_game_tells_is_shown_with_the_action_and_seats_have_names(visit):
    record = played(Tricks(), Random, Random)
    led, answer = record.actions[-2:]
    page = visit(replay_page(record), "#end")
    assert text(page, "#story .action") == f"{answer}: The {answer} meets the {led}."
    winner = record.outcome.winner_seat
    assert f"seat {winner} ({record.bots[winner]}) wins" in text(page, "#caption")


@pytest.mark.parametrize("id", ["commander", "battlefield"])
def test_income_and_births_are_under_their_own_seat(id):
    record = bbz.play(
        bbz.make(id, **SHORT[id] | ({"max_rounds": 2} if id == "commander" else {})),
        ["Greedy", "Greedy"],
        seed=2,
    )
    *steps, _ = [step for step, _ in replay_steps(record)]
    gains = {
        (step.seat, int(seat))
        for step in steps
        for line in step.story
        for seat in re.findall(r"Seat (\d) gains", line.text + line.more)
    }
    assert gains == {(0, 0), (1, 1)}


def test_a_doubled_roll_is_explained():
    state = bbz.make("boardz", layout="MKk./...m").new(1)
    for action in ["M0 double_dmg K1", "m3 defend 1"]:
        state.apply(state.parse_action(action))
    attack = state.parse_action("K1 attack k2")
    events = (state.copy(seed)._bbz_play_watched(attack).seen_by(None) for seed in range(20))
    hit = next(event for event in events if "roll" in event.details)
    assert f"count as {2 * hit.details['roll']}." in hit.words


def test_a_game_with_no_picture_is_shown_as_text(visit):
    page = visit(replay_page(played(Race(goal=3), scripted(2, 2), scripted(1))), "#2")
    assert page.locator(".board").count() == 0
    assert "places: [2, 1]" in text(page, "#caption")


def test_play_runs_to_the_end_and_the_address_keeps_the_step(visit):
    page = visit(replay_page(played(Race(), Random, Random)))
    page.keyboard.press("Space")
    page.reload()
    page.wait_for_selector("#story section")
    assert page.input_value("#slider") != "0"
    page.select_option("#speed", "64")
    page.keyboard.press("Space")
    page.wait_for_selector("#story .end")
    page.reload()
    page.wait_for_selector("#story .end")


def test_the_chart_jumps_to_the_turning_points(visit):
    """They stand at 6 each after turn 9, and Bo then pulls away."""
    record = played(Race(goal=9), scripted(2, 1, 1, 1, 1, 1), scripted(1, 1, 2, 2, 2, 2))
    page = visit(replay_page(record))
    page.click("#turning-points >> text=leads for good")
    assert page.locator(".standing b").all_text_contents() == ["6", "8"]
    page.keyboard.press("Home")
    page.keyboard.press("]")
    assert text(page, "#story section").startswith("Turn 6: Bo"), "its first step of two"
    box = page.locator("#chart").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 2)
    assert page.input_value("#slider") == "6"


def test_pointing_at_a_seat_dims_the_others(visit):
    page = visit(replay_page(skirmish()))
    page.hover("#sides .s1")
    opacity = "(node) => getComputedStyle(node).opacity"
    dimmed, own = (page.eval_on_selector(f".board .token.s{seat}", opacity) for seat in (0, 1))
    assert float(dimmed) < float(own) == 1


def test_zooming_narrows_the_view_and_comes_back(visit):
    page = visit(replay_page(skirmish()))
    width = "document.querySelector('.board').viewBox.baseVal.width"
    whole = page.evaluate(width)
    page.click("#zoom-in")
    assert page.evaluate(width) < whole
    page.keyboard.press("-")
    page.keyboard.press("-")
    assert page.evaluate(width) == whole


class Shouting(Race):
    title = MARKUP

    def _picture(self, state, played):
        mark = Mark(MARKUP)
        shapes = [
            Area(1, 1, label=MARKUP, title=MARKUP),
            Text(1, 1, MARKUP),
            Token(state.places[0], 1, MARKUP, 0, MARKUP, bars=(Bar(1, 2),), marks=(mark,)),
            Arrow(MARKUP, (9, 0), label=MARKUP),
        ]
        side = Side({MARKUP: MARKUP}, [Card(MARKUP, MARKUP)])
        return Picture(30, 2, shapes, False, None, [side], MARKUP, [(mark, MARKUP)], measure=MARKUP)


def test_markup_in_a_name_a_log_or_a_picture_stays_text(visit):
    record = played(Shouting(), scripted(1, MARKUP), Random, names=[MARKUP, "Bo \udcff"])
    record = dataclasses.replace(record, _remarks=[BotLogLine(0, 0, MARKUP)])
    page = visit(replay_page(record), "#end")
    assert page.locator("img").count() == 0
    for selector in ["h1", "#story h2", ".log", ".fault", ".card", ".legend", "#caption", ".area"]:
        assert MARKUP in page.text_content(selector), selector


@pytest.mark.slow
@pytest.mark.parametrize("id", game_ids())
def test_the_viewer_fits_a_phone_and_follows_dark_mode(visit, id):
    record = played(bbz.make(id), Random, scripted(), names=["A" * 80, "Bo"])
    page = visit(replay_page(record), viewport={"width": 390, "height": 740}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 64


@pytest.mark.slow
@pytest.mark.parametrize(("first", "words"), [(0, "Seat 1 (Bo) goes."), (1, "Seat 1 goes.")])
def test_a_seat_gets_its_bot_s_name_only_in_a_game_that_counts_from_zero(visit, first, words):
    class TellingState(Race.state_class):
        def _play(self, action, dice):
            self._tell(f"Seat {self.to_move + first} goes.")
            super()._play(action, dice)

    class Telling(Race):
        state_class = TellingState

    page = visit(replay_page(played(Telling(goal=2), scripted(1), scripted(2))))
    page.keyboard.press("End")
    assert words in text(page, "#story")
