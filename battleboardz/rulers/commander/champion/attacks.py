"""The orders that roll dice. They go one at a time, so that no shot is spent on the dead."""

from battleboardz.games.commander import (
    Action,
    Convert,
    Demolish,
    Detonate,
    Infiltrate,
    Piece,
    Ram,
    Repair,
    Shoot,
    State,
)
from battleboardz.rulers.commander.champion.evaluation import (
    damages,
    expected_kills,
    is_threat,
    kill_chance,
    outermost,
)
from battleboardz.rulers.commander.piece_features import is_fighter, value

BOMB = (4, 2.0)  # the DAM that the Mad mob's car does to its neighbours, and how far
WORTH_A_BOMB = 4.0


def kill_value(state: State, piece: Piece) -> float:
    """Return what it is worth to put the piece out of action: most, if it shoots back."""
    stats = piece.stats
    if stats.wall:
        return 0.0
    if piece.damaged:
        return value(piece) * 0.1
    if not piece.finished:
        return piece.paid * 0.3
    riders = [rider for id in piece.cargo if (rider := state.piece(id))]
    armed = [one for one in (piece, *riders) if one.shots or is_fighter(one)]
    fire = sum([expected_kills(damages(one), 1) for one in armed])
    return value(piece) * 0.3 + 4 * fire * (1 + stats.area)


def template_value(state: State, aim: Piece, damage: int, area: float, seat: int) -> float:
    """Return what a template round the aim gains for the seat, apart from the aim itself."""
    gain = 0.0
    for other in state.near(aim.pos, area):
        if other.owner >= 0 and other.id != aim.id:
            loss = kill_chance(damage, other.defence) * kill_value(state, other)
            gain += -1.5 * loss if other.owner == seat else loss
    return gain


def best_attack(state: State, piece: Piece, foes: list[Piece]) -> Action | None:
    """Return the piece's best attack.

    It is None if there is none, or if the piece should rather deal with one of the armed `foes`.
    """
    if piece.damaged:
        return _legal(state, Repair(piece, piece))
    if piece == state.bomb:
        return detonation(state)
    gain, shot = _best_shot(state, piece)
    if piece.inside is None and (piece.defence > 1 or not piece.shots) and is_fighter(piece):
        worth, ram = _best_ram(state, piece)
        if worth > gain:
            return ram
    if shot is None or not (shot.target.cargo or is_threat(state, shot.target)):
        if order := _skill_order(state, piece):
            return order
        can_move = piece.stats.move and piece.inside is None
        if shot and can_move and _is_under_threat(state, piece, foes):
            return None
    return shot


def detonation(state: State) -> Action | None:
    """Return the order that sets off the Mad mob's car, if enough enemies are beside it."""
    car = state.bomb
    driver = state.piece(car.cargo[0]) if car and car.cargo else None
    if car is None or driver is None or template_value(state, car, *BOMB, car.owner) < WORTH_A_BOMB:
        return None
    return _legal(state, Detonate(driver))


def _legal(state: State, action: Action) -> Action | None:
    return action if state.is_legal(action) else None


def _is_under_threat(state: State, piece: Piece, foes: list[Piece]) -> bool:
    foe = state.nearest(piece, foes)
    return foe is not None and state.distance(piece, foe) <= foe.stats.range + 1


def _best_shot(state: State, piece: Piece) -> tuple[float, Shoot | None]:
    """Return the value of the piece's best shot, and the shot. Two shots may be split."""
    shots, area = piece.shots, piece.stats.area
    gains = []
    for target in state.targets(piece) if shots else ():
        gain = kill_chance(shots[0], target.defence) * kill_value(state, target)
        if area:
            gain += template_value(state, target, shots[0] - 1, area, piece.owner)
            gain *= 1.0 if state.sees(piece, target) else 0.6
        if gain > 0:
            gains.append((gain, target))
    if not gains:
        return 0.0, None
    gains.sort(key=lambda pair: -pair[0])
    gain, target = gains[0]
    for second, other in gains[1:3] if len(shots) == 2 else ():
        split = Shoot(piece, [target, other])
        if second > gain * (1 - kill_chance(shots[0], target.defence)) and state.is_legal(split):
            return gain + second, split
    return gain * len(shots), Shoot(piece, target)


def _best_ram(state: State, piece: Piece) -> tuple[float, Ram | None]:
    """Return the value of the piece's best ram, and the ram.

    A unit with no gun has nothing else to give, so it counts its own life cheap.
    """
    life = kill_value(state, piece) * (1.0 if piece.shots else 0.1)
    best, most = None, 0.0
    for other in state.near(piece, piece.stats.move):
        if other.owner == 1 - piece.owner:
            gain = kill_chance(piece.defence, other.defence) * kill_value(state, other)
            gain -= kill_chance(other.defence, piece.defence) * life
            if gain > most and state.is_legal(ram := Ram(piece, other)):
                best, most = ram, gain
    return most, best


def _skill_order(state: State, piece: Piece) -> Action | None:
    """Return an order that repairs, captures or else blows up a damaged neighbour."""
    for other in state.near(outermost(state, piece)) if piece.stats.skills else ():
        if other.damaged and other.owner >= 0 and not other.stats.wall:
            for kind in (Repair, Infiltrate, Demolish, Convert):
                if state.is_legal(order := kind(piece, other)):
                    return order
    return None
