"""Each built-in ruler plays exactly as it did in each release."""

import json

import pytest
from release_fixtures import ruler_games
from releases import FOLDER, RELEASES

CASES = [
    pytest.param(*key.split(), games, id=f"{release} {key}")
    for release in RELEASES
    for key, games in json.loads((FOLDER / release / "rulers.json").read_bytes()).items()
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "ruler", "released"), CASES)
def test_a_ruler_plays_the_same_games(game, ruler, released):
    assert ruler_games(game, ruler) == released
