"""`--sandbox` beside `--isolate`, with bots so quick that all the time is the arena's."""

import tempfile
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.many_bots import BOT
from benchmarks.release import THIS_BUILD
from benchmarks.round_trips import pace


def measure() -> list[Row]:
    """The bots are files, since a built-in ruler needs no sandbox."""
    with tempfile.TemporaryDirectory() as folder:
        for number in (1, 2):
            Path(folder, f"bot{number}.py").write_text(BOT.format(number=number))
        rounds = [
            [pace(THIS_BUILD, folder, flag, few=2, many=100) for flag in ("--sandbox", "--isolate")]
            for _ in range(2)
        ]
    inside, outside = map(max, zip(*rounds, strict=True))
    if inside.games != outside.games:
        raise RuntimeError("--sandbox and --isolate wrote different games.csv files")
    name = "--sandbox, decisions/s"
    return [Row(name, inside.per_second, "--isolate", outside.per_second, at_least=0.8)]
