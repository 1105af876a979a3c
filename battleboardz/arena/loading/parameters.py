"""A bot's parameters, as data where JSON can hold them and as a pickle where it cannot."""

from typing import Any

from msgspec import structs

from battleboardz.arena.loading.pickling import dumps
from battleboardz.core.faults import normalised
from battleboardz.model.entrants import Entrant


def with_params(entrant: Entrant, params: dict[str, Any]) -> Entrant:
    """The entrant with these parameters in place of its own."""
    data = {key: value if _is_data(value) else _readable(value) for key, value in params.items()}
    pickled = b"" if _is_data(params) else dumps(params, f"The parameters of {entrant.name}", [])
    return structs.replace(entrant, params=data, pickled_params=pickled)


def _is_data(value: Any) -> bool:
    """Whether it comes back from JSON as it was."""
    if type(value) is dict:
        return all(type(key) is str and _is_data(item) for key, item in value.items())
    if type(value) is list:
        return all(map(_is_data, value))
    if type(value) in (int, float):
        return bool(abs(value) < 2**63)
    return value is None or type(value) in (bool, str)


def _readable(value: Any) -> Any:
    """Something for people to read, in place of a parameter that has to be pickled."""
    if getattr(value, "shape", None) == () and _is_data(value.item()):
        return value.item()
    return normalised(repr(value))
