"""Callers get this record, which adds the replay viewer that the core cannot import."""

from battleboardz.core.record import BaseRecord


class Record(BaseRecord):
    """A record tells who played one game, every action, and how it ended.

    A notebook shows it as a replay.
    """

    def _repr_html_(self) -> str:
        from battleboardz.reports.html import framed, replay_page

        return framed(replay_page(self))
