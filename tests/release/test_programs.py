"""The examples, bots and tournaments of each release, taken from git, run on the present code."""

import re
import shutil
import subprocess
import tomllib

import pytest
from doc_pages import has_examples, needs_compiled, run_examples
from releases import RELEASES, MissingHistory, export, released_files

from battleboardz import State
from battleboardz.core.build import is_compiled

SHORT_GAMES = {"battlefield": "rounds=40", "commander": "max_rounds=25"}


def cases(pattern, wanted=lambda text: True):
    """Each release's files that match. With no history there is one case, which fails."""
    for release in RELEASES:
        try:
            files = released_files(release)
            paths = [path for path in files if re.fullmatch(pattern, path)]
            paths = [path for path in paths if wanted(files[path].decode())]
        except MissingHistory:
            paths = ["no history"]
        yield from ((release, path) for path in paths)


def exported(release, tmp_path_factory):
    try:
        return export(release, tmp_path_factory.mktemp(release))
    except MissingHistory as error:
        pytest.fail(str(error), pytrace=False)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "path"), list(cases(r".*\.md", has_examples)))
def test_a_released_page_s_examples_run(release, path, project, tmp_path_factory):
    root = exported(release, tmp_path_factory)
    if needs_compiled(root / path) and not is_compiled(State):
        pytest.skip("needs the compiled build: make test-release")
    run_examples(root / path, root, project)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "path"), list(cases(r"tournaments/.*\.toml")))
def test_a_released_tournament_runs_with_no_forfeit(release, path, project, tmp_path_factory):
    root = exported(release, tmp_path_factory)
    settings = tomllib.loads((root / path).read_text(encoding="utf-8"))
    short = ["--set", SHORT_GAMES[settings["game"]]] if settings["game"] in SHORT_GAMES else []
    quick = [*short, "--games", settings.get("players", 2), "--move-time", "none", "--workers", 1]
    project.bbz("tournament", root / path, *quick, "--out", "out", "--fail-on-forfeit")
    standings = project.rows("out/standings.csv")
    assert len(standings) == len(settings["bots"])
    assert all(int(row["games"]) > 0 for row in standings)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "path"), list(cases(r"bots/.*\.py")))
def test_a_released_bot_plays_whole_games(release, path, project, tmp_path_factory):
    bot = exported(release, tmp_path_factory) / path
    game = re.search(r'game = "(\w+)"', bot.read_text(encoding="utf-8"))[1]
    quick = ["--games", 2, "--workers", 1, "--out", "out"]
    project.bbz("tournament", bot, "Greedy", "--game", game, *quick, "--fail-on-forfeit")
    assert len(project.rows("out/games.csv")) == 2


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_clone_without_the_release_is_told_how_to_get_it(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    with pytest.raises(MissingHistory, match=f"{RELEASES[0]}.*git fetch --unshallow"):
        export(RELEASES[0], tmp_path, repository=tmp_path)
