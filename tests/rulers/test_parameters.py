import inspect

import pytest

import battleboardz as bbz
from battleboardz.games import builtin_game, game_ids
from battleboardz.rulers.catalogue import builtin_rulers

NUMBERS = [
    (id, name, parameter)
    for id in game_ids()
    for name, ruler in builtin_rulers(builtin_game(id)).items()
    for parameter, about in inspect.signature(ruler.__init__).parameters.items()
    if about.default is None or isinstance(about.default, int | float)
]


@pytest.mark.parametrize(("game", "ruler", "parameter"), NUMBERS)
@pytest.mark.parametrize("value", ["lots", "-1", "nan"])
def test_a_built_in_ruler_refuses_a_wrong_number_by_name(game, ruler, parameter, value):
    with pytest.raises(ValueError, match=f"{ruler} needs {parameter} to be a number"):
        bbz.play(game, [f"{ruler}:{parameter}={value}", "Random"])
