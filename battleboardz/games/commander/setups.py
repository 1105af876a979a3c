# compiled
"""The five set-ups: what a side may place before round 1, and where."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.games.commander import economy
from battleboardz.games.commander.geometry import SPIRAL, Disc, Point, direction, snap, turned
from battleboardz.games.commander.legality import against_ground
from battleboardz.games.commander.numbers import BASE_ZONE, SCRATCH_ALLOWANCE, SLACK
from battleboardz.games.commander.stats import Stats

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

SETUPS: Final = ("standard", "freeform", "army_clash", "base", "scratch")


def against_kind(state: State, stats: Stats) -> str:
    rules, seat = state._rules, state.to_move
    if stats.module:
        return "a factory builds its modules through its queue"
    if rules.setup == "standard":
        placed = [one for one in state._table.army(seat) if one._stats.kind == stats.kind]
        left = rules.races[seat].standard.get(stats.kind, 0) - len(placed)
        return "" if left > 0 else f"the standard set-up has no {stats.kind} left to place"
    builder = stats.unit and stats.constructs > 0
    if rules.setup == "army_clash" and stats.building:
        return "an army clash has only units"
    if rules.setup == "base" and not (stats.building or builder):
        return "the base set-up has only buildings and construction units"
    funds = state._stashes[seat]
    if rules.setup == "scratch":
        if not builder:
            return "the scratch set-up has only construction units"
        funds += SCRATCH_ALLOWANCE[rules.resources] - rules.resources
    return f"it costs {stats.cost} R, and you may spend {funds}" if stats.cost > funds else ""


def for_sale(state: State) -> list[Stats]:
    kinds = state._rules.races[state.to_move].kinds
    return [stats for stats in kinds.values() if not against_kind(state, stats)]


def against_buy(state: State, kind: str, at: Point) -> str:
    stats = state._rules.races[state.to_move].kinds.get(kind)
    if stats is None:
        return f"you may place {', '.join([one.kind for one in for_sale(state)]) or 'nothing more'}"
    centre = economy.centre_for(state._table, stats, at)
    return against_kind(state, stats) or against_position(state, state.to_move, stats, centre)


def against_position(state: State, seat: int, stats: Stats, centre: Point) -> str:
    if state._phase == "setup":
        x, y = state._table.bases[seat]
        if Disc(x, y)._gap_at(centre[0], centre[1], stats.radius) > BASE_ZONE + SLACK:
            return "that is more than 8 inches from your base spot"
        covers = state._table.spot_under(centre[0], centre[1], stats.radius) is not None
        if covers and stats.unit and state._rules.setup == "standard":
            return "the standard set-up keeps the resource spot for its mine"
    return against_ground(state._table, stats, centre)


def buy(state: State, stats: Stats, at: Point, face: Point | None) -> None:
    piece = economy.new_piece(state, stats, state.to_move, at, face)
    piece._acted = 0
    state._deploy(piece)
    if state._rules.setup != "standard":
        state._stashes[state.to_move] -= stats.cost


def sites(
    state: State, seat: int, stats: Stats, near: Point, count: int, margin: float
) -> list[Point]:
    """Return places where the kind can stand, the nearest first, with a margin to all but units."""
    table = state._table
    found: list[Point] = []
    if stats.building and stats.mines:
        spots = sorted([(spot._gap_at(near[0], near[1], 0.0), spot._id) for spot in table.spots])
        found = [table.spots[id].pos for _, id in spots]
        return [at for at in found if not against_position(state, seat, stats, at)][:count]
    for dx, dy in SPIRAL:
        if len(found) >= count:
            break
        x, y = snap(near[0] + dx), snap(near[1] + dy)
        if against_position(state, seat, stats, (x, y)):
            continue
        if margin > 0.0:
            crowd = table.near(x, y, stats.radius + margin - SLACK)
            if [body for body in crowd if not body._stats.unit]:
                continue
            if table.spot_under(x, y, stats.radius + margin) is not None:
                continue
        found.append((x, y))
    return found


def usual_place(stats: Stats, number: int) -> Point:
    """Return a place in the standard base, as inches toward the enemy and to the side."""
    side, rank = 1.0 if number % 2 else -1.0, float(number // 2)
    if stats.wall:
        return 7.0 - rank * 0.6, side * (3.5 + rank * 0.6)
    if stats.unit:
        return 0.5 - rank * 1.5, side * 3.5
    return 7.0 if stats.shots else 0.0, side * 4.0 * ((number + 1) // 2)


def complete(state: State) -> None:
    """Place what is left of the standard base: mines first, since each has but one place."""
    seat, table = state.to_move, state._table
    race, home, away = state._rules.races[seat], table.bases[seat], table.bases[1 - seat]
    ahead = direction(away[0] - home[0], away[1] - home[1])
    mines = [stats for stats in race.buildings if stats.mines]
    for stats in mines + [stats for stats in race.buildings if not stats.mines] + race.units:
        for number in range(race.standard.get(stats.kind, 0)):
            if not against_kind(state, stats):
                dx, dy = turned(ahead[0], ahead[1], usual_place(stats, number))
                for point in sites(state, seat, stats, (home[0] + dx, home[1] + dy), 1, 0.0):
                    buy(state, stats, point, None)
