"""The server, asked as the page asks it, and as it should not be."""

import json
import re
import threading
import time

import live_games
import pytest
from live_games import PEOPLE, Vault, served
from team_games import Relay

DUEL = {"layout": "W.w"}
MOVE = "W0 move 1,0"
slow = pytest.mark.slow
UNRULY = """
    import os, pathlib
    from battleboardz import Ruler

    class Unruly(Ruler):
        def decide(self, state):
            turns = state.pieces[0].defending
            print("<b>thinking</b>")
            if turns == 1:
                raise KeyError("no such plan")
            if turns == 3:
                os._exit(7)
            pathlib.Path("hanging").touch()
            while True:
                pass
"""


@pytest.fixture(scope="module")
def duel():
    with served(*PEOPLE, set=DUEL) as client:
        client.start()
        yield client


@pytest.mark.parametrize(
    ("status", "how"),
    [
        (403, {"token": ""}),
        (403, {"token": "a" * 32}),
        (403, {"token": "%C3%A9"}),
        (403, {"Origin": "http://example.test"}),
        (403, {"Origin": "null"}),
        (403, {"Origin": "http://127.0.0.1:1"}),
        (403, {"Host": "example.test"}),
        (415, {"Content-Type": "text/plain"}),
        (413, {"Content-Length": "20000"}),
        (411, {"Content-Length": "-1"}),
    ],
)
def test_a_request_that_is_not_the_page_s_changes_nothing(duel, status, how):
    before = duel.screen
    assert duel.send("POST", "request", duel.body("play", text=MOVE), **how).status == status
    assert duel.screen == before
    if status == 403:
        assert [duel.send("GET", place, **how).status for place in ("", "screen")] == [403, 403]
        assert duel.server.token not in duel.heard[-1]


@pytest.mark.parametrize(
    ("status", "what", "details"),
    [
        (422, "play", {"text": "W0 attack w1"}),
        (422, "play", {"text": "w1 defend 1"}),
        (422, "play", {"text": "\0" * 500}),
        (422, "advance", {}),
        (422, "undo", {}),
        (422, "uncover", {}),
        (422, "follow-hint", {}),
        (422, "start", {}),
        (422, "save-test", {"turn": 99}),
        (400, "save-test", {"turn": -1}),
        (400, "play", {"text": 3}),
        (400, "play", {"seat": 1}),
        (400, "cheat", {}),
    ],
)
def test_an_illegal_request_changes_nothing_and_says_why(duel, status, what, details):
    before = duel.screen
    assert duel.send("POST", "request", duel.body(what, **details)).status == status
    assert json.loads(duel.heard[-1])["error"]
    assert duel.screen == before


def test_it_listens_on_this_machine_alone_and_its_page_may_reach_nothing_else(duel):
    assert duel.server.socket.getsockname()[0] == "127.0.0.1"
    policy = duel.send("GET", "").headers["Content-Security-Policy"]
    for part in ("default-src 'none'", "script-src 'sha256-", "frame-ancestors 'none'"):
        assert part in policy
    assert duel.send("GET", "../../etc/passwd").status == duel.send("GET", "replay").status == 404
    for body in (b"", b"\xff", b"[" * 9000):
        assert duel.send("POST", "request", body).status == 400


def test_a_request_that_is_sent_twice_is_obeyed_once():
    with served(*PEOPLE, game=Relay(letters="AB", players=2)) as client:
        client.start()
        for what, details in (("play", {"text": "1"}), ("play", {"text": "1"}), ("undo", {})):
            body, statuses = client.body(what, **details), []
            threads = [
                threading.Thread(
                    target=lambda body=body, statuses=statuses: statuses.append(
                        client.send("POST", "request", body).status
                    )
                )
                for _ in range(3)
            ]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
            assert sorted(statuses) == [200, 409, 409]
        assert client.screen["turn"] == 2


def test_the_set_up_takes_only_what_it_offered():
    with served(*PEOPLE) as client:
        form = client.screen["form"]
        person, bot = {"name": "", "player": 0}, {"name": "", "player": 1}
        for change, words in [
            ({"options": {"layout": "Ww"}}, "cannot be set here"),
            ({"options": {"size": "huge"}}, "huge"),
            ({"seats": [bot, bot]}, "at least one seat to a person"),
            ({"seats": [person, {"name": "", "player": -1}]}, "no such player"),
            ({"seats": [person]}, "2 seats"),
            ({"first": 2}, "2 seats"),
        ]:
            assert words in client.do("start", form=form | change)["error"]
        seats = [{"name": "A\x1b[2J\nB", "player": 0}, person]
        screen = client.do("start", form=form | {"seats": seats, "first": 1})
        assert screen["names"] == ["Player 2", "A [2J B"]


def gems_in(replies):
    """The seats whose gems are named."""
    return {int(seat) for seat in re.findall(r"gem(\d)", " ".join(replies))}


def test_in_a_hotseat_game_nothing_private_is_sent_until_the_cover_is_lifted():
    with served(*PEOPLE, game=Vault(players=2), coach="Random") as client:
        client.do("start", form=form_of(client))
        for turn in range(5):
            seat = turn % 2
            for what in ("hint", "choices", "chances", "undo", "save-replay", "resign", "play"):
                assert "error" in client.do(what, text=f"bury gem{seat}c" if what == "play" else "")
            assert (client.screen["screen"], gems_in(client.heard)) == ("cover", set())
            client.do("uncover")
            for what in ("hint", "chances", "choices", "save-replay", "save-test"):
                client.do(what)
            client.do("play", text="bury the moon")
            action = client.screen["choices"]["list"][0]["action"]
            assert gems_in(client.heard) == {seat}
            client.heard.clear()
            client.do("play", text=action)


def form_of(client):
    form = client.screen["form"] | {"first": 0}
    client.heard.clear()  # the preview is of an example, which in this game is like any other
    return form


@slow
def test_a_bot_s_log_and_error_wait_until_nothing_is_hidden():
    blabber = f"{live_games.__file__}::Blabber"
    with served("human", blabber, "Bob=human", game=Vault) as client:
        client.do("start", form=form_of(client))
        for seat, letter in [(0, "a"), (2, "a"), (0, "b"), (2, "b"), (0, "c")]:
            client.do("uncover")
            client.do("play", text=f"bury gem{seat}{letter}")
        assert "Blabber forfeits in turn 5: it raised an exception" in client.heard[-1]
        assert 1 not in gems_in(client.heard)
        client.do("uncover")
        end = client.do("play", text="bury gem2c")
        assert end["log"]["lines"][0] == [1, "I hold ['gem1a', 'gem1b', 'gem1c']"]


def test_a_card_in_the_other_hand_of_battle_squares_is_in_no_reply():
    with served(*PEOPLE, game="squares", set={"board": "S" + "R" * 60 + "E"}, seed=3) as client:
        client.start()
        live, checked = client.server.app._game.live, 0
        for turn in range(8):
            client.heard.clear()
            client.do("uncover")
            client.do("choices", text="r")
            own, other = (live.view(seat % 2).me.equipment for seat in (turn, turn + 1))
            heard = " ".join(client.heard)
            assert all(card.name in heard for card in own)
            for card in set(other) - set(own):
                assert not re.search(rf"\b{card.name}\b", heard)
                checked += 1
            client.do("play", text="roll")
        assert checked > 5


def test_rules_that_raise_stop_the_game_without_its_secrets_and_can_be_undone(capsys):
    with served(*PEOPLE, game=Vault(players=2, flaw=1)) as client:
        client.start()
        client.do("uncover")
        client.heard.clear()
        assert client.do("play", text="bury gem0a")["screen"] == "trouble"
        assert "cannot go on" in client.do("play", text="bury gem0b")["error"]
        assert gems_in(client.heard) == set()
        assert "ValueError" in capsys.readouterr().err
        assert client.do("undo")["choices"]["count"] == 3


@slow
def test_a_bot_that_raises_dies_or_hangs_is_reported_and_the_game_can_be_undone(
    project, monkeypatch
):
    monkeypatch.chdir(project.folder)
    project.write("unruly.py", UNRULY)
    with served("human", "unruly.py", set={"layout": "WW.w"}, move_time=0.1) as client:
        client.start()
        for turns, words in [
            (1, "decide raised KeyError: 'no such plan'"),
            (3, "its process exited with status 7"),
            (5, "it ran out of move time"),
        ]:
            screen = client.do("play", text=f"W0 defend {turns}")
            assert screen["result"]["words"] == "Player 1 wins"
            assert f"Unruly forfeits in turn 2: {words}" in screen["story"][-1][3]
            assert screen["log"]["lines"] == [[1, "<b>thinking</b>"]]
            assert client.do("undo")["mover"] == 0


@slow
def test_a_game_can_be_quit_while_a_bot_with_no_limit_hangs(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.write("unruly.py", UNRULY)
    with served("human", "unruly.py", set={"layout": "WW.w"}, move_time="none") as client:
        client.start()
        waiting = threading.Thread(target=client.do, args=["play"], kwargs={"text": "W0 defend 5"})
        waiting.start()
        while waiting.is_alive() and not (project / "hanging").exists():
            time.sleep(0.01)
        assert client.screen["waiting"]
        client.do("quit")
        waiting.join()
        assert client.screen["screen"] == "set-up"
