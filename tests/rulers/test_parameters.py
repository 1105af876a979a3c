"""Every built-in ruler checks its numbers, and names the one that is wrong."""

import inspect
import math

import pytest

from battleboardz.core.errors import InputError
from battleboardz.games import builtin_game, game_ids
from battleboardz.rulers import battlefield
from battleboardz.rulers.catalogue import builtin_rulers

RULERS = {ruler: None for id in game_ids() for ruler in builtin_rulers(builtin_game(id)).values()}
NUMBERS = [
    pytest.param(ruler, parameter, id=f"{ruler.game} {ruler.name} {parameter}")
    for ruler in RULERS
    for parameter, about in inspect.signature(ruler.__init__).parameters.items()
    if about.default is None or isinstance(about.default, int | float)
]
FROM_ONE = [
    (None, "iterations"),
    ("boardz", "effort"),
    ("boardz", "targets"),
    ("commander", "crowd"),
]


@pytest.mark.parametrize(("ruler", "parameter"), NUMBERS)
def test_a_built_in_ruler_refuses_a_wrong_number_by_name(ruler, parameter):
    least = 1 if (ruler.game, parameter) in FROM_ONE else 0
    wanted = f"{ruler.name}'s {parameter} must be a number of at least {least}"
    for value in ["lots", least - 1, math.nan, -math.inf if parameter == "horizon" else math.inf]:
        with pytest.raises(InputError, match=wanted):
            ruler(**{parameter: value})
    ruler(**{parameter: least})


def test_true_and_false_count_as_one_and_zero():
    settler = battlefield.Settler(reach=True, wary=False)
    assert (settler.reach, settler.wary) == (1, 0)
