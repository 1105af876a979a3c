"""Plays every OpenSpiel game that loads with its defaults: `python scripts/sweep_openspiel.py`.

A game passes if two tournaments of random bots, one of them with `--isolate`, give the same games,
and each game replays. One bot reads every form of each view. Name games to play only those.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pyspiel

import battleboardz as bbz

GAMES = 2
READ_EVERY = 50  # turns, after the first few


class Reader(bbz.Ruler):
    """Plays at random, after reading all that it is shown."""

    def observe(self, event: Any) -> None:
        str(event)

    def decide(self, state: Any) -> Any:
        if state.turn < 10 or state.turn % READ_EVERY == 0:
            self.finish(state)
        return state.random_action()

    def finish(self, state: Any) -> None:
        self.record(size=len(str(state)) + len(state.to_dict()) + state.to_array().size)


def sweep(name: str) -> str:
    """Return what is wrong with the game, or "" if nothing is."""
    game = bbz.make(f"openspiel:{name}")
    bots = [Reader] + ["Random"] * max(1, len(game._bbz_sides()) - 1)
    games = []
    for isolate in (False, True):
        with tempfile.TemporaryDirectory() as out:
            flags = {"workers": 1, "quiet": True, "move_time": 30, "isolate": isolate}
            result = bbz.tournament(bots, game=game, games=GAMES, out=out, **flags)
            records = [result.replay(row.game_id) for row in result.games]
            games.append([(record.actions, record.outcome) for record in records])
            if faults := [record.fault for record in records if record.fault]:
                return faults[0]
            if "Traceback" in (log := Path(out, "run.log").read_text(encoding="utf-8")):
                return log[-300:]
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
