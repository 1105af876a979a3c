# compiled
"""The profile of each kind of thing, and the tables that all states of a game share."""

from __future__ import annotations

import re
from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import freeze

WEAPON: Final = re.compile(r"(\d{1,2}(?:\+\d{1,2}){0,11})((?: ?(?:A[123]|I|T)){0,3})", re.ASCII)


@mypyc_attr(acyclic=True)
class Stats:
    """This holds the numbers of a kind of unit, building or module, from a race's file."""

    def __init__(self, race: str, kind: str, category: str, entry: dict[str, Any]) -> None:
        weapon = WEAPON.fullmatch(entry.get("damage", ""))
        shots: list[int] = [int(shot) for shot in weapon[1].split("+")] if weapon else []
        marks: str = weapon[2] if weapon else ""
        self._entry: Final = entry
        self._category: Final = category
        self.race: Final = race
        self.kind: Final = kind
        self.unit: Final = category == "units"
        self.building: Final = category == "buildings"
        self.module: Final = category == "modules"
        self.cost: Final[int] = entry.get("cost", 0)
        self.move: Final = float(entry.get("move", 0))
        self.defence: Final[int] = entry.get("defence", 0)
        self.radius: Final = float(entry.get("radius", 0))
        self.shots: Final[tuple[int, ...]] = tuple(shots)
        self.range: Final = float(entry.get("range", 0))
        self.area: Final = float(marks[marks.index("A") + 1]) if "A" in marks else 0.0
        self.indirect: Final = "I" in marks
        self.turret: Final = "T" in marks
        self.infantry: Final[bool] = entry.get("infantry", False)
        self.organic: Final[bool] = entry.get("organic", False)
        self.wall: Final[bool] = entry.get("wall", False)
        self.skills: Final[tuple[str, ...]] = tuple(entry.get("skills", ()))
        self.load: Final[int] = entry.get("load", 2 * self.defence if self.building else 0)
        self.mines: Final[int] = entry.get("mines", 0)
        self.constructs: Final[int] = entry.get("constructs", 0)
        self.builds: Final[tuple[str, ...]] = tuple(entry.get("builds", ()))
        self.slots: Final[int] = entry.get("slots", 0)
        self.needs: Final[tuple[str, ...]] = tuple(entry.get("needs", ()))
        self._letter: Final[str] = entry.get("letter", kind[:1])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stats):
            return False
        named_alike = other.kind == self.kind and other.race == self.race
        return other is self or (named_alike and other._entry == self._entry)

    def __hash__(self) -> int:
        return name_code(self.kind)

    def __reduce__(self) -> tuple[object, ...]:
        return Stats, (self.race, self.kind, self._category, self._entry)

    def __deepcopy__(self, memo: object) -> Stats:
        return self

    def __repr__(self) -> str:
        values = ", ".join([f"{key}={value!r}" for key, value in self._entry.items()])
        return f"<{self.kind}: {values}>"


def name_code(name: str) -> int:
    """Return a number for the name in a hash, since the hash of text varies between runs."""
    return int.from_bytes(name.encode("utf-8", "replace"), "little")


class Race:
    """A race is the kinds that a side can have, made from the checked contents of its file."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.name: Final[str] = data["name"]
        self.standard: Final[dict[str, int]] = data.get("standard", {})
        self.kinds: Final[dict[str, Stats]] = {}
        for category in ("units", "buildings", "modules"):
            for kind, entry in data.get(category, {}).items():
                self.kinds[kind] = Stats(self.name, kind, category, entry)
        self.units: Final = [stats for stats in self.kinds.values() if stats.unit]
        self.buildings: Final = [stats for stats in self.kinds.values() if stats.building]


class Rules:
    """This holds a game's options, in a form that compiled code reads quickly."""

    def __init__(self, game: Any) -> None:
        self.races: Final = [Race(game.race), Race(game.rival_race or game.race)]
        self.setup: Final[str] = game.setup
        self.resources: Final[int] = game.resources
        self.max_rounds: Final[int] = game.max_rounds
        self.card_round: Final[int] = game.card_round
        self.deck: Final[list[str]] = list(game.deck)

    def kinds_for(self, maker: Stats) -> Race:
        """Return the race whose things a builder or factory makes: its own, whoever holds it."""
        return self.races[0 if maker.race == self.races[0].name else 1]


freeze(Stats)
