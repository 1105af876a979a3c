"""The numbers that can be tuned."""

from typing import NamedTuple


class Style(NamedTuple):
    edge: float = 1.5
    """The odds at which it charges, allowing for the enemy's first volley."""
    resolve: float = 0.7
    """The share of those odds at which a charge goes on."""
    nerve: float = 0.35
    """The odds below which it gives ground."""
    plenty: float = 8.0
    """The odds at which a squad is full, and further units go elsewhere."""
    raiding: float = 24.0
    """The inches that a unit goes out of its way for an easy prize."""
    spacing: float = 1.0
    """The inches of progress that a unit gives up to have one neighbour fewer."""
    width: float = 1.6
    """The inches of the crescent for each unit."""
    flanking: float = 0.5
    """The inches of progress that a unit gives up to be an inch nearer to its post."""
    sight: float = 3.0
    """And to have an enemy in its sights."""
    depth: float = 1.5
    """How far inside its range a charging unit goes, to leave room for those behind."""
    crowd: float = 32.0
    """With so many fighters, each further one counts as 1 R dearer: they block each other's aim."""
    reach: float = 1.0
    """The power to which range counts in the merit of a kind."""
    shelling: float = 2.5
    """How much more an indirect gun is worth in a crowd, since it fires over the rest."""
    builders: int = 4
    horizon: float = 8.0
    """It wants factories enough to spend its stash in so many rounds."""
    helping: float = 18.0
    """The inches that a builder walks to a job of its own, rather than help at a mine."""
    hurry: float = 12.0
    """The inches that it walks to help at a factory."""
    trespass: float = 1.5
    """How much farther a spot counts, for each inch that it is nearer to the enemy."""
    shelter: float = 5.0
    """How far infantry goes to get indoors."""
    fear: float = 12.0
    """The inches of progress that a unit gives up to avoid a sure hit."""
    forward: float = 5.0
    """How far ahead of the base spot the first factory stands."""
    spare: float = 1.5
    """The income that may go unspent before it builds another factory."""
