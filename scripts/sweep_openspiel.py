"""Plays every OpenSpiel game that loads with its defaults: `python scripts/sweep_openspiel.py`.

A game passes if two tournaments of random bots, one of them with `--isolate`, give the same games,
and each game replays. Name games to play only those.
"""

import itertools
import json
import sys
import time
from typing import Any

import pyspiel

import battleboardz as bbz

GAMES = 2
VIEWS_READ = 10  # in each game


def read_views(record: Any) -> None:
    """Ask for every form of some of the game's views."""
    every = 1 + len(record.actions) // VIEWS_READ
    for _, view, action in itertools.islice(record.steps(), 0, None, every):
        str(view), json.dumps(view.to_dict()), view.to_array(), view.action_name(action)


def sweep(name: str) -> str:
    """Return what is wrong with the game, or "" if nothing is."""
    game = bbz.make(f"openspiel:{name}")
    bots = ["Random"] * max(2, len(game._bbz_sides()))
    flags: dict[str, Any] = {"games": GAMES, "workers": 1, "quiet": True, "record": "all"}
    games = []
    for isolate in (False, True):
        result = bbz.tournament(bots, game=game, isolate=isolate, **flags)
        records = [result.replay(row.game_id) for row in result.games]
        games.append([(record.actions, record.outcome) for record in records])
        if faults := [record.fault for record in records if record.fault]:
            return faults[0]
    read_views(records[0])
    scores = {score for _, outcome in games[0] for score in outcome.scores}
    if game.rank_by == "outcome" and not scores <= {-1, 0, 1}:
        return f"it ranks by outcome, but its returns are {scores}"
    return "" if games[0] == games[1] else "the games differ with --isolate"


def main(names: list[str]) -> None:
    names = names or [
        kind.short_name
        for kind in pyspiel.registered_games()
        if kind.default_loadable and kind.dynamics != pyspiel.GameType.Dynamics.MEAN_FIELD
    ]
    passed = 0
    for name in names:
        began = time.monotonic()
        try:
            problem = sweep(name)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        passed += not problem
        print(f"{name}: {problem or 'ok'} ({time.monotonic() - began:.1f} s)", flush=True)
    print(f"{passed} of {len(names)} games pass.")


if __name__ == "__main__":
    main(sys.argv[1:])
