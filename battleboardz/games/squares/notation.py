"""Reading an action from its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from battleboardz.core.errors import IllegalAction, InputError, shorten
from battleboardz.games.squares.actions import Action, Decline, Defend, Fight, Roll, Save
from battleboardz.games.squares.cards import Effect
from battleboardz.games.squares.legality import PLAYED_BY

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

VERBS = {"roll": Roll, "save": Save, "decline": Decline, "fight": Fight, "defend": Defend}
NOTATION = re.compile(r"(?P<verb>[a-z]+)(?: (?P<card>\S+)(?P<numbers>(?: -?[0-9]{1,30})*))?")
EXAMPLES = (
    "'roll', 'save', 'play back SEAT', 'play delete SEAT TILE', 'play plant TILE', 'play leap', "
    "'fight axe SEAT', 'decline', 'defend shield'"
)


def parse(state: State, text: str) -> Action:
    found = NOTATION.fullmatch(" ".join(text.lower().split()))
    if found is not None and (found["verb"] in VERBS or found["verb"] == "play"):
        try:
            card = found["card"] and state.game.card(found["card"])
        except InputError as error:
            raise IllegalAction(f"{shorten(text, 80)!r} is not an action. {error}") from None
        make: Any = VERBS.get(found["verb"])
        if make is None and isinstance(card, Effect):
            make = PLAYED_BY[card.kind]
        arguments = [card, *map(int, found["numbers"].split())] if card else []
        try:
            action: Action = make(*arguments)
        except TypeError:
            pass  # the wrong kind of card, or too many numbers or too few
        else:
            if len(action._arguments()) == len(arguments):
                return action
    raise IllegalAction(f"{shorten(text, 80)!r} is not an action. Write one like {EXAMPLES}")
