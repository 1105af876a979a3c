"""`compare`, `tune` and `check` from Python, on classes that live in no file of their own."""

import json
import pickle

import pytest
from contest import Contest
from tiny_games import Race

import battleboardz as bbz
from battleboardz.model.manifest import Manifest, ManifestBot

QUIETLY = {"workers": 1, "quiet": True}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bidder():
    class Bid(bbz.Ruler):
        game = Contest

        def __init__(self, elo=0, bold=0):
            self.elo = elo + 700 * bold

        def decide(self, state):
            return self.elo

    return Bid


def test_a_comparison_has_the_keys_of_its_json_and_writes_only_with_out(tmp_path, capsys):
    bots = bbz.bot(bidder(), name="New", elo=400), bbz.bot(bidder(), name="Old")
    found = bbz.compare(*bots, Contest, **QUIETLY)
    assert (found.verdict, found.new, found.old, found.out) == ("stronger", "New", "Old", None)
    assert found.elo_low < 400 < found.elo_high
    assert "New is stronger than Old" in str(found)
    assert "New is stronger than Old" in found._repr_html_()
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")

    kept = bbz.compare(*bots, Contest, out="c", json=True, **QUIETLY)
    printed = json.loads(capsys.readouterr().out)
    assert printed == {key: getattr(kept, key) for key in printed}
    assert (printed["games"], printed["out"]) == (found.games, "c")
    assert bbz.load("c").verdict == "stronger"
    assert pickle.loads(pickle.dumps(bbz.load("c"))).standings == bbz.load("c").standings


def test_spsa_turns_a_switch_on(tmp_path):
    bot = bidder()
    sizes = {"trials": 40, "games": 4, "final_games": 20}
    tuned = bbz.tune(bot, {"bold": "0..1"}, Contest, method="spsa", **sizes, **QUIETLY)
    assert (tuned.params["bold"], tuned.out) == (1, None)
    assert "fresh seeds" in tuned._repr_html_()
    assert not list(tmp_path.iterdir())


def test_spsa_tries_the_other_side_of_a_switch_that_starts_on():
    class Timid(bidder()):
        def __init__(self, timid=1):
            self.elo = 700 - 700 * timid

    sizes = {"trials": 40, "games": 4, "final_games": 20}
    tuned = bbz.tune(Timid, {"timid": "0..1"}, Contest, method="spsa", **sizes, **QUIETLY)
    assert tuned.params == {"timid": 0}


@pytest.mark.slow
def test_spsa_gives_up_on_a_bot_that_always_fails():
    class Broken(bidder()):
        def decide(self, state):
            return "nonsense"

    with pytest.raises(RuntimeError, match="failed in all of its first 10 trials"):
        bbz.tune(Broken, {"elo": "0..9"}, Contest, method="spsa", **QUIETLY)


def test_a_list_of_values_is_a_choice():
    tuned = bbz.tune(bidder(), {"elo": [0, 5, 900]}, Contest, games=20, final_games=40, **QUIETLY)
    assert (tuned.params, tuned.trials) == ({"elo": 900}, 3)
    assert tuned.elo_low > 0


def test_a_check_s_findings_come_with_calls_that_show_them_again():
    class Rash(bbz.Ruler):
        game = Race

        def __init__(self, until=0):
            self.until = until

        def decide(self, state):
            return 1 if state.turn < self.until else 1 / 0

    checked = bbz.check(bbz.bot(Rash, until=3), games=2)
    assert not checked.passed
    (failure,) = [one for one in checked.findings if one.level == "FAIL"]
    assert "ZeroDivisionError" in failure.details
    assert "FAIL" in checked._repr_html_()
    with pytest.raises(ZeroDivisionError):
        eval(failure.again, {"bbz": bbz, "Rash": Rash, "Race": Race})
    assert bbz.check(bbz.bot(Rash, until=1000), games=2).passed


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bbz.compare("Random", "Random", format="ladder"), "Unknown setting 'format'"),
        (lambda: bbz.tune("Greedy", {"kill_bonus": (1, 4)}), "give a range as text"),
        (lambda: bbz.tune("Greedy", {}), "at least one parameter"),
        (lambda: bbz.check("Greedy", games=0), "games must be a whole number from 1"),
    ],
)
def test_a_mistake_is_a_value_error_that_names_it(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_result_has_a_row_for_each_seat_and_each_action():
    result = bbz.tournament(["Greedy", "Random"], set={"max_turns": 30}, games=8, **QUIETLY)
    assert ([row.seat for row in result.seats], result.verdict) == ([0, 1], None)
    rows = result.actions()
    assert len(rows) == sum(game.decisions for game in result.games)
    last = result.games[-1]
    own = [row for row in rows if row.game_id == last.game_id]
    assert own == result.actions(last) == result.actions([last.game_id[:9]])
    steps = list(result.replay(last.game_id).steps())
    assert [(row.seat, row.action) for row in own] == [(s, str(action)) for s, _, action in steps]
    assert {row.bot for row in own if row.seat == 0} == {last.bot_1}
    assert any(row.details.get("damage") for row in rows)


@pytest.mark.parametrize(
    ("sentence", "flags", "word"),
    [
        ("A is stronger than B: +9 Elo", "", "stronger"),
        ("A is more than 5 Elo stronger than B: +9 Elo", "--elo0 5", "stronger"),
        ("A is not 20 Elo stronger than B: +1 Elo", "", "not_stronger"),
        ("A is weaker than B: -90 Elo", "", "not_stronger"),
        ("A is weaker than B: -90 Elo", "--not-worse 10", "worse"),
        ("A is weaker than B: -90 Elo", "--elo0 -5 --elo1 0", "worse"),
        ("A is not 10 Elo weaker than B: +1 Elo", "--not-worse 10", "not_worse"),
        ("A and B are the same: they played all 400 games alike.", "", "same"),
        ("It is undecided whether A is stronger than B: +1 Elo", "", "undecided"),
    ],
)
def test_a_verdict_that_the_first_release_stored_as_a_sentence_gets_its_word(sentence, flags, word):
    run = ["0.1.0", f"bbz compare A B {flags}", "", "", None, {}, None, False, False, None]
    manifest = Manifest(*run, [ManifestBot("A", "", {}, "ok")], True, sentence)
    assert (manifest.kind, manifest.verdict_word) == ("compare", word)
