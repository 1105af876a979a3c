"""The numbers by which Champion judges, tuned against itself with `bbz tune --method spsa`."""

from typing import NamedTuple


class Weights(NamedTuple):
    # A fight, in blows
    reach: int = 3  # knights this near to an enemy's are in it
    depth: int = 4  # the turns that are played out
    discount: float = 0.44  # each turn, beside the one before
    boldness: float = 0.95  # a blow dealt, beside a blow taken
    life: float = 1.3  # a knight, over and above its strength
    catch: float = 0.33  # the share of a lost fight that the enemy cannot escape by fleeing
    caught: float = 0.93  # the same for us
    stride: float = 0.28  # a step towards the knight's goal
    loot: float = 1.5  # a peasant's death
    ram: float = 0.66  # a blow on a castle

    # What castles make
    army: float = 3.0  # knights, up to this many times the strongest rival's force
    few: int = 3  # but peasants, when there are fewer than this
    enough: int = 6  # and no more peasants than this, where a square's capture scores nothing

    # Attack and defence, as ratios of force and in steps
    margin: float = 0.5  # a siege starts with this, beside the force that can be there first
    resolve: float = 0.96  # and goes on with this share of that
    ample: float = 1.25  # and takes no more than this many times as much
    guard: float = 0.73  # the force that stays in reach of a castle, beside what could attack it
    slack: int = 6  # how much later than an attacker a guard may arrive
    alarm: int = 11  # an enemy this near to a castle comes before any siege
    nerve: float = 4.0  # a knight falls back before this, beside the force that it has round it

    # The trouble of hunting a prey, in steps
    crowd: float = 11.5  # more for each other hunter
    shy: float = 4.2  # more for each knight that guards it
    room: float = 0.8  # more for each square between it and the edge
    frail: float = 3.5  # more for the force by which it is the stronger
    duel: float = 8.7  # less if it is a knight
    rescue: float = 8.0  # less again if that knight is near one of our peasants
    habit: float = 2.2  # less if it was the prey in the last turn

    # A peasant's step, in squares won
    spite: float = 0.1  # more if the square was an enemy's
    outlook: float = 0.05  # more for each square that can be won after it
    dead_end: float = 0.36  # less if there is none
    haste: float = 0.25  # a step towards land, when there is none beside it
    berth: int = 5  # it does not set out for land this near to a knight
    wary: int = 6  # it heeds knights this near
    fear: float = 3.7  # how much it shuns them
    corner: float = 14.0  # and the edge, when it is chased
    refuge: float = 1.5  # and how much it then makes for its own knights
