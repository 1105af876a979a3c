# compiled
"""Stepping the games of a vector environment, all in one call."""

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.core.row import Row
from battleboardz.rl.episode import Episode
from battleboardz.rl.series import Series


class Batch:
    """A batch holds an episode of each series, and writes arrays with a row or a value for each.

    `size` is that of an observation. `blanks` has an empty array of values for each type.
    """

    def __init__(self, series: list[Series], size: Small, blanks: dict[type, Any]) -> None:
        self.series: Final = series
        self.episodes: list[Episode] = []
        self.ended: list[int] = []  # the games that wait for a reset
        self._size: Final = size
        self._blanks: Final = blanks

    def step(
        self, indices: list[int], observations: Any, keep_last: Any
    ) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Step each game, or start it again if it has ended, and return what Gymnasium does.

        With `keep_last`, a game starts again in the step that ends it. That function is first
        given the infos, the game's number, its last observation and its last `info`.
        """
        row, rewards, flags = Row(observations), self._blanks[float].copy(), self._blanks[bool]
        terminated, truncated, waiting = flags.copy(), flags.copy(), self.ended
        ended: list[int] = []
        for number, episode in enumerate(self.episodes):
            if not episode.reason:
                reward = episode.step(indices[number])
                if reward:
                    rewards[number] = reward
                self._observe(number, episode, row)
                if episode.reason:
                    ended.append(number)
        self.ended = ended
        infos: dict[str, Any] = {}
        for number in waiting:
            self._restart(number, row, infos)
        for number in ended:
            episode = self.episodes[number]
            terminated[number], truncated[number] = episode.terminated, episode.truncated
            info = self.series[number].last_info(episode, episode.seat)
            if keep_last is None:
                self.add_info(infos, info, number)
            else:
                keep_last(infos, number, observations[number].copy(), info)
                self._restart(number, row, infos)
        if keep_last is not None:
            self.ended = []
        return observations, rewards, terminated, truncated, infos

    def observe(self, observations: Any) -> None:
        row = Row(observations)
        for number, episode in enumerate(self.episodes):
            self._observe(number, episode, row)

    def write_masks(self, masks: Any, count: Small) -> None:
        row = Row(masks)
        for episode in self.episodes:
            episode.write_mask(row)
            row.start += count

    def add_info(self, infos: dict[str, Any], info: dict[str, Any], number: int) -> None:
        """Add one game's `info` to the vector's, as Gymnasium's `_add_info` does more slowly."""
        for key, value in info.items():
            has_key = "_" + key
            if key not in infos:
                infos[key] = self._blanks[type(value)].copy()
                infos[has_key] = self._blanks[bool].copy()
            infos[key][number], infos[has_key][number] = value, True

    def _restart(self, number: int, row: Row, infos: dict[str, Any]) -> None:
        self.episodes[number] = episode = self.series[number].start()
        self._observe(number, episode, row)
        self.add_info(infos, episode.first_info(), number)

    def _observe(self, number: Small, episode: Episode, row: Row) -> None:
        row.start = self._size * number
        episode.observe(episode.seat, row)
