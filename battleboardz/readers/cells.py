"""What one cell of a results file says: a name, a number, or who won."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from battleboardz.core.files import FORMULA_SIGNS
from battleboardz.core.teams import Teams
from battleboardz.readers.column_names import BotColumn, squashed

DRAW, NO_RESULT, BLANK, UNKNOWN = -1, -2, -3, -4
"""An outcome is one of these, or else the number of the seat that won."""

MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"])
UNPLACED = re.compile(r"nc|dn[fsq]|ds?q|ret(ired)?|wd|disqualified|forfeit(ed)?", re.IGNORECASE)
DRAW_WORDS = re.compile(r"(drawn?|tied?)\b.*|both.?(bad|good)|stalemate|[dtx=]", re.IGNORECASE)
NO_RESULT_WORDS = re.compile(
    r"[*?]|invalid|void|error|unknown|unfinished|abandoned|aborted|cancell?ed|postponed|no result",
    re.IGNORECASE,
)
COUNT_WORDS = {"": 0.0, "false": 0.0, "true": 1.0}
WIN_OR_LOSS = {"w": 0, "win": 0, "won": 0, "true": 0}
WIN_OR_LOSS |= {"l": 1, "loss": 1, "lose": 1, "lost": 1, "false": 1}
POINTS = r"(1/2|½|\d+(?:[.,]5)?)"
TWO_SCORES = re.compile(rf"{POINTS} ?[-–—:] ?{POINTS}(?: ?\(.*\)| a\.?e\.?t\.?)?", re.IGNORECASE)
PLACE = re.compile(r"[T=]?(\d+)(?:st|nd|rd|th|=)?", re.IGNORECASE)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*(?:(?!\1)[.,]\d+)?")
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def tidy(cell: str) -> str:
    """Returns the text without stray spaces, and without the apostrophe that guards a formula."""
    if cell.isascii() and cell.isalnum():
        return cell
    text = " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_SIGNS) else text


def loosely(name: str) -> str:
    """Returns the same text for names that differ only in case, width or a full stop."""
    return unicodedata.normalize("NFKC", name).casefold().strip(".")


def thousands_signs(texts: Collection[str], has_semicolons: bool) -> set[str]:
    """Returns the signs that group digits, so that `1,200` is read as its neighbours are.

    A point can do so only in a file with semicolons. No sign does if a cell uses it for decimals.
    """
    plain = "".join(text for text in texts if not (text.isdigit() or GROUPED.fullmatch(text)))
    decimal = {sign for sign in ",." if re.search(rf"\d[{sign}]\d", plain)}
    return set(" '" + (",." if has_semicolons else ",")) - decimal


def number(text: str, thousands: Collection[str] = ()) -> float:
    """Returns the cell's number, or NaN if it has none."""
    if (grouped := GROUPED.fullmatch(text)) and grouped[1] in thousands:
        text = text.replace(grouped[1], "")
    try:
        value = float(text.replace(",", ".").replace("−", "-").replace("½", ".5"))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def teams(text: str, players: int) -> Teams:
    """Reads a letter for each seat, such as ABAB, as the teams' seats. Other text gives none."""
    if not re.fullmatch(f"[A-Z]{{{players}}}", text):
        return ()
    return tuple(
        tuple(seat for seat, own in enumerate(text) if own == letter)
        for letter in sorted(set(text))
    )


def is_count(text: str) -> bool:
    """Returns whether the text may be a number of games."""
    value = number(text, ",. '") if GROUPED.fullmatch(text) else number(text)
    return text.lower() in COUNT_WORDS or (value >= 0 and value.is_integer())


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def is_one_or_thousand(text: str, has_semicolons: bool) -> bool:
    """Returns whether a count such as `1.000` is whole both with decimals and with thousands."""
    return bool(re.fullmatch(r"[1-9]\d{0,2}" + ("[.,]" if has_semicolons else "[.]") + "000", text))


def ordinal(text: str) -> float:
    """Returns the number in a place such as `2nd` or `T3`, or NaN."""
    return float(found[1]) if (found := PLACE.fullmatch(text)) else math.nan


def points(text: str) -> float:
    """Returns the points that a word such as `win` or `draw` is worth, or NaN."""
    return 0.5 if DRAW_WORDS.fullmatch(text) else 1 - WIN_OR_LOSS.get(text.lower(), math.nan)


def common_outcome(text: str) -> int:
    """Returns the outcome of a word that means the same in every file, or `UNKNOWN`."""
    if is_missing(text):
        return BLANK
    if DRAW_WORDS.fullmatch(text):
        return DRAW
    return NO_RESULT if NO_RESULT_WORDS.fullmatch(text) else UNKNOWN


def side_labels(texts: Collection[str], sides: Sequence[BotColumn]) -> dict[str, int]:
    """Returns the seat of each text that refers to one, as `model_a` and `White wins` do."""
    return {
        text: seat
        for text in texts
        for seat, side in enumerate(sides)
        if re.fullmatch(f"(winner)?({side.pattern})(wins?|won)?", squashed(text))
        and any(map(str.isalpha, text))
    }


def notations(
    texts: Collection[str], sides: Sequence[BotColumn], *, are_points: bool
) -> Iterator[dict[str, int]]:
    """Yields, for each way of writing who won without a name, the outcomes of the texts it knows.

    `are_points` says that 1 and 0 are the first side's win and loss, and not the numbers of seats.
    """
    values = {text: number(text) for text in texts if not math.isnan(number(text))}
    words = [text for text in texts if text not in values and squashed(text)]
    yield side_labels(words, sides)
    initials = [side.label[:1] for side in sides]
    if len(set(initials)) == len(sides):
        yield {text: initials.index(text.lower()) for text in words if text.lower() in initials}
    meanings = _numbered_outcomes(set(values.values()), sides, are_points)
    yield {text: meanings[value] for text, value in values.items() if value in meanings}
    if len(sides) == 2:
        yield {text: WIN_OR_LOSS[text.lower()] for text in words if text.lower() in WIN_OR_LOSS}
        scores = filter(None, map(TWO_SCORES.fullmatch, words))
        yield {found[0]: _higher(*found.groups()) for found in scores}


def _numbered_outcomes(
    values: set[float], sides: Sequence[BotColumn], are_points: bool
) -> dict[float, int]:
    """Returns what numbers mean, unless they could mean two things, as winners 0 and 1 can."""
    count = len(sides)
    if count == 2 and (are_points or 0.5 in values) and 2 not in values:
        return {1: 0, 0: DRAW, -1: 1} if -1 in values else {1: 0, 0.5: DRAW, 0: 1}
    if sides[0].label == "0":
        return {-1: DRAW} | {seat: seat for seat in range(count)}
    seats: dict[float, int] = {seat + 1: seat for seat in range(count)}
    zero_is_draw = sides[0].label == "1" and count in values and not are_points
    return seats | ({0: DRAW, -1: DRAW} if zero_is_draw else {})


def _higher(*scores: str) -> int:
    first, second = (number(score.replace("1/2", "½")) for score in scores)
    return DRAW if first == second else int(second > first)
