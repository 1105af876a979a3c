"""Finding a PettingZoo environment, and checking that it can be played."""

import contextlib
import functools
import importlib
import importlib.metadata
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import pettingzoo
from gymnasium.spaces import Discrete

from battleboardz.core.errors import InputError
from battleboardz.core.faults import describe
from battleboardz.core.plain import plain
from battleboardz.libraries.base import Found, LibraryGame, parameter, unknown_game
from battleboardz.libraries.pettingzoo.states import ParallelState, TurnBasedState

WIN_OR_LOSS = re.compile(r"pettingzoo:classic/(chess|connect_four|go|tictactoe)-")
PLAYERS_PARAMETERS = ("num_players", "players")
CREATORS = ("parallel_env", "env", "raw_env")  # in a round, nobody may hear another's choice


class PettingZooGame(LibraryGame):
    """An environment of PettingZoo."""

    _creators: ClassVar[list[Callable[..., Any]]]
    """The functions that make it, the preferred one first."""

    def _load(self, arguments: dict[str, Any]) -> int:
        self._make, env = self._first_that_works(arguments)
        if not isinstance(env, pettingzoo.AECEnv | pettingzoo.ParallelEnv):
            raise self._unplayable(f"it is a {type(env).__name__}, and no PettingZoo environment")
        self._agents = tuple(getattr(env, "possible_agents", ()))
        if not self._agents:
            raise self._unplayable("it lists no possible_agents, so it has no fixed seats")
        for agent in self._agents:
            if not isinstance(space := env.action_space(agent), Discrete):
                kind = type(space).__name__
                raise self._unplayable(f"its action space is a {kind}, and only Discrete will do")
        if "ansi" in getattr(env, "metadata", {}).get("render_modes", ()) and self._renders():
            self._make = functools.partial(self._make, render_mode="ansi")
        is_parallel = isinstance(env, pettingzoo.ParallelEnv)
        env.close()
        vars(self)["state_class"] = ParallelState if is_parallel else TurnBasedState
        self._hides_actions = not self.id.startswith("pettingzoo:classic/")
        self.rank_by = "outcome" if WIN_OR_LOSS.match(self.id) else "score"
        return len(self._agents)

    def _all_actions(self) -> list[int]:
        with contextlib.closing(self._make()) as env:
            spaces = [env.action_space(agent) for agent in self._agents]
        return sorted({int(one.start) + offset for one in spaces for offset in range(one.n)})

    def _first_that_works(self, arguments: dict[str, Any]) -> tuple[Callable[..., Any], Any]:
        """Make the environment. Many modules offer a `parallel_env` that only refuses."""
        for creator in self._creators:
            make = functools.partial(creator, **arguments)
            try:
                return make, make()
            except Exception as error:
                problem = describe(error)
        raise self._unplayable(f"making it raises {problem}")

    def _renders(self) -> bool:
        return "render_mode" in _signature(self._creators[-1])[0]


def names() -> list[str]:
    return sorted(pettingzoo.aec_registry.keys() | pettingzoo.parallel_registry.keys())


def find(name: str, own_modules: bool) -> Found:
    """Find an environment by its id, or as `module` or `module:function`."""
    id = _registered_id(name)
    if id is None:
        if not own_modules or not re.fullmatch(r"\w+(\.\w+)*(:\w+)?", name):
            raise _unknown(name)
        return Found(_game_class(name, tuple(_creators_in(name)), has_own_module=True), {})
    registries = pettingzoo.parallel_registry, pettingzoo.aec_registry
    specs = [registry[id] for registry in registries if id in registry]
    entry_points = [_entry_point(spec) for spec in specs]
    if entry_points[0].startswith("pettingzoo."):
        creators = tuple(creator for one in entry_points for creator in _creators_in(one, id))
        return Found(_game_class(id, creators, has_own_module=False), {})
    # The user's program has registered it, so the workers know it only by its entry point.
    cycles = {} if specs[0].max_cycles in (None, -1) else {"max_cycles": specs[0].max_cycles}
    return Found(find(entry_points[0], own_modules).cls, cycles | specs[0].kwargs)


def _registered_id(name: str) -> str | None:
    """Return the id that is meant, though its version be left out or it be written as a module."""
    wanted = re.sub(r"_v(\d+)$", r"-v\1", name.removeprefix("pettingzoo.")).replace(".", "/")
    ids = [id for id in names() if wanted in (id, id.rpartition("-v")[0])]
    return max(ids, key=lambda id: (len(id), id), default=None)


def _unknown(name: str) -> InputError:
    return unknown_game("pettingzoo", name, names())


def _entry_point(spec: Any) -> str:
    given = spec.entry_point
    if isinstance(given, str):
        return given
    module, name = getattr(given, "__module__", ""), getattr(given, "__qualname__", "")
    if module == "__main__" or getattr(sys.modules.get(module), name, None) is not given:
        raise InputError(
            f"pettingzoo:{spec.id} cannot be played: workers cannot import its entry point. "
            "Define that at the top of a module of its own."
        )
    return f"{module}:{name}"


def _creators_in(entry_point: str, id: str = "") -> list[Callable[..., Any]]:
    """Import a module, and return the function that is named, or else its usual ones."""
    name, _, function = entry_point.partition(":")
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            module = importlib.import_module(name)
    except Exception as error:
        missing = getattr(error, "name", None) if isinstance(error, ModuleNotFoundError) else None
        if missing and not id and f"{name}.".startswith(f"{missing}."):
            raise _unknown(entry_point) from None
        advice = f' Try: pip install "pettingzoo[{id.partition("/")[0]}]"' if id else ""
        raise InputError(
            f"pettingzoo:{id or name} cannot be imported: {describe(error)}.{advice}"
        ) from None
    wanted = [function] if function else CREATORS
    found = [vars(module)[one] for one in wanted if callable(vars(module).get(one))]
    if not found:
        raise InputError(f"The module {name} has no function {' or '.join(wanted)}.")
    return found


def _signature(creator: Callable[..., Any]) -> tuple[Mapping[str, Any], bool]:
    """Return the creator's parameters with their defaults, and whether it may take others.

    By PettingZoo's custom, a function of `**kwargs` passes them to its module's `raw_env`.
    """
    raw = getattr(sys.modules.get(creator.__module__), "raw_env", creator)
    defaults: dict[str, Any] = {}
    for function in (creator, raw):
        parameters = inspect.signature(function).parameters.values()
        named = [one for one in parameters if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
        defaults = {one.name: one.default for one in named} | defaults
        if all(one.kind is not one.VAR_KEYWORD for one in parameters):
            return defaults, False
    return defaults, True


@functools.cache
def _game_class(
    name: str, creators: tuple[Callable[..., Any], ...], has_own_module: bool
) -> type[PettingZooGame]:
    defaults, takes_any = _signature(creators[-1])
    players = next((key for key in PLAYERS_PARAMETERS if key in defaults), "")
    parameters = [
        _parameter(key, default)
        for key, default in defaults.items()
        if key not in (players, "render_mode")
    ]
    others = _version_of(name) if has_own_module else ""
    attributes = {
        "__module__": __name__,
        "id": f"pettingzoo:{name}",
        "title": f"{name.rpartition('/')[2]} (PettingZoo)",
        "_version": f"PettingZoo {pettingzoo.__version__}{others}",
        "_creators": list(creators),
        "_parameters": dict(parameters),
        "_players_parameter": players,
        "_has_own_module": has_own_module,
        "_takes_any_parameter": takes_any,
    }
    return type(re.sub(r"\W", "_", name), (PettingZooGame,), attributes)


def _parameter(name: str, default: Any) -> Any:
    """A default says little of the type here, so the environment is left to check the value."""
    is_data = isinstance(default, bool | int | float | str | list | tuple)
    return parameter(name, plain(default) if is_data else None, read=plain)


def _version_of(module: str) -> str:
    """Name the installed package that holds the module, if one of that name does."""
    package = re.split("[.:]", module)[0]
    try:
        return f", {package} {importlib.metadata.version(package)}"
    except importlib.metadata.PackageNotFoundError:
        return ""
