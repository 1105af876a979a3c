"""The command `bbz init`."""

import json
import keyword
import os
import re
import sys
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

import click

from battleboardz.cli import options

if TYPE_CHECKING:
    from battleboardz.core.game import Game

ANY_GAME = Path(__file__).parent / "starters"
MOST_GAMES = 100
GAMES_OF_A_USERS_GAME = 20  # its rules are not compiled, and the starter for it searches


@click.command(
    "init",
    cls=options.Command,
    settings="model.settings:GameChoice",
    short_help="Start a project, with a bot that works at once.",
)
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--name", default="MyBot", metavar="NAME", help="The bot's class.  [MyBot]")
def command(folder: Path, game: str | None, name: str) -> None:
    """Start a project: a commented bot, a tournament file and a pytest test.

    Nothing is overwritten. DIR is the current folder unless you name one.
    """
    from battleboardz.arena.loading.games import find_game, is_file
    from battleboardz.core.errors import InputError
    from battleboardz.games import DEFAULT
    from battleboardz.reports.shell import command as typed

    folder, game = folder.expanduser(), game or DEFAULT
    files = starter_files(find_game(game, {}), game, name, folder)
    taken = [str(folder / path) for path in files if os.path.lexists(folder / path)]
    if taken:
        raise InputError(
            f"Nothing was written, so as not to overwrite {', '.join(taken)}. "
            "Give another DIR, or another --name."
        )
    try:
        for path in files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {error.filename}: {error.strerror}.") from None
    for path, text in files.items():
        with (folder / path).open("x", encoding="utf-8") as file:
            file.write(text)
        click.echo(f"Wrote {folder / path}")
    bot, test, tournament = files
    click.echo("\nNext:")
    if folder.resolve() != Path.cwd():
        click.echo(f"  {typed('cd', folder)}")
    own_game = ["--game", _seen_from(folder, game)] if is_file(game) else []
    check = typed("bbz", "check", bot, *own_game)
    click.echo(f"  bbz tournament {tournament}\n  {check}\n  pytest {test}")


def starter_files(game: "Game", named: str, name: str, folder: Path) -> dict[str, str]:
    """The texts of the bot, its test and the tournament, by path. A built-in game has its own."""
    from battleboardz import games
    from battleboardz.arena.loading.games import is_file
    from battleboardz.core.observed import can_search
    from battleboardz.rulers.catalogue import builtin_rulers

    rulers = builtin_rulers(type(game))
    starters = Path(games.__file__).parent / game.id / "starters"
    starters = starters if starters.is_dir() and not is_file(named) else ANY_GAME
    bot = _read(starters, "bot.py" if can_search(game) else "observing_bot.py")
    test = _read(starters, "test.py")
    module = _module_for(name, {*rulers, *re.findall(r"\b[A-Z]\w*", _imports(bot)), "GAME"})
    opponents = [one for one in ("Greedy", "Random") if one in rulers]
    opponents += ["Random"] * (len(game._bbz_sides()) - 1 - len(opponents))
    id = named if "(" in named else game.id  # a library's id may hold options
    values = {
        "name": name,
        "module": module,
        "id": game.id,
        "game": _quoted(id),
        "make": _quoted(id),
        "imports": "",
        "tools": "decision, position" if "position(" in test else "decision",
        "games": min(game.default_games, MOST_GAMES),
        "bots": _quoted([f"../bots/{module}.py", *opponents]),
    }
    if is_file(named):
        # The tournament and the test are both one folder down, so one path serves them.
        path = _quoted(_seen_from(folder / "bots", named))
        make = f"Path(__file__).parent / {path}"
        imports = "from pathlib import Path\n\n"
        values |= {"game": path, "make": make, "imports": imports, "games": GAMES_OF_A_USERS_GAME}
    texts = {
        f"bots/{module}.py": bot,
        f"bots/test_{module}.py": _read(ANY_GAME, "test_head.py") + test,
        f"tournaments/{module}.toml": _read(ANY_GAME, "tournament.toml"),
    }
    return {path: Template(text).substitute(values) for path, text in texts.items()}


def _seen_from(folder: Path, game: str) -> str:
    from battleboardz.model.entrants import relative

    file, *member = game.partition("::")
    return relative(file, str(folder)) + "".join(member)


def _module_for(name: str, taken: set[str]) -> str:
    from battleboardz.core.errors import InputError

    if not re.fullmatch("[A-Z][A-Za-z0-9_]{0,59}", name):
        raise InputError(f"--name must be a class's name, such as MyBot, not {name!r}.")
    module = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    hides_module = module in (*sys.stdlib_module_names, "battleboardz", "numpy", "pytest")
    if name in taken or keyword.iskeyword(name) or keyword.iskeyword(module) or hides_module:
        raise InputError(f"The name {name} is in use by Python or battleboardz: try My{name}.")
    if re.search("^test|_test$|^conftest$|^setup$", module):
        raise InputError(
            f"A file called {module}.py would not be taken for a bot: pick another name."
        )
    return module


def _imports(source: str) -> str:
    return source.partition("\nclass ")[0]


def _read(folder: Path, name: str) -> str:
    return (folder / f"{name}.txt").read_text(encoding="utf-8")


def _quoted(value: object) -> str:
    """The value written so that TOML and Python both read it."""
    return json.dumps(value, ensure_ascii=False)
