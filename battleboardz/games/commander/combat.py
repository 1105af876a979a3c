# compiled
"""The binary dice, and what hits do: shots, templates, scatter, and the fate of passengers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.dice import Dice
from battleboardz.games.commander import words
from battleboardz.games.commander.geometry import Point, direction, snap
from battleboardz.games.commander.numbers import BANG_AREA, BANG_DAMAGE
from battleboardz.games.commander.pieces import OUTSIDE, Piece

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

UNHARMED: Final = "unharmed"
DAMAGED: Final = "damaged"
DESTROYED: Final = "destroyed"


def penetration(damage: int, defence: int) -> float:
    all_alike = 1.0 / (1 << (min(abs(defence - damage), 60) + 1))
    return all_alike if defence >= damage else 1.0 - all_alike


def kill_chance(shots: tuple[int, ...], target: Piece) -> float:
    whole, hurt = (1.0, 0.0) if target._working() else (0.0, 1.0)
    for damage in shots:
        through = penetration(damage, target._defence)
        wounds = whole * through / 2 if damage < target._defence else 0.0
        whole, hurt = whole * (1.0 - through), hurt * (1.0 - through)
        if "grow" in target._stats.skills:
            whole += wounds
        else:
            hurt += wounds
    return 1.0 - whole - hurt


def roll(damage: int, target: Piece, dice: Dice) -> str:
    """Return what a hit does.

    It tosses one coin more than the difference between DAM and DEF. A weak hit needs all to be
    good, and a strong hit only one.
    """
    shortfall = target._defence - damage
    coins = int(dice.below(1 << (abs(shortfall) + 1)))
    if (coins != 0) if shortfall >= 0 else (coins == 0):
        return UNHARMED
    if shortfall <= 0 or not target._working():
        return DESTROYED
    return DAMAGED if dice.below(2) else DESTROYED


def hit(state: State, id: int, damage: int, dice: Dice, rammer: Piece | None = None) -> None:
    target = state._table.find(id)
    if target is not None:
        apply_hit(state, id, damage, roll(damage, target, dice), dice, rammer)


def apply_hit(
    state: State, id: int, damage: int, fate: str, dice: Dice, rammer: Piece | None = None
) -> None:
    target = state._table.find(id)
    if target is None:
        return
    state._hit_count += 1
    grows = fate == DAMAGED and "grow" in target._stats.skills
    infects = rammer is not None and target._stats.organic and "infect" in rammer._stats.skills
    # A rammer's fate is rolled first, and a predator's bang may damage it before that is applied.
    if fate == DAMAGED and not grows and (infects or not target._working()):
        fate = DESTROYED
    if state._bbz_watched:
        words.hit(state, target, damage, UNHARMED if grows else fate)
    if fate == UNHARMED:
        return
    if grows:
        target = target._copy()
        target._shots = (*target._shots, target._shots[0])
        state._edit().put(target)
        state._tell("It grows another tentacle.")
    elif fate == DESTROYED:
        destroy(state, id, damage, dice, rammer)
        if infects and rammer is not None:
            breed(state, rammer, target)
    else:
        mark_damaged(state, id)


def mark_damaged(state: State, id: int) -> None:
    """Mark the piece as damaged. Everybody leaves a damaged building at once."""
    table = state._edit()
    target = table.get(id)._copy()
    target._damaged = True
    table.put(target)
    if target._stats.building:
        evacuate(state, id)


def destroy(state: State, id: int, damage: int, dice: Dice, rammer: Piece | None = None) -> None:
    """Remove the piece. Those inside it take the same hit."""
    table = state._edit()
    target = table.get(id)
    evacuate(state, id)
    table.remove(id)
    for passenger in target._cargo:
        hit(state, passenger, damage, dice, rammer)
    if "bang" in target._stats.skills:
        blast(state, target.pos, BANG_DAMAGE, BANG_AREA, dice)
    if "avenge" in target._stats.skills and dice.below(2):
        state._hands.avenger = target._owner
        state._tell("Another monster stirs.", avenger=target._owner)


def evacuate(state: State, id: int) -> None:
    table = state._edit()
    carrier = table.get(id)
    for inside in carrier._cargo:
        passenger = table.get(inside)._copy()
        place = table.beside(carrier, passenger._r)
        if place is None:
            table.remove(inside)  # the whole table is full
        else:
            if passenger._in_hangar:
                passenger._acted = state._tick()  # it is new, however it got out
            passenger._x, passenger._y = place
            passenger._inside, passenger._in_hangar = OUTSIDE, False
            table.put(passenger)


def breed(state: State, parent: Piece, place: Piece) -> None:
    """Another of the parent's kind appears where a piece stood, or beside one that still does."""
    table = state._table
    at = place.pos if table.fits(place._x, place._y, parent._r) else table.beside(place, parent._r)
    if at is not None:
        state._deploy(state._new(parent._stats, parent._owner, at[0], at[1]))


def blast(state: State, centre: Point, damage: int, area: float, dice: Dice) -> None:
    """Hit the body under the centre with the full DAM, and others in the area with one less."""
    x, y = centre
    if state._bbz_watched:
        words.blast(state, centre, area)
    under = state._table.overlapping(x, y, 0.0)
    for body in state._table.near(x, y, area):
        if not body._is_rock():
            direct = under is not None and under._id == body._id
            hit(state, body._id, damage if direct else damage - 1, dice)


def scatter(state: State, aim: Point, dice: Dice) -> Point:
    """Return where a shot lands: 0 to 3 inches from its aim, in any direction alike."""
    inches = float(int(dice.below(4)))
    while True:
        dx, dy = int(dice.below(2001)) - 1000, int(dice.below(2001)) - 1000
        if 10_000 <= dx * dx + dy * dy <= 1_000_000:
            break
    ux, uy = direction(float(dx), float(dy))
    landing = snap(aim[0] + ux * inches), snap(aim[1] + uy * inches)
    if state._bbz_watched:
        words.scatter(state, int(inches), landing)
    return landing


def shoot(state: State, piece: Piece, targets: list[Piece], dice: Dice) -> None:
    """Fire a volley. All its shots are aimed before the first lands."""
    table, stats = state._table, piece._stats
    origin = table.body(piece)
    blind = [stats.indirect and not table.sees(origin, one, origin._id, one._id) for one in targets]
    for index, target in enumerate(targets):
        damage = piece._shots[index]
        if blind[index]:
            blast(state, scatter(state, target.pos, dice), damage, stats.area, dice)
        elif stats.area > 0.0:
            blast(state, target.pos, damage, stats.area, dice)
        else:
            hit(state, target._id, damage, dice)
