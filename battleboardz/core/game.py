"""The base of every game: its name, its options, and how to start one."""

import contextlib
import functools
import json
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from battleboardz.core import checks
from battleboardz.core.build import is_compiled
from battleboardz.core.convert import as_int
from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.plain import plain
from battleboardz.core.reserved import LATER_NAMES, method_names, refuse_hiding
from battleboardz.core.state import METHODS, PUBLIC_FIELDS, State
from battleboardz.core.teams import Teams, declared_teams, sides_of
from battleboardz.core.unshared import unshared

if TYPE_CHECKING:
    from battleboardz.core.encoder import Encoder
    from battleboardz.core.luck import LuckMeter
    from battleboardz.core.picture import Picture

T = TypeVar("T")

MOST_PLAYERS = 16
RENAME = "The engine uses that name, so give yours another."


class Option(Generic[T]):
    """An option is a setting of a game, declared on its class and set by `--set` or `bbz.make`.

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
        if game is None:
            return self
        if "_bbz_original" not in vars(game):
            return self.default
        # A seat's game copies an option only when it is first read, since few bots read any.
        value: T = unshared(getattr(game._bbz_original, self._name))
        vars(game)[self._name] = value
        return value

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


class ActionCount:
    """This is the number of a game's indices. A game may assign the name for a use of its own."""

    def __get__(self, game: "Game | None", owner: type) -> int:
        if game is None:
            return self  # type: ignore[return-value]
        from battleboardz.core.indices import encoder_of

        return encoder_of(game).count


class Game:
    """A game is a set of rules with its options chosen. It is immutable, as its states share it."""

    id: ClassVar[str]
    """What a ruler's `game` names. Defaults to the class's name in lower case."""
    title: ClassVar[str]
    state_class: ClassVar[type[State]]
    rules_version: ClassVar[int] = 1
    """Raised whenever a seed's game changes."""
    default_games: ClassVar[int] = 200
    rank_by: str = "outcome"
    """What bots are ranked by: `"outcome"`, or their mean `"score"`. `_prepare` may set it."""
    teams: Sequence[Sequence[int]]
    """The seats that win together, such as `((0, 2), (1, 3))`. `_prepare` may set it."""
    _menu: ClassVar[bool] = False
    """Whether `legal_actions` is only a selection of the legal actions."""

    players = Option(2, "The number of seats", low=2, high=2)
    action_count = ActionCount()
    _bbz_teams: Teams = ()
    """The `teams` as checked. The engine reads only these."""
    _bbz_packing: ClassVar[Any] = None
    """A module that packs views and actions for isolated bots, as `games.boardz.packing` does."""
    _bbz_luck_pays: ClassVar[bool] = True
    """Whether taking out the dice's luck saves enough games to be worth its time."""
    _bbz_identity: str
    _bbz_original: "Game"
    """In a seat's copy of a game, the game that it was copied from."""

    def __init_subclass__(cls) -> None:
        _refuse_reserved_names(cls)
        cls.id = vars(cls).get("id", cls.__name__.lower())
        cls._bbz_packing = vars(cls).get("_bbz_packing")  # a subclass may have other states
        cls.title = vars(cls).get("title", cls.__name__)
        if type(seats := vars(cls).get("players")) is int:
            cls.players = Option(seats, Game.players.help, low=seats, high=seats)
            cls.players.__set_name__(cls, "players")

    def __init__(self, **options: Any) -> None:
        declared = self._bbz_declared()
        for name in options.keys() - declared.keys():
            raise unknown(f"{self.id} option", name, declared)
        for name, option in declared.items():
            setattr(self, name, option._checked(options.get(name, option.default)))
        if not 1 <= self.players <= MOST_PLAYERS:
            raise InputError(f"A game has from 1 to {MOST_PLAYERS} players, not {self.players}.")
        self._prepare()
        if "teams" not in declared:  # an option of that name is the game's own
            teams = getattr(self, "teams", ())
            self._bbz_teams = declared_teams(teams, self.players, type(self).__name__)
        refuse_hiding(type(self), vars(self), GAME_METHODS)
        if not isinstance(self._menu, int):
            raise TypeError(f"{type(self).__name__}._menu must be True or False. {RENAME}")
        self._bbz_identity = json.dumps(self.options)

    @property
    def options(self) -> dict[str, Any]:
        """Every option's value, as JSON data."""
        return {name: plain(getattr(self, name)) for name in self._bbz_declared()}

    def new(self, seed: int = 0) -> Any:
        """Return the true state at the start of the game with that seed."""
        state = self.state_class(self)
        state._bbz_start(as_int(seed, "seed"))
        return state

    def _prepare(self) -> None:
        """Check the options together, raising `ValueError`, and set tables that states share."""

    @staticmethod
    def _picture(state: Any, played: Sequence[Any]) -> "Picture | None":
        """Draw the state just after the actions `played`. Without this, it is shown as text."""
        return None

    def _repr_html_(self) -> str | None:
        page: str | None = self.new()._repr_html_()
        return page

    @classmethod
    def _bbz_position(cls, diagram: str, **details: Any) -> Any:
        """Return the state that `battleboardz.testing.position` gives."""
        raise InputError(f"{cls.title} has no text diagrams: start from game.new(seed).")

    @staticmethod
    def _bbz_passes(action: Any) -> bool:
        """Whether the action is mostly a way to end a turn, which its other actions then name."""
        return False

    @staticmethod
    def _bbz_whose_turn(state: Any) -> int:
        """Return the seat whose turn it is, though another may have the move to reply to it."""
        seat: int = state.to_move
        return seat

    @classmethod
    def _bbz_declared(cls) -> dict[str, Option[Any]]:
        found = _class_attributes(cls)
        return {name: value for name, value in found.items() if isinstance(value, Option)}

    def _bbz_encoder(self) -> "Encoder":
        """Make what numbers the actions. By default that needs the game's `_all_actions`."""
        from battleboardz.core.indices import listed_encoder

        return listed_encoder(self)

    def _bbz_sides(self) -> Teams:
        """Return the seats that each entrant fills: a team's, or else one."""
        return sides_of(self._bbz_teams, self.players)

    def _bbz_rank_by(self) -> str:
        """Return how bots are ranked. An option that is named `rank_by` is the game's own."""
        by_score = isinstance(self.rank_by, str) and self.rank_by == "score"
        is_declared = by_score and "rank_by" not in self._bbz_declared()
        return "score" if is_declared or len(self._bbz_sides()) == 1 else "outcome"

    def _bbz_luck_meter(self, seed: int) -> "LuckMeter":
        """Return what measures the luck of that seed's game."""
        from battleboardz.core.luck import FreshRollMeter

        return FreshRollMeter(self, seed)

    def _bbz_chosen(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        usual = {
            name: plain(one._checked(one.default)) for name, one in self._bbz_declared().items()
        }
        return {name: value for name, value in self.options.items() if value != usual[name]}

    def _bbz_for_seats(self) -> list[Self]:
        """Return a game for each seat's views, so that no bot can edit the referee's tables."""
        if self._bbz_template is None:
            return [self] * self.players
        return [self._bbz_own_copy() for _ in range(self.players)]

    def _bbz_own_copy(self) -> Self:
        """Return an equal game that shares no public attribute that can be changed."""
        if self._bbz_template is None:
            return self
        shared, tables, flat = self._bbz_template
        twin = object.__new__(type(self))
        vars(twin).update(shared)
        for name, table in tables.items():
            vars(twin)[name] = unshared(table, flat)
        return twin

    @functools.cached_property
    def _bbz_template(self) -> tuple[dict[str, Any], dict[str, Any], set[int]] | None:
        """What `_bbz_own_copy` works from, or None if no public attribute can change.

        That is the attributes to share, the tables to copy, and the set that `unshared` fills.
        The tables are kept as they are now, so that one which the rules fill as a cache does not
        make each copy slower than the last.
        """
        inherited = _class_attributes(type(self))
        for name, value in inherited.items():
            if isinstance(value, functools.cached_property) and name != "_bbz_template":
                with contextlib.suppress(Exception):  # it is raised again for whoever reads it
                    getattr(self, name)
        constants = {name: one for name, one in inherited.items() if not hasattr(one, "__get__")}
        public = {name: one for name, one in (constants | vars(self)).items() if name[0] != "_"}
        copies = {name: unshared(value) for name, value in public.items()}
        changeable = {name for name in public if copies[name] is not public[name]}
        if not changeable and "_bbz_original" not in vars(self):
            return None
        options = self._bbz_declared()
        shared = {name: value for name, value in vars(self).items() if name not in changeable}
        tables = {name: copies[name] for name in changeable if name not in options}
        return shared | {"_bbz_original": self}, tables, set()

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


GAME_METHODS = method_names(Game)
RESERVED_FOR_GAMES = {*vars(Game), "id", "title", "state_class"} - {"rank_by", *LATER_NAMES}


def _class_attributes(cls: type) -> dict[str, Any]:
    return {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}


def _refuse_reserved_names(cls: type[Game]) -> None:
    """Raise `TypeError` if the game's class or its state's hides one of the engine's names."""
    for name, value in vars(cls).items():
        if isinstance(value, Option) and name != "players" and name in RESERVED_FOR_GAMES:
            raise TypeError(f"{cls.__name__} cannot have an option named {name}. {RENAME}")
    refuse_hiding(cls, vars(cls), GAME_METHODS)
    for base in getattr(cls, "state_class", State).__mro__:
        if base is not State and not is_compiled(base):  # those declare the type of `game`
            refuse_hiding(base, vars(base), METHODS)
            # Compiled code reads these straight from the instance, past any override.
            for name in sorted(vars(base).keys() & PUBLIC_FIELDS):
                raise TypeError(
                    f"{base.__name__} must not define {name} on the class: "
                    f"assign self.{name} in _setup and _play"
                )


def _remade(cls: Any, options: str) -> Game:
    """Return the game that a pickle holds. Pickles name this function, so it must stay here."""
    return _made(cls, options)._bbz_own_copy()


@functools.lru_cache(maxsize=16)
def _made(cls: type[Game], options: str) -> Game:
    return cls(**json.loads(options))
