# compiled
"""Starting one episode after another: drawing the seed, the learner's seat and its opponents."""

from typing import Any, Final

from battleboardz.arena.errors import RunError
from battleboardz.core.dice import MOST_SIDES, Dice, stream_key
from battleboardz.rl.episode import Episode, Seating

MOST_TRIES: Final = 100
MOST_SEATINGS: Final = 100


class Series:
    """A series is the episodes that are played at one `Table`, one at a time."""

    def __init__(self, table: Any) -> None:
        self.table: Final = table
        self._choices: Final[list[int]] = table.choices
        self._seatings: Final[dict[tuple[int, ...], Seating]] = {}
        self._dice: Dice | None = None

    @property
    def is_seeded(self) -> bool:
        return self._dice is not None

    def start(self, seed: int | None = None) -> Episode:
        """Begin an episode, passing over games that end before the learner's first move.

        A seed is that of the first game, and decides all that is drawn after it.
        """
        if seed is not None:
            self._dice = Dice(stream_key(seed, "episodes"))
        dice = self._dice
        assert dice is not None
        for _ in range(MOST_TRIES):
            if seed is None:
                seed = dice.below(MOST_SIDES)
            episode = Episode(seed, self._draw_seating(dice))
            episode.begin()
            if not episode.reason:
                return episode
            self.table.report_fault(episode)
            seed = None
        raise RunError(
            f"{MOST_TRIES} games in a row ended before the learner's first move. The last: "
            f"{episode.fault or episode.reason}"
        )

    def last_info(self, episode: Episode, seat: int) -> dict[str, Any]:
        """Return the `info` of an episode that has just ended."""
        info = {"reason": episode.reason, "result": self.table.rewards.result(episode, seat)}
        if episode.fault:
            self.table.report_fault(episode)
            info["fault"] = episode.fault
        return info

    def _draw_seating(self, dice: Dice) -> Seating:
        drawn = tuple([int(dice.below(count)) for count in self._choices])
        seating = self._seatings.get(drawn)
        if seating is None:
            made: Seating = self.table.seating(*drawn)
            if made.is_reusable and len(self._seatings) < MOST_SEATINGS:
                self._seatings[drawn] = made
            return made
        return seating
