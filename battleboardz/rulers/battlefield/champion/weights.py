"""The numbers by which Champion judges."""

from typing import NamedTuple


class Weights(NamedTuple):
    # A fight, in blows
    life: float = 2.0  # a knight, over and above its strength
    boldness: float = 1.0  # a blow dealt, beside a blow taken
    discount: float = 0.92  # each later turn, beside the one before
    depth: int = 8  # the turns that are played out
    reach: int = 5  # knights this near to an enemy's are in the fight
    stride: float = 0.15  # a step towards the knight's goal
    loot: float = 3.0  # a peasant's death
    ram: float = 0.4  # a blow on a castle

    # The campaign: ratios of force, and steps
    army: float = 1.2  # it breeds knights until it has this many times the strongest rival's force
    few: int = 4  # but peasants, when it has fewer than this
    margin: float = 1.3  # it storms a castle with this many times the force that can defend it
    relief: float = 0.7  # the share of a siege in which a defender must arrive, to count
    guard: float = 1.0  # the force that stays in reach of a castle, beside what could attack it
    slack: int = 0  # how much later than an attacker a guard may arrive
    alarm: int = 8  # an enemy this near to a castle comes before any siege
    nerve: float = 1.3  # a knight falls back before this many times the force that it has round it
    crowd: float = 8.0  # steps that a hunter adds for each other that has the same prey
    shy: float = 8.0  # for each knight that guards the prey
    duel: float = 6.0  # if the prey is a knight
    habit: float = 2.0  # and saves, for the prey that it had

    # A peasant's step, in squares won
    spite: float = 0.2  # more, if the square was an enemy's
    dead_end: float = 0.6  # less, if there is none to win after it
    tidy: float = 0.02  # less for each that there is, so as to leave no holes
    wary: int = 6  # it heeds knights this near
    fear: float = 6.0
    corner: float = 1.0  # how much it shuns the edge when it is chased
    refuge: float = 0.7  # and how much it makes for its own knights
