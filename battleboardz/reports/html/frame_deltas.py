"""A replay stores its pictures as the changes from each one to the next."""

from collections.abc import Hashable
from typing import Any

from battleboardz.core import drawing
from battleboardz.core.picture import Arrow, Key, Line, Picture, Shape, Token

STEPS_IN_A_UNIT = 100
Place = tuple[int, int, int]
GONE = 0


class FrameDeltas:
    """This collects a game's pictures. Each shape has a slot, which holds a look and a position.

    A look is a piece of markup, stored once. The changes are kept as differences, each kind in a
    column of its own, since those compress several times better than the values would.
    """

    def __init__(self) -> None:
        self._looks: list[tuple[Any, ...]] = [(0, "", 0, None)]
        self._look_numbers: dict[Hashable, int] = {}
        self._slots: dict[object, int] = {}
        self._places: list[Place] = []
        self._shapes: set[Shape] = set()
        self._tokens: dict[Key, Token] = {}
        self._land: Any = None
        self._counts: list[int] = []
        self._columns: tuple[list[int], ...] = ([], [], [], [])

    def add(self, picture: Picture) -> None:
        """Stores how the picture differs from the one before it."""
        shapes, before = set(picture.shapes), self._shapes
        # An arrow is drawn anew each time, since the tokens at its ends may have moved.
        fresh = [shape for shape in picture.shapes if shape not in before or type(shape) is Arrow]
        self._tokens.update({shape.key: shape for shape in fresh if type(shape) is Token})
        changes: dict[int, Place] = {}
        for shape in before - shapes:
            slot = self._slot(shape.key if type(shape) is Token else (type(shape), shape))
            changes[slot] = (GONE, *self._places[slot][1:])
        for shape in fresh:
            slot = self._slot(shape.key if type(shape) is Token else (type(shape), shape))
            changes[slot] = self._place(shape, picture)
        self._shapes = shapes
        if picture.land is not None:
            self._add_land(picture.land, changes)
        self._store(changes)

    def data(self) -> dict[str, Any]:
        """Returns the JSON data that the class `Board` in board.js reads."""
        return {
            "unit": STEPS_IN_A_UNIT,
            "looks": self._looks,
            "slots": len(self._places),
            "counts": self._counts,
            "changes": self._columns,
        }

    def _slot(self, key: object) -> int:
        slot = self._slots.get(key)
        if slot is None:
            slot = self._slots[key] = len(self._places)
            self._places.append((GONE, 0, 0))
        return slot

    def _place(self, shape: Shape, picture: Picture) -> Place:
        key: Hashable
        if type(shape) is Token:
            x, y, key = shape.x, shape.y, shape[3:]
        else:
            layer, (x, y) = drawing.layer(shape), drawing.anchor(shape)
            if isinstance(shape, Arrow | Line):
                key = drawing.draw(shape, picture, self._tokens)
            else:
                key = layer, shape[2:]
        look = self._look_numbers.get(key)
        if look is None:
            markup = key if isinstance(key, str) else drawing.draw(shape, picture, self._tokens)
            size, bars = (shape.size, shape.bars) if isinstance(shape, Token) else (0, ())
            value = float(bars[0].value) if bars else None
            look = self._new_look(key, drawing.layer(shape), markup, float(size), value)
        return look, round(x * STEPS_IN_A_UNIT), round(y * STEPS_IN_A_UNIT)

    def _new_look(self, key: Hashable, *look: Any) -> int:
        self._look_numbers[key] = len(self._looks)
        self._looks.append(look)
        return len(self._looks) - 1

    def _add_land(self, grid: Any, changes: dict[int, Place]) -> None:
        import numpy

        land = numpy.array(grid)
        xs, ys = numpy.nonzero(land != (-1 if self._land is None else self._land))
        for x, y, owner in zip(xs.tolist(), ys.tolist(), land[xs, ys].tolist(), strict=True):
            look = GONE if owner < 0 else self._look_numbers.get(owner)
            if look is None:
                look = self._new_look(
                    owner, drawing.LAND_LAYER, drawing.land_square(owner), 0, None
                )
            changes[self._slot((x, y))] = look, x * STEPS_IN_A_UNIT, y * STEPS_IN_A_UNIT
        self._land = land

    def _store(self, changes: dict[int, Place]) -> None:
        slots, looks, xs, ys = self._columns
        last = 0
        for slot in sorted(changes):
            old, new = self._places[slot], changes[slot]
            self._places[slot] = new
            slots.append(slot - last)
            looks.append(new[0] - old[0])
            xs.append(new[1] - old[1])
            ys.append(new[2] - old[2])
            last = slot
        self._counts.append(len(changes))
