# compiled
"""Income, mining, construction, and the work of factories."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.games.commander import words
from battleboardz.games.commander.cards import OUTSIDERS
from battleboardz.games.commander.geometry import FAN, Point, on_table, turned
from battleboardz.games.commander.movement import doorstep
from battleboardz.games.commander.numbers import FREE_AFTER, INCOME, NEW_SITE_DEFENCE
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.stats import Stats
from battleboardz.games.commander.table import Table

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State


def income(table: Table, seat: int) -> int:
    """Return what the seat gains at the start of a turn, with its mines as they are."""
    total = INCOME
    for spot in table.spots:
        mine = table.building_on(spot)
        if mine is not None and mine._owner == seat and mine._stats.mines and mine._working():
            total += mine._stats.mines + spot._bonus
    return total


def open_spot(state: State, miner: Piece) -> Spot | None:
    """Return the richest spot in contact that has no finished building and is not yet mined."""
    best: Spot | None = None
    for spot in state._table.spots:
        if miner._touches(spot) and spot._id not in state._mined:
            building = state._table.building_on(spot)
            if (building is None or building._begun) and (not best or spot._bonus > best._bonus):
                best = spot
    return best


def mine(state: State, miner: Piece) -> None:
    spot = open_spot(state, miner)
    assert spot is not None
    gain = miner._stats.mines + spot._bonus
    state._mined = (*state._mined, spot._id)
    state._stashes[miner._owner] += gain
    if state._bbz_watched:
        state._tell(f"It gains {gain} R.", gained=gain)


def worth(state: State, piece: Piece) -> float:
    if piece._begun:
        return float(piece._paid)
    cost = piece._stats.cost
    for module in piece._modules:
        cost += state._rules.kinds_for(piece._stats).kinds[module].cost
    return cost / 2 if piece._damaged else float(cost)


# Buildings


def centre_for(table: Table, stats: Stats, at: Point) -> Point:
    """Return where a thing put `at` a point stands. A mine or a UFO goes to its spot's middle."""
    if stats.building and (stats.mines or "spawn" in stats.skills):
        spot = table.spot_under(at[0], at[1])
        if spot is not None:
            return spot.pos
    return at


def new_piece(state: State, stats: Stats, seat: int, at: Point, face: Point | None) -> Piece:
    """Return a new piece. Without `face`, a door looks as nearly toward the enemy as is clear."""
    table = state._table
    x, y = centre_for(table, stats, at)
    piece = state._new(stats, seat, x, y)
    if face is not None:
        piece._face(face)
    elif piece._is_factory() or "spawn" in stats.skills:
        ahead = piece._facing
        for turn in FAN:
            piece._facing = turned(ahead[0], ahead[1], turn)
            step = doorstep(piece, 1.0)
            blockers = table.near(step._x, step._y, step._r)
            fixed = [body for body in blockers if body._is_fixed()]
            if not fixed and on_table(step._x, step._y, step._r):
                break
    return piece


def construct(state: State, builder: Piece, stats: Stats, at: Point, face: Point | None) -> None:
    site = new_piece(state, stats, builder._owner, at, face)
    site._begun, site._defence = state._tick(), NEW_SITE_DEFENCE
    work_on(state, builder, site)


def work_on(state: State, builder: Piece, site: Piece) -> None:
    """Pay the builder's share toward a site, which must be a fresh copy."""
    seat, stats = builder._owner, site._stats
    payment = min(builder._stats.constructs, state._stashes[seat], stats.cost - site._paid)
    state._stashes[seat] -= payment
    site._paid += payment
    if site._paid == stats.cost:
        site._begun, site._paid, site._defence, site._acted = 0, 0, stats.defence, state._tick()
    state._edit().put(site)
    if state._bbz_watched:
        words.work(state, site, payment)


# Factories


def set_queue(state: State, factory: Piece, kinds: tuple[str, ...]) -> None:
    """Replace a queue. What was paid for its first entry comes back, unless that stays first."""
    factory = factory._copy()
    if kinds[:1] != factory._queue[:1]:
        state._stashes[factory._owner] += factory._paid
        factory._paid = 0
    factory._queue, factory._queued = kinds, state._tick()
    state._edit().put(factory)


def produce(state: State, factory: Piece) -> None:
    """Do one turn's work on a factory's queue, paying as it goes."""
    seat, kinds = factory._owner, state._rules.kinds_for(factory._stats).kinds
    budget = min(factory._stats.constructs, state._stashes[seat])
    if budget == 0:
        return
    factory = factory._copy()
    factory._acted = state._tick()
    made: list[Stats] = []
    while factory._queue and budget:
        stats = kinds[factory._queue[0]]
        payment = min(budget, stats.cost - factory._paid)
        budget -= payment
        state._stashes[seat] -= payment
        factory._paid += payment
        if factory._paid == stats.cost:
            factory._paid, factory._queue = 0, factory._queue[1:]
            made += finish(state, factory, stats)
    state._edit().put(factory)
    for stats in made:
        to_hangar(state, factory, stats)


def finish(state: State, factory: Piece, stats: Stats) -> list[Stats]:
    """Return the units that come of a finished entry: none for a module, two for a fourth."""
    if stats.module:
        factory._modules = (*factory._modules, stats.kind)
        factory._last, factory._streak = "", 0
        if state._bbz_watched:
            words.module(state, factory, stats.kind)
        return []
    factory._streak = factory._streak + 1 if factory._last == stats.kind else 1
    factory._last = stats.kind
    if factory._streak < FREE_AFTER:
        return [stats]
    factory._streak = 0
    return [stats, stats]


def to_hangar(state: State, factory: Piece, stats: Stats) -> None:
    unit = state._new(stats, factory._owner, factory._x, factory._y)
    unit._inside, unit._in_hangar, unit._facing, unit._acted = factory._id, True, factory._facing, 0
    state._deploy(unit)


def is_jammed(table: Table, factory: Piece) -> bool:
    return len([id for id in factory._cargo if table.get(id)._in_hangar]) > 0


def open_turn(state: State, seat: int) -> None:
    """Pay the income. Then sites harden, and each factory whose hangar is empty does its work."""
    gain = income(state._table, seat)
    state._stashes[seat] += gain
    state._mined = ()
    if state._bbz_watched:
        state._bbz_tell_about(seat)
        state._tell(f"Seat {seat} gains {gain} R.", income=gain)
    for piece in state._table.army(seat):
        if not piece._stats.building:
            continue
        if piece._begun:
            half = max(1, piece._stats.defence // 2)
            if piece._defence != half:
                site = piece._copy()
                site._defence = half
                state._edit().put(site)
        elif piece._damaged or is_jammed(state._table, piece):
            continue
        elif piece._queue:
            produce(state, piece)
        elif "spawn" in piece._stats.skills and state._table.spot_under(piece._x, piece._y):
            to_hangar(state, piece, OUTSIDERS["retro_robot"])
