"""For researchers: recorded values, loading a run, its steps, and drawing in a notebook."""

import pandas as pd
import pytest
from project import Project

import battleboardz as bbz
from battleboardz.games import game_ids
from battleboardz.testing import position

BOT = """
import numpy as np
from battleboardz import Ruler

class Counter(Ruler):
    def decide(self, state):
        self.record(pieces=len(state.mine), half=np.float32(0.5))
        return state.legal_actions()[-1]
"""
RUN = ["tournament", "bot.py", "Random", "--set", "max_turns=4", "--games", "8", "--workers", "1"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("run"))
    project.write("bot.py", BOT)
    project.bbz(*RUN, "--record", "all", "--out", "out")
    (project / "bot.py").unlink()
    return project


def test_recorded_values_are_in_metrics_csv_by_game_seat_and_turn(run):
    """Nobody loses one of its six pieces in two turns."""
    metrics, games = (pd.read_csv(run / f"out/{name}.csv") for name in ("metrics", "games"))
    assert list(metrics) == ["game_id", "seat", "bot", "turn", "key", "value"]
    assert set(metrics.bot) == {"Counter"}
    assert set(zip(metrics.key, metrics.value, strict=True)) == {("pieces", 6), ("half", 0.5)}
    for game in games.itertuples():
        own, seat = metrics[metrics.game_id == game.game_id], int(game.bot_2 == "Counter")
        assert set(own.seat) == {seat}
        assert set(own.turn) == {1 + seat, 3 + seat}


@pytest.mark.parametrize("table", ["standings", "matchups", "games", "metrics"])
def test_a_loaded_table_is_its_csv_file(run, table):
    loaded = pd.DataFrame(getattr(bbz.load(run / "out"), table)).fillna("")
    pd.testing.assert_frame_equal(
        loaded, pd.read_csv(run / f"out/{table}.csv").fillna(""), check_dtype=False
    )


def test_record_all_keeps_every_step_though_the_bot_is_gone(run):
    result = bbz.load(run / "out")
    for game in result.games:
        steps = list(result.replay(game.game_id).steps())
        assert len(steps) == game.decisions
        for seat, view, action in steps:
            assert view.seat == view.to_move == seat
            if (game.bot_1, game.bot_2)[seat] == "Counter":
                assert action == view.legal_actions()[-1]


def test_steps_show_a_seat_no_hidden_card():
    record = bbz.play("squares", ["Greedy", "Greedy"], seed=1)
    view = next(view for _, view, _ in record.steps() if view.rivals[0].equipment_count)
    with pytest.raises(LookupError):
        assert view.rivals[0].equipment


def test_a_value_that_is_no_number_is_refused_by_name():
    class Wordy(bbz.Ruler):
        def decide(self, state):
            self.record(mood="glum")

    with pytest.raises(TypeError, match="mood"):
        bbz.play("boardz", [Wordy, "Random"])


def notebook(*things):
    return f'<!doctype html><meta charset="utf-8">{"".join(one._repr_html_() for one in things)}'


@pytest.mark.parametrize("id", game_ids())
def test_a_game_and_a_seats_view_draw_themselves(visit, id):
    game = bbz.make(id)
    page = visit(notebook(game, game.new(seed=1).playout(turns=3).view(1)))
    for board in page.locator(".board").all():
        assert board.locator(".token").count() >= game.players
    assert page.locator(".board").count() == 2


def test_a_state_shows_its_pieces(visit):
    page = visit(notebook(position("A . m", hp={(2, 0): 7})))
    titles = page.locator(".board .token title").all_text_contents()
    assert [title.split(",")[0] for title in titles] == [
        "Archer A0: 90 of 90 HP",
        "Mage m1: 7 of 80 HP",
    ]


def test_a_result_and_a_record_draw_themselves_each_in_a_frame(visit, run):
    result = bbz.load(run / "out")
    page = visit(notebook(result, result.replay(result.games[0].game_id)))
    report, replay = (page.frame_locator("iframe").nth(number) for number in (0, 1))
    assert "Counter" in report.locator("#standings").inner_text()
    replay.locator("#story section").wait_for()
    replay.locator("#last").click()
    assert replay.locator("#story .end").inner_text() == "A draw (turn limit)"
