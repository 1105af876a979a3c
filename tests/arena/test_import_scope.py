"""Which modules a bot must have its own copies of."""

import os
import sys
from types import ModuleType

from battleboardz.arena.loading.bot_files import file_origin
from battleboardz.arena.loading.import_scope import ImportScope


def test_a_module_that_joins_a_folder_after_it_was_listed_is_still_claimed(tmp_path, monkeypatch):
    other = ModuleType("tactics")
    other.__file__ = str(tmp_path / "tactics.py")
    (tmp_path / "tactics.py").write_text("DEPTH = 1")
    monkeypatch.setitem(sys.modules, "tactics", other)
    (folder := tmp_path / "bots").mkdir()

    def claimed(changed_at):
        os.utime(folder, (changed_at, changed_at))
        scope = ImportScope(file_origin(folder / "bot.py"))
        scope.claim_names()
        return scope.names

    assert claimed(changed_at=1000) == set()
    (folder / "tactics.py").write_text("DEPTH = 2")
    assert claimed(changed_at=2000) == {"tactics"}
