"""The replay's win chances, pins, advice and values, and the report's habits and lost pieces."""

from dataclasses import replace

import pytest
from lucky_games import Race, Racer
from page_text import text

import battleboardz as bbz
from battleboardz import Game, Ruler, State
from battleboardz.core.record import Advice, BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games.boardz import Defend
from battleboardz.games.casualties import casualties
from battleboardz.reports.html import replay_page
from battleboardz.reports.html.replay import replay_contents


class CoinState(State):
    """Seat 0 ends it in turn 5. Before that a coin is tossed in turn 3, and decides who wins."""

    def _setup(self, dice):
        self.lucky = None

    def _actions(self):
        return ["wait"]

    def _play(self, action, dice):
        if self.turn == 3:
            self.lucky = dice.below(2)
        if self.turn == 5:
            self._end("coin", [seat == self.lucky for seat in (0, 1)])
        else:
            self.turn, self.to_move = self.turn + 1, 1 - self.to_move

    def _win_chances(self):
        return [0.5, 0.5] if self.lucky is None else [1 - self.lucky, self.lucky]


class Coin(Game):
    state_class = CoinState


class BadlyJudgedState(CoinState):
    def _win_chances(self):
        return 1 / 0


class BadlyJudged(Game):
    state_class = BadlyJudgedState


class Counter(Ruler):
    def decide(self, state):
        self.record(squared=state.turn**2, **{"<b>": float("nan")})
        return "wait"


class Poisoner(Ruler):
    def decide(self, state):
        return (state.legal_actions(spell="poison_arrow") or [state.random_action()])[0]


def scripted(*texts):
    class Scripted(Ruler):
        def __init__(self):
            self.left = list(texts)

        def decide(self, state):
            return self.left.pop(0) if self.left else state.legal_actions(Defend)[0]

    return Scripted


def test_a_coin_that_decides_the_game_is_pinned_as_luck_worth_half_of_it(visit):
    record = bbz.play(Coin(), [Counter, "Random"], seed=1)
    page = visit(replay_page(record), "#2")
    assert text(page, "#reading") == "50% 50%"
    is_won = record.outcome.winner_seat == 0
    luck = "good luck +50" if is_won else "bad luck −50"
    assert text(page, "#turning-points button:has(.luck)") == f"Turn 3 Counter {luck}"
    page.click("#chart .luck")
    assert text(page, "#reading") == ("100% 0%" if is_won else "0% 100%")


def test_a_bots_recorded_values_can_be_plotted(visit):
    page = visit(replay_page(bbz.play(Coin(), [Counter, "Random"], seed=1)), "#4")
    assert page.locator("#view option").all_text_contents() == ["Win chances", "Recorded: squared"]
    page.select_option("#view", "Recorded: squared")
    assert (text(page, "#range"), text(page, "#reading")) == ("from 1 to 25", "Counter 9")
    assert not page.is_visible("#chart .luck")


def test_a_judge_that_raises_costs_the_replay_only_its_chances(visit):
    page = visit(replay_page(bbz.play(BadlyJudged(), ["Random", "Random"])), "#end")
    assert page.is_visible("#story .end")
    assert not page.is_visible("#chart")


def test_a_seat_that_has_forfeited_has_no_chance_though_the_judge_knows_nothing_of_it():
    bots = [("Steady", Racer), ("Quitter", lambda: Racer(gives_up=0)), ("Steady", Racer)]
    referee = Referee(Race(players=3), GameContext(1), bots)
    referee.play()
    data, _ = replay_contents(BaseRecord._of(referee))
    before, after = data["chances"][:2], data["chances"][2:]
    assert all(row[1] > 0 for row in before)
    assert {row[1] for row in after} == {0}
    assert [sum(row) for row in after] == pytest.approx([100] * len(after), abs=0.2)


def test_a_mistake_is_pinned_and_the_coachs_choice_is_drawn_on_the_position_before_it(visit):
    game = bbz.make("boardz", layout="W.../...a", max_turns=4)
    record = bbz.play(game, [scripted("W0 move 0,1"), scripted()])
    advice = Advice(after=0, seat=0, coach="Sage", better=("W0 move 1,0",), loss=0.25)
    page = visit(replay_page(replace(record, _advice=[advice])))
    page.click("#turning-points button:has(.mistake)")
    assert "This loses 25 points of win chance. Sage would play: W0 move 1,0" in text(
        page, ".advice"
    )
    warrior = page.locator(".moves:has(.s0)")
    assert "translate(0px, 1px)" in warrior.get_attribute("style")
    page.keyboard.press("c")
    assert "translate(0px, 0px)" in warrior.get_attribute("style")
    assert page.locator(".suggestion > *").count() == 2, "a ring and an arrow"
    page.click(".advice button")
    assert "translate(0px, 1px)" in warrior.get_attribute("style")
    assert page.locator(".suggestion > *").count() == 0


def test_each_fallen_piece_of_battleboardz_is_put_down_to_what_its_story_says():
    causes = set()
    for seed in range(3):
        record = bbz.play("boardz", ["Greedy", Poisoner], seed=seed)
        told = [one.seen_by(None) for one, _ in record._frames() if one is not None]
        falls = [
            (event.turn, "to poison" in before.split(". ")[-2])
            for event in told
            for before in event.words.split(" falls.")[:-1]
        ]
        lost = list(casualties(record))
        assert sorted(falls) == sorted((one.turn, one.cause == "poison") for one in lost)
        causes |= {one.cause for one in lost}
    assert {"poison", "Archer's attack"} <= causes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("id", "options"), [("battlefield", {"rounds": 60}), ("commander", {"max_rounds": 14})]
)
def test_casualties_are_the_pieces_that_a_seat_once_had_and_has_no_more(id, options):
    record = bbz.play(bbz.make(id, **options), ["Greedy", "Greedy"], seed=3)
    had, lost = [{}, {}], []
    for _, state in record._frames():
        for seat in (0, 1):
            has = {piece.id: piece.kind for piece in state.view(seat).mine}
            lost += [(seat, had[seat][number]) for number in had[seat].keys() - has.keys()]
            had[seat] = has
    assert lost
    assert sorted(lost) == sorted((one.seat, one.kind) for one in casualties(record))


@pytest.mark.slow
@pytest.mark.compiled
def test_the_report_shows_the_habits_once_analysed_and_leads_to_their_steps(project, visit):
    project.bbz("tournament", "Brawler", "Greedy", "--games", 16, "--record", "all", "--out", "out")
    page = visit(project / "out/report.html")
    assert not page.locator("#habits").count()
    page.click("#pieces summary:has-text('Brawler')")
    assert "of 16 games" in text(page, "#pieces [open] summary")
    firsts = page.locator("#pieces [open] td:nth-of-type(2)").all_text_contents()
    assert sum(int(share.rstrip("%")) for share in firsts) == pytest.approx(100, abs=3)

    printed = project.bbz("analyse", "out", "Brawler", "--coach", "Greedy").stdout
    project.bbz("tournament", "Brawler", "Greedy", "--games", 16, "--record", "all", "--out", "out")
    page = visit(project / "out/report.html")
    assert f"1. {text(page, '.habit p')}" in printed
    better = text(page, ".habit kbd:last-of-type")
    page.click(".habit a")
    page.wait_for_selector("#story .advice")
    assert f"Greedy would play: {better}" in text(page, "#story section")
