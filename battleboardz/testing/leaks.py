"""Finding a hidden thing that a seat is shown or told somewhere else.

What a seat gets can depend on a hidden hand no more than on one that `sample()` deals in its place.
So a value that is in the real hand game after game, and in the sampled hand only by luck, gives the
hand away. That is a sign test, on the first actions of many games.
"""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from battleboardz.core.attributes import OpaqueValue
from battleboardz.core.events import FullEvent
from battleboardz.core.game import Game
from battleboardz.core.state import State
from battleboardz.testing.inspection import BrokenContract, own_fields

STOPS = (0, 1, 2, 3, 6, 15)  # views are looked at after this many actions
MOST_SEATS = 2
FIRST_GAMES = 4  # these raise the suspicions that later games test
MOST_GAMES = 120
PROOF = 30  # an honest game gives so many hits and no miss once in 2**30 times
LEAST_SHARE = 0.8  # of all games, in which the real hidden thing must hold the value
SLACK = 3
DEEPEST, MOST_PARTS = 4, 1500
WORD = re.compile(r"\w+")
ACTION, WORDS, DETAILS = "event.action", "event.words", "event.details"


class Case(NamedTuple):
    """A case is one seat at one stop of one game. Its keys are paths, and values are texts."""

    shown: dict[str, str]
    real: dict[str, set[str]]
    sampled: dict[str, set[str]]


@dataclasses.dataclass
class Suspicion:
    """A suspicion is that what is `shown` at one path comes from what is `hidden` at another."""

    shown: str
    hidden: str
    cases: int = 0
    matches: int = 0
    hits: list[str] = dataclasses.field(default_factory=list)

    def survives(self, case: Case) -> bool:
        text = case.shown.get(self.shown, "")
        is_real = text in case.real.get(self.hidden, ())
        is_sampled = text in case.sampled.get(self.hidden, ())
        self.cases += 1
        self.matches += is_real
        if is_real and not is_sampled:
            self.hits.append(text)
        is_miss = is_sampled and not is_real
        return not is_miss and self.matches + SLACK >= LEAST_SHARE * self.cases

    @property
    def is_proved(self) -> bool:
        """A value that never varies tells nothing, however `_deal` treats it."""
        return len(self.hits) >= PROOF and len(set(self.hits)) > 1

    def complaint(self, seat: int, stop: int) -> str:
        if self.shown == ACTION:
            leak, advice = "is told the action", "`_secret`, which is asked first, must be true"
        elif self.shown.startswith((WORDS, DETAILS)):
            leak, advice = "is told", "Give `_tell` the seat that `only` may hear it"
        else:
            leak, advice = f"sees in {self.shown}", "Blank that out too in `_hide`"
        return (
            f"seat {seat} {leak} {self.hits[-1][:60]!r} after {stop} actions, and in game after "
            f"game that gives away {self.hidden}, which `_hide` hides. {advice}. "
            "If the seat is meant to know it, `_deal` must keep to it"
        )


def require_hiding(state_class: type[State]) -> None:
    """A `_deal` that the rules never call is there for a `_hide` that was forgotten."""
    if state_class._hide is State._hide and state_class._deal is not State._deal:
        methods = [one for base in state_class.__mro__[:-1] for one in vars(base).values()]
        own = [one.__code__ for one in methods if _is_users(one)]
        if not any("_deal" in _names_in(code) for code in own):
            raise BrokenContract(
                "it has `_deal` but no `_hide`, so every seat sees everything. "
                "If that is meant, write a `_hide` that does nothing"
            )


def _is_users(method: object) -> bool:
    is_ours = str(getattr(method, "__module__", "")).startswith("battleboardz.core.")
    return hasattr(method, "__code__") and not is_ours


def _names_in(code: Any) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if hasattr(inner, "co_names"):
            yield from _names_in(inner)


def require_no_leak(game: Game, seed: int) -> None:
    """Raise `BrokenContract` if a view or an event repeats something that the view hides."""
    if game.state_class._hide is State._hide:
        return
    places = set(itertools.product(STOPS, range(min(game.players, MOST_SEATS))))
    suspicions: dict[tuple[int, int], list[Suspicion]] = {place: [] for place in sorted(places)}
    first = [dict(_cases(game, seed + number, places)) for number in range(FIRST_GAMES)]
    for place in suspicions:
        pairs = (pair for cases in first if place in cases for pair in _hits(cases[place]))
        suspicions[place] = [Suspicion(*pair) for pair in sorted(set(pairs))]
    for number in range(MOST_GAMES):
        places = {place for place, alive in suspicions.items() if alive}
        if not places:
            return
        is_first = number < FIRST_GAMES
        cases = first[number] if is_first else dict(_cases(game, seed + number, places))
        for (stop, seat), case in cases.items():
            suspicions[stop, seat] = [one for one in suspicions[stop, seat] if one.survives(case)]
            for suspicion in suspicions[stop, seat]:
                if suspicion.is_proved:
                    raise BrokenContract(suspicion.complaint(seat, stop))


def _hits(case: Case) -> Iterator[tuple[str, str]]:
    """Yield each pair of paths whose shown value is in the real hidden thing alone."""
    paths: dict[str, list[str]] = {}
    for path, text in case.shown.items():
        paths.setdefault(text, []).append(path)
    for hidden, texts in case.real.items():
        for text in texts - case.sampled[hidden]:
            yield from ((shown, hidden) for shown in paths.get(text, ()))


def _cases(game: Game, seed: int, places: Set[tuple[int, int]]) -> Iterator[tuple[Any, Case]]:
    """Play the start of one game at random, and yield a case for each (stop, seat) in it."""
    state, events = game.new(seed), list[FullEvent]()
    for stop in range(max(stop for stop, _ in places) + 1):
        for seat in range(MOST_SEATS):
            if (stop, seat) in places:
                is_heard = bool(events) and not events[-1].mid_round
                yield (stop, seat), _case(state, seat, events if is_heard else [])
        if state.over:
            return
        if events and not events[-1].mid_round:
            events = []
        events.append(state._bbz_play_watched(state.random_action()))


def _case(state: State, seat: int, events: Sequence[FullEvent]) -> Case:
    view = state.view(seat)
    truth, seen, guess = _parts(state), _parts(view), _parts(view.sample())
    shown = {path: text for path, (text, _) in seen.items()}
    hidden = [path for path, (text, _) in truth.items() if text != shown.get(path)]
    dealt = [path for path in hidden if path in guess and guess[path][0] != shown.get(path)]
    for full_event in events:
        event = full_event.seen_by(seat)
        if event.action is not None:
            shown.setdefault(ACTION, str(event.action))
        shown |= {f"{WORDS} {n}": word for n, word in enumerate(WORD.findall(event.words))}
        shown |= {path: text for path, text, _ in _walk(DETAILS, event.details, DEEPEST)}
    real, sampled = ({path: parts[path][1] for path in dealt} for parts in (truth, guess))
    return Case(shown, real, sampled)


def _parts(state: State) -> dict[str, tuple[str, set[str]]]:
    """Map the path of each part of a state to its text, and to that with its members' texts."""
    fields = own_fields(state)
    named = fields if isinstance(fields, dict) else state._bbz_data()
    walks = (_walk(f"self.{name}", value, DEEPEST) for name, value in named.items())
    parts = (part for walk in walks for part in itertools.islice(walk, MOST_PARTS))
    return {path: (text, {text, *members}) for path, text, members in parts}


def _walk(path: str, value: Any, depth: int) -> Iterator[tuple[str, str, list[str]]]:
    if isinstance(value, OpaqueValue):
        value = value.data()
    value = value.tolist() if hasattr(value, "tolist") else value
    members: list[tuple[str, Any]] = []
    if isinstance(value, Mapping):
        members = [(f"[{key!r}]", item) for key, item in value.items()]
    elif isinstance(value, Sequence | Set) and not isinstance(value, str | bytes):
        items = sorted(value, key=str) if isinstance(value, Set) else value
        members = [(f"[{index}]", item) for index, item in enumerate(items)]
    elif dataclasses.is_dataclass(value):
        members = [(f".{one.name}", getattr(value, one.name)) for one in dataclasses.fields(value)]
    yield path, str(value), [str(item) for _, item in members]
    for step, item in members if depth else ():
        yield from _walk(path + step, item, depth - 1)
