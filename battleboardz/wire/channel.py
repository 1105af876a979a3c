"""What every kind of child has in common with its parent. `frames` carries their messages."""

from msgspec import Struct

LINK_CLOSED = 86  # the exit status of a child in which a bot has closed the pipes to the parent


class LogLine(Struct, tag=True):
    """This is one entry for the run's log."""

    level: int
    bot: str
    place: str
    text: str
