"""Finding and loading an OpenSpiel game, and choosing the kind of state that suits it."""

import contextlib
import functools
import importlib
import json
import os
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import pyspiel

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.state import State
from battleboardz.libraries.base import Found, LibraryGame, parameter, unknown_game
from battleboardz.libraries.openspiel import traits
from battleboardz.libraries.openspiel.hidden import HiddenRounds, HiddenTurns
from battleboardz.libraries.openspiel.poker import PokerState
from battleboardz.libraries.openspiel.rounds import RoundsState
from battleboardz.libraries.openspiel.state import NativeRules, OpenSpielState

TYPES = pyspiel.GameType
TRIAL_SECONDS = 60
TRIAL = """
import json, random, sys, pyspiel
try:
    state = pyspiel.load_game(sys.argv[1], json.loads(sys.argv[2])).new_initial_state()
    pick = random.Random(0).choice
    while state.is_chance_node():
        state.apply_action(pick(state.chance_outcomes())[0])
    state.legal_actions(0)
except Exception:
    pass
"""


class OpenSpielGame(LibraryGame):
    """A game of OpenSpiel."""

    _name: ClassVar[str]
    _version = f"OpenSpiel {pyspiel.__version__}"

    def _load(self, arguments: dict[str, Any]) -> int:
        try:
            with _quietly():
                arguments = self._nested(arguments)
                native = pyspiel.load_game(self._name, arguments)
                native.new_initial_state()
        except (RuntimeError, ValueError, IndexError, TypeError, MemoryError) as error:
            needs = f"it without options, which are {', '.join(self._parameters)}"
            given = "these options" if arguments else needs
            raise self._unplayable(f"OpenSpiel refuses {given} ({_words(error)})") from None
        kind, seats = native.get_type(), int(native.num_players())
        if why := _why_unplayable(kind):
            raise self._unplayable(why)
        seeded = traits.seed_parameter(kind, arguments)
        hides = bool(seeded) or kind.information == TYPES.Information.IMPERFECT_INFORMATION
        self._rules = NativeRules(
            native,
            reload=functools.partial(_reseeded, self._name, arguments, seeded) if seeded else None,
            hides_chance=hides,
            hides_actions=hides and self._name not in traits.OPEN_ACTIONS,
            hole_cards=traits.hole_cards(self._name, native.get_parameters()),
            can_clone=not any(name in str(native) for name in traits.BROKEN_CLONES),
        )
        in_rounds = kind.dynamics == TYPES.Dynamics.SIMULTANEOUS
        vars(self).update(
            state_class=_state_class(self._rules, in_rounds),
            rules_version=_files_checksum(arguments),
        )
        is_duel = seats == 2 and kind.utility == TYPES.Utility.ZERO_SUM
        self.rank_by = "outcome" if is_duel and native.max_utility() == 1 else "score"
        if self._name in traits.PARTNERSHIPS and seats == 4:
            self.teams = ((0, 2), (1, 3))
        elif kind.utility == TYPES.Utility.IDENTICAL:
            self.teams = (tuple(range(seats)),)
        return seats

    def _all_actions(self) -> range:
        return range(self._rules.game.num_distinct_actions())

    @classmethod
    def _nested(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Parse the arguments that are games, such as the one of which `misere` is a variant."""
        usual = _registered()[cls._name].parameter_specification
        return {
            name: pyspiel.game_parameters_from_string(value) if usual[name] == {} else value
            for name, value in arguments.items()
        }

    @classmethod
    def _try_elsewhere(cls, options: dict[str, Any]) -> None:
        """Load the game in another process first, since its C++ aborts on some wrong parameters."""
        arguments = cls._arguments(*cls._read(options))
        with contextlib.suppress(RuntimeError), _quietly():  # `_load` reports that
            if arguments and (why := _crash(cls._name, json.dumps(cls._nested(arguments)))):
                raise cls._unplayable(f"with these options OpenSpiel {why}")


def names() -> list[str]:
    """Return the games that load with their defaults and can be played."""
    return [
        name
        for name, kind in _registered().items()
        if kind.default_loadable and not _why_unplayable(kind)
    ]


def find(name: str, own_modules: bool) -> Found:
    """Find a game by its name, which may have parameters in brackets, as in OpenSpiel."""
    short, bracket, _ = name.partition("(")
    short = short.strip().lower()
    if short not in _registered() and short.startswith("python_"):
        with contextlib.suppress(ImportError):
            importlib.import_module("open_spiel.python.games")  # which registers them
        _registered.cache_clear()
    if short not in _registered():
        raise unknown_game("openspiel", short, _registered())
    options = {}
    if bracket:
        try:
            with _quietly():
                options = pyspiel.game_parameters_from_string(name)
        except (RuntimeError, ValueError, IndexError) as error:
            raise InputError(f"OpenSpiel cannot read {shorten(name)}: {_words(error)}.") from None
        del options["name"]
    return Found(_game_class(short), {key.lower(): _flat(one) for key, one in options.items()})


@functools.cache
def _registered() -> dict[str, Any]:
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


@functools.cache
def _game_class(name: str) -> type[OpenSpielGame]:
    kind = _registered()[name]
    usual = dict(kind.parameter_specification)
    players = next((key for key in traits.PLAYERS_PARAMETERS if key in usual), "")
    parameters = [
        _parameter(key, default)
        for key, default in usual.items()
        if key not in (players, traits.SEED_PARAMETER)
    ]
    attributes = {
        "id": f"openspiel:{name}",
        "title": f"{kind.long_name} (OpenSpiel)",
        "__module__": __name__,
        "_name": name,
        "_parameters": dict(parameters),
        "_players_parameter": players,
    }
    return type(name, (OpenSpielGame,), attributes)


def _parameter(name: str, default: Any) -> Any:
    """A game is given as text. So are lists of numbers, and `--set` reads one alone as a number."""
    is_text = isinstance(default, str | dict)
    return parameter(name, default or "", read=str) if is_text else parameter(name, default)


def _flat(value: Any) -> Any:
    return pyspiel.game_parameters_to_string(value) if isinstance(value, dict) else value


def _why_unplayable(kind: Any) -> str:
    if kind.dynamics == TYPES.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has populations and no seats"
    if kind.action_structs_only:
        return "it does not list its actions"
    samples = kind.chance_mode == TYPES.ChanceMode.SAMPLED_STOCHASTIC
    if samples and traits.SEED_PARAMETER not in kind.parameter_specification:
        return "it draws its own chance and takes no seed, so no game could be repeated"
    return ""


def _state_class(rules: NativeRules, in_rounds: bool) -> type[State]:
    if rules.hole_cards:
        return PokerState
    if rules.hides_chance:
        return HiddenRounds if in_rounds else HiddenTurns
    return RoundsState if in_rounds else OpenSpielState


def _reseeded(name: str, arguments: dict[str, Any], key: str, seed: int) -> Any:
    return pyspiel.load_game(name, arguments | {key: seed})


def _files_checksum(arguments: dict[str, Any], checksum: int = 1) -> int:
    """Return a number that changes with the files that the library's C++ reads, unobserved."""
    for name, value in arguments.items():
        if isinstance(value, dict):
            checksum = _files_checksum(value, checksum)
        elif "file" in name and Path(str(value)).is_file():
            checksum = zlib.crc32(Path(value).read_bytes(), checksum)
    return checksum


@functools.lru_cache(maxsize=64)
def _crash(name: str, arguments: str) -> str:
    """Say how a process that loads the game ends, unless it ends well."""
    command = [sys.executable, "-P", "-c", TRIAL, name, arguments]
    try:
        ended = subprocess.run(command, capture_output=True, timeout=TRIAL_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"has not set it up after {TRIAL_SECONDS} seconds"
    last_words = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return "" if ended.returncode == 0 else f"crashes. {last_words}"


def _words(error: Exception) -> str:
    """Return the library's message without the folder in which it was built."""
    text = str(error).strip()
    return shorten(text.rpartition("/")[2] if text.startswith("/") else text, 160)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Silence the library, which also prints each error that it raises."""
    try:
        kept = os.dup(2)
    except OSError:  # there is no standard error
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
