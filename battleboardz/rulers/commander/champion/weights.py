"""The Champion's numbers, which were tuned against itself with `bbz tune --method spsa`."""

from typing import NamedTuple


class CommanderWeights(NamedTuple):
    """The weights and thresholds of the Champion's choices, grouped by what they decide."""

    # Choosing fights

    edge: float = 1.75
    """The odds at which it charges, allowing for the enemy's first volleys."""
    keep_charging: float = 0.45
    """The share of those odds at which a charge goes on."""
    retreat_odds: float = 0.38
    """The odds below which it gives ground."""
    full_squad_odds: float = 11.0
    """The odds at which a squad is full, and further units go elsewhere."""
    raiding: float = 28.0
    """The inches that a unit goes out of its way for an easy prize."""
    template_detour: float = 3.5
    """The inches that a unit goes out of its way for a gun with a template."""

    # Where to stand

    width: float = 2.6
    """The inches of a squad's arc for each unit."""
    depth: float = 1.8
    """How far inside its range a unit goes, to leave room for those behind."""
    danger_cost: float = 15.0
    """The inches of progress that a unit gives up to avoid a sure hit."""
    sight_value: float = 3.3
    """The inches that it gives up to have an enemy in its sights."""
    formation_cost: float = 0.7
    """The inches that it gives up to be an inch nearer to its line in the formation."""
    neighbour_cost: float = 0.85
    """The inches that it gives up to have one neighbour fewer."""
    template_cost: float = 3.5
    """The inches that it gives up to have one friend fewer under the same template."""

    # What to build

    crowd: float = 9.0
    """With so many fighters, each further one counts as 1 R dearer: they block each other's aim."""
    opening_crowd: float = 26.0
    """This takes the place of `crowd` for an army that is bought all at once."""
    shelling: float = 4.0
    """How much more an indirect gun is worth in a crowd, since it fires over the rest."""
    builders: int = 3
    spare_income: float = 1.1
    """The income that may go unspent before it builds another factory."""
    factory_distance: float = 6.7
    """How far ahead of the base spot the first factory stands."""
