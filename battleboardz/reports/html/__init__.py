"""This package writes the pages that work offline: a game's replay and a run's report."""

from battleboardz.reports.html.replay import replay_page
from battleboardz.reports.html.templates import framed

__all__ = ["framed", "replay_page"]
