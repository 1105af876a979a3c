"""How the built-in rulers fight."""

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
from battleboardz.rulers.commander.orders import Plan, value

CONTACT = 0.45
FLANKS = [(0.3, 0.4), (0.3, -0.4), (0.4, 0.9), (0.4, -0.9)]  # parts of a move, ahead and aside
RALLY = 8  # inches from the base spot toward the enemy
RIDE_BEYOND = 20  # infantry boards when the enemy is farther than this
ERRAND = 12  # how far a unit goes to repair or capture something


def best_shot(state: State, piece: Piece) -> Shoot | None:
    best, most, area = None, 0.0, piece.stats.area
    for target in state.targets(piece):
        gain = _loss(state, piece, target)
        if area:
            for other in state.near(target.pos, area):
                if other.owner >= 0 and other.id != target.id:
                    gain += _loss(state, piece, other) * (-2 if other.owner == piece.owner else 0.6)
        if gain > most:
            best, most = target, gain
    return None if best is None else Shoot(piece, best)


def _loss(state: State, piece: Piece, target: Piece) -> float:
    """What shoots back counts most, and a wall is not worth stopping for."""
    if target.stats.wall:
        return 0.0
    danger = 3 if (target.shots or target.cargo) and not target.damaged else 1
    return state.kill_chance(piece, target) * min(value(target), 20) * danger


def unguarded(state: State, enemies: list[Piece]) -> list[Piece]:
    guns = [enemy for enemy in enemies if enemy.shots and not enemy.damaged]
    return [enemy for enemy in enemies if enemy.stats.mines and is_safe(state, enemy, guns)]


def is_safe(state: State, place: Piece | Spot, guns: list[Piece]) -> bool:
    gun = state.nearest(place, guns)
    return gun is None or state.distance(place, gun) > min(gun.stats.range, 12)


def advance(plan: Plan, piece: Piece, prey: Piece) -> None:
    """Close with the prey until it is in range and in sight, and face it."""
    state, stats = plan.state, piece.stats
    if piece.inside is not None:
        _ride(plan, piece, prey)
        return
    prey = prey if prey.inside is None else state.piece(prey.inside) or prey
    gap = state.distance(piece, prey)
    if stats.skills and _use_skill(plan, piece, prey, gap):
        return
    if not piece.shots:
        if piece.cargo or prey.owner == piece.owner or not plan.give(Ram(piece, prey)):
            plan.walk(piece, prey, CONTACT)
    elif gap > stats.range:
        if not (stats.infantry and gap > RIDE_BEYOND and _board(plan, piece)):
            _push(plan, piece, prey, stats.range - 0.5)
    elif state.turn == 1 or (not stats.turret and (stats.indirect or state.sees(piece, prey))):
        plan.give(Move(piece, piece.pos, prey))
    elif not _flank(plan, piece, prey):
        _push(plan, piece, prey, max(gap - 3, CONTACT))


def _flank(plan: Plan, piece: Piece, prey: Piece) -> bool:
    """Step aside, to a place from which something can be shot."""
    state, (x, y), reach = plan.state, piece.pos, piece.stats.move
    dx, dy = prey.pos[0] - x, prey.pos[1] - y
    scale = reach / math.sqrt(dx * dx + dy * dy)
    for ahead, aside in FLANKS:
        aside = aside if piece.id % 2 else -aside
        to = x + (dx * ahead - dy * aside) * scale, y + (dy * ahead + dx * aside) * scale
        if state.blocker(piece, to) is None:
            seen = state.targets(piece, to)
            if seen and not seen[0].stats.wall and plan.give(Move(piece, to, seen[0])):
                return True
    return False


def _push(plan: Plan, piece: Piece, prey: Piece, within: float) -> None:
    """A unit that can get no nearer shoots its way through the walls."""
    if not plan.walk(piece, prey, within, prey):
        walls = [target for target in plan.state.targets(piece) if target.stats.wall]
        plan.give(Shoot(piece, walls[0]) if walls else Move(piece, piece.pos, prey))


def _use_skill(plan: Plan, piece: Piece, prey: Piece, gap: float) -> bool:
    if gap > 0.5:
        return False
    return any(plan.give(deed(piece, prey)) for deed in (Convert, Infiltrate, Demolish, Sabotage))


def _board(plan: Plan, piece: Piece) -> bool:
    carriers = [body for body in plan.state.near(piece) if body.stats.unit and body.stats.load]
    return any(plan.give(Load(piece, carrier)) for carrier in carriers)


def _ride(plan: Plan, piece: Piece, prey: Piece) -> None:
    state = plan.state
    carrier = None if piece.inside is None else state.piece(piece.inside)
    if carrier is None:
        return
    gap = state.distance(carrier, prey)
    if carrier == state.bomb and not carrier.damaged:
        if gap <= 1:
            plan.give(Detonate(piece))
    elif carrier.damaged or carrier.stats.building or gap <= carrier.stats.range + 2:
        plan.give(Unload(piece))


def hold(plan: Plan, piece: Piece, number: int) -> None:
    """Wait in a line before the base, with the longest guns at the back."""
    if piece.inside is None:
        post = plan.rank(RALLY - 3 * piece.stats.indirect, number)
        to = plan.state.step_toward(piece, post, 1)
        if to is not None:
            plan.give(Move(piece, to, plan.away))


def garrison(plan: Plan, piece: Piece, forts: list[Piece]) -> bool:
    """Infantry waits inside the nearest building that has room."""
    state = plan.state
    if piece.inside is not None:
        return True
    fort = state.nearest(piece, [one for one in forts if len(one.cargo) < one.stats.load])
    return fort is not None and (plan.give(Load(piece, fort)) or plan.walk(piece, fort, CONTACT))


def mend(plan: Plan, piece: Piece, wrecks: list[Piece]) -> bool:
    """Repair the nearest of the wrecks, or capture it if it is the enemy's."""
    state = plan.state
    wreck = state.nearest(piece, wrecks)
    if wreck is None or piece.inside is not None or state.distance(piece, wreck) > ERRAND:
        return False
    wrecks.remove(wreck)
    deeds = (Repair, Infiltrate, Demolish)
    return any(plan.give(deed(piece, wreck)) for deed in deeds) or plan.walk(piece, wreck, CONTACT)
