"""The names that people give to the columns of their results.

Each is a regular expression for a whole header, in lower case and without spaces or punctuation.
Where a key has several, the first that a file uses is taken. The keys are those of `--column`.
"""

import re
from typing import NamedTuple

ENTRANT = "(?:bot|player|team|model|agent|engine|entrant|competitor|driver|fighter|user|item)s?"
EVENT = "(?:game|match|race|interaction|episode|battle|heat|event|contest)"
NUMBER_OF = "(?:n|no|num|number|numberof|total)"

SIDES = [
    ("home", "away"),
    ("home", "visitor"),
    ("white", "black"),
    ("left", "right"),
    ("red", "blue"),
    ("first", "second", "third", "fourth"),
    ("one", "two", "three", "four"),
    ("x", "y"),
    ("x", "o"),
    tuple("abcdefgh"),
]
"""These words tell seats apart, in the order of the seats. So do numbers."""

_SIDE = "(?P<side>\\d+|" + "|".join(word for words in SIDES for word in words) + ")"
_SEAT = f"(?:{ENTRANT}|p(?=\\d))?{_SIDE}(?:{ENTRANT})?"
BOT_IN_SEAT = [
    r"bot(?P<side>\d+)",
    f"{_SEAT}(?:user)?name",
    f"(?:{ENTRANT})?names?{_SIDE}",
    f"(?!\\d+$){_SEAT}",
    f"{_SEAT}id",
]
"""These columns name the bot in one seat. The first form is that of our own games.csv."""

RESULT_OF_SEAT = {
    "rank": ["ranks?", "place(?:ment)?s?", "positions?"],
    "wins": ["wins", "win|won|victories|winner"],
    "score": ["scores?", "goals", "points|pts", "runs|rewards?|returns?|payoffs?"],
}
"""One of these before or after a side, as in `home_score` or `rank_2`, is that seat's result."""

COLUMNS = {
    "winner": ["winner", "winnername", f"winn(?:er|ing){ENTRANT}(?:name)?", "victor", "winnerid"],
    "loser": ["loser", "losername", f"los(?:er|ing){ENTRANT}(?:name)?", "loserid"],
    "result": ["result", "outcome", "ftr?|fulltime", "(?:final)?score"],
    "draws": [
        "draws?|drawn|ties?|tied",
        f"(?:{NUMBER_OF}|games|is|winner)?(?:draws?|drawn|ties?|tied)(?:count|games|total)?",
        "d",
    ],
    "count": ["count", "freq|frequency|times"],
    "seed": ["seed", f"(?:{EVENT}|random|rng|env|map|testdata)seed"],
    # These are for a row for each entrant.
    "game": [
        f"{EVENT}(?:id|index|idx|no|number)",
        f"{EVENT}(?:name)?",
        "track|circuit|grandprix",
        "round",
    ],
    "bot": [
        f"(?!team){ENTRANT}name",
        f"(?!team){ENTRANT}|name|strategy",
        f"(?!team){ENTRANT}id",
        "team(?:name|id)?",
    ],
    "rank": ["(?:finish(?:ing)?|final)?(?:position|pos|place|placing|placement)|finish", "rank"],
    "score": [
        "(?:final|total)?score",
        "points|pts|goals|reward|return|payoff",
        "result|outcome|(?:is)?(?:won|win|winner)",
    ],
    # These are not keys of `--column`.
    "starter": [f"starter|(?:start|starting|first){ENTRANT}|(?:went|goes|moves)?first(?:mover)?"],
    "opponent": ["opp(?:onent)?name", "opp(?:onent)?"],
    "wins": ["wins"],
    "losses": ["losses"],
    "winner's count": ["wins", "count", f"{NUMBER_OF}?(?:games|wins)|n|freq|frequency|times"],
    "total": [f"{NUMBER_OF}?(?:games|episodes|matches)(?:played)?", "total|played"],
}

KEYS_IN_WORDS = (
    "bot_N, rank_N, score_N, wins_N, draws, winner, loser, result, count, seed, "
    "game, bot, rank or score"
)
KEYS = re.compile("|".join(re.split(", | or ", KEYS_IN_WORDS)).replace("N", r"[1-9]\d{0,5}"))

_NOTABLE_WORD = re.compile(
    "win|winning|won|victor(y|ies)?|loss|losses|lost|tie[sd]?|points?|pts|goals?|place(ment)?"
    "|pos(ition)?|forfeits?|timeouts?"
)
_SEAT_WORD = re.compile("seats?|side|colou?r|start(er|ing|s)?|first|neutral|swap(ped)?")
_NOTABLE_PART = re.compile(
    "wins|winner|loser|draw|score|result|outcome|rank|seed|opponent|^([wldn]|count|weight|games)$"
)


class BotColumn(NamedTuple):
    """One seat of a file that has a column for each."""

    column: int
    label: str
    """This word tells the seat's columns from the others', such as `home` or `2`."""
    name: str
    """This is the squashed header of the column that names the bot."""

    @property
    def pattern(self) -> str:
        """A regular expression for the ways in which the file may refer to this seat."""
        return f"{self.name}|(?:{ENTRANT}|p)?(?:{self.label})(?:{ENTRANT})?"


def squashed(header: str) -> str:
    """Returns the header as the patterns see it."""
    return re.sub(r"[\W_]", "", header).lower()


def looks_like_seat(header: str) -> bool:
    """Returns whether a column may say who sat where, as `colour` does."""
    words = _words(header)
    return any(map(_SEAT_WORD.fullmatch, words)) and not {"time", "date", "at"} & set(words)


def is_notable(header: str) -> bool:
    """Returns whether a column looks like a seat or a result, so that not reading it is said."""
    name = squashed(header)
    return bool(
        looks_like_seat(header)
        or _NOTABLE_PART.search(name)
        or any(map(_NOTABLE_WORD.fullmatch, _words(header)))
        or any(re.fullmatch(pattern, name) for pattern in BOT_IN_SEAT + COLUMNS["result"])
    )


def _words(header: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", header)]
