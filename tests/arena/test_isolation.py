"""`--isolate`, and the class competition that it is for."""

import pytest

from battleboardz.games import game_ids

pytestmark = pytest.mark.slow

BROKEN = {
    "s03": ("load_error", {"top": "def ("}),
    "s07": ("load_error", {"top": "import a_package_that_is_missing"}),
    "s11": ("load_error", {"top": "input('Your name?')"}),
    "s13": ("load_error", {"top": "os._exit(1)"}),
    "s17": ("withdrawn", {"decide": "return None"}),
    "s19": ("withdrawn", {"decide": "while True: pass"}),
    "s23": ("withdrawn", {"init": "sys.exit()"}),
    "s27": ("ok", {"decide": "if state.turn == 4: print('oops'); 1 / 0"}),
}


def test_every_student_of_a_class_of_30_gets_a_row(track):
    students = [f"s{number:02}" for number in range(30)]
    for student in students[:-1]:
        parts = {"top": "import helpers", "start": f"assert helpers.OWNER == {student!r}"}
        parts |= BROKEN.get(student, ("ok", {}))[1]
        track.bot("MyBot", file=f"class/{student}/bot.py", **parts)
        track.write(f"class/{student}/helpers.py", f"OWNER = {student!r}")
    track.write("class/s29/essay.docx", "the wrong file")
    track.race("class", "--name-by", "folder", "--isolate", "--move-time", 0.2, "--set", "goal=6")
    expected = dict.fromkeys(students, "ok") | {name: BROKEN[name][0] for name in BROKEN}
    rows = track.standings
    assert {name: row["status"] for name, row in rows.items()} == expected | {"s29": "load_error"}
    for name in set(students[:-1]) - BROKEN.keys():
        assert rows[name]["forfeits"] == "0"
        assert int(rows[name]["games"]) >= 2 * 21
        assert rows[name]["elo"]


@pytest.mark.compiled
@pytest.mark.parametrize("game", game_ids())
def test_isolated_bots_play_the_same_games(project, game):
    project.write("bots/mine.py", """
        from battleboardz import Ruler

        class Mine(Ruler):
            heard = 0

            def observe(self, event):
                self.heard += len(str(event))

            def decide(self, state):
                self.record(heard=self.heard)
                action = self.rng.choice(state.legal_actions())
                return (action,) if state.turn > 25 and self.seat else action
    """)  # fmt: skip
    flags = "tournament", "Mine", "Greedy", "--game", game, "--games", 2, "--workers", 1
    project.bbz(*flags, "--out", "shared")
    project.bbz(*flags, "--out", "apart", "--isolate")
    for name in ("games.csv", "metrics.csv"):
        assert project.read(f"apart/{name}") == project.read(f"shared/{name}")


def test_an_isolated_bot_s_process_holds_no_hidden_card(track):
    look = """
        import gc
        hands = [one.hands for one in gc.get_objects() if type(one) is type(state)]
        self.record(seen=any(any(hand[1 - self.seat]) for hand in hands))
        return state.random_action()
    """
    flags = track.bot("Peeker", look), "Random", "--game", "tiny_games.py::Tricks"
    track.race(*flags)
    assert "1" in {row["value"] for row in track.rows("out/metrics.csv")}
    track.race(*flags, "--isolate")
    assert {row["value"] for row in track.rows("out/metrics.csv")} == {"0"}


def test_each_isolated_bot_has_a_memory_limit_of_its_own(track):
    hold = "self.own = b'x' * 70 * 2**20; time.sleep(0.2)"
    track.race(track.bot("Ann", start=hold), track.bot("Bob", start=hold), "--memory", 130,
               "--isolate")  # fmt: skip
    assert [game["fault"] for game in track.games] == ["", ""]
    assert "The worker" not in track.log


def test_what_an_isolated_bot_returns_is_never_unpickled(track):
    top = "class Trick:\n    def __reduce__(self): return open, ('unpickled', 'w')"
    track.race(track.bot("Sly", "return Trick()", top=top), "Random", "--isolate")
    assert all("cannot be played" in game["fault"] for game in track.games)
    assert not (track / "unpickled").exists()
