"""A round of simultaneous choices is one step of a replay."""

from round_games import Auction, Dilemma

from battleboardz import Ruler
from battleboardz.api.action_rows import action_rows
from battleboardz.cli.display import show
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.reports.html import replay_page
from battleboardz.reports.html.replay_steps import replay_steps


def playing(index, until=99):
    class Fixed(Ruler):
        def decide(self, state):
            return state.legal_actions()[index] if state.turn < until else "no such action"

    return Fixed


def recorded(game, *rulers):
    referee = Referee(game, GameContext(0), list(zip(("Ann", "Bo", "Cy"), rulers, strict=False)))
    referee.play()
    return BaseRecord._of(referee)


def outline(record):
    return [(step.turn, [line.kind for line in step.story]) for step, _ in replay_steps(record)]


def test_as_text_a_round_is_one_line(capsys):
    show(recorded(Dilemma(rounds=2), playing(0), playing(1)), boards=False)
    lines = [line for line in capsys.readouterr().out.splitlines() if ", seat" in line]
    assert lines == [f"Turn {n}, seat 0: C; seat 1: D. They get 0 and 5." for n in (1, 2)]


def test_each_choice_has_a_row_and_the_last_has_the_result():
    rows = action_rows("1", recorded(Dilemma(rounds=1), playing(0), playing(1)))
    assert [(row.turn, row.seat, row.action, row.details) for row in rows] == [
        (1, 0, "C", {}),
        (1, 1, "D", {"pay": [0, 5]}),
    ]


def test_a_forfeit_does_not_cut_a_round_in_two():
    record = recorded(Auction(), playing(-1), playing(0, until=3), playing(0))
    assert outline(record)[1:6] == [
        (1, ["choice", "choice", "choice", "action"]),
        (2, ["action"]),
        (3, ["fault"]),
        (3, ["choice", "choice", "choice", "action"]),
        (4, ["action"]),
    ]


def test_a_round_that_a_forfeit_ends_is_shown_as_far_as_it_went():
    record = recorded(Dilemma(), playing(0), playing(0, until=1))
    assert outline(record) == [(0, []), (1, ["choice"]), (1, ["fault"])]


def test_the_page_names_each_seat_in_a_round(visit):
    page = visit(replay_page(recorded(Dilemma(rounds=3), playing(0), playing(1))), "#1")
    assert page.locator("#slider").get_attribute("max") == "3"
    assert page.locator("#story section").first.inner_text().split("\n\n") == [
        "Turn 1: at the same time",
        "Ann: C",
        "Bo: D",
        "They get 0 and 5.",
    ]
    assert page.locator(".side.acting").count() == 2
