"""What every built-in ruler reads off a piece: its value, and whether it fights."""

from battleboardz.games.commander import Piece


def value(piece: Piece) -> float:
    """Return the piece's cost or, for a battlecard's unit, about what it would cost."""
    return piece.stats.cost or piece.defence + sum(piece.shots)


def is_fighter(piece: Piece) -> bool:
    """Return whether the piece is a unit that is armed, or good for nothing but ramming."""
    stats = piece.stats
    return stats.unit and bool(piece.shots or not (stats.constructs or "repair" in stats.skills))


def strength(pieces: list[Piece]) -> float:
    """Return the total value of the pieces that can shoot."""
    return sum(value(piece) for piece in pieces if piece.shots and not piece.damaged)
