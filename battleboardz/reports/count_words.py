"""The words for a number of things."""


def some(count: int, noun: str) -> str:
    """Returns a count with its noun, in the plural where it must be."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
