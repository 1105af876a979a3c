"""The report tells which pieces each bot loses, when and to what, in its fair sample of games."""

from collections import Counter, defaultdict
from statistics import median_low
from typing import NamedTuple

from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.games.casualties import Casualty, casualties, counts_casualties

MOST_KINDS, MOST_CAUSES = 8, 3


class LostKind(NamedTuple):
    """This sums up a bot's losses of one kind of piece."""

    kind: str
    per_game: float
    first: float
    """This is the share of games in which the bot's first loss was of this kind."""
    median_turn: int
    causes: list[tuple[str, float]]
    """These are the commonest causes, each with its share."""


class LostPieces:
    """This counts casualties. A bot that holds several seats of a game has a game for each."""

    def __init__(self) -> None:
        self.games: Counter[int] = Counter()
        self._lost: defaultdict[int, list[Casualty]] = defaultdict(list)
        self._first: Counter[tuple[int, str]] = Counter()

    def add(self, record: BaseRecord, played: GameResult, bots: list[int]) -> None:
        """Counts a game for those bots, unless a forfeit cut it short."""
        if record._faults or not counts_casualties(record.game):
            return
        lost = list(casualties(record))
        for seat, bot in enumerate(played.by_seat().seats):
            if bot in bots:
                own = [one for one in lost if one.seat == seat]
                self.games[bot] += 1
                self._lost[bot] += own
                self._first.update((bot, one.kind) for one in own[:1])

    def of(self, bot: int) -> list[LostKind]:
        """Returns the kinds that the bot loses most, with those that it loses first on top."""
        lost, games, rows = self._lost[bot], self.games[bot], []
        for kind, count in Counter(one.kind for one in lost).most_common(MOST_KINDS):
            own = [one for one in lost if one.kind == kind]
            causes = Counter(one.cause for one in own).most_common(MOST_CAUSES)
            rows.append(
                LostKind(
                    kind=kind,
                    per_game=count / games,
                    first=self._first[bot, kind] / games,
                    median_turn=median_low(one.turn for one in own),
                    causes=[(cause, times / count) for cause, times in causes],
                )
            )
        return sorted(rows, key=lambda row: (-row.first, row.median_turn))
