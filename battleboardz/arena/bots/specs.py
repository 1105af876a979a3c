"""A `bbz.bot(...)` that the first release pickled looks for its class here."""

from battleboardz.model.bot import Bot

__all__ = ["Bot"]
