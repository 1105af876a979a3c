"""A knockout's bracket as rows, as words, and drawn for the terminal."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from battleboardz.model.bracket import Bracket, Match
from battleboardz.model.manifest import Manifest
from battleboardz.reports import score_words
from battleboardz.reports.score_table import decimals_for
from battleboardz.reports.terminal import printable, width

LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")
TIE_BREAKS = {
    "forfeits": "by fewer forfeits",
    "score": "by mean score",
    "points": "by points",
    "seeding": "by seeding",
}


class BracketRow(NamedTuple):
    """One match: a row of bracket.csv."""

    round: int
    match: int
    bot_1: str | None
    bot_2: str | None
    seeding_1: int | None
    seeding_2: int | None
    games: int
    points_1: float
    points_2: float
    score_1: float | None
    score_2: float | None
    winner: str | None
    decided_by: str


class MatchLine(NamedTuple):
    """One of the two lines of a match, as it is shown."""

    name: str
    seeding: int | None
    result: str
    has_won: bool


class ShownBracket:
    """This tells a bracket with its entrants' names. `by_score` says what decides a match."""

    def __init__(self, bracket: Bracket, names: Sequence[str], by_score: bool) -> None:
        self._bracket, self._names, self._by_score = bracket, names, by_score
        self._places = {bot: place for place, bot in enumerate(bracket.seeding, 1)}
        unplayed = range(bracket.depth - len(bracket.rounds) - 1, -1, -1)
        self.rounds = [*bracket.rounds, *([Match((None, None))] * 2**left for left in unplayed)]

    @classmethod
    def of(cls, run: Manifest) -> Self | None:
        """Returns the run's bracket, if it is a knockout."""
        names = [bot.name for bot in run.bots]
        return None if run.bracket is None else cls(run.bracket, names, run.rank_by == "score")

    def rows(self) -> list[BracketRow]:
        return [
            BracketRow(
                number,
                place,
                *(self._name(match.bots[0]), self._name(match.bots[1])),
                *(self._place(match.bots[0]), self._place(match.bots[1])),
                match.games,
                *match.points,
                *(_rounded(match.scores[0]), _rounded(match.scores[1])),
                self._name(match.winner),
                match.decided_by,
            )
            for number, matches in enumerate(self._bracket.rounds, 1)
            for place, match in enumerate(matches, 1)
        ]

    def headline(self) -> str:
        """Returns who won the knockout, or nothing if nobody has."""
        champion = self._name(self._bracket.champion)
        return "" if champion is None else f"{champion} wins the knockout."

    def rule(self) -> str:
        """Returns how a match is decided."""
        first, later = "more points, a draw counting half", "the higher mean score"
        if self._by_score:
            first, later = later, "more points"
        return (
            f"A match goes to {first}.\n"
            f"A tie goes to fewer forfeits, then to {later}, then to the better seeding."
        )

    def round_name(self, number: int) -> str:
        """Returns the name of a round. They are numbered from 0."""
        left = len(self.rounds) - 1 - number
        return LAST_ROUNDS[left] if left < len(LAST_ROUNDS) else f"Round {number + 1}"

    def sides(self, match: Match) -> list[MatchLine]:
        results = self._results(match, self._by_score) if match.games else ["", ""]
        return [
            MatchLine(
                self._name(bot) or "", self._place(bot), result, match.winner == bot is not None
            )
            for bot, result in zip(match.bots, results, strict=True)
        ]

    def remark(self, match: Match) -> str:
        """Returns what decided the match, unless it was simply won."""
        how = match.decided_by
        if how == "walkover":
            out = [self._name(bot) or "" for bot in match.bots if bot != match.winner]
            return f"{' and '.join(out)} withdrawn"
        if how in ("", "bye", "score" if self._by_score else "points"):
            return ""
        if how not in ("score", "points"):
            return TIE_BREAKS[how]
        results = self._results(match, how == "score")
        won, lost = results if match.winner == match.bots[0] else results[::-1]
        return f"{TIE_BREAKS[how]}, {won} to {lost}"

    def matches_of(self, bot: int) -> list[str]:
        """Returns each match that the bot played, in words."""
        rounds = enumerate(self.rounds)
        told = (self._told(number, one) for number, own in rounds for one in own if bot in one.bots)
        return list(filter(None, told))

    def text(self) -> str:
        """Returns the bracket as a tree, with each match's result level with its branch."""
        digits = len(str(len(self._places)))
        leaves = [
            printable(f"{side.seeding:>{digits}} {side.name} " if side.name else "")
            or f"{'':>{digits}} (bye) "
            for match in self.rounds[0]
            for side in self.sides(match)
        ]
        widest, depth = max(map(width, leaves)), len(self.rounds)
        lines = []
        # Lines are numbered from 1, so the matches of round r are at the odd multiples of 2 ** r.
        for line in range(1, 2 * len(leaves)):
            level = (line & -line).bit_length() - 1
            branches = "".join(_branch(line, level, column) for column in range(depth))
            if level:
                match = self.rounds[level - 1][line >> level + 1]
                lines.append(f"{'':{widest}}{branches} {self._told(level - 1, match)}".rstrip())
            else:
                leaf = leaves[line // 2]
                lines.append(f"{leaf}{'-' * (widest - width(leaf))}{branches}".rstrip())
        parts = ["\n".join(lines), self.rule(), printable(self.headline())]
        return "\n\n".join(filter(None, parts))

    def _told(self, number: int, match: Match) -> str:
        if match.decided_by == "bye":
            return ""
        won, lost = sorted(self.sides(match), key=lambda side: not side.has_won)
        words, remark = f"{won.name} beats {lost.name}", self.remark(match)
        if match.winner is None:
            words = "nobody goes on" if match.decided_by else "not played yet"
        elif won.result and lost.result:
            words += f", {won.result} to {lost.result}"
        return printable(f"{self.round_name(number)}: {words}{f' ({remark})' if remark else ''}")

    def _results(self, match: Match, as_scores: bool) -> list[str]:
        if not as_scores:
            return [f"{points:,.1f}".removesuffix(".0") for points in match.points]
        gap = abs((match.scores[0] or 0) - (match.scores[1] or 0))
        decimals = decimals_for(gap or abs(match.scores[0] or 0))
        return [score_words.points(score, decimals) or "" for score in match.scores]

    def _name(self, bot: int | None) -> str | None:
        return None if bot is None else self._names[bot]

    def _place(self, bot: int | None) -> int | None:
        return None if bot is None else self._places[bot]


def _branch(line: int, level: int, column: int) -> str:
    """Returns the three characters that one round adds to a line of the tree."""
    if level == column:
        return "--+"
    if level == column + 1:
        return "  +"
    is_between = level < column and (line >> column) % 4 in (1, 2)
    return "  |" if is_between else "   "


def _rounded(score: float | None) -> float | None:
    return None if score is None else float(f"{score:.10g}")
