"""How each bot plays: its share of each kind of action, in a sample of the recorded games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from battleboardz.core.actions import EndTurn
from battleboardz.core.record import Record
from battleboardz.core.summary import GameResult

ENOUGH_ACTIONS = 12_000
MOST_ACTIONS = 250_000  # reached only in giving each bot its first game
MOST_KINDS = 22
MOST_COMPARED = 64
FAR_MORE, SLIGHT = 1.25, 0.015
OTHERS = "all others"


class Style(NamedTuple):
    bot: str
    games: int
    actions: int
    shares: list[float]


class Mix(NamedTuple):
    kinds: list[str]
    styles: list[Style]

    def marks(self, style: Style) -> list[bool]:
        """For each kind, whether this bot plays it far more than the others do on average."""
        others = [one.shares for one in self.styles[:MOST_COMPARED] if one is not style]
        usual = [fmean(column) for column in zip(*others, strict=True)] or style.shares
        pairs = zip(style.shares, usual, strict=True)
        return [share > FAR_MORE * typical + SLIGHT for share, typical in pairs]


def action_mix(
    recorded: Iterable[GameResult], order: dict[int, str], read: Callable[[GameResult], Record]
) -> Mix:
    """`order` names the bots, by their indexes, in the order in which they are shown."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    games: Counter[int] = Counter()
    for played in _sample(recorded, games):
        for seat, view, action in read(played).steps():
            if not isinstance(action, EndTurn):
                counts[played.seats[seat]][view._label(action)] += 1
    usage: defaultdict[str, float] = defaultdict(float)
    for own in counts.values():
        for kind, count in own.items():
            usage[kind] += count / own.total()
    kinds = sorted(usage, key=lambda kind: (-usage[kind], kind))
    groups = [[kind] for kind in kinds]
    if len(kinds) > MOST_KINDS:
        groups[MOST_KINDS - 1 :] = [kinds[MOST_KINDS - 1 :]]
    styles = [
        Style(name, games[bot], counts[bot].total(), _shares(counts[bot], groups))
        for bot, name in order.items()
        if counts[bot]
    ]
    return Mix([OTHERS if group[1:] else group[0] for group in groups], styles)


def _shares(counts: Counter[str], groups: Sequence[Sequence[str]]) -> list[float]:
    return [sum(counts[kind] for kind in group) / counts.total() for group in groups]


def _sample(recorded: Iterable[GameResult], games: Counter[int]) -> Iterator[GameResult]:
    """Round by round, one more game for each bot that lags; `games` counts them as they go."""
    # Whole games first. Ordered by checksum, they are shuffled, and alike on every run.
    left = sorted(recorded, key=lambda one: (bool(one.summary.faults), one.summary.checksum))
    spent = level = 0
    while left and (level == 0 or spent < ENOUGH_ACTIONS):
        later = []
        for played in left:
            cost = played.summary.decisions
            if all(games[bot] > level for bot in played.seats):
                later.append(played)
            elif spent + cost <= (ENOUGH_ACTIONS if level else MOST_ACTIONS):
                spent += cost
                games.update(played.seats)
                yield played
        left, level = later, level + 1
