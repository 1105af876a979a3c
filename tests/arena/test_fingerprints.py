"""The decisions behind reuse, each made in this process: versions, the spot check, the release."""

import ast
import io
import tokenize
from pathlib import Path

import pytest

import battleboardz as bbz
from battleboardz.arena.loading.observations import KIND, PROCESS, Observation
from battleboardz.arena.loading.pickling import dumps, steady_digest
from battleboardz.arena.storage import release
from battleboardz.arena.storage.fingerprints import Fingerprints
from battleboardz.arena.storage.release import PLAYING_PACKAGES, without_prose
from battleboardz.arena.storage.spot_check import SpotCheck, StoredGame
from battleboardz.arena.storage.store import Store
from battleboardz.core.summary import Summary
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import Limits, MatchConfig

CONFIG = MatchConfig(Origin("builtin", member="boardz"), "boardz", {}, Limits(1, 10, None))


class Runs:
    """Runs of one bot in one store, in which only the fingerprints take part."""

    def __init__(self, folder):
        self.folder, self.store, self.warnings = folder, Store(None, writing=True), []

    def start(self):
        self.now = Fingerprints(self.store, CONFIG, 1, fresh=False, warn=self.warnings.append)
        origin = Origin("file", str(self.folder / "ann.py"), "Ann", (str(self.folder),))
        self.now.enrol(0, Entrant("Ann", origin, "ann.py"))
        return self.now.ids[0]

    def observe(self, *observation):
        asked = Observation(*observation)
        self.now.note_files(0, {asked.key: asked.answer(self.folder)})


def test_a_version_holds_while_the_disk_gives_its_answers_and_again_when_it_does(tmp_path):
    runs = Runs(tmp_path)
    first = runs.start()
    runs.observe("w.txt", KIND)
    assert runs.start() == first
    (tmp_path / "w.txt").touch()
    second = runs.start()
    runs.observe("w.txt", KIND)
    (tmp_path / "w.txt").unlink()
    assert runs.start() == first != second
    assert not runs.warnings


def test_a_version_that_saw_two_contents_is_not_reused_for_either(tmp_path):
    runs, versions = Runs(tmp_path), set()
    mixed = runs.start()
    for text in "121":
        (tmp_path / "w.txt").write_text(text)
        runs.observe("w.txt")
    assert runs.warnings == ["w.txt changed while Ann was using it: run again to be sure."]
    for text in "12":
        (tmp_path / "w.txt").write_text(text)
        versions.add(runs.start())
        runs.observe("w.txt")
    assert mixed not in versions


def test_reusing_a_bot_that_starts_processes_is_said(tmp_path):
    runs = Runs(tmp_path)
    first = runs.start()
    runs.observe(".", PROCESS)
    assert not runs.warnings
    assert runs.start() == first
    assert runs.warnings[0].startswith("Ann starts other processes")


def test_a_script_s_class_has_one_digest_until_any_string_in_it_changes():
    def digest_with(model):
        class Bot(bbz.Ruler):
            run_id = model

        return steady_digest(dumps(Bot, "Bot", []))

    assert digest_with("a" * 32) == digest_with("a" * 32) != digest_with("b" * 32)


def summary(checksum, played=(3, 3)):
    return Summary((1, 2), (1, 0), "goal", 6, 6, checksum, played, (0, 0), (0, 0), True, ())


def spot_checked(own, differs=lambda game: False, wild=(), idle_seeds=()):
    """Check bots 0 to 3, who have all met. Every game has read the clock."""
    played = []

    def stored(seats):
        idle = summary(0, played=(0, 0))
        return [StoredGame(n, seats, idle if n in idle_seeds else summary(0)) for n in range(4)]

    def play(games):
        played.extend(games)
        return [
            summary(len(played) if set(wild) & set(game.seats) else int(differs(game)))
            for game in games
        ]

    seatings = [(a, b) for a in range(4) for b in range(4) if a != b]
    return *SpotCheck(own, seatings, stored, play).run(sorted(own)), played


def test_the_spot_check_plays_four_games_in_which_the_bot_moved():
    changed, unchecked, played = spot_checked({0}, idle_seeds=[0])
    assert (changed, unchecked, len(played)) == (set(), set(), 4)
    assert all(0 in game.seats and game.seed != 0 for game in played)


@pytest.mark.parametrize("seed", range(4))
def test_a_change_that_shows_in_one_seed_of_four_is_found(seed):
    assert spot_checked({0}, lambda game: game.seed == seed)[:2] == ({0}, set())


@pytest.mark.parametrize("edited", [{0}, {3}, {1, 2}])
def test_every_changed_bot_is_found_and_a_lone_one_costs_no_other_its_games(edited):
    changed, _, _ = spot_checked({0, 1, 2, 3}, lambda game: bool(edited & set(game.seats)))
    assert changed == edited if len(edited) == 1 else changed >= edited


@pytest.mark.parametrize("wild", range(4))
def test_a_bot_that_is_not_repeatable_is_unchecked_and_its_rivals_are_not(wild):
    assert spot_checked({0, 1, 2, 3}, wild=[wild])[:2] == (set(), {wild})


def test_prose_is_no_part_of_the_release_and_code_is():
    code = b'def f():\n    return "#1", """a\n#b"""\n'
    told = (
        b'"""One."""\r\n\r\n# Two\ndef f():\n    """Th"ree\n    """\n'
        b'    return "#1", """a\n#b"""  # it\'s four\n'
    )
    assert without_prose(told) == without_prose(code)
    for old, new in [(b"#1", b"#2"), (b"#b", b"#c"), (b"    return", b"return")]:
        assert without_prose(code.replace(old, new)) != without_prose(code)


def test_a_remembered_release_outlives_neither_an_edit_nor_damage(tmp_path, monkeypatch):
    note, rules = tmp_path / "release.cache", tmp_path / "rules.py"
    monkeypatch.setattr(release, "cache_from_source", lambda file: str(note))

    def digest_of(code):
        rules.write_text(code)
        return release._remembered_digest([str(rules)])

    first = digest_of("HP = 1")
    assert digest_of("HP = 1") == first != digest_of("HP = 2")
    assert digest_of("HP = 1  # few") == first
    note.write_bytes(note.read_bytes()[:-1])
    assert digest_of("HP = 1  # few") == first


@pytest.mark.slow
def test_only_comments_and_docstrings_are_taken_from_our_own_code():
    """Python's own parser is the judge. It would catch a long string that begins a line."""

    def words(source, skipped=()):
        tokens = tokenize.tokenize(io.BytesIO(source).readline)
        kept = [t for t in tokens if t.type != tokenize.COMMENT and t.start not in skipped]
        return [word for token in kept for word in token.string.split()]

    for part in PLAYING_PACKAGES:
        for path in Path(bbz.__file__).with_name(part).rglob("*.py"):
            source = path.read_bytes()
            docstrings = {
                (node.lineno, node.col_offset)
                for node in ast.walk(ast.parse(source))
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
                if isinstance(node.value.value, str)
            }
            assert words(without_prose(source) + b"\n") == words(source, docstrings), path
