"""Finding the luck of a stored game that lacks it, or has it from another judge."""

from collections.abc import Callable

from battleboardz.arena.storage.store import Store
from battleboardz.core.errors import IllegalAction
from battleboardz.core.game import Game
from battleboardz.core.luck import GameLuck
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import Luck, Summary
from battleboardz.model.match_config import MatchConfig


class StoredLuck:
    """This measures a stored game's luck from its actions, so that no bot need play it again."""

    def __init__(
        self, game: Game, config: MatchConfig, store: Store, warn: Callable[[str, object], None]
    ) -> None:
        self._game = game
        self._config = config
        self._store = store
        self._warn = warn

    def add_to(self, summary: Summary, row: int, seed: int, is_sampled: bool) -> bool:
        """Put the luck in the summary and in the store, or return False if it must be played.

        Outside the sample, actions are kept because of a forfeit. To reuse just those games, and
        give all the others a second try, would count the forfeits of an unrepeatable bot twice.
        """
        if summary.luck is not None and summary.luck.judge == self._config.judge:
            return True
        if summary.faults and not (is_sampled or summary.read_clock):
            return False
        if (log := self._store.detail(row)) is None:
            return False
        try:
            record = BaseRecord._read(
                self._game,
                seed,
                bots=(),
                texts=log.actions,
                faults=summary.faults,
                action_data=log.action_data,
                opening=self._config.opening,
            )
        except IllegalAction:
            return False
        if tuple(record.outcome.ranks) != summary.ranks:
            return False
        measured = GameLuck(record)
        if measured.warning:
            self._warn(f"The judge, in a stored game: {measured.warning}", "luck")
        summary.luck = Luck(self._config.judge, tuple(measured.total))
        self._store.set_summary(row, summary)
        return True
