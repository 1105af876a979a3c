"""Makes a release's fixtures, and tells the tests in tests/release how each was made.

Add the commit to `releases.RELEASES`, and run this with a Python in which that commit is installed:

    python tests/support/release_fixtures.py COMMIT

Then run public_surface.py, as it says. The fixtures record what the release did, so later
code never makes them again.
"""

import contextlib
import hashlib
import importlib
import inspect
import json
import pickle
import shlex
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

from project import Project
from releases import FOLDER

import battleboardz as bbz
from battleboardz.rulers import MCTS, Random

PURSE = "--game purse.py"
STORES = {  # a command, whose last number is raised to ask for more games
    "boardz": "tournament Greedy Warlock Butterfingers --set max_turns=30 --anchor Greedy=1000 "
    "--games 2",
    "battlefield": "tournament Greedy Settler --game battlefield --set rounds=6 --set width=14 "
    "--set height=14 --set knights=2 --set peasants=2 --record all --games 2",
    "commander": "tournament Greedy Rusher --game commander --set max_rounds=3 --games 2",
    "squares": "tournament Greedy Keeper Raider --game squares --players 3 --set max_rounds=12 "
    "--games 3",
    "purse": f"tournament Miser Bold=Miser:bold_below=20 Butterfingers Random {PURSE} --games 4",
    "ladder": f"tournament Miser Bold=Miser:bold_below=20 Random {PURSE} --format ladder "
    "--budget 12",
    "comparison": f"compare Miser Random {PURSE} --max-games 12",
    "tuning": f"tune Miser {PURSE} --method spsa --param bold_below=2..22 --games 2 "
    "--final-games 4 --trials 4",
}
GAMES = {  # the options of the games whose states are pickled
    "boardz": {"max_turns": 60, "mode": "king"},
    "battlefield": {"rounds": 12, "width": 12, "height": 12, "knights": 3, "peasants": 2},
    "commander": {"max_rounds": 5, "card_round": 2},
    "squares": {"max_rounds": 25, "players": 3, "board": "SRBXRBRXBRRBXRBRXRBRXBRE"},
    "purse.py": {"players": 3},
}
MATCHES = {  # the options under which each built-in ruler plays Greedy, and the seeds
    "boardz": [({"max_turns": 60}, 1), ({"max_turns": 40, "mode": "king", "shuffle": True}, 2)],
    "battlefield": [({"rounds": 80, "width": 24, "height": 24, "knights": 5, "peasants": 6}, 1)],
    "commander": [({"max_rounds": 30, "card_round": 8}, 1)]
    + [({"max_rounds": 10, "setup": setup}, 2) for setup in ("freeform", "army_clash", "scratch")],
    "squares": [({}, seed) for seed in range(1, 5)],
}


class Listener(Random):
    """Plays at random, and keeps the events that it is told of."""

    events = []  # noqa: RUF012 - the caller has no other way to reach an instance's

    def observe(self, event):
        self.events.append(event)


def copy_project(folder):
    """Put the user's game and bots in the folder."""
    shutil.copytree(FOLDER / "project", folder, dirs_exist_ok=True)
    return Project(folder)


def run_command(project, name, more=1):
    """Run a store's command in `out`, with `more` times the games, and give what --json prints."""
    *words, size = shlex.split(STORES[name])
    done = project.bbz(
        *words, int(size) * more, "--out", "out", "--workers", 1, "--json", status=None
    )
    assert done.returncode in ((0, 1) if words[0] == "compare" else (0,)), done.stderr
    return json.loads(done.stdout)


def digest(things):
    return hashlib.sha256("\n".join(map(str, things)).encode()).hexdigest()[:16]


def ending(outcome):
    return [list(outcome.ranks), list(outcome.scores), outcome.reason]


def record_facts(record):
    """What tells one game from another."""
    return [list(record.bots), record.seed, digest(record.actions), *ending(record.outcome)]


def game_objects(name):
    """What a user might pickle of a game. It is called in the project's folder."""
    if name.endswith(".py"):
        game = importlib.import_module("purse").Purse(**GAMES[name])
    else:
        game = bbz.make(name, **GAMES[name])
    Listener.events.clear()
    record = bbz.play(game, [Listener] + [Random] * (game.players - 1), seed=7)
    state, states, views = game.new(7), [], []
    for played, action in enumerate(record.actions):
        if played in (len(record.actions) // 3, len(record.actions) * 2 // 3):
            states.append(pickle.loads(pickle.dumps(state)))  # `copy` would drop the real dice
            views.append(state.view(state.to_move))
        state.apply(action)
    kinds = {(type(event.action), *event.details): event for event in Listener.events}
    return {
        "game": game,
        "record": record,
        "states": states,
        "views": views,
        "end": state,
        "events": list(kinds.values()),
    }


def played_on(objects):
    """Play the states on at random, in place, and say how each ends."""
    ends = []
    for state in [*objects["states"], *(view.sample() for view in objects["views"])]:
        actions = []
        while not state.over:
            actions.append(state.random_action())
            state.apply(actions[-1])
        ends.append([digest(actions), *ending(state.outcome)])
    return ends


def builtin_rulers(game):
    module = importlib.import_module(f"battleboardz.rulers.{game}")
    return [getattr(module, name) for name in module.__all__]


def ruler_games(game, ruler):
    """The ruler's games against Greedy, from each seat in turn."""
    bot = bbz.bot(ruler, **({"iterations": 8} if ruler == "MCTS" else {}), name="Tested")
    matches = MATCHES[game][: 1 if ruler == "MCTS" else None]
    return [
        record_facts(bbz.play(bbz.make(game, **options), [bot, "Greedy"][:: (-1) ** seed], seed))
        for options, seed in matches
    ]


def ruler_instances():
    """The built-in rulers by their games and names, with other parameters than their defaults."""
    found = {}
    for game in MATCHES:
        for ruler in builtin_rulers(game):
            # The first release could not itself read this one's pickle, when compiled.
            if (game, ruler.name) != ("battlefield", "Champion"):
                params = inspect.signature(ruler).parameters.values()
                numbers = [one for one in params if isinstance(one.default, int | float)]
                changed = {one.name: one.default * 2 for one in numbers if one.name != "effort"}
                found[game, ruler.name] = ruler(**changed)
    return found


def first_answers(game, ruler, count=4):
    """What a ruler answers in the first positions of a game that is played at random."""
    state, answers = bbz.make(game, **GAMES[game]).new(7), []
    ruler.start(state.view(0))
    while len(answers) < count:
        if state.to_move == 0:
            answers.append(str(ruler.decide(state.view(0))))
        state.apply(state.random_action())
    return answers


def write_ruler_pickle(path):
    searcher = MCTS(iterations=4)
    first_answers("boardz", searcher, count=1)  # so that it is pickled in the middle of a turn
    path.write_bytes(pickle.dumps([ruler_instances(), searcher]))


def write_json(path, data):
    """Write a dict with a line for each key."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def write_store(name, project, folder):
    folder.mkdir(parents=True)
    printed = run_command(project, name)
    with contextlib.closing(sqlite3.connect(project / "out/run.sqlite")) as store:
        lines = [
            f"PRAGMA {pragma} = {store.execute(f'PRAGMA {pragma}').fetchone()[0]};"
            for pragma in ("application_id", "user_version")
        ]
        (folder / "run.sql").write_text("\n".join([*lines, *store.iterdump(), ""]), "utf-8")
    for table in (project / "out").glob("*.csv"):
        (folder / table.name).write_text(table.read_text("utf-8-sig"), "utf-8")
    result = bbz.load(project / "out")
    write_json(folder / "printed.json", printed)
    replays = {row.game_id: record_facts(result.replay(row.game_id)) for row in result.games}
    write_json(folder / "replays.json", replays)


def write_pickles(folder):
    folder.mkdir(parents=True)
    ends = {}
    for name in GAMES:
        data = pickle.dumps(game_objects(name))
        (folder / f"{Path(name).stem}.pickle").write_bytes(data)
        ends[name] = played_on(pickle.loads(data))
    write_json(folder / "ends.json", ends)
    bots = [bbz.bot("Greedy", name="Thrifty", mana_price=0.5), bbz.bot(Random)]
    classes = [bbz.bot(ruler) for game in MATCHES for ruler in builtin_rulers(game)]
    (folder / "bots.pickle").write_bytes(pickle.dumps(bots + classes))
    write_ruler_pickle(folder / "rulers.pickle")


def write_result_pickle(project, path):
    """Pickle a result's rows, and the record of a game with a forfeit and a bot's log lines."""
    result = bbz.load(project / "out")
    tables = ["standings", "matchups", "games", "metrics", "bots"]
    objects = {table: getattr(result, table)[:4] for table in tables}
    objects["record"] = result.replay(next(row.game_id for row in result.games if row.fault))
    path.write_bytes(pickle.dumps(objects))


def main(commit):
    folder = FOLDER / commit
    if folder.exists():
        sys.exit(f"{folder} exists, and a release's fixtures never change.")
    with tempfile.TemporaryDirectory() as scratch:
        sys.path.insert(0, str(copy_project(Path(scratch, "game")).folder))
        write_pickles(folder / "pickles")
        for name in STORES:
            project = copy_project(Path(scratch, name))
            write_store(name, project, folder / "stores" / name)
        write_result_pickle(Project(Path(scratch, "boardz")), folder / "pickles/result.pickle")
    names = {game: [ruler.name for ruler in builtin_rulers(game)] for game in MATCHES}
    games = {
        f"{game} {ruler}": ruler_games(game, ruler)
        for game, rulers in names.items()
        for ruler in [*rulers, "Random", "MCTS"]
    }
    write_json(folder / "rulers.json", games)


if __name__ == "__main__":
    main(sys.argv[1])
