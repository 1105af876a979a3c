"""The enemy in groups: which to charge, which to keep away from, and who goes to each."""

from collections import defaultdict
from typing import Literal

from battleboardz.games.commander import Piece, State
from battleboardz.rulers.commander.champion.evaluation import (
    Force,
    is_threat,
    kill_chance,
    outermost,
)
from battleboardz.rulers.commander.champion.weights import CommanderWeights

GROUP_RADIUS = 6.0  # inches round a group's first member
FADE_DISTANCE = 6.0  # inches over which a fighter ceases to count in a fight
LAST_ROUNDS = 30  # rounds before the end, from which a side that is not ahead takes any odds
RAID_SIZE = 6  # a group that so few units can beat is a prize for raiders
KILL_ROUNDS = 4  # a squad must be able to knock down any member in so many rounds
DEFENCE_PULL, UNDER_FIRE_PULL = 20.0, 30.0  # the inches by which such a group counts as nearer


class EnemyGroup:
    """A group of enemies, with the guns that would come to its aid and our stance towards it."""

    def __init__(self, state: State, members: list[Piece], foes: list[Piece]) -> None:
        self.members = members
        ids = {member.id for member in members}
        self.guns = [foe for foe in foes if outermost(state, foe).id in ids]
        self.targets = list({outermost(state, gun): None for gun in self.guns}) or members
        self.force = Force(state)
        self.waiting_distance = 6.0  # of a squad that does not charge
        self.faced_guns = {gun.id for gun in self.guns}  # the guns that a charge has to face
        for foe in foes:
            beyond = state.distance(foe, members[0]) - max(GROUP_RADIUS + 1, foe.stats.range - 3)
            if beyond < FADE_DISTANCE:
                self.force.add(foe, min(1 - beyond / FADE_DISTANCE, 1.0))
                self.waiting_distance = max(self.waiting_distance, foe.stats.range - max(beyond, 0))
            if beyond < FADE_DISTANCE + 4:
                self.faced_guns.add(foe.id)
        self.stance: Literal["charge", "hold", "yield"] = "hold"
        self.intrudes = False  # whether it can soon shoot at a factory

    def distance_to(self, state: State, piece: Piece) -> float:
        """Return the inches from the piece to the group's nearest target."""
        return state.distance(piece, state.nearest(piece, self.targets) or self.members[0])

    def falls_to(self, squad: Force, odds: float) -> bool:
        """Return whether the squad has those odds, and can knock down the hardest member soon."""
        hardest = max([member.defence for member in self.members])
        volley = sum([n * kill_chance(damage, hardest) for damage, n in squad.shots.items()])
        return volley * KILL_ROUNDS > 1 and squad.odds(self.force, 1) >= odds

    def choose_stance(
        self, state: State, fighters: list[Piece], weights: CommanderWeights, edge: float
    ) -> None:
        """Choose whether to charge the group, hold, or give ground.

        Only fighters at the edge of its range join a charge, but more of them will stand their
        ground.
        """
        near, about, engaged = Force(state), Force(state), 0
        for piece in fighters:
            gap = self.distance_to(state, piece)
            engaged += gap <= self.force.range
            beyond = gap - self.waiting_distance - 3
            if gap <= piece.stats.range:
                near.add(piece)
            elif piece.stats.move and beyond < FADE_DISTANCE:
                near.add(piece, min(1 - beyond / FADE_DISTANCE, 1.0))
            if beyond < FADE_DISTANCE + self.force.move:
                about.add(piece)
        volleys = 1 + max(self.force.range - near.range - 1, 0) / max(near.move, 1)
        if engaged * 3 > near.size:
            volleys /= 2
        if near.odds(self.force, volleys) >= edge * (0.6 if self.intrudes else 1):
            self.stance = "charge"
        elif about.odds(self.force) < weights.retreat_odds and not self.intrudes:
            self.stance = "yield"


def enemy_groups(state: State, weights: CommanderWeights, charged: set[int]) -> list[EnemyGroup]:
    """Split the enemy into groups, each with a stance.

    `charged` has the ids of those that were charged in the last turn.
    """
    mine, enemies, seat = state.mine, state.enemies, state.to_move
    fighters = [piece for piece in mine if is_threat(state, piece)]
    foes = [enemy for enemy in enemies if is_threat(state, enemy)]
    factories = [piece for piece in mine if piece.stats.building and piece.stats.constructs]
    left = list({outermost(state, enemy): None for enemy in enemies if not enemy.stats.wall})
    left.sort(key=lambda one: state.distance(one, state.nearest(one, fighters) or one))
    groups, edge = [], weights.edge * _caution(state, seat)
    while left:
        members = [one for one in left if state.distance(one, left[0]) <= GROUP_RADIUS]
        left = [one for one in left if state.distance(one, members[0]) > GROUP_RADIUS]
        group = EnemyGroup(state, members, foes)
        group.intrudes = bool(group.guns) and any(
            group.distance_to(state, building) <= group.force.range + 2 for building in factories
        )
        begun = 2 * len([one for one in group.targets if one.id in charged]) >= len(group.targets)
        needed_odds = edge * (weights.keep_charging if begun else 1)
        group.choose_stance(state, fighters, weights, needed_odds)
        groups.append(group)
    return groups


def _caution(state: State, seat: int) -> float:
    """Return the share of its usual odds that a charge needs: less if we trail near the end."""
    scores = state.scores
    if scores[seat] > scores[1 - seat]:
        return 1.0
    return min(max((state.game.max_rounds - state.turn) / LAST_ROUNDS - 0.5, 0.0), 1.0)


def assign(
    state: State, groups: list[EnemyGroup], units: list[Piece], weights: CommanderWeights
) -> dict[EnemyGroup, list[Piece]]:
    """Send each unit to the nearest group that needs more. Raids and defence count as nearer."""
    few, pairs = Force(state, units[-RAID_SIZE:]), []
    for group in groups:
        easy = few.odds(group.force, 1) >= weights.edge
        pull = DEFENCE_PULL * group.intrudes + weights.raiding * easy
        for piece in units:
            gap = group.distance_to(state, piece)
            pairs.append((gap - pull - UNDER_FIRE_PULL * (gap <= group.force.range), piece, group))
    free = {piece.id: piece for piece in units}
    short_squads = {group: Force(state) for group in groups}
    squads = defaultdict[EnemyGroup, list[Piece]](list)
    for _, piece, group in sorted(pairs, key=lambda pair: pair[0]):
        if group in short_squads and piece.id in free:
            del free[piece.id]
            squads[group].append(piece)
            short_squads[group].add(piece)
            if group.falls_to(short_squads[group], weights.full_squad_odds):
                del short_squads[group]
    for piece in free.values() if groups else ():
        nearest = min(groups, key=lambda one: one.distance_to(state, piece) - one.force.size)
        squads[nearest].append(piece)
    return squads
