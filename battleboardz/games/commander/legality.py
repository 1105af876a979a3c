# compiled
"""The one definition of legal orders. Each `against_` function gives the reason, or ""."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.games.commander import economy, movement
from battleboardz.games.commander.actions import (
    Assist,
    Construct,
    Convert,
    Deed,
    Demolish,
    Detonate,
    Infiltrate,
    Load,
    Mine,
    Move,
    Order,
    Queue,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    Unload,
)
from battleboardz.games.commander.geometry import Disc, Point, direction, in_arc, length, on_table
from battleboardz.games.commander.numbers import EPSILON, LONGEST_QUEUE, NEUTRAL, SLACK
from battleboardz.games.commander.pieces import OUTSIDE, Piece
from battleboardz.games.commander.stats import Stats
from battleboardz.games.commander.table import NOBODY, Table

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

GONE: Final = "it has been destroyed, or was never in this game"
TARGET_GONE: Final = "the target has been destroyed, or was never in this game"
DAMAGED: Final = "it is damaged"
NOT_DAMAGED: Final = "the target is not damaged"
BROKEN_CARRIER: Final = "the target is damaged or unfinished"
NO_SIGHT: Final = "something blocks the line of sight"
IN_THE_WAY: Final = "something else is in the way"
NO_ROOM: Final = "something stands there"
DOOR_BLOCKED: Final = "the factory's door is blocked"
NOT_A_PASSENGER: Final = "it is not a passenger"
INSIDE: Final = "it is inside something"
IN_HANGAR: Final = "a unit in a hangar can only move out, or ram what blocks the door"
NO_CONTACT: Final = "that needs contact, which is a gap of at most 0.5 inches"
OFF_TABLE: Final = "that is not wholly on the table"
NO_MONEY: Final = "the stash is empty"
NO_BUILDING: Final = "nothing is constructed in an army clash"


def against_order(state: State, order: Order) -> str:
    table = state._table
    piece = table.current(order.piece)
    if piece is None:
        return GONE
    if piece._owner != state.to_move:
        return "it is not yours"
    if isinstance(order, Queue):
        return against_queue(state, piece, order.kinds)
    reason = against_acting(state, piece)
    if reason and not (isinstance(order, Repair) and mends_itself(state, piece, order.target._id)):
        return reason
    if isinstance(order, Move):
        return against_move(table, piece, order.to)
    if piece._in_hangar and not isinstance(order, Ram):
        return IN_HANGAR
    if isinstance(order, Shoot):
        return against_shooting(state, piece) or against_volley(table, piece, order._aims(piece))
    if isinstance(order, Deed):
        target = table.current(order.target)
        return TARGET_GONE if target is None else against_deed(state, order, piece, target)
    if isinstance(order, Unload):
        return against_unloading(table, piece, order.to)
    if isinstance(order, Detonate):
        driving = piece._inside != OUTSIDE and piece._inside == state._hands.bomb
        knows = state._hands.player_of("mad_mob") == piece._owner
        return "" if driving and knows else "it is not in the bomb car of your Mad mob"
    if piece._inside != OUTSIDE:
        return INSIDE
    if isinstance(order, Construct):
        return against_building(state, piece) or against_site(state, piece, order.kind, order.at)
    if not isinstance(order, Mine) or not piece._stats.unit or not piece._stats.mines:
        return "it cannot mine"
    return "" if economy.open_spot(state, piece) else "it touches no spot that is open in this turn"


def is_by_chance(before: State, now: State, order: Order, reason: str) -> bool:
    """Whether rolls made since `before` can be what brought the order to that objection."""
    if reason in (GONE, TARGET_GONE, DAMAGED, BROKEN_CARRIER, NOT_A_PASSENGER):
        return against_order(before, order) != reason
    if reason == NO_CONTACT:  # a ram may have cut short the move of its carrier or its target
        id = order.target._id if isinstance(order, Deed) else order.piece._id
        earlier = before._table.find(id)
        return earlier is not None and earlier.pos != now._table.get(id).pos
    return reason in (NOT_DAMAGED, NO_SIGHT, IN_THE_WAY, NO_ROOM, DOOR_BLOCKED)


def against_acting(state: State, piece: Piece) -> str:
    if piece._acted == state._tick():
        return "it has had its action, or is new, in this turn"
    if piece._begun:
        return "it is under construction"
    return DAMAGED if piece._damaged else ""


def mends_itself(state: State, piece: Piece, target: int) -> bool:
    fresh = piece._acted != state._tick()
    return fresh and target == piece._id and "self_repair" in piece._stats.skills


def is_ready(state: State, piece: Piece) -> bool:
    """Whether it has an action left, and is of a kind that could use one."""
    if piece._in_hangar or not (piece._stats.unit or piece._shots):
        return False
    return not against_acting(state, piece) or mends_itself(state, piece, piece._id)


# Moving


def against_moving(piece: Piece) -> str:
    if piece._stats.move == 0.0:
        return "it never moves"
    return INSIDE if piece._inside != OUTSIDE and not piece._in_hangar else ""


def against_move(table: Table, piece: Piece, to: Point) -> str:
    reason = against_moving(piece)
    if reason:
        return reason
    start, most = movement.start_of(table, piece), movement.stride(piece)
    inches = length(to[0] - start._x, to[1] - start._y)
    if inches > most + SLACK:
        door = " from the door" if piece._in_hangar else ""
        return f"that is {inches:.2f} inches{door}, and it moves {most:g}"
    if piece._in_hangar and not movement.door_is_clear(table, piece):
        return DOOR_BLOCKED
    return "" if on_table(to[0], to[1], piece._r) else OFF_TABLE


def against_ram(table: Table, piece: Piece, target: Piece) -> str:
    reason = against_moving(piece) or against_attacking(piece, target)
    if reason:
        return reason
    gap = movement.start_of(table, piece)._gap(target)
    if piece._in_hangar:
        return "" if gap < -EPSILON else "from a hangar it rams only what blocks the door"
    if gap > piece._stats.move + SLACK:
        return f"the target is {gap:.2f} inches away, and it moves {piece._stats.move:g}"
    way = direction(target._x - piece._x, target._y - piece._y)
    return "" if table.sweep(piece, way, gap, piece._id, target._id)[0] is None else IN_THE_WAY


def against_unloading(table: Table, piece: Piece, to: Point | None) -> str:
    if piece._inside == OUTSIDE:
        return NOT_A_PASSENGER
    carrier = table.get(piece._inside)
    if to is None:
        return NO_ROOM if table.beside(carrier, piece._r, 1) is None else ""
    if not carrier._touches(Disc(to[0], to[1], piece._r)):
        return NO_CONTACT
    return against_standing(table, to, piece._r)


def against_standing(table: Table, at: Point, radius: float) -> str:
    if not on_table(at[0], at[1], radius):
        return OFF_TABLE
    return "" if table.overlapping(at[0], at[1], radius, NOBODY) is None else NO_ROOM


# Shooting


def against_shooting(state: State, piece: Piece) -> str:
    return "nothing shoots in round 1" if state.turn == 1 else against_weapon(state._table, piece)


def against_weapon(table: Table, piece: Piece) -> str:
    if not piece._shots:
        return "it has no weapon"
    if piece._in_hangar:
        return IN_HANGAR
    in_vehicle = piece._inside != OUTSIDE and table.get(piece._inside)._stats.unit
    return "nobody shoots out of a vehicle" if in_vehicle else ""


def against_attacking(piece: Piece, target: Piece) -> str:
    if target._id == piece._id or target._id == piece._inside:
        return "the target is itself, or what it is inside"
    if target._inside != OUTSIDE:
        return "the target is inside something"
    return "a rock cannot be harmed" if target._is_rock() else ""


def against_capture(piece: Piece, named: Piece, target: Piece) -> str:
    """A thing of one's own may be attacked, but not by an order meant for it as an enemy."""
    captured = target._owner == piece._owner and named._owner != piece._owner
    return "the target is now on its own side" if captured else ""


def against_aim(table: Table, piece: Piece, target: Piece, any_facing: bool = False) -> str:
    """Check range, arc and sight. A garrison shoots from its building's edge, at any angle."""
    stats, origin = piece._stats, table.body(piece)
    if origin._gap(target) > stats.range + SLACK:
        return "the target is out of range"
    if not (any_facing or stats.turret or origin is not piece):
        ahead = piece._facing
        if not in_arc(ahead[0], ahead[1], target._x - piece._x, target._y - piece._y):
            return "the target is more than 45 degrees from its front"
    return "" if stats.indirect or table.sees(origin, target, origin._id, target._id) else NO_SIGHT


def against_volley(table: Table, piece: Piece, targets: tuple[Piece, ...]) -> str:
    if len(targets) > len(piece._shots):
        return f"it has {len(piece._shots)} shot{'s' if len(piece._shots) > 1 else ''}"
    first: Piece | None = None
    for named in targets:
        target = table.current(named)
        if target is None:
            return TARGET_GONE
        if target is first:
            continue
        reason = (
            against_capture(piece, named, target)
            or against_attacking(piece, target)
            or against_aim(table, piece, target)
        )
        if reason:
            return reason
        if first is None:
            first = target
        x, y = piece._x, piece._y
        if not in_arc(first._x - x, first._y - y, target._x - x, target._y - y):
            return "each target must be within 45 degrees of the first"
    return ""


# Deeds on a neighbour


def against_deed(state: State, deed: Deed, piece: Piece, target: Piece) -> str:
    table = state._table
    if isinstance(deed, Ram):
        return against_capture(piece, deed.target, target) or against_ram(table, piece, target)
    if piece._inside != OUTSIDE:
        return INSIDE
    if target._inside != OUTSIDE:
        return "the target is inside something"
    if isinstance(deed, Load):
        reason = against_loading(table, piece, target)
    elif isinstance(deed, Assist):
        reason = against_building(state, piece) or against_assisting(state, piece, target)
    else:
        reason = against_skill(deed, piece, target)
    return reason or ("" if piece._touches(target) else NO_CONTACT)


def against_skill(deed: Deed, piece: Piece, target: Piece) -> str:
    skill = type(deed).__name__.lower()
    if skill not in piece._stats.skills:
        return f"it lacks the skill {skill}"
    if isinstance(deed, Convert):
        return "" if target._is_factory() and not target._begun else "the target is no factory"
    if isinstance(deed, Repair) and target._owner != piece._owner:
        return "the target is not yours"
    if isinstance(deed, Infiltrate | Sabotage | Demolish) and target._owner != 1 - piece._owner:
        return "the target is not the enemy's"
    race = piece._stats.race
    if isinstance(deed, Infiltrate) and race and race != target._stats.race:
        return "the target is of another race"
    return "" if target._damaged else NOT_DAMAGED


def against_loading(table: Table, piece: Piece, carrier: Piece) -> str:
    if not piece._stats.infantry:
        return "only infantry can be loaded, and loading is the passenger's action"
    if carrier._owner != piece._owner and not (
        carrier._owner == NEUTRAL and carrier._stats.building
    ):
        return "the target is neither yours nor a neutral building"
    if not carrier._stats.load:
        return "the target holds nobody"
    if not carrier._working():
        return BROKEN_CARRIER
    riders = [table.get(id) for id in carrier._cargo if not table.get(id)._in_hangar]
    if riders and riders[0]._owner != piece._owner:
        return "the enemy holds that building"
    return "the target is full" if len(riders) >= carrier._stats.load else ""


# Constructing


def against_building(state: State, piece: Piece) -> str:
    if not piece._stats.unit or not piece._stats.constructs:
        return "it constructs no buildings"
    if state._rules.setup == "army_clash":
        return NO_BUILDING
    return "" if state._stashes[piece._owner] else NO_MONEY


def against_assisting(state: State, piece: Piece, site: Piece) -> str:
    if site._owner != piece._owner or not site._begun:
        return "the target is not a building site of yours"
    return "a site can be assisted from its second turn" if site._begun == state._tick() else ""


def against_site(state: State, builder: Piece, kind: str, at: Point) -> str:
    race = state._rules.kinds_for(builder._stats)
    stats = race.kinds.get(kind)
    if stats is None or not stats.building:
        return f"it constructs {', '.join([one.kind for one in race.buildings])}"
    x, y = economy.centre_for(state._table, stats, at)
    if not builder._touches(Disc(x, y, stats.radius)):
        return NO_CONTACT
    return against_ground(state._table, stats, (x, y))


def against_ground(table: Table, stats: Stats, centre: Point) -> str:
    """Return why a thing of that kind cannot stand there, or ""."""
    if stats.building:
        if stats.mines and table.spot_under(centre[0], centre[1]) is None:
            return "a mine stands on a resource spot"
        if not stats.mines and table.spot_under(centre[0], centre[1], stats.radius) is not None:
            return "only a mine may cover a resource spot"
    return against_standing(table, centre, stats.radius)


def against_queue(state: State, factory: Piece, kinds: tuple[str, ...]) -> str:
    if not factory._is_factory():
        return "it constructs no units"
    if not factory._working():
        return DAMAGED if factory._damaged else "it is under construction"
    if factory._queued == state._tick():
        return "its queue has been set in this turn"
    if len(kinds) > LONGEST_QUEUE:
        return f"a queue has at most {LONGEST_QUEUE} entries"
    known, modules = state._rules.kinds_for(factory._stats).kinds, list(factory._modules)
    for kind in kinds:
        stats = known.get(kind)
        if stats is None:
            names = [one.kind for one in known.values() if not one.building]
            return f"the units and modules are {', '.join(names)}"
        reason = against_product(factory._stats, modules, stats)
        if reason:
            return reason
        if stats.module:
            modules.append(kind)
    return ""


def against_product(factory: Stats, modules: list[str], stats: Stats) -> str:
    if stats.building:
        return "a building cannot construct a building"
    if stats.module:
        if stats.kind in modules:
            return f"it would have the module {stats.kind} twice"
        return "" if len(modules) < factory.slots else f"it has no free slot for {stats.kind}"
    if factory.builds and stats.kind not in factory.builds:
        return f"it builds only {', '.join(factory.builds)}"
    for module in stats.needs:
        if module not in modules:
            return f"{stats.kind} needs the module {module}, fitted or earlier in the queue"
    return ""


def buildable(state: State, factory: Piece) -> list[Stats]:
    if not factory._is_factory():
        return []
    kinds, modules = state._rules.kinds_for(factory._stats).kinds, list(factory._modules)
    return [one for one in kinds.values() if not against_product(factory._stats, modules, one)]
