"""Running a command again plays only what is missing, and never shows a stale game."""

import random
import re
import shutil

import observing
import pytest

pytestmark = pytest.mark.slow

PICK_BY = "return [1, 2, 'roll'][({} + self.rng.randrange(2)) % 3]"


def account(done):
    return re.search(r"^(Reused|Played) .*", done.stderr, re.MULTILINE)[0]


def test_more_games_and_more_bots_add_to_what_is_there(track):
    bots = track.bot("Ann"), "Random"
    assert account(track.race(*bots, games=4)) == "Played 4 games."
    first = track.read("out/games.csv")
    assert account(track.race(*bots, games=4)) == "Reused 4 games and played 0."
    assert track.read("out/games.csv") == first
    said = account(track.race(*bots, games=10))
    assert said == "Reused 4 games and played 6, because they had not been played."
    said = account(track.race(*bots, track.bot("Bob"), games=10))
    assert said == "Reused 10 games and played 20, because Bob is new."
    grown = track.read("out/games.csv")
    said = account(track.race(*bots, "Bob", "--fresh", games=10))
    assert said == "Reused 0 games and played 30, because --fresh was given."
    assert track.read("out/games.csv") == grown


def test_of_four_bots_with_one_edited_three_pairings_are_played(track):
    for number in range(4):
        track.bot(f"Bot{number}")
    track.race("bots", games=4)
    before = track.games
    track.bot("Bot3", "return 2")
    said = account(track.race("bots", games=4))
    assert said == "Reused 12 games and played 12, because Bot3 changed (bot3.py)."
    assert track.stored() == 24 + 12
    changed = [new for old, new in zip(before, track.games, strict=True) if old != new]
    assert changed
    assert all("Bot3" in (game["bot_1"], game["bot_2"]) for game in changed)


@pytest.mark.parametrize(("flags", "ways", "rounds"), [([], 99, 2), (["--isolate"], 3, 1)])
def test_after_any_edits_a_second_run_equals_a_fresh_one(track, flags, ways, rounds):
    """What a bot learns shows only in its metrics, so the spot check cannot help."""
    rng = random.Random(5)
    ways = rng.sample(sorted(observing.WAYS), min(ways, len(observing.WAYS)))
    for way in ways:
        track.bot(f"By_{way}", top=observing.top_of(way), start="self.record(learned=learn())")
        observing.edit(track.folder, way, 1)
    flags = "Random", "bots", "--format", "gauntlet", *flags
    track.race(*flags)
    for _ in range(rounds):
        before = track.read("out/metrics.csv")
        edited = rng.sample(ways, len(ways) * 2 // 3)
        for way in edited:
            observing.edit(track.folder, way, rng.choice([0, 2, 33, 444]))
        reused = int(account(track.race(*flags)).split()[1])
        assert reused >= 2 * (len(ways) - len(edited))
        track.race(*flags, "--fresh", "--out", "fresh")
        assert track.read("out/games.csv") == track.read("fresh/games.csv")
        assert track.read("out/metrics.csv") == track.read("fresh/metrics.csv") != before


def test_a_file_that_is_edited_during_a_run_and_restored_leaves_no_games_to_reuse(track):
    start = """
        self.record(w=int(Path("w.txt").read_text()))
        if "EDIT" in os.environ and self.seat == 1:
            os.system("echo 22 > w.txt")
    """
    bots = track.bot("Ann", start=start), "Random"
    track.write("w.txt", "1")
    done = track.race(*bots, games=4, env={"EDIT": "1"})
    assert "../w.txt changed while Ann was using it" in done.stderr
    track.write("w.txt", "1")
    assert account(track.race(*bots, games=4)).endswith("4, because Ann changed (../w.txt).")


def test_a_file_that_a_script_s_game_reads_is_in_its_fingerprint(track):
    script = """
        import battleboardz as bbz
        from tiny_games import Race
        class Reading(Race.state_class):
            def _play(self, *move):
                open("rule.txt").close()
                super()._play(*move)
        class Own(Race):
            state_class = Reading
        bbz.tournament(["Random", "Random"], Own, games=2, workers=1, out="out")
    """
    said = []
    for text in "112":
        track.write("rule.txt", text)
        said.append(account(track.python(script)))
    assert said[1:] == [
        "Reused 2 games and played 0.",
        "Reused 0 games and played 2, because the game changed (rule.txt).",
    ]


RARELY = "\nif state.turn == 9 and self.rng.random() < 0.3:\n    "
USES = {
    "helpers.py": {"top": "import helpers"},
    "late.py": {"decide": f"{RARELY}import late"},
    "parts/deep.py": {"decide": f"{RARELY}from parts import deep"},
    "weights.txt": {"decide": f"{RARELY}Path(__file__).with_name('weights.txt').read_text()"},
    "../data.txt": {"init": "open('data.txt').close()"},
    "pool.txt": {
        "start": "t = threading.Thread(target=lambda: open('bots/pool.txt')); t.start(); t.join()"
    },
}


def test_editing_a_file_that_a_bot_uses_replays_that_bot_alone(track):
    """No edit changes how the bots play, so only their fingerprints can show it."""
    bots = [track.bot(f"Bot{number}", **how) for number, how in enumerate(USES.values())]
    flags = "Random", *bots, track.bot("Bystander"), "--format", "gauntlet"
    for text in ("# before", "# after"):
        for name in USES:
            track.write(f"bots/{name}", text)
        said = account(track.race(*flags, games=20))
    assert said.startswith("Reused 20 games and played 120: ")
    for number, name in enumerate(USES):
        assert f"20 because Bot{number} changed ({name})" in said


def test_a_file_or_module_that_was_missing_counts_once_it_is_there(track):
    reads = track.bot("Reads", f"{RARELY}open('bots/w.txt')")
    imports = track.bot("Imports", f"{RARELY}import later")
    shadowed = track.bot("Shadowed", top="import shared")
    track.write("shared.py", "")
    flags = "Random", reads, imports, shadowed, "--format", "gauntlet"
    track.race(*flags, games=20)
    for name in ("w.txt", "later.py", "shared.py"):
        track.write(f"bots/{name}", "")
    assert account(track.race(*flags, games=20)).startswith("Reused 0 games")
    assert not any(game["fault"] for game in track.games)


def test_a_bot_s_scratch_files_and_a_move_of_the_project_cost_no_games(track, tmp_path_factory):
    scratch = "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n"
    scratch += "    Path(d, 'x').write_text('x'); Path(d, 'x').read_text()"
    bot = track.bot("Tidy", start=scratch)
    track.race(bot, "Random")
    track.folder = shutil.move(track.folder, tmp_path_factory.mktemp("moved") / "project")
    assert account(track.race(bot, "Random")) == "Reused 2 games and played 0."


def test_undoing_an_edit_or_a_change_of_terms_brings_the_old_games_back(track):
    bots = track.bot("Ann"), "Random"
    track.race(*bots)
    first = track.games
    for terms in (["--set", "goal=9"], ["--move-time", 2]):
        said = account(track.race(*bots, *terms))
        assert said.endswith("2, because the game, its options, the limits or the release changed.")
    track.race(track.bot("Ann", "return 1"), "Random")
    assert account(track.race(track.bot("Ann"), "Random")) == "Reused 2 games and played 0."
    assert track.games == first


def test_another_release_plays_its_own_games(track):
    script = """
        import battleboardz as bbz
        bbz.__version__ += {!r}
        bbz.tournament(["Random", "Random"], "tiny_games.py::Race", games=2, workers=1, out="out")
    """
    track.python(script.format(""))
    assert "or the release changed" in account(track.python(script.format(".1")))
    assert track.stored() == 4


def test_editing_the_game_or_a_file_that_it_reads_replays_all(track):
    rules = track.read("tiny_games.py").replace(
        "[0] * self.players", "[len(open('head start.txt').read().split())] * self.players"
    )
    track.write("tiny_games.py", rules)
    track.write("head start.txt", "a b")
    track.race("Random", "Random")
    assert account(track.race("Random", "Random")).startswith("Reused 2")
    for name, text in [("head start.txt", "c d"), ("tiny_games.py", f"{rules}\n# a note")]:
        track.write(name, text)
        assert account(track.race("Random", "Random")).startswith("Reused 0")


def test_a_change_that_no_file_shows_is_caught_by_playing_a_stored_game(track):
    moody = "self.time_left()\n" + PICK_BY.format("int(os.environ['MOOD'])")
    bots = track.bot("Moody", moody), track.bot("Ann"), "Random"
    track.race(*bots, env={"MOOD": "0"})
    said = account(track.race(*bots, env={"MOOD": "1"}))
    assert said.endswith("played 4, because Moody no longer plays a stored game as it did.")


def test_a_bot_that_is_not_repeatable_keeps_its_games_and_is_not_passed_off(track):
    bot = track.bot("Wild", "return random.SystemRandom().choice([1, 2, 'roll'])")
    long_race = bot, "Random", "--set", "goal=300"  # it can repeat a short game by chance
    track.race(*long_race, games=10)
    done = track.race(*long_race, games=10)
    assert account(done) == "Reused 10 games and played 0."
    assert "The stored games of Wild could not be checked" in done.stderr
    kept, other = track.games[0], track.games[-1]
    assert track.bbz("replay", "out", kept["game_id"]).stdout.count("Turn") >= int(kept["turns"])
    error = track.bbz("replay", "out", other["game_id"], status=3).stderr
    assert "differs from the stored one: one of its bots is not repeatable" in error


def test_a_game_that_differs_only_in_the_order_of_two_actions_is_not_passed_off(track):
    steps = "[1, 2] if 'SWAP' in os.environ else [2, 1]"
    bot = track.bot("Sly", f"return ({steps} + [1] * 200)[state.turn // 2 - 10]")
    track.race(bot, track.bot("Ann", "return 1"), "--set", "goal=60", games=10)
    replay = "replay", "out", track.games[-1]["game_id"]
    assert "Sly wins" in track.bbz(*replay).stdout
    assert "differs from the stored one" in track.bbz(*replay, status=3, env={"SWAP": "1"}).stderr


def test_a_replay_after_an_edit_says_so(track):
    track.race(track.bot("Ann"), "Random", games=10)
    game = track.games[-1]
    assert f"{game['winner']} wins (goal)" in track.bbz("replay", "out", game["game_id"]).stdout
    track.bot("Ann", "return 1")
    assert "Ann has been edited" in track.bbz("replay", "out", game["game_id"], status=3).stderr
    debugged = track.bbz("replay", "out", game["game_id"], "--debug")
    assert "Warning: Played again, this game differs" in debugged.stderr


def test_the_games_of_a_bot_that_reads_its_clock_are_replayed_from_their_actions(track):
    bot = track.bot("Clocked", "return [1, 2][int(self.time_left() * 1e9) % 2]")
    track.race(bot, "Random", games=10)
    (track / bot).unlink()
    game = track.games[-1]
    assert f"{game['winner']} wins (goal)" in track.bbz("replay", "out", game["game_id"]).stdout


@pytest.mark.parametrize("fault", ["time.sleep(600)", "os._exit(1)"])
def test_games_lost_on_time_or_by_a_crash_are_tried_again(track, fault):
    bot = track.bot("Unlucky", f"if state.turn == 1 and 'STORM' in os.environ: {fault}")
    track.race(bot, "Random", "--move-time", 0.1, env={"STORM": "1"})
    said = account(track.race(bot, "Random", "--move-time", 0.1))
    assert said.endswith("played 1, because they were lost on time, on memory or by a crash.")
    assert not any(game["fault"] for game in track.games)


def test_an_edit_during_a_run_changes_nothing_in_it(track):
    """The bot's crashes make new workers, which import it again."""
    edit = "Path(__file__).write_text('broken(')\nif state.turn == 1: os._exit(1)"
    track.race(track.bot("Editor", edit), "Random", games=4)
    assert [game["fault"].endswith("in decide") for game in track.games] == [True, False] * 2
    assert [game["reason"] for game in track.games] == ["forfeit", "goal"] * 2
