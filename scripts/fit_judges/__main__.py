"""Makes the weights of the built-in games' judges again, from seeded games among many bots.

Run it in a clone, on the compiled build: `python -P scripts/fit_judges [GAME]...`. It keeps the
games that it plays, so that fitting again after a change to the features plays none.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
REPOSITORY = Path(__file__).absolute().parents[2]
sys.path.append(str(REPOSITORY))  # last, so that battleboardz is the installed one

import click  # noqa: E402

from scripts.fit_judges.examples import examples, stored_games  # noqa: E402
from scripts.fit_judges.fitting import fit  # noqa: E402
from scripts.fit_judges.recipes import RECIPES  # noqa: E402


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option("--keep", type=Path, default="build/judges", help="The folder for the games played")
@click.option("--out", type=Path, default=REPOSITORY / "battleboardz/games", help="For the weights")
@click.option("--share", type=click.FloatRange(0, min_open=True), default=1.0, help="Of the games")
def main(games: tuple[str, ...], keep: Path, out: Path, share: float) -> None:
    for name in games or RECIPES:
        recipe = RECIPES[name]
        played = stored_games(name, max(1, round(share * recipe.games)), keep)
        weights = fit(examples(name, played), recipe, report=click.echo)
        (out / name).mkdir(parents=True, exist_ok=True)
        (out / name / "judge.weights").write_bytes(weights)
        click.echo(f"Wrote {out / name / 'judge.weights'}.")


if __name__ == "__main__":
    main()
