"""The command's own process: closed streams, an early Ctrl-C, and what run.log lets through."""

import os
import re
import signal
import subprocess
import sys

import pytest
from project import BBZ, ENVIRONMENT
from racing import RACE, Track

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and descriptors")


@pytest.fixture
def track(tmp_path):
    return Track(tmp_path)


@posix
@pytest.mark.parametrize("how", ["closed", "broken"])
def test_a_run_that_nobody_listens_to_writes_its_reports(track, how):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*BBZ, "tournament", *RACE, track.bot("Ann"), "Random", "--games", "4", "--workers", "1"],
        cwd=track.folder,
        env=ENVIRONMENT,
        stdout=writer,
        stderr=writer,
        preexec_fn=(lambda: os.closerange(0, 3)) if how == "closed" else None,
    )
    os.close(writer)
    assert (done.returncode, len(track.games)) == (0, 4)


@posix
@pytest.mark.parametrize("module", ["click", "numpy", "jinja2"])
def test_ctrl_c_during_the_imports_gives_no_traceback(track, module):
    script = f"""
        import os, sys

        class Interrupter:
            def find_spec(self, name, path, target=None):
                if name == {module!r}:
                    try:
                        os.kill(os.getpid(), {int(signal.SIGINT)})
                    except KeyboardInterrupt:
                        raise ImportError("as an extension module reports it") from None

        sys.meta_path.insert(0, Interrupter())
        sys.argv[1:] = ["tournament", "--quiet", "--games", "2", "Random", "Random"]
        from battleboardz.cli import main
        main()
        """
    said = track.python(script, status=130).stderr
    assert said.splitlines()[-1].startswith("Interrupted")
    assert "Traceback" not in said


def test_a_tournament_leaves_the_start_method_to_its_caller(track):
    track.python(
        """
        import multiprocessing, battleboardz as bbz
        bbz.tournament(["Random"] * 2, "tiny_games.py::Race", games=2, workers=1, out="out")
        multiprocessing.set_start_method("spawn")
        """
    )


def test_no_bot_can_write_another_s_line_in_the_log(track):
    forged = "2031-01-01 00:00:00,000 ERROR [Random, game g0, turn 1] forged"
    say = "; ".join(f"self.log.info({f'hi{end}{forged}'!r})" for end in "\n\r\x85\u2028\x1b")
    track.race(track.bot("Ann", start=say), "Random")
    assert track.log.count("forged") == 10
    assert not [line for line in track.log.splitlines() if line.startswith("2031")]
    assert not re.search(
        "[\r\x1b]", (track / "out/run.log").read_bytes().decode().replace("\r\n", "")
    )


@pytest.mark.parametrize(
    ("first", "second"), [("compare", "tournament"), ("tournament", "compare")]
)
def test_one_command_does_not_replace_another_s_reports(track, first, second):
    sizes = {"compare": ["--max-games", 2], "tournament": ["--games", 2]}
    words = ["Random", "Random", *RACE, "--workers", 1]
    track.bbz(first, *words, *sizes[first], status=None)
    before = track.read("out/report.html")
    refused = track.bbz(second, *words, *sizes[second], status=2)
    assert f"holds the results of `bbz {first} " in refused.stderr
    assert track.read("out/report.html") == before
