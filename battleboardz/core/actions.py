# compiled
"""The base of the built-in games' actions, and the one action that games share."""

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import freeze


@mypyc_attr(acyclic=True)
class BaseAction:
    """An immutable action. A subclass writes `_arguments`, `__str__` and, with pieces, `_key`."""

    def _arguments(self) -> tuple[object, ...]:
        """What the constructor needs to make this action again."""
        return ()

    def _key(self) -> tuple[object, ...]:
        """What makes two actions the same: whole numbers only, whose hashes never vary."""
        return self._arguments()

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
    """Ends a turn of many orders. Where it is legal, the referee plays it after a ruler's list."""

    def __str__(self) -> str:
        return "end turn"


freeze(EndTurn)
END_TURN: Final = EndTurn()
