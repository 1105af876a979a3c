"""`bbz play` with people: names, who starts, help at the prompt, take-over and the browser."""

import json
import os
import re
import shutil
import subprocess
import urllib.request

import pytest
import tiny_games
from project import BBZ, ENVIRONMENT

import battleboardz as bbz
from battleboardz.core.errors import InputError
from battleboardz.model.play_command import PlayCommandSettings
from battleboardz.playing.live_game import LiveGame
from battleboardz.playing.take_over import taken_over

pytestmark = pytest.mark.slow
LAYOUT = {"layout": "WW../..ww"}
STUMBLER = """
    from battleboardz.rulers.boardz import Greedy

    class Stumbler(Greedy):
        def decide(self, state):
            assert state.turn < 5
            return super().decide(state)
"""


def test_a_hotseat_game_has_names_and_help_and_tells_each_event_once(project):
    typed = (
        "hint\nchances\nW0 defend 1\nundo\nW0 attack w1\nW0 defend 1\nw1 defend 1\nsave replay\n"
    )
    flags = ["--first", "bob", "--set", "layout=Ww", "--coach", "Greedy"]
    shown = project.bbz("play", "Ann=human", "Bob=human", *flags, stdin=typed).stdout
    assert "Bob is in seat 0. Ann is in seat 1." in shown
    assert "Bob> Greedy would play: W0 attack w1" in shown
    assert re.search(r"Bob> Bob \d+%, Ann \d+%", shown)
    assert shown.count("(0, 0) attacks") == shown.count("(1, 0) defends") == 1
    assert shown.count("(0, 0) defends") == 2
    assert shown.count("Bob took back an action of turn 1.") == 1
    assert "Ann wins (forfeit)" in shown
    assert shown.endswith("with 1 hint and 1 undo.\n")
    assert '<span id="result">Unfinished</span>' in project.read("game.html")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_real_terminal_edits_lines_and_is_cleared_between_two_hands(project):
    pytest.importorskip("readline")
    shutil.copy(tiny_games.__file__, project.folder)
    ours, theirs = os.openpty()
    command = [*BBZ, "play", "Ann=human", "Bob=human", "--game", "tiny_games.py::Tricks"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = ENVIRONMENT | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=project.folder, env=environment, **streams) as process:
        os.close(theirs)

        def answer(prompt, keys):
            shown = ""
            while prompt not in shown:
                shown += os.read(ours, 4096).decode()
            os.write(ours, keys.encode())
            return shown

        try:
            answer("Ann, press Enter", "\n")
            answer("Ann> ", "ra\t\n")
            assert "It lays the" in answer("hide your screen from Bob", "\n")
            assert "\x1b[2J" in answer("Bob, press Enter", "\n")
            shown = answer("Bob> ", "")
        finally:
            process.kill()
            os.close(ours)
    assert "makes a hidden choice" in shown
    assert "It lays the" not in shown


def test_a_stored_game_is_taken_over_at_any_turn(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.write("stumbler.py", STUMBLER)
    flags = {"set": LAYOUT, "games": 2, "workers": 1, "record": "all", "move_time": 7}
    result = bbz.tournament(["stumbler.py", "Random"], out="out", quiet=True, **flags)
    game_id = next(row["game_id"] for row in project.rows("out/games.csv") if "n 5" in row["fault"])
    record = result.replay(game_id)

    def plan(turn, *bots, **given):
        settings = PlayCommandSettings().update({"turn": turn, "bots": bots, **given})
        return taken_over(settings, given, "out", game_id)

    for turn, names in [(2, ["Stumbler", "human"]), (5, ["human", "Random"])]:
        game = LiveGame(plan(turn))
        game.advance()
        actions = game.so_far().actions
        assert (game.plan.names, game.view(game.mover).turn) == (names, turn)
        assert actions == record.actions[: len(actions)]
        assert (game.can_undo, game.plan.config.limits.move_time) == (False, 7)
    assert plan(2, "Ann=human", "Greedy").names == ["Greedy", "Ann"]
    for words, turn, bots, given in [
        ("--turn up to 5", 6, (), {}),
        ("leave out --seed", 1, (), {"seed": 1}),
        ("needs a `human`", 1, ("Greedy",), {}),
    ]:
        with pytest.raises(InputError, match=words):
            plan(turn, *bots, **given)
    shown = project.bbz("play", "human", "--from", "out", game_id, "--turn", "5").stdout
    assert "Turn 4, seat 1: " in shown
    assert "human forfeits in turn 5" in shown


def test_the_browser_s_address_is_printed_and_exit_ends_the_command(project):
    environment = ENVIRONMENT | {"BROWSER": "true"}  # a browser that opens nothing
    command = [*BBZ, "play", "--browser"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/[\w-]{32}/", address)[1]
            screen = json.load(opener.open(f"{address}screen"))
            assert screen["players"][screen["form"]["seats"][1]["player"]] == "Greedy"
            taken = project.bbz("play", "--browser", "--port", port, status=2)
            assert f"Cannot listen on port {port}" in taken.stderr
            body = json.dumps({"version": screen["version"], "do": "exit"}).encode()
            headers = {"Content-Type": "application/json"}
            opener.open(urllib.request.Request(f"{address}request", body, headers)).close()
            assert process.wait(60) == 0
        finally:
            process.kill()
