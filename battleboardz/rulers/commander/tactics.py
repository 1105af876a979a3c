"""How the quick rulers fight."""

import math

from battleboardz.games.commander import (
    Convert,
    Demolish,
    Detonate,
    Infiltrate,
    Load,
    Move,
    Piece,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    Spot,
    State,
    Unload,
)
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.piece_features import value

CONTACT = 0.45
FLANKS = [(0.3, 0.4), (0.3, -0.4), (0.4, 0.9), (0.4, -0.9)]  # parts of a move, ahead and aside
RALLY_DISTANCE = 8  # inches from the base spot toward the enemy
RIDE_BEYOND = 20  # infantry boards when the enemy is farther than this
REPAIR_DISTANCE = 12  # how far a unit goes to repair or capture something


def best_shot(state: State, piece: Piece) -> Shoot | None:
    """Return the piece's most valuable shot, allowing for all that its template covers."""
    best, most, area = None, 0.0, piece.stats.area
    for target in state.targets(piece):
        gain = _shot_value(state, piece, target)
        if area:
            for other in state.near(target.pos, area):
                if other.owner >= 0 and other.id != target.id:
                    gain += _shot_value(state, piece, other) * (
                        -2 if other.owner == piece.owner else 0.6
                    )
        if gain > most:
            best, most = target, gain
    return None if best is None else Shoot(piece, best)


def _shot_value(state: State, piece: Piece, target: Piece) -> float:
    """Return what a shot is worth. What shoots back counts most, and a wall counts for nothing."""
    if target.stats.wall:
        return 0.0
    danger = 3 if (target.shots or target.cargo) and not target.damaged else 1
    return state.kill_chance(piece, target) * min(value(target), 20) * danger


def unguarded(state: State, enemies: list[Piece]) -> list[Piece]:
    """Return the enemy's mines and miners that no gun covers."""
    guns = [enemy for enemy in enemies if enemy.shots and not enemy.damaged]
    return [enemy for enemy in enemies if enemy.stats.mines and is_safe(state, enemy, guns)]


def is_safe(state: State, place: Piece | Spot, guns: list[Piece]) -> bool:
    """Return whether the place is out of the nearest gun's range."""
    gun = state.nearest(place, guns)
    return gun is None or state.distance(place, gun) > min(gun.stats.range, 12)


def advance(orders: CommanderOrders, piece: Piece, target: Piece) -> None:
    """Close with the target until it is in range and in sight, and face it."""
    state, stats = orders.state, piece.stats
    if piece.inside is not None:
        _ride(orders, piece, target)
        return
    target = target if target.inside is None else state.piece(target.inside) or target
    gap = state.distance(piece, target)
    if stats.skills and _use_skill(orders, piece, target, gap):
        return
    if not piece.shots:
        if piece.cargo or target.owner == piece.owner or not orders.give(Ram(piece, target)):
            orders.walk(piece, target, CONTACT)
    elif gap > stats.range:
        if not (stats.infantry and gap > RIDE_BEYOND and _board(orders, piece)):
            _close_in(orders, piece, target, stats.range - 0.5)
    elif state.turn == 1 or (not stats.turret and (stats.indirect or state.sees(piece, target))):
        orders.give(Move(piece, piece.pos, target))
    elif not _flank(orders, piece, target):
        _close_in(orders, piece, target, max(gap - 3, CONTACT))


def _flank(orders: CommanderOrders, piece: Piece, target: Piece) -> bool:
    """Step aside to a place from which something can be shot, if there is one."""
    state, (x, y), reach = orders.state, piece.pos, piece.stats.move
    dx, dy = target.pos[0] - x, target.pos[1] - y
    scale = reach / math.sqrt(dx * dx + dy * dy)
    for ahead, aside in FLANKS:
        aside = aside if piece.id % 2 else -aside
        to = x + (dx * ahead - dy * aside) * scale, y + (dy * ahead + dx * aside) * scale
        if state.blocker(piece, to) is None:
            seen = state.targets(piece, to)
            if seen and not seen[0].stats.wall and orders.give(Move(piece, to, seen[0])):
                return True
    return False


def _close_in(orders: CommanderOrders, piece: Piece, target: Piece, within: float) -> None:
    """Walk towards the target. A unit that can get no nearer shoots its way through walls."""
    if not orders.walk(piece, target, within, target):
        walls = [one for one in orders.state.targets(piece) if one.stats.wall]
        orders.give(Shoot(piece, walls[0]) if walls else Move(piece, piece.pos, target))


def _use_skill(orders: CommanderOrders, piece: Piece, target: Piece, gap: float) -> bool:
    if gap > 0.5:
        return False
    return any(
        orders.give(kind(piece, target)) for kind in (Convert, Infiltrate, Demolish, Sabotage)
    )


def _board(orders: CommanderOrders, piece: Piece) -> bool:
    """Load the piece into a vehicle beside it, if one will take it."""
    carriers = [body for body in orders.state.near(piece) if body.stats.unit and body.stats.load]
    return any(orders.give(Load(piece, carrier)) for carrier in carriers)


def _ride(orders: CommanderOrders, piece: Piece, target: Piece) -> None:
    """Let a passenger set off its bomb or get out, once its carrier is near the target."""
    state = orders.state
    carrier = None if piece.inside is None else state.piece(piece.inside)
    if carrier is None:
        return
    gap = state.distance(carrier, target)
    if carrier == state.bomb and not carrier.damaged:
        if gap <= 1:
            orders.give(Detonate(piece))
    elif carrier.damaged or carrier.stats.building or gap <= carrier.stats.range + 2:
        orders.give(Unload(piece))


def hold(orders: CommanderOrders, piece: Piece, number: int) -> None:
    """Wait in a line before the base, with the longest guns at the back."""
    if piece.inside is None:
        post = orders.place_in_ranks(RALLY_DISTANCE - 3 * piece.stats.indirect, number)
        orders.walk(piece, post, 1, orders.enemy_base)


def garrison(orders: CommanderOrders, piece: Piece, forts: list[Piece]) -> bool:
    """Send infantry into the nearest building that has room, and return whether there is one."""
    state = orders.state
    if piece.inside is not None:
        return True
    fort = state.nearest(piece, [one for one in forts if len(one.cargo) < one.stats.load])
    return fort is not None and (
        orders.give(Load(piece, fort)) or orders.walk(piece, fort, CONTACT)
    )


def repair_or_capture(orders: CommanderOrders, piece: Piece, wrecks: list[Piece]) -> bool:
    """Repair the nearest of the wrecks, or capture it if it is the enemy's."""
    state = orders.state
    wreck = state.nearest(piece, wrecks)
    if wreck is None or piece.inside is not None or state.distance(piece, wreck) > REPAIR_DISTANCE:
        return False
    wrecks.remove(wreck)
    kinds = (Repair, Infiltrate, Demolish)
    return any(orders.give(kind(piece, wreck)) for kind in kinds) or orders.walk(
        piece, wreck, CONTACT
    )
