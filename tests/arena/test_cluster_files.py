"""What is done when a bot on a node has found other files than are here. No cluster is started."""

import pytest

from battleboardz.arena.cluster.disk_check import DiskCheck
from battleboardz.arena.cluster.node_client import RunFiles
from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.observations import Observation
from battleboardz.arena.loading.programs import program_entrant


@pytest.fixture
def here(tmp_path):
    (tmp_path / "models").mkdir()
    for name in ("gen1", "gen2", "notes"):
        (tmp_path / "models" / name).write_text(name)
    (tmp_path / "best").symlink_to("models")
    return tmp_path.resolve()


def checked(here, name, question, theirs, sent=()):
    check = DiskCheck({here / one for one in sent})
    check.compare("Ann", str(here), {Observation(name, question).key: theirs})
    return check


@pytest.mark.parametrize(
    ("name", "question", "paths"),
    [
        ("models/gen1", "", {"models/gen1"}),
        ("models/gen1", "kind", {"models/gen1"}),
        ("models/gen9", "kind", set()),
        ("models", "names/gen*", {"models", "models/gen1", "models/gen2"}),
        ("best/gen2", "", {"best", "models/gen2"}),
    ],
)
def test_what_a_bot_missed_is_sent(here, name, question, paths):
    check = checked(here, name, question, "missing")
    assert set(check.to_send) == {here / path for path in paths}
    assert not check.warnings


def test_a_difference_that_sending_has_not_mended_is_never_silent(here):
    with pytest.raises(RunError, match="could not be copied"):
        checked(here, "models/gen1", "kind", "missing", sent=["models/gen1"])
    with pytest.raises(RunError, match=r"reads the st_ctime of .*gen1"):
        checked(here, "models/gen1", "st_ctime", "1.5", sent=["models/gen1"])
    with pytest.raises(RunError, match="by its whole path"):
        checked(here, (here / "models").as_posix(), "names", "missing")
    for name in ("cache", (here / "cache").as_posix()):
        assert "its games may differ" in checked(here, name, "kind", "file").warnings[0]
    assert "starts other processes" in checked(here, ".", "process", "process").warnings[0]
    assert "more files than" in checked(here, ".", "overflow", "overflow").warnings[0]


def test_a_file_edited_here_after_it_was_sent_is_played_as_it_was(here):
    check = checked(here, "models/gen1", "", "an older digest", sent=["models/gen1"])
    assert not check.to_send
    assert not check.warnings


@pytest.mark.parametrize(
    ("table", "is_whole"),
    [({"bot": "cmd:./main"}, False), ({"bot": "cmd:./main", "dir": "models"}, True)],
)
def test_a_program_s_own_folder_is_sent_or_else_the_user_is_warned(
    here, monkeypatch, table, is_whole
):
    monkeypatch.chdir(here)
    for folder in (here, here / "models"):
        (folder / "main").write_text("cat gen$1")
    warnings = []
    files = RunFiles(None, [program_entrant(parse(table))], None, warnings.append).needed_by(0)
    assert (here / "models/gen2" in files) == is_whole
    assert bool(warnings) != is_whole
