"""The Champion's numbers, which were tuned against itself with `bbz tune --method spsa`."""

from typing import NamedTuple


class BattlefieldWeights(NamedTuple):
    """The weights and thresholds of the Champion's choices, grouped by what they decide."""

    # A fight, in blows
    fight_distance: int = 3  # knights this near to an enemy's are in it
    depth: int = 4  # the turns that are played out
    discount: float = 0.44  # each turn, beside the one before
    dealt_value: float = 0.95  # a blow dealt, beside a blow taken
    knight_value: float = 1.3  # a knight, over and above its strength
    enemy_loss_share: float = 0.33  # the share of a lost fight that the enemy cannot flee from
    own_loss_share: float = 0.93  # the same for us
    step_value: float = 0.28  # a step towards the knight's goal
    peasant_value: float = 1.5  # a peasant's death
    castle_blow_value: float = 0.66  # a blow on a castle

    # What castles make
    army_ratio: float = 3.0  # knights, up to this many times the strongest rival's force
    fewest_peasants: int = 3  # but peasants, when there are fewer than this
    most_peasants: int = 6  # where a square's capture scores nothing

    # Attack and defence, as ratios of force and in steps
    siege_ratio: float = 0.5  # a siege starts with this, beside the force that can be there first
    siege_keep_share: float = 0.96  # and goes on with this share of that
    siege_surplus: float = 1.25  # and takes no more than this many times as much
    guard_ratio: float = 0.73  # the force kept near a castle, beside what could attack it
    guard_delay: int = 6  # how much later than an attacker a guard may arrive
    alarm_distance: int = 11  # an enemy this near to a castle comes before any siege
    retreat_ratio: float = 4.0  # a knight falls back before this, beside the force round it

    # The cost of hunting a victim, in steps
    hunter_cost: float = 11.5  # more for each other hunter
    escort_cost: float = 4.2  # more for each knight that guards it
    edge_cost: float = 0.8  # more for each square between it and the edge
    weakness_cost: float = 3.5  # more for the force by which it is the stronger
    knight_bonus: float = 8.7  # less if it is a knight
    rescue_bonus: float = 8.0  # less again if that knight is near one of our peasants
    same_target_bonus: float = 2.2  # less if it was the target in the last turn

    # A peasant's step, in squares won
    enemy_land_bonus: float = 0.1  # more if the square was an enemy's
    next_land_bonus: float = 0.05  # more for each square that can be won after it
    dead_end_cost: float = 0.36  # less if there is none
    travel_value: float = 0.25  # a step towards land, when there is none beside it
    safe_distance: int = 5  # it does not set out for land this near to a knight
    threat_distance: int = 6  # it heeds knights this near
    danger_cost: float = 3.7  # how much it shuns them
    cornered_cost: float = 14.0  # and the edge, when it is chased
    refuge_value: float = 1.5  # and how much it then makes for its own knights
