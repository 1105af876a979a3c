"""What the adapters share: a game whose options are a library's parameters."""

import difflib
import functools
import json
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.game import MOST_PLAYERS, Game, Option
from battleboardz.core.plain import plain

SPECTATOR = -1
"""A note `only` for this seat reaches the replay, and no bot."""


class LibraryGame(Game):
    """A game of another library. Its adapter makes a subclass for each name that is asked for.

    The parameters are in `options` and are not attributes, since they may have any name.
    """

    _version: ClassVar[str]
    """The library and its version, which are part of a stored game's key."""
    _parameters: ClassVar[dict[str, Option[Any]]]
    """By their names in lower case, as `--set` gives them."""
    _players_parameter: ClassVar[str] = ""
    """The parameter that `--players` sets."""
    _has_own_module: ClassVar[bool] = False
    """Whether its rules are in a module that is not the library's."""
    _takes_any_parameter: ClassVar[bool] = False

    players = Option(2, Game.players.help, low=1, high=MOST_PLAYERS)

    def __init__(self, **options: Any) -> None:
        asked, self._chosen = self._read(options)
        seats = self._load(self._arguments(asked, self._chosen))
        if asked not in (None, seats):
            raise InputError(f"With these options {self.id} has {seats} players, not {asked}.")
        if seats > MOST_PLAYERS:
            raise self._unplayable(f"it has {seats} players, and the most is {MOST_PLAYERS}")
        super().__init__(players=seats)

    @property
    def options(self) -> dict[str, Any]:
        usual = {name: option.default for name, option in self._parameters.items()}
        return {"players": self.players, **plain(usual | self._chosen)}

    def _load(self, arguments: dict[str, Any]) -> int:
        """Load the library's game with those of its arguments, and return its number of seats."""
        raise NotImplementedError

    @classmethod
    def _try_elsewhere(cls, options: dict[str, Any]) -> None:
        """Raise `InputError` if loading the game with a user's options would end the process."""

    @classmethod
    def _read(cls, options: dict[str, Any]) -> tuple[int | None, dict[str, Any]]:
        """Check the options. Return the players, if given, and the parameters that are changed."""
        given = {name.lower(): value for name, value in options.items()}
        players = given.pop("players", None)
        players = given.pop(cls._players_parameter.lower(), players)
        changed = {}
        for name, value in sorted(given.items()):
            option = cls._parameters.get(name)
            if option is None and not cls._takes_any_parameter:
                raise unknown(f"{cls.id} option", name, ["players", *cls._parameters])
            value = plain(value) if option is None else option._checked(value)
            if option is None or value != option.default:
                changed[name] = value
        return None if players is None else LibraryGame.players._checked(players), changed

    @classmethod
    def _arguments(cls, players: int | None, changed: dict[str, Any]) -> dict[str, Any]:
        """Return what `_read` gave, under the library's own names."""
        names = {key: option._name for key, option in cls._parameters.items()}
        arguments = {names.get(key, key): value for key, value in changed.items()}
        if players is not None and cls._players_parameter:
            arguments[cls._players_parameter] = players
        return arguments

    @classmethod
    def _unplayable(cls, why: str) -> InputError:
        return InputError(f"{cls.id} cannot be played: {shorten(why, 300).rstrip('.')}.")

    def _listed_options(self) -> dict[str, Option[Any]]:
        """Return the options for `bbz list`."""
        seats = {} if self._players_parameter else {"low": self.players, "high": self.players}
        return (
            dict([parameter("players", self.players, help=Game.players.help, **seats)])
            | self._parameters
        )

    def _bbz_chosen(self) -> dict[str, Any]:
        return ({"players": self.players} if self._players_parameter else {}) | self._chosen

    def __reduce__(self) -> tuple[object, ...]:
        return _remade, (self.id, self._bbz_identity)

    def __repr__(self) -> str:
        pairs = [f"{key}={shorten(repr(value), 60)}" for key, value in self._bbz_chosen().items()]
        return f"bbz.make({', '.join([repr(self.id), *pairs])})"


class Found(NamedTuple):
    """What a name stands for: a game's class, and the options that the name itself sets."""

    cls: type[LibraryGame]
    options: dict[str, Any]


def unknown_game(prefix: str, name: str, names: Iterable[str]) -> InputError:
    """Return the error for a name that the library does not know, with the nearest one."""
    known = list(names)
    near = difflib.get_close_matches(name, known, n=1) or [one for one in known if name in one]
    advice = f"Did you mean '{prefix}:{near[0]}'?" if near else f"See: bbz list --game {prefix}"
    return InputError(f"Unknown game {shorten(repr(f'{prefix}:{name}'))}. {advice}")


def parameter(name: str, default: Any, **checks: Any) -> tuple[str, Option[Any]]:
    """Return an entry of `LibraryGame._parameters`."""
    option = Option(default, **checks)
    option.__set_name__(LibraryGame, name)
    return name.lower(), option


@functools.lru_cache(maxsize=16)
def _remade(id: str, options: str) -> LibraryGame:
    """Return the game that a pickle holds. Pickles name this function, so it must stay here."""
    from battleboardz.libraries import library_game

    return library_game(id).cls(**json.loads(options))
