"""The record that callers get. The core's own cannot reach up to the viewer."""

from battleboardz.core import record


class Record(record.Record):
    """One game: who played, every action, and how it ended. A notebook shows its replay."""

    def _repr_html_(self) -> str:
        from battleboardz.reports.html import framed, replay_page

        return framed(replay_page(self))
