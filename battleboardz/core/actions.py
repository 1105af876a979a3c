# compiled
"""The base of the built-in games' actions, `EndTurn`, and the checksum of a game's actions."""

from typing import Final
from zlib import crc32

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.build import freeze
from battleboardz.core.dice import scramble


@mypyc_attr(acyclic=True)
class BaseAction:
    """This is the base of the built-in games' immutable actions.

    A subclass writes `_arguments`, `__str__` and, if it holds pieces, `_key`.
    """

    def _arguments(self) -> tuple[object, ...]:
        """Return what the constructor needs to make this action again."""
        return ()

    def _key(self) -> tuple[object, ...]:
        """Return what makes two actions the same: whole numbers, whose hashes never vary."""
        return self._arguments()

    def _code(self) -> i64:
        """Return a number for the action's text in a checksum.

        Writing text is slow, so common actions use `pack`.
        """
        return text_code(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BaseAction):
            return False
        return type(other) is type(self) and other._key() == self._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._arguments()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(part) for part in self._arguments()])})"


@mypyc_attr(acyclic=True)
class EndTurn(BaseAction):
    """This action ends a turn of many orders.

    Where it is legal, the referee plays it after a ruler's list.
    """

    def _code(self) -> i64:
        return 0

    def __str__(self) -> str:
        return "end turn"


freeze(EndTurn)
END_TURN: Final = EndTurn()


def pack(kind: i64, first: i64 = 0, second: i64 = 0, third: i64 = 0) -> i64:
    """Return an action's code, from its kind (1 to 7, within its game) and what its text holds."""
    return scramble(scramble(first * 8 + kind, second), third)


def text_code(action: object) -> i64:
    return crc32(str(action).encode("utf-8", "replace"))


MOST_KNOWN: Final = 10_000
_known_codes: Final[dict[object, int]] = {}


def remembered_code(action: object) -> i64:
    """Return the code of an action that is a number or a string, whose text cannot change."""
    code = _known_codes.get(action)
    if code is None:
        if len(_known_codes) >= MOST_KNOWN:
            _known_codes.clear()
        code = _known_codes[action] = text_code(action)
    return code


def checksum(actions: list[object]) -> int:
    """Return a number that tells apart games that ended alike. Stores hold it: never change it."""
    total: i64 = 0
    for action in actions:
        if isinstance(action, BaseAction):
            code = action._code()
        elif type(action) is int or type(action) is str:
            code = remembered_code(action)
        else:
            code = text_code(action)
        total = scramble(total, code)
    return total
