"""The words in which a page says who won a game."""

from collections.abc import Sequence

from battleboardz.core.outcome import Outcome, result_words


def winner_words(by_side: Outcome, names: Sequence[str]) -> str:
    """Says which side won, or which drew. A lone side gets its score."""
    first = [name for name, rank in zip(names, by_side.ranks, strict=True) if rank == 1]
    if len(first) > 1:
        return "A draw" if len(first) == len(names) else f"{' and '.join(first)} share first place"
    return f"{first[0]} wins" if len(names) > 1 else result_words(by_side, names)
