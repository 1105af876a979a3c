"""Which of a sheet's columns say who played and who won."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.readers import cells
from battleboardz.readers.column_names import (
    BOT_IN_SEAT,
    COLUMNS,
    RESULT_OF_SEAT,
    SIDES,
    BotColumn,
    squashed,
)
from battleboardz.readers.sheets import MOST_SEATS, Sheet

Found = dict[str, int]
"""This maps keys of `--column` to the numbers of columns."""

SECOND_SIDES = ("bot2", "away", "black")
FLAGS_FOR_RESULT = (
    "--column winner=HEADER, or result=, or for each seat score_1=, rank_1= or wins_1="
)


@dataclass
class Layout:
    """The meaning of a sheet's columns."""

    columns: Found
    sides: Sequence[BotColumn] = field(default_factory=list)
    """These are empty where each entrant has a row."""
    has_seats: bool = True
    """This is false if the order of the sides follows from the result, or from whose row it is."""
    given: Collection[str] = ()
    """The user named the columns of these keys."""


class UnknownColumn(InputError):
    """`--column` names a header that the file lacks."""


def find_layout(
    sheets: Iterable[Sheet], given: Mapping[str, str], by_score: bool = False
) -> tuple[Sheet, Layout]:
    """Returns the first sheet whose header is understood. `given` holds the flags `--column`."""
    errors: list[tuple[int, int, InputError]] = []
    for sheet in sheets:
        try:
            return sheet, _Matcher(sheet, given, by_score).layout()
        except InputError as error:
            is_filled = 2 * sum(map(bool, sheet.header)) > len(sheet.header)
            errors.append(
                (not isinstance(error, UnknownColumn), len(sheet.header) if is_filled else 0, error)
            )
    # The header is likeliest to be the first of the widest lines.
    raise max(errors, key=lambda one: one[:2])[2]


class _Matcher:
    """One header, matched to the usual names and to the user's own."""

    def __init__(self, sheet: Sheet, given: Mapping[str, str], by_score: bool) -> None:
        self._by_score = by_score
        self._sheet = sheet
        self._names = [squashed(cell) for cell in sheet.header]
        self._shunned = {key for key, header in given.items() if not header}
        self._given = {key: self._column_of(header) for key, header in given.items() if header}

    def layout(self) -> Layout:
        """Returns the first shape that fits the header and has a place for every given column."""
        for layout in self._shapes():
            has_scores = not layout.columns.keys().isdisjoint(["score", "score_1"])
            is_enough = has_scores or not self._by_score
            if is_enough and self._given.items() <= layout.columns.items():
                return replace(layout, given=self._given.keys())
        label, header = self._sheet.label, shorten(", ".join(self._sheet.header), 400)
        if self._by_score:
            raise InputError(
                f"{label} has no scores to rank by. Name them with --column bot_1=HEADER --column "
                f"score_1=HEADER, and so on for each seat. The columns are: {header}."
            )
        if sides := self._sides():
            raise InputError(
                f"{label}: {self._headers(side.column for side in sides)} name the sides, but "
                f"what says who won? Give {FLAGS_FOR_RESULT}. The columns are: {header}."
            )
        raise InputError(
            f"{label} needs a header row that says who played and who won, such as bot_1, bot_2, "
            f"winner. Its columns seem to be: {header}.\nName them with --column bot_1=HEADER "
            f"--column bot_2=HEADER, and {FLAGS_FOR_RESULT}.\nOr give winner= and loser=; or, "
            "with a row for each entrant, game=, bot=, and rank= or score=. "
            "For a game that is played alone, add --rank-by score."
        )

    def _shapes(self) -> Iterator[Layout]:
        if alone := self._alone():
            yield alone
            return
        winner_loser = self._all("winner", "loser")
        if "loser" not in self._given and not self._given.keys() & {"game", "bot"}:
            if sides := self._sides():
                for found in self._with_results(sides):
                    yield Layout(found | self._starter(sides, found), sides)
            elif len(two := self._all("bot", "opponent")) == 2:
                own, other = two.values()
                sides = [BotColumn(own, "", self._names[own]), BotColumn(other, "opp", "opponent")]
                yield from (Layout(found, sides, False) for found in self._with_results(sides))
        if winner_loser:
            count = self._find("count", COLUMNS["winner's count"])
            extras = count | self._find("draws") | ({} if count else self._find("seed"))
            sides = [BotColumn(at, key, key) for key, at in winner_loser.items()]
            yield Layout(winner_loser | extras, sides, has_seats=False)
        for key in ("rank", "score"):
            if found := self._all("game", "bot", key):
                yield Layout(found | self._find("seed"), has_seats=False)

    def _alone(self) -> Layout | None:
        """Finds the shape of a game for one: a row has one bot and its score."""
        names, given = set(self._names), self._given
        if "bot_2" in given or "game" in given or "bot2" in names:
            return None
        if self._names[:5] == ["gameid", "seed", "bot1", "rank1", "score1"]:
            sides = [self._side(2)]
            found = {"bot_1": 2, "rank_1": 3} | self._own_scores(sides)
            return Layout(found | self._find("seed"), sides)
        if not self._by_score or self._find("opponent") or any(self._families()):
            return None
        bot = self._find("bot_1", ["bot1"]) or self._find("bot")
        score = self._find("score_1", ["score1"]) or self._find("score")
        games = [row[at] for at in self._find("game").values() for row in self._sheet.sample]
        if not (bot and score) or len(set(games)) < len(games):
            return None
        (bot_at,), (score_at,) = bot.values(), score.values()
        self._given = {key: at for key, at in given.items() if key not in ("bot", "score")}
        found = {"bot_1": bot_at, "score_1": score_at} | self._find("seed")
        return Layout(found, [BotColumn(bot_at, "1", "bot1")])

    def _own_scores(self, sides: Sequence[BotColumn]) -> Found:
        """Finds the scores and the forfeits in our own games.csv, which has ranks too."""
        scores = self._for_each("score", sides) if self._names[:2] == ["gameid", "seed"] else {}
        return scores and scores | self._find("fault", ["fault"]) | self._find("reason", ["reason"])

    def _draws(self) -> Found:
        """Finds the draws among totals. A vague name, such as `d`, must stand over counts."""
        if "draws" in self._given or "draws" in self._names:
            return self._find("draws", ["draws"])
        for pattern in () if "draws" in self._shunned else COLUMNS["draws"]:
            named = [at for at, name in enumerate(self._names) if re.fullmatch(pattern, name)]
            columns = self._sheet.columns(named, needed=0) if named else {}
            counts = [at for at, one in columns.items() if all(map(cells.is_count, one.texts))]
            if counts := [at for at in counts if at not in self._given.values()]:
                return {"draws": self._only(counts, "draws")}
        return {}

    def _with_results(self, sides: Sequence[BotColumn]) -> Iterator[Found]:
        """Yields the sides with each kind of result that the header has, the surest first."""
        bots = {f"bot_{seat}": side.column for seat, side in enumerate(sides, 1)}
        ranks, wins, scores = (self._for_each(key, sides) for key in RESULT_OF_SEAT)
        if not wins and sides[0].label == "" and (both := self._all("wins", "losses")):
            wins = dict(zip(("wins_1", "wins_2"), both.values(), strict=True))
        may_be_seeding = sides[0].name != "bot1" or self._given.keys() & {"winner", "result"}
        if ranks and may_be_seeding and not self._are_places(ranks):
            ranks = {}
        totals = wins and wins | self._draws() | self._find("total")
        if totals and "winner" not in self._names and not ranks:
            yield bots | totals
        rest = self._find("count") or self._find("seed")
        if ranks:
            yield (
                bots
                | ranks
                | self._find("winner", ["winner"])
                | rest
                | self._teams(sides)
                | self._own_scores(sides)
            )
        if winner := self._find("winner"):
            yield bots | winner | rest
        # Beside scores, or in a row of one bot's own, a result may be a margin or a score.
        may_be_other = scores or sides[0].label == ""
        result = self._find("result")
        if result and (not may_be_other or self._is_understood(result["result"], sides)):
            yield bots | result | rest
        if scores:
            yield bots | scores | rest
        if totals:
            yield bots | totals

    def _teams(self, sides: Sequence[BotColumn]) -> Found:
        """Finds the column of our own games.csv that has a letter for each seat's team."""
        found = self._find("teams", ["teams"]) if sides[0].name == "bot1" else {}
        texts = (row[at] for at in found.values() for row in self._sheet.sample)
        return found if any(cells.teams(text, len(sides)) for text in texts) else {}

    def _starter(self, sides: Sequence[BotColumn], found: Found) -> Found:
        """Finds a column that says of every game which of two sides took the first seat."""
        if len(sides) != 2 or sides[0].name == "bot1" or "wins_1" in found:
            return {}
        starter = self._find("starter")
        if not starter or (at := starter["starter"]) in found.values():
            return {}
        rows = self._sheet.sample
        labels = cells.side_labels({row[at] for row in rows}, sides)
        are_names = all(row[at] in (row[side.column] for side in sides) for row in rows)
        return starter if are_names or all(row[at] in labels for row in rows) else {}

    def _sides(self) -> list[BotColumn]:
        """Returns the columns that name the bots, in the order of their seats."""
        given = {int(key[4:]): at for key, at in self._given.items() if key.startswith("bot_")}
        if given:
            return [self._side(at) for at in self._in_order(given, "--column bot_", least=2)]
        own = self._sides_with_own("wins")
        if own and not {"winner", "rank1"} & set(self._names):
            return own
        families = sorted(self._families(), key=lambda family: family[0])
        if len(families) > 1 and families[0][0] == families[1][0]:
            one, other = (self._headers(side.column for side in f[1]) for f in families[:2])
            raise InputError(
                f"{self._sheet.label}: are the sides {one}, or {other}? "
                "Say which with --column bot_1=HEADER --column bot_2=HEADER."
            )
        sides = families[0][1] if families else own or self._sides_with_own("score")
        for side in sides:
            self._only([at for at, name in enumerate(self._names) if name == side.name])
        return sides

    def _sides_with_own(self, suffix: str) -> list[BotColumn]:
        """Finds two sides of any name, as in `new, old, new_wins, old_wins`."""
        names, known = self._names, set(self._names)
        found = [at for at, name in enumerate(names) if name and name + suffix in known]
        found.sort(key=lambda at: names[at] in SECOND_SIDES)
        return [*map(self._side, found)] if len(found) == 2 else []

    def _families(self) -> Iterator[tuple[tuple[int, ...], list[BotColumn]]]:
        """Yields each set of headers that differ only in their side, after its order of merit."""
        families: dict[tuple[int, str, str], dict[str, int]] = {}
        for at, name in enumerate(self._names):
            for form, pattern in enumerate(BOT_IN_SEAT):
                if match := re.fullmatch(pattern, name):
                    around = name[: match.start("side")], name[match.end("side") :]
                    families.setdefault((form, *around), {})[match["side"]] = at
                    break
        for (form, *_), members in families.items():
            sets = [
                [members[word] for word in words if word in members]
                for words in SIDES
                if members.keys() >= set(words[:2])
            ]
            numbered = {int(side): at for side, at in members.items() if side.isdigit()}
            if len(numbered) > 1:
                sets.append(self._in_order(numbered, "a column for seat "))
            for columns in sets:
                sides = [*map(self._side, columns)]
                yield (form > 0, not self._has_winners(sides), self._are_ids(columns), form), sides

    def _in_order(self, numbered: Mapping[int, int], what: str, least: int = 1) -> list[int]:
        seats = range(min(1, *numbered), max(least, *numbered) + 1)
        if len(numbered) > MOST_SEATS:
            raise InputError(f"{self._sheet.label} has more than the limit of {MOST_SEATS} seats.")
        if (missing := next((seat for seat in seats if seat not in numbered), None)) is not None:
            raise InputError(f"{self._sheet.label} needs {what}{missing} too.")
        return [numbered[seat] for seat in seats]

    def _side(self, column: int) -> BotColumn:
        name = self._names[column]
        matches = (re.fullmatch(pattern, name) for pattern in BOT_IN_SEAT)
        return BotColumn(column, next((match["side"] for match in matches if match), name), name)

    def _has_winners(self, sides: Sequence[BotColumn]) -> bool:
        """Returns whether the column of winners holds these sides' bots, or their labels."""
        if not (found := self._find("winner")):
            return False
        at, rows = found["winner"], self._sheet.sample
        labels = cells.side_labels({row[at] for row in rows}, sides)
        return bool(labels) or any(
            row[at] and row[at] == row[side.column] for row in rows for side in sides
        )

    def _are_ids(self, columns: Sequence[int]) -> bool:
        return all(row[at].isdigit() for row in self._sheet.sample for at in columns)

    def _are_places(self, ranks: Found) -> bool:
        """Returns whether somebody comes first in every game, unlike in a world ranking."""
        rows = ([cells.number(row[at]) for at in ranks.values()] for row in self._sheet.sample)
        places = ([place for place in row if not math.isnan(place)] for row in rows)
        return "rank_1" in self._given or all(min(row, default=0) <= 1 for row in places)

    def _is_understood(self, column: int, sides: Sequence[BotColumn]) -> bool:
        texts = {row[column] for row in self._sheet.sample}
        odd = {text for text in texts if cells.common_outcome(text) == cells.UNKNOWN}
        notations = cells.notations(texts, sides, are_points=True)
        return "result" in self._given or any(odd <= known.keys() for known in notations)

    def _for_each(self, key: str, sides: Sequence[BotColumn]) -> Found:
        """Finds a column for every side, such as their scores, or none at all."""
        found: Found = {}
        for word in RESULT_OF_SEAT[key]:
            found = {}
            for seat, side in enumerate(sides, 1):
                pattern = f"(?:{side.pattern})(?:{word})|(?:{word})(?:{side.pattern})"
                found |= self._find(f"{key}_{seat}", [pattern])
            if len(found) == len(sides):
                return found
            if found and (key, word, sides[0].name) == ("rank", "ranks?", "bot1"):
                seat = next(n for n in range(1, len(sides) + 1) if f"rank_{n}" not in found)
                raise InputError(f"{self._sheet.label}: the header has no column rank_{seat}.")
        return {}

    def _all(self, *keys: str) -> Found:
        """Finds a column for every key, or none at all."""
        found = {name: at for key in keys for name, at in self._find(key).items()}
        return found if len(set(found.values())) == len(keys) else {}

    def _find(self, key: str, patterns: Sequence[str] = ()) -> Found:
        """Returns the key with its column, or nothing. The user's word comes before the table's."""
        if key in self._given:
            return {key: self._given[key]}
        for pattern in () if key in self._shunned else patterns or COLUMNS[key]:
            matches = re.compile(pattern).fullmatch
            found = [at for at, name in enumerate(self._names) if matches(name)]
            if found := [at for at in found if at not in self._given.values()]:
                if key in ("total", "opponent", "starter"):
                    return {key: found[0]}
                return {key: self._only(found, key)}
        return {}

    def _only(self, columns: Sequence[int], key: str = "") -> int:
        if len(columns) > 1:
            advice = f"Choose with --column {key}=HEADER" if key else "Rename one"
            raise InputError(
                f"{self._sheet.label}: the header has {key or 'a side'} twice, as "
                f"{self._headers(columns)}. {advice}."
            )
        return columns[0]

    def _column_of(self, header: str) -> int:
        exact = [at for at, cell in enumerate(self._sheet.header) if cell.strip() == header]
        alike = [at for at, name in enumerate(self._names) if name and name == squashed(header)]
        if not exact and not alike:
            error = unknown("column", header, filter(None, self._sheet.header))
            raise UnknownColumn(f"{self._sheet.label}: {error}")
        return self._only(exact or alike)

    def _headers(self, columns: Iterable[int]) -> str:
        return shorten(" and ".join(self._sheet.header[at].strip() for at in columns))
