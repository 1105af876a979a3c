"""What was pickled with each release opens whole, and plays on as it did then."""

import json
import pickle
import sys
from pathlib import Path

import pytest
from project import Project
from release_fixtures import (
    GAMES,
    Listener,
    builtin_rulers,
    first_answers,
    game_objects,
    played_on,
    record_facts,
    ruler_instances,
)
from releases import FOLDER, RELEASES

import battleboardz as bbz
from battleboardz.rulers import Random


@pytest.fixture(params=RELEASES)
def release(request, monkeypatch):
    """The release's fixtures, with the user's game ready to import."""
    monkeypatch.syspath_prepend(FOLDER / "project")
    yield Project(FOLDER / request.param)
    sys.modules.pop("purse", None)


def unpickled(release, name):
    return pickle.loads((release / f"pickles/{Path(name).stem}.pickle").read_bytes())


@pytest.mark.parametrize("game", GAMES)
def test_pickled_games_states_records_and_events_equal_those_made_now(release, game):
    old, new = unpickled(release, game), game_objects(game)
    for kind in ("game", "record", "states", "views", "end"):
        assert old[kind] == new[kind]
    for view, fresh in zip(old["views"], new["views"], strict=True):
        assert (str(view), view.to_dict()) == (str(fresh), fresh.to_dict())
        assert view.legal_actions() == fresh.legal_actions()
    assert [action for _, _, action in old["record"].steps()] == new["record"].actions

    assert old["events"]
    for event in old["events"]:  # later events may have more details, and better words
        assert event.words in str(event)
        assert any(
            (event.turn, event.seat, event.action) == (fresh.turn, fresh.seat, fresh.action)
            and event.details.items() <= fresh.details.items()
            for fresh in Listener.events
        )


@pytest.mark.parametrize("game", GAMES)
def test_pickled_states_and_views_play_on_to_the_same_ends(release, game):
    assert (
        played_on(unpickled(release, game)) == json.loads(release.read("pickles/ends.json"))[game]
    )


def test_pickled_rows_keep_their_columns(release):
    objects = unpickled(release, "result")
    for table in ("standings", "matchups", "games", "metrics"):
        assert objects[table]
        for row, old in zip(
            objects[table], release.rows(f"stores/boardz/{table}.csv"), strict=False
        ):
            for column, text in old.items():
                value = getattr(row, column)
                if isinstance(value, float):
                    assert value == pytest.approx(float(text), abs=0.051)  # the file rounds
                else:
                    assert ("" if value is None else str(value)) == text
    assert [(bot.name, bot.parameters) for bot in objects["bots"]] == [
        ("Greedy", {}),
        ("Warlock", {}),
        ("Butterfingers", {}),
    ]


def test_a_pickled_record_keeps_its_forfeit_and_its_log(release):
    record = unpickled(release, "result")["record"]
    assert record_facts(record) in json.loads(release.read("stores/boardz/replays.json")).values()
    assert "dropped it" in record.fault
    assert [action for _, _, action in record.steps()] == record.actions
    assert record._remarks[-1].text == "It is turn 6"
    assert "Butterfingers" in record._repr_html_()


def test_pickled_bots_play(release):
    thrifty, random, *classes = unpickled(release, "bots")
    game = bbz.make("boardz", max_turns=10)
    fresh = [bbz.bot("Greedy", name="Thrifty", mana_price=0.5), Random]
    assert bbz.play(game, [thrifty, random]) == bbz.play(game, fresh)
    assert classes
    for bot in classes:
        assert bot in [bbz.bot(ruler) for ruler in builtin_rulers(bot.bot.game)]


@pytest.mark.slow
def test_pickled_instances_of_built_in_rulers_play_as_new_ones_do(release):
    rulers, searcher = unpickled(release, "rulers")
    fresh = ruler_instances()
    assert rulers
    for (game, name), ruler in rulers.items():
        assert first_answers(game, ruler) == first_answers(game, fresh[game, name]), name
    assert first_answers("boardz", searcher)
