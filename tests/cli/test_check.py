"""`bbz check`, with a bot built for each fault. Every command that it prints is run."""

import re
import shlex
import shutil
import sys
import textwrap

import pytest
from project import REPOSITORY

QUICK = ["--set", "max_turns=12", "--games", "4"]
HEAD = """
import functools, os, random, sys, time
from battleboardz import Ruler
from battleboardz.games.boardz import Attack, Defend, Move

class Bot(Ruler):
    game = "boardz"

    def decide(self, state):
        return state.random_action()

"""


@pytest.fixture
def check(project):
    """Checks a bot with those members, and gives the output."""

    def check(members, *flags, status=1):
        project.write("bot.py", HEAD + textwrap.indent(textwrap.dedent(members), "    "))
        return project.bbz("check", "bot.py", *QUICK, *flags, status=status).stdout

    return check


@pytest.fixture
def again(project):
    """Runs the first command that follows those words, and gives all that it printed."""

    def again(output, after="FAIL"):
        command = re.search(r"See it again: bbz (.*)", output[output.index(after) :])[1]
        done = project.bbz(*shlex.split(command), status=None)
        return done.stdout + done.stderr

    return again


def test_a_sound_bot_passes_and_nothing_is_written(check, project):
    """Global chance and sets of strings are repeatable, and a cache only saves work."""
    output = check(
        """
        seen = set()

        def decide(self, state):
            print("thinking")
            if state.turn not in self.seen:
                self.seen.add(state.turn)
                state.copy()
            return random.choice(list({str(action) for action in state.legal_actions(Defend)}))
        """,
        status=0,
    )
    assert output.startswith("Bot in BattleBoardz: 4 games against Greedy and Random\n")
    assert "Repeatable: 4 games came out the same" in output
    assert output.endswith("Bot passes.\n")
    assert "thinking" not in output
    assert [path.name for path in project.folder.iterdir()] == ["bot.py"]


@pytest.mark.slow
def test_each_crash_is_one_finding_with_its_traceback_and_command(check, again):
    output = check("""
        def decide(self, state):
            if self.seat == 1:
                return {}[self.rng.choice("abcdefgh")]
            return state.random_action() if state.turn < 5 else 1 / 0
    """)
    assert output.count("FAIL  It forfeits 2 of 4 games") == 2
    assert "Game 1, turn 5: decide raised ZeroDivisionError" in output
    assert "else 1 / 0" in output
    assert "ZeroDivisionError" in again(output)
    assert "KeyError" in again(output, "Game 2, turn 2")


@pytest.mark.slow
def test_an_illegal_action_says_why(check, again):
    output = check("def decide(self, state): return Move(state.mine[0], (20, 20))", "--seed", "7")
    assert "cannot move to (20, 20)" in output
    assert "cannot move to (20, 20)" in again(output)


@pytest.mark.slow
def test_skipped_actions_fail_and_strict_shows_them(check, again):
    output = check("""
        def decide(self, state):
            return [Defend(state.mine[0], 2), state.legal_actions(Defend)[0]]
    """)
    assert "FAIL  It has 24 actions skipped, in 4 games" in output
    assert "Bot forfeits in turn 1" in again(output)


def test_an_action_that_only_the_dice_spoil_is_a_note(check, project):
    """Its Warrior strikes twice at a Mage, which a first blow fells sooner or later."""
    project.write("idle.py", HEAD.replace("random_action()", "legal_actions(Defend)[0]"))
    members = """
        def decide(self, state):
            attacks = state.legal_actions(Attack)[:1]
            return attacks * (2 - state.attacks_made) or state.legal_actions(Defend)[0]
    """
    board = ["--set", 'layout="Wm/mm"', "--set", "max_turns=200", "--against", "idle.py"]
    output = check(members, *board, "--only", "1", status=0)
    assert re.search(r"note  It has \d actions? skipped", output)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True: pass", "it ran out of move time in decide"),
        ("os._exit(7)", "its process exited with status 7 in decide"),
        ("sys.exit(7)", "decide raised SystemExit: 7"),
    ],
)
def test_a_bot_that_hangs_or_dies_does_not_bring_the_check_down(check, again, code, cause):
    members = f"def decide(self, state):\n    {code}"
    output = check(members, "--move-time", "0.05", "--games", "1")
    assert f"Game 1, turn 1: {cause}" in output
    assert cause.removeprefix("decide raised ") in again(output)
    if code.startswith("while") and sys.platform != "win32":
        assert f'File "bot.py", line 12, in decide\n          {code}' in output


def test_a_fault_in_finish_is_found_too(check):
    assert "finish raised ZeroDivisionError" in check("def finish(self, state): 1 / 0")


@pytest.mark.slow
def test_data_kept_on_the_class_is_not_repeatable(check, again):
    output = check("""
        seen = []

        def decide(self, state):
            self.seen.append(state.turn)
            actions = state.legal_actions()
            return actions[len(self.seen) % len(actions)]
    """)
    assert "FAIL  It is not repeatable: it keeps data from one game to the next" in output
    assert "keeps data from one game to the next" in again(output)


@pytest.mark.slow
def test_a_crash_that_needs_earlier_games_gets_a_command_that_plays_them(check, again):
    output = check("""
        games = []

        def start(self, state):
            self.games.append(1)
            assert len(self.games) != 3, "the third game"
    """)
    assert "Game 3, turn 1: start raised AssertionError: the third game" in output
    assert "the third game" in again(output)


@pytest.mark.slow
def test_a_search_by_the_clock_is_not_repeatable_even_if_its_moves_agree(check, again):
    output = check("""
        def decide(self, state):
            until = self.time_left() - 0.003
            while self.time_left() > until:
                pass
            return state.legal_actions()[0]
    """)
    assert "FAIL  It is not repeatable: it searches by the clock" in output
    assert "searches by the clock" in again(output)


def test_a_search_until_no_time_is_left_forfeits_and_is_not_repeatable(check):
    members = "def decide(self, state):\n    while self.time_left(): pass"
    output = check(members, "--move-time", "0.02", "--games", "1")
    assert "it ran out of move time" in output
    assert "not repeatable: it searches by the clock" in output


def test_a_glance_at_the_clock_is_only_a_note(check):
    members = "def decide(self, state): return self.time_left() and state.random_action()"
    assert "It reads the clock" in check(members, status=0)


def test_unseeded_chance_is_not_repeatable_and_only_its_owner_is_blamed(check, project):
    output = check("def decide(self, state): return random.Random().choice(state.legal_actions())")
    assert "FAIL  It is not repeatable, even in a new process" in output
    output = project.bbz("check", "Greedy", "--against", "bot.py", *QUICK).stdout
    assert "note  Its opponent, Bot, is not repeatable" in output


@pytest.mark.slow
def test_the_slowest_turn_is_named_and_its_profile_names_the_function(check, again):
    members = """
        def ponder(self):
            until = time.process_time() + 0.3
            while time.process_time() < until:
                pass

        def decide(self, state):
            if state.turn == 6:
                self.ponder()
            return state.legal_actions(Defend)[0]
    """
    output = check(members, "--games", "2", "--move-time", "0.55", status=0)
    assert re.search(r"note  Its slowest turn takes 0\.\d+ s, \d\d% of the 0.55 s limit", output)
    assert "Game 2, turn 6: " in output
    profile = again(output, "slowest")
    assert "Turn 6: seat 1 to move" in profile
    assert re.search(r"(9\d|100)% +\d+% +1 +0\.\d+ s +ponder \(bot.py:12\)", profile)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_program_is_checked_but_not_profiled(project):
    shutil.copy(REPOSITORY / "bots/striker.js", project.folder)
    output = project.bbz("check", "Js=cmd:node striker.js", *QUICK, "--profile").stdout
    assert "No profile" in output
    assert output.endswith("Js passes.\n")


@pytest.mark.slow
def test_the_game_is_taken_from_the_bot(project):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project / "other.py")
    project.write("bots/a.py", HEAD.replace('"boardz"', '"squares"'))
    output = project.bbz("check", "Bot", "--players", "3", "--games", "3").stdout
    assert output.startswith("Bot in Battle Squares: 3 games")
    assert "--game squares --players 3 --only" in output

    project.write("bots/a.py", HEAD.replace('"boardz"', '"orchard"'))
    output = project.bbz("check", "bots/a.py", "--games", "2").stdout
    assert output.startswith("Bot in Orchard: 2 games against Random")


@pytest.mark.parametrize(
    ("source", "bot", "message"),
    [
        ("import nowhere", "bot.py", "bot.py, line 1: ModuleNotFoundError"),
        (HEAD.replace('"boardz"', '"squares"'), "bot.py:depth=1", "parameter of Bot 'depth'"),
        ("", "Gredy", "Did you mean 'Greedy'?"),
    ],
    ids=["import", "parameter", "name"],
)
def test_a_bot_that_cannot_be_loaded_is_wrong_input(project, source, bot, message):
    project.write("bot.py", source)
    assert message in project.bbz("check", bot, status=2).stderr
