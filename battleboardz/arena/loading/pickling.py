"""Sending classes that live in a script or a notebook to workers, which cannot import them."""

import functools
import io
import re
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle

from battleboardz.arena.loading.digests import digest
from battleboardz.arena.loading.import_scope import is_installed
from battleboardz.core.errors import InputError

CACHED = type(functools.cache(len))
HEX_STRING = re.compile(rb"\x8c\x20([0-9a-f]{32})")
# cloudpickle tags each class that it sends whole with a random id, a string of this shape.
_class_tags: set[bytes] = set()


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that sends a cached function whole, since its name means nothing in a worker."""

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) is CACHED and _is_local(obj.__module__):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        return super().reducer_override(obj)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_local(module_name: str) -> bool:
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return module_name == "__main__" or (file is not None and not is_installed(file))


def dumps(thing: Any, what: str, owners: list[type]) -> bytes:
    """Pickle `thing`, sending whole all that the user's modules of the `owners` define."""
    names = {owner.__module__ for owner in owners} - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules and _is_local(name)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        file = io.BytesIO()
        Pickler(file).dump(thing)
        tags = getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", {})
        _class_tags.update(tag.encode() for tag in list(tags))
        return file.getvalue()
    except Exception as error:
        raise InputError(
            f"{what} cannot be sent to the workers: {error}. Make such things inside the bot, "
            "or put the bot in a file of its own and pass the file's path."
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def steady_digest(payload: bytes) -> str:
    """A digest of a pickle from `dumps` that is the same in every run of the same script."""
    return digest(
        HEX_STRING.sub(lambda found: b"" if found[1] in _class_tags else found[0], payload)
    )
