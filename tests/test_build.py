"""setup.py installs interpreted only where no C compiler works. It builds a tiny engine here."""

import shutil
import sys

import pytest
from project import REPOSITORY

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler named cc"),
]

ENGINE = """
    # compiled
    from mypy_extensions import mypyc_attr

    @mypyc_attr(acyclic=True, free_list_len=1)
    class Link:
        def __init__(self, rest: "Link | None") -> None:
            self.rest = rest

    def trusted_link(rest: Link | None) -> Link:
        return Link(rest)
"""
STATE = """
    # compiled
    from mypy_extensions import mypyc_attr

    @mypyc_attr(allow_interpreted_subclasses=True)
    class State:
        def __init__(self, game: object) -> None:
            self.game = game
            self._bbz_notes: list[str] | None = None

        def _tell(self, words: str) -> None:
            pass
"""
ENGINE_FAILED = "A C compiler works, but the engine did not build"


def build(project, source=ENGINE, status=0, **env):
    """What setup.py printed, and the names of the binaries that it built."""
    shutil.copy(REPOSITORY / "setup.py", project.folder)
    shutil.copytree(REPOSITORY / "engine_build", project / "engine_build", dirs_exist_ok=True)
    project.write("battleboardz/__init__.py", "")
    project.write("battleboardz/core/__init__.py", "")
    for name in ("build.py", "intrinsics.py", "row.py"):
        shutil.copy(REPOSITORY / "battleboardz/core" / name, project / "battleboardz/core")
    project.write("battleboardz/core/state.py", STATE)
    project.write("battleboardz/links.py", source)
    command = [sys.executable, "setup.py", "--quiet", "build", "--build-lib", "built"]
    usual = {"BBZ_COMPILE": "", "BBZ_BUILD_CACHE": str(project / "cache")}
    done = project.run(*command, status=status, env=usual | env)
    return done.stdout + done.stderr, [path.name for path in (project / "built").rglob("*.so")]


@pytest.mark.parametrize("broken", [{"CC": "false"}, {"CC": "no-such-cc"}, {"LDSHARED": "false"}])
def test_with_no_working_compiler_the_install_is_interpreted(project, broken):
    printed, binaries = build(project, **broken)
    assert "installing interpreted" in printed
    assert not binaries


def test_a_missing_compiler_is_an_error_where_compiling_was_asked_for(project):
    printed, _ = build(project, status=1, CC="false", BBZ_COMPILE="1")
    assert "no C compiler works" in printed


def test_source_that_mypyc_refuses_stops_the_install(project):
    printed, _ = build(project, "# compiled\nnumber: int = 'text'\n", status=1)
    assert "links.py:2" in printed
    assert f"{ENGINE_FAILED}: mypyc refused the source" in printed
    assert "BBZ_COMPILE=0" in printed


def test_an_error_in_the_generated_c_stops_the_install(project):
    script = '#!/bin/sh\ncase "$*" in *probe*) exec cc "$@";; esac\necho "bad C" >&2; exit 1\n'
    compiler = project.write("picky-cc", script)
    compiler.chmod(0o755)
    printed, _ = build(project, status=1, CC=str(compiler))
    assert "bad C" in printed
    assert ENGINE_FAILED in printed
    assert "installing interpreted" not in printed


def test_an_edit_that_matches_nothing_stops_the_install(project):
    printed, _ = build(project, ENGINE.replace(", free_list_len=1", ""), status=1)
    assert f"{ENGINE_FAILED}: this edit matched nothing" in printed
    assert "_free_instance" in printed


def test_the_edited_c_builds_and_runs_and_is_compiled_again_only_if_it_changes(project):
    _, binaries = build(project)
    names = sorted(name.split(".")[0] for name in binaries)
    assert names == ["_engine__mypyc", "intrinsics", "links", "row", "state"]
    script = """
        import sys
        sys.path[0] = "built"
        open("built/battleboardz/__init__.py", "w").close()
        from battleboardz import links
        assert links.__file__.endswith(".so")
        for _ in range(3):  # more than the free list holds
            chains = [links.trusted_link(links.Link(None)) for _ in range(3000)]
            assert all(chain.rest.rest is None for chain in chains)
    """
    shutil.copy(project / "battleboardz/core/build.py", project / "built/battleboardz/core")
    project.python(script)

    shutil.rmtree(project / "built")
    project.write("battleboardz/arena/runner.py", "WORKERS = 2")
    project.write("battleboardz/reports/page.css", "p { margin: 0 }")
    printed, again = build(project)
    assert "Translating" not in printed
    assert sorted(again) == sorted(binaries)

    printed, _ = build(project, ENGINE + "    def length() -> int: return 'one'", status=1)
    assert "Incompatible return value" in printed
