"""Whether a ruler can play a game, with the parameters that it was given."""

from battleboardz.arena.loading.bot_notation import BotSpec
from battleboardz.arena.loading.importer import (
    ImportResult,
    RulerInfo,
)
from battleboardz.arena.loading.parameters import with_params
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game
from battleboardz.core.observed import can_search
from battleboardz.games import builtin_game, game_ids
from battleboardz.libraries import is_library_id, names_game
from battleboardz.model.entrants import Entrant, Origin


def playable(game: Game, imported: ImportResult) -> list[RulerInfo]:
    """The rulers of a file that enter when none is named."""
    return [
        o for o in imported.rulers if not why_unplayable(game, o) and not o.member.startswith("_")
    ]


def why_unplayable(game: Game, ruler: RulerInfo) -> str:
    """Why the class cannot play this game, or "" if it can."""
    games = [cls for cls in type(game).__mro__ if issubclass(cls, Game) and cls is not Game]
    names = {name.lower() for cls in games for name in (cls.id, cls.title)}
    if ruler.game is not None and not (ruler.game.lower() in names or names_game(ruler.game, game)):
        return f"{ruler.name} plays {ruler.game}, not {game.id}: {_how_to_name(ruler.game)}"
    if ruler.searches and not can_search(game):
        return (
            f"{ruler.name} cannot play {game.id}: it searches, and this game's views are "
            "observations, which cannot be played forward. Enter Random or a bot of your own."
        )
    return "" if ruler.complete else f"{ruler.name} does not define decide(self, state)."


def ruler_entrant(game: Game, spec: BotSpec, origin: Origin, ruler: RulerInfo) -> Entrant:
    """The entrant of a ruler. It raises `InputError` unless the game and the parameters fit."""
    if why_not := why_unplayable(game, ruler):
        raise InputError(why_not)
    for key in spec.params:
        if ruler.params is not None and key not in ruler.params:
            raise unknown(f"parameter of {ruler.name}", key, ruler.params)
    for key in ruler.required:
        if key not in spec.params:
            raise InputError(f"{ruler.name} needs the parameter {key}: add :{key}=VALUE.")
    name, defaults = spec.name or ruler.name, ruler.defaults
    entrant = Entrant(name, origin, ruler.member, about=ruler.about, defaults=defaults)
    return with_params(entrant, spec.params)


def _how_to_name(game: str) -> str:
    if is_library_id(game):
        return f"add --game {game}."
    try:
        return f"add --game {builtin_game(game).id}."
    except InputError:
        return f"add --game FILE.py, if it is your own. Built in are {', '.join(game_ids())}."
