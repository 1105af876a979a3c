"""The set-up screen: the game's options, who sits where, who starts, and a preview."""

import math
from dataclasses import replace
from typing import Any

from msgspec import Struct, structs

from battleboardz.arena.loading.games import find_game
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.loading.naming import tidy
from battleboardz.arena.workers.stepped_game import Person
from battleboardz.core import drawing
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game, Option
from battleboardz.core.observed import can_search
from battleboardz.games.controls import controls_of
from battleboardz.libraries.base import LibraryGame
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.playing.browser.screen import board_data, picture_of
from battleboardz.playing.live_game import has_secrets
from battleboardz.playing.plan import HUMAN, GamePlan, named_apart
from battleboardz.rulers.catalogue import builtin_rulers

PERSON = 0  # its place among those who can be chosen for a seat; the bots follow


class SeatForm(Struct, forbid_unknown_fields=True):
    """This is what the set-up screen says of one seat."""

    name: str
    player: int


class SetUpForm(Struct, forbid_unknown_fields=True):
    """This is all that the set-up screen lets a person choose."""

    options: dict[str, bool | int | float | str]
    seats: list[SeatForm]
    first: int | None
    """The place in `seats` of the one who starts, or None for one at random."""


class SetUp:
    """This turns a form into a plan. A form can name no file, and no bot but those offered."""

    def __init__(self, plan: GamePlan, first: int | None) -> None:
        self._plan, game = plan, plan.game
        self._options = _offered_options(game)
        given = [one for one in plan.players if not isinstance(one, Person)]
        self._bots = list({id(one): one.entrant for one in given}.values())
        self._bots += [
            Entrant(name, Origin("builtin", member=name), name)
            for name, ruler in builtin_rulers(type(game)).items()
            if name not in plan.names and (can_search(game) or not ruler._bbz_searches)
        ]
        seats = [self._seat_form(seat, one) for seat, one in enumerate(plan.players)]
        self.form = SetUpForm({name: getattr(game, name) for name in self._options}, seats, first)
        """The last form that began a game, or else the one that the command line gave."""

    def screen(self, seed: int) -> dict[str, Any]:
        return {
            "screen": "set-up",
            "about": (type(self._plan.game).__doc__ or "").strip().partition("\n")[0],
            "options": [_field(name, option) for name, option in self._options.items()],
            "players": ["A person", *(bot.name for bot in self._bots)],
            "tones": [drawing.tone_class(seat) for seat in range(len(self.form.seats))],
            "teams": self._plan.game._bbz_teams,
            "form": self.form,
            "preview": self.preview(self.form, seed),
        }

    def preview(self, form: SetUpForm, seed: int) -> dict[str, Any] | None:
        """Return the board at the start, or None if the game has no picture.

        Nobody has a seat yet, so a game that hides things is shown as it would be on another seed.
        """
        game = self._game(form)
        if not can_search(game):
            return None
        state = game.new(seed)
        if is_example := has_secrets(state):
            state = game.new(0 if seed else 1)
        picture = picture_of(state._bbz_view(0, 0), ())
        return picture and board_data(None, picture) | {"isExample": is_example}

    def plan(self, form: SetUpForm, seed: int) -> GamePlan:
        """Return the plan for a form, or raise an `InputError` that says what is wrong with it."""
        game = self._game(form)
        if len(form.seats) != game.players or form.first not in (None, *range(game.players)):
            raise InputError(f"The game has {game.players} seats.")
        players = named_apart(
            [self._player(one, seat, game) for seat, one in enumerate(form.seats)]
        )
        config = structs.replace(self._plan.config, options=game.options)
        plan = replace(
            self._plan, game=game, config=config, seed=seed, players=players, so_far=None
        )
        if not plan.people:
            raise InputError("Give at least one seat to a person.")
        return plan.started_by(form.first)

    def _game(self, form: SetUpForm) -> Game:
        game = self._plan.game
        for name in form.options.keys() - self._options.keys():
            raise InputError(f"The option {name!r} cannot be set here: give it with --set.")
        is_same = all(getattr(game, name) == value for name, value in form.options.items())
        return game if is_same else find_game(game, form.options)

    def _seat_form(self, seat: int, player: LoadedBot) -> SeatForm:
        name = player.entrant.name
        if isinstance(player, Person):
            return SeatForm("" if name.partition("#")[0] == HUMAN else name, PERSON)
        return SeatForm("", 1 + self._bots.index(player.entrant))

    def _player(self, form: SeatForm, seat: int, game: Game) -> LoadedBot:
        name = tidy(form.name) if form.name.strip() else ""
        if form.player == PERSON:
            return Person(name or f"Player {seat + 1}", game)
        if not 0 < form.player <= len(self._bots):
            raise InputError("There is no such player.")
        entrant = self._bots[form.player - 1]
        return LoadedBot(structs.replace(entrant, name=name or entrant.name), game)


def _offered_options(game: Game) -> dict[str, Option[Any]]:
    """A text may name a file, and a library may crash on a bad value, so neither is offered."""
    declared = {} if isinstance(game, LibraryGame) else game._bbz_declared()
    if (names := controls_of(game).set_up) is not None:
        return {name: declared[name] for name in names}
    return {
        name: option
        for name, option in declared.items()
        if name != "players" and option._read is None and option.low != option.high
        if type(option.default) in (bool, int, float) or option.choices
        if all(type(one) in (bool, int, float, str) for one in option.choices)
        if isinstance(value := getattr(game, name), str) or _is_exact_in_a_page(value)
    }


def _is_exact_in_a_page(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 2**53


def _field(name: str, option: Option[Any]) -> dict[str, Any]:
    return {
        "name": name,
        "label": name.replace("_", " ").capitalize(),
        "help": option.help,
        "choices": list(option.choices),
        "low": option.low if math.isfinite(option.low) else None,
        "high": option.high if math.isfinite(option.high) else None,
    }
