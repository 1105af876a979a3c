"""Pages that work offline: the replay of a game, and the report of a tournament."""

from battleboardz.reports.html.pages import framed
from battleboardz.reports.html.replay import replay_page

__all__ = ["framed", "replay_page"]
