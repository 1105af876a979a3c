"""The enemy in groups: which to charge, which to keep away from, and who goes to each."""

from collections import defaultdict
from typing import Literal

from battleboardz.games.commander import Piece, State
from battleboardz.rulers.commander.champion.evaluation import Force, body, chance, is_threat
from battleboardz.rulers.commander.champion.weights import Style

GROUP = 6.0  # inches round a group's first member
FADE = 6.0  # inches over which a fighter ceases to count in a fight
LAST_CALL = 30  # rounds before the end, from which a side that is not ahead takes any odds
EASY = 6  # a group that so few units can beat is a prize for raiders
SOON = 4  # rounds
DEFENCE, UNDER_FIRE = 20.0, 30.0  # the inches by which such a front counts as nearer


class Front:
    """A group of enemies, with the guns that would come to its aid."""

    def __init__(self, state: State, members: list[Piece], foes: list[Piece]) -> None:
        self.members = members
        ids = {member.id for member in members}
        self.guns = [foe for foe in foes if body(state, foe).id in ids]
        self.aims = list({body(state, gun): None for gun in self.guns}) or members
        self.force = Force(state)
        self.ring = 6.0  # the distance at which a squad waits
        self.counted = {gun.id for gun in self.guns}  # the guns that a charge has to face
        for foe in foes:
            beyond = state.distance(foe, members[0]) - max(GROUP + 1, foe.stats.range - 3)
            if beyond < FADE:
                self.force.add(foe, min(1 - beyond / FADE, 1.0))
                self.ring = max(self.ring, foe.stats.range - max(beyond, 0))
            if beyond < FADE + 4:
                self.counted.add(foe.id)
        self.stance: Literal["charge", "hold", "yield"] = "hold"
        self.intrudes = False  # whether it can soon shoot at a factory

    def gap(self, state: State, piece: Piece) -> float:
        return state.distance(piece, state.nearest(piece, self.aims) or self.members[0])

    def falls_to(self, squad: Force, odds: float) -> bool:
        """Whether the squad has those odds, and can knock down the hardest member soon."""
        hardest = max([member.defence for member in self.members])
        volley = sum([count * chance(damage, hardest) for damage, count in squad.shots.items()])
        return volley * SOON > 1 and squad.odds(self.force, 1) >= odds

    def judge(self, state: State, fighters: list[Piece], style: Style, edge: float) -> None:
        """Only those at the edge of its range join a charge, but more will stand their ground."""
        ring, near, about, engaged = self.ring, Force(state), Force(state), 0
        for piece in fighters:
            gap = self.gap(state, piece)
            engaged += gap <= self.force.range
            beyond = gap - ring - 3
            if gap <= piece.stats.range:
                near.add(piece)
            elif piece.stats.move and beyond < FADE:
                near.add(piece, min(1 - beyond / FADE, 1.0))
            if beyond < FADE + self.force.move:
                about.add(piece)
        volleys = 1 + max(self.force.range - near.range - 1, 0) / max(near.move, 1)
        if engaged * 3 > near.size:
            volleys /= 2
        if near.odds(self.force, volleys) >= edge * (0.6 if self.intrudes else 1):
            self.stance = "charge"
        elif about.odds(self.force) < style.nerve and not self.intrudes:
            self.stance = "yield"


def survey(state: State, style: Style, charged: set[int]) -> list[Front]:
    """`charged` has the ids of those that were charged in the last turn."""
    mine, enemies, seat = state.mine, state.enemies, state.to_move
    fighters = [piece for piece in mine if is_threat(state, piece)]
    foes = [enemy for enemy in enemies if is_threat(state, enemy)]
    vital = [piece for piece in mine if piece.stats.building and piece.stats.constructs]
    left = list({body(state, enemy): None for enemy in enemies if not enemy.stats.wall})
    left.sort(key=lambda one: state.distance(one, state.nearest(one, fighters) or one))
    fronts, edge = [], style.edge * _patience(state, seat)
    while left:
        members = [one for one in left if state.distance(one, left[0]) <= GROUP]
        left = [one for one in left if state.distance(one, members[0]) > GROUP]
        front = Front(state, members, foes)
        front.intrudes = bool(front.guns) and any(
            front.gap(state, building) <= front.force.range + 2 for building in vital
        )
        begun = 2 * len([aim for aim in front.aims if aim.id in charged]) >= len(front.aims)
        front.judge(state, fighters, style, edge * (style.resolve if begun else 1))
        fronts.append(front)
    return fronts


def _patience(state: State, seat: int) -> float:
    scores = state.scores
    if scores[seat] > scores[1 - seat]:
        return 1.0
    return min(max((state.game.max_rounds - state.turn) / LAST_CALL - 0.5, 0.0), 1.0)


def assign(
    state: State, fronts: list[Front], units: list[Piece], style: Style
) -> dict[Front, list[Piece]]:
    """Each unit goes to the nearest front that needs more. Raids and defence count as nearer."""
    few, pairs = Force(state, units[-EASY:]), []
    for front in fronts:
        easy = few.odds(front.force, 1) >= style.edge
        pull = DEFENCE * front.intrudes + style.raiding * easy
        for piece in units:
            gap = front.gap(state, piece)
            pairs.append((gap - pull - UNDER_FIRE * (gap <= front.force.range), piece, front))
    free = {piece.id: piece for piece in units}
    wanting = {front: Force(state) for front in fronts}
    squads = defaultdict[Front, list[Piece]](list)
    for _, piece, front in sorted(pairs, key=lambda pair: pair[0]):
        if front in wanting and piece.id in free:
            del free[piece.id]
            squads[front].append(piece)
            wanting[front].add(piece)
            if front.falls_to(wanting[front], style.plenty):
                del wanting[front]
    for piece in free.values() if fronts else ():
        squads[min(fronts, key=lambda one: one.gap(state, piece) - one.force.size)].append(piece)
    return squads
