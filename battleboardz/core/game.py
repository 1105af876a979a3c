"""The base of every game: its name, its options, and how to start one."""

import functools
import json
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from battleboardz.core import checks
from battleboardz.core.convert import as_int
from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.plain import plain
from battleboardz.core.state import PUBLIC_FIELDS, State

if TYPE_CHECKING:
    from battleboardz.core.picture import Picture

T = TypeVar("T")

MOST_PLAYERS = 16


class Option(Generic[T]):
    """A setting of a game, declared on its class and set by `--set` or `bbz.make`.

    A value has the default's type, and is among `choices` or from `low` to `high`. With `read`,
    that function checks it instead and gives the JSON data to keep: a file's contents, say. It
    must accept its own result.
    """

    def __init__(
        self,
        default: T,
        help: str = "",
        *,
        choices: Sequence[T] = (),
        low: float | None = None,
        high: float | None = None,
        read: Callable[[Any], T] | None = None,
    ) -> None:
        self.default = default
        self.help = help
        self.choices = choices
        self.low = -math.inf if low is None else low
        self.high = math.inf if high is None else high
        self._read = read

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, game: None, owner: type) -> Self: ...
    @overload
    def __get__(self, game: "Game", owner: type) -> T: ...
    def __get__(self, game: "Game | None", owner: type) -> Self | T:
        return self if game is None else self.default

    def _checked(self, value: Any) -> Any:
        """Return the value to keep, or raise an `InputError` that says what is wrong with it."""
        if self._read is not None:
            return self._read(value)
        name, value, kind = f"The option {self._name}", plain(value), type(self.default)
        if self.low == self.high != value:
            raise checks.wrong_value(name, str(self.low), value)
        if kind is bool:
            checks.boolean(name, value)
        elif kind is str and type(value) is not str:
            raise checks.wrong_value(name, "text", value)
        elif kind is int:
            value = checks.whole_number(name, value, self.low, self.high)
        elif kind is float and value not in (self.low, self.high):  # an end may be infinite
            value = checks.number(name, value, self.low, self.high)
        value = float(value) if kind is float else value
        return checks.one_of(self._name, value, self.choices) if self.choices else value

    def _range(self) -> str:
        """Describe the values that it takes. The text is empty if any of its type will do."""
        if self.choices:
            return ", ".join(map(str, self.choices))
        if self.low == self.high:
            return str(self.low)
        return checks.range_text(self.low, self.high).removeprefix("of ")


class Game:
    """A game with its options chosen. It is immutable, since all its states share it."""

    id: ClassVar[str]
    """What a ruler's `game` names. Defaults to the class's name in lower case."""
    title: ClassVar[str]
    state_class: ClassVar[type[State]]
    rules_version: ClassVar[int] = 1
    """Raised whenever a seed's game changes."""
    default_games: ClassVar[int] = 200
    _menu: ClassVar[bool] = False
    """Whether `legal_actions` is only a selection of the legal actions."""

    players = Option(2, "The number of seats", low=2, high=2)
    _bbz_identity: str

    def __init_subclass__(cls) -> None:
        cls.id = vars(cls).get("id", cls.__name__.lower())
        cls.title = vars(cls).get("title", cls.__name__)
        for name in PUBLIC_FIELDS:
            # Compiled code reads these straight from the instance, past any override.
            for base in getattr(cls, "state_class", State).__mro__:
                if base is not State and name in vars(base):
                    raise TypeError(
                        f"{base.__name__} must not define {name} on the class: "
                        f"assign self.{name} in _setup and _play"
                    )
        if type(seats := vars(cls).get("players")) is int:
            cls.players = Option(seats, Game.players.help, low=seats, high=seats)
            cls.players.__set_name__(cls, "players")

    def __init__(self, **options: Any) -> None:
        declared = self._bbz_declared()
        for name in options.keys() - declared.keys():
            raise unknown(f"{self.id} option", name, declared)
        for name, option in declared.items():
            setattr(self, name, option._checked(options.get(name, option.default)))
        if not 2 <= self.players <= MOST_PLAYERS:
            raise InputError(f"A game has from 2 to {MOST_PLAYERS} players, not {self.players}.")
        self._prepare()
        self._bbz_identity = json.dumps(self.options)

    @property
    def options(self) -> dict[str, Any]:
        """Every option's value, as JSON data."""
        return {name: plain(getattr(self, name)) for name in self._bbz_declared()}

    def new(self, seed: int = 0) -> Any:
        """The true state at the start of the game with that seed."""
        state = self.state_class(self)
        state._bbz_start(as_int(seed, "seed"))
        return state

    def _prepare(self) -> None:
        """Check the options together, raising `ValueError`, and set tables that states share."""

    @staticmethod
    def _picture(state: Any, played: Sequence[Any]) -> "Picture | None":
        """How the state looks just after the actions `played`. Without it, it is shown as text."""
        return None

    def _repr_html_(self) -> str | None:
        page: str | None = self.new()._repr_html_()
        return page

    @classmethod
    def _bbz_position(cls, diagram: str, **details: Any) -> Any:
        """The state that `battleboardz.testing.position` gives."""
        raise InputError(f"{cls.title} has no text diagrams: start from game.new(seed).")

    @classmethod
    def _bbz_declared(cls) -> dict[str, Option[Any]]:
        found = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
        return {name: value for name, value in found.items() if isinstance(value, Option)}

    def _bbz_chosen(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        usual = {
            name: plain(one._checked(one.default)) for name, one in self._bbz_declared().items()
        }
        return {name: value for name, value in self.options.items() if value != usual[name]}

    def __setattr__(self, name: str, value: object) -> None:
        if "_bbz_identity" in vars(self):
            raise AttributeError(f"cannot set {name}: a game is immutable, so make another")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"cannot delete {name}: a game is immutable")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._bbz_identity == self._bbz_identity

    def __hash__(self) -> int:
        return hash(self._bbz_identity)

    def __reduce__(self) -> tuple[object, ...]:
        return _remade, (type(self), self._bbz_identity)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        chosen = (
            f"{name}={shorten(repr(value), 60)}" for name, value in self._bbz_chosen().items()
        )
        return f"{type(self).__name__}({', '.join(chosen)})"


@functools.lru_cache(maxsize=16)
def _remade(cls: type[Game], options: str) -> Game:
    return cls(**json.loads(options))
