"""Whether `bbz analyse` names a flaw that was planted in a good ruler, with its defaults.

Each flawed ruler plays the same ruler without the flaw. It takes a few minutes.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import battleboardz
from battleboardz.api.analyse.analysis import Habit
from benchmarks.harness import Row

SLOW = True
BOTS = Path(__file__).with_name("flawed_bots.py")


class Flaw(NamedTuple):
    words: str
    game: str
    bot: str
    is_named_by: Callable[[Habit], bool]


def _never(game: str, ruler: str, kind: str) -> Flaw:
    bot = f'{ruler}:kind="{kind}"'
    return Flaw(f"never plays {kind}", game, bot, lambda habit: habit.better_kind == kind)


FLAWS = [
    _never("boardz", "Without", "lightning"),
    _never("boardz", "Without", "life_leech"),
    _never("boardz", "Without", "poison_arrow"),
    Flaw("rests every fourth turn", "boardz", "Idler", lambda habit: habit.played_kind == "defend"),
    Flaw("aims at the most HP", "boardz", "Misaimer", lambda habit: "wrong target" in habit.words),
    _never("squares", "Hoarder", "play back"),
    Flaw("saves every fourth round", "squares", "Saver", lambda habit: habit.played_kind == "save"),
    Flaw(
        "never attacks a peasant",
        "battlefield",
        "Merciful",
        lambda habit: habit.better_kind == "attack peasant",
    ),
]
GAMES = {"boardz": 60, "squares": 200, "battlefield": 26}


def habits_of(flaw: Flaw, folder: str) -> list[Habit]:
    sound = f"{BOTS}::Sound" if flaw.game == "boardz" else "Champion"
    bots = [f"Flawed={BOTS}::{flaw.bot}", sound]
    games = GAMES[flaw.game]
    battleboardz.tournament(bots, flaw.game, games=games, out=folder, record="all", quiet=True)
    return battleboardz.analyse(folder, "Flawed", quiet=True).habits


def measure() -> list[Row]:
    listed = sure = 0
    for flaw in FLAWS:
        with tempfile.TemporaryDirectory() as folder:
            habits = habits_of(flaw, folder)
        listed += any(map(flaw.is_named_by, habits[:2]))
        sure += any(map(flaw.is_named_by, [habit for habit in habits if habit.example][:2]))
        lines = [f"{flaw.game}, {flaw.words}:", *(f"  {habit.words}" for habit in habits[:2])]
        print("\n".join(lines), file=sys.stderr)
    return [
        Row("flaws among the first two rows of habits.csv", listed, "planted", len(FLAWS), 0.75),
        Row("flaws among the first two habits that are printed", sure, "planted", len(FLAWS), 0.75),
    ]
