"""`bbz play`, `bbz list` and `bbz --version`."""

import pytest
from project import REPOSITORY

import battleboardz
from battleboardz.core.build import is_compiled

DUEL = ["--set", "layout=Ww", "--set", "max_turns=3"]
SPELLER = """
    from battleboardz import Ruler

    class Speller(Ruler):
        '''Spells things out.'''

        def decide(self, state):
            self.log.info("".join(set("abcdefghijklmnop")))
            return state.mine[state.turn]
"""


def test_the_version_names_the_build(project):
    build = "compiled" if is_compiled(battleboardz.State) else "interpreted"
    assert project.bbz("--version").stdout == f"bbz {battleboardz.__version__} {build}\n"


def test_list_shows_games_options_and_bots(project):
    project.write("bots/speller.py", SPELLER)
    shown = project.bbz("list").stdout
    for text in ("boardz: ", "battlefield: ", "squares: ", "normal, king", "Spells things out."):
        assert text in shown
    assert "battlefield" not in project.bbz("list", "--game", "squares").stdout


def test_an_empty_seat_goes_to_greedy_and_every_board_is_shown_on_request(project):
    shown = project.bbz("play", "Random", *DUEL, "--boards").stdout
    assert "Random in seat 0, Greedy in seat 1" in shown
    assert "Turn 2: seat 1 to move" in shown
    assert "A draw (turn_limit)" in shown


def test_a_human_is_helped_corrected_and_obeyed(project):
    typed = "? attack\nW0 move 1,0\nW0 defend 1\nW0 defend 1\n"
    shown = project.bbz("play", "human", "Random", *DUEL, stdin=typed).stdout
    # It lands 75% x 80% of the time, for 10 to 24 less a Def of 2, or for a critical 25.
    assert "Seat 0> W0 attack w1  [9.4 damage, 0% to kill]\n" in shown
    assert "No: the Warrior at (0, 0) cannot move" in shown
    assert "Turn 3, seat 0: The Warrior at (0, 0) defends" in shown
    assert "A draw (turn_limit)" in shown


@pytest.mark.parametrize("leaving", ["", "Exit\nW0 defend 9\n"])
def test_a_human_who_leaves_forfeits(project, leaving):
    shown = project.bbz("play", "human", *DUEL, stdin=f"help\n{leaving}").stdout
    assert "Seat 0> Type an action" in shown
    assert "Greedy wins (forfeit)" in shown


def test_a_bot_that_raises_forfeits_with_its_own_frames_after_what_led_up_to_it(project):
    project.write("speller.py", SPELLER)
    shown = project.bbz("play", "Greedy", "speller.py", *DUEL).stdout
    parts = ["(0, 0) attacks", "  | Speller: ", "state.mine[state.turn]", "Greedy wins (forfeit)"]
    assert sorted(parts, key=shown.index) == parts
    assert shown.count('File "') == 1


def test_ctrl_c_in_a_bot_stops_the_command(project):
    project.write("speller.py", SPELLER.replace("return state.", "raise KeyboardInterrupt # "))
    assert "forfeit" not in project.bbz("play", "speller.py", status=130).stdout


@pytest.mark.parametrize("command", ["play", "tournament"])
def test_a_fault_in_the_user_s_game_shows_only_its_own_frames(project, command):
    rules = (REPOSITORY / "tests/support/tiny_games.py").read_text(encoding="utf-8")
    project.write("mine.py", rules.replace("+= steps", "+= stpes"))
    done = project.bbz(command, "Random", "Random", "--game", "mine.py::Race", status=3)
    assert "NameError: name 'stpes' is not defined" in done.stderr
    assert done.stderr.count('File "') == 1


def test_sets_of_strings_keep_their_order(project):
    project.write("speller.py", SPELLER.replace("state.mine[state.turn]", "state.random_action()"))
    first, second = (
        project.bbz("play", "speller.py", *DUEL, env={"PYTHONHASHSEED": seed}).stdout
        for seed in ("1", "2")
    )
    assert "  | Speller: " in first
    assert first == second


def test_a_page_is_never_written_over_a_bot(project):
    before = project.write("speller.py", SPELLER).read_text()
    assert "game.html" in project.bbz("play", "--html", "speller.py", "Greedy", status=2).stderr
    assert project.read("speller.py") == before


def test_the_debugger_does_not_pass_over_a_request_for_a_page(project):
    done = project.bbz("replay", "out", "g1234", "--debug", "--html", "game.html", status=2)
    assert "cannot be used with" in done.stderr
