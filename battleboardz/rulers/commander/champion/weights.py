"""The numbers that were tuned in games against itself, with `bbz tune --method spsa`."""

from typing import NamedTuple


class Style(NamedTuple):
    # Choosing fights

    edge: float = 1.75
    """The odds at which it charges, allowing for the enemy's first volleys."""
    resolve: float = 0.45
    """The share of those odds at which a charge goes on."""
    nerve: float = 0.38
    """The odds below which it gives ground."""
    plenty: float = 11.0
    """The odds at which a squad is full, and further units go elsewhere."""
    raiding: float = 28.0
    """The inches that a unit goes out of its way for an easy prize..."""
    hunting: float = 3.5
    """...and for a gun with a template."""

    # Where to stand

    width: float = 2.6
    """The inches of a squad's crescent for each unit."""
    depth: float = 1.8
    """How far inside its range a unit goes, to leave room for those behind."""
    fear: float = 15.0
    """The inches of progress that a unit gives up to avoid a sure hit..."""
    sight: float = 3.3
    """...to have an enemy in its sights..."""
    flanking: float = 0.7
    """...to be an inch nearer to its post in the crescent..."""
    spacing: float = 0.85
    """...to have one neighbour fewer..."""
    scatter: float = 3.5
    """...and to have one fewer under the same template."""

    # What to build

    crowd: float = 9.0
    """With so many fighters, each further one counts as 1 R dearer: they block each other's aim."""
    muster: float = 26.0
    """The same for an army that is bought all at once."""
    shelling: float = 4.0
    """How much more an indirect gun is worth in a crowd, since it fires over the rest."""
    builders: int = 3
    spare: float = 1.1
    """The income that may go unspent before it builds another factory."""
    forward: float = 6.7
    """How far ahead of the base spot the first factory stands."""
