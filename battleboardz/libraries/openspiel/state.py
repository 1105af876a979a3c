# compiled
"""A position in an OpenSpiel game that hides nothing, and the base of those that do.

A step of the library takes about a microsecond, so this calls it as seldom as it can. A view is the
moves so far and the legal actions, and gets a state of the library's only if it needs one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.errors import IllegalAction
from battleboardz.core.plain import numbers
from battleboardz.core.state import NOT_LISTED, State
from battleboardz.libraries.base import SPECTATOR

CHANCE: Final = -1  # as OpenSpiel's `current_player` gives them
TERMINAL: Final = -4
UNSET: Final[list[Any]] = []


class NativeRules:
    """This holds a loaded game of the library, and what all its states must know of it."""

    def __init__(
        self,
        game: Any,
        reload: Callable[[int], Any] | None,
        hides_chance: bool,
        hides_actions: bool,
        hole_cards: int,
        can_clone: bool,
    ) -> None:
        kind = game.get_type()
        self.game = game
        self.reload = reload  # loads it afresh with a seed, if it draws its own chance
        self.hides_chance = hides_chance
        self.hides_actions = hides_actions
        self.hole_cards = hole_cards
        self.can_clone = can_clone
        self.pack: list[int] = game.new_initial_state().legal_actions() if hole_cards else []
        self.players: int = game.num_players()
        self.has_chance: bool = kind.chance_mode.name != "DETERMINISTIC"
        self.has_rewards: bool = kind.reward_model.name == "REWARDS"
        self.has_observation: bool = kind.provides_observation_string
        self.has_information_state: bool = kind.provides_information_state_string
        self.has_observation_tensor: bool = kind.provides_observation_tensor
        self.has_information_tensor: bool = kind.provides_information_state_tensor
        self._last_built: list[tuple[list[Any], Any]] = []  # a list, which threads can take it from

    def built_from(self, moves: list[Any]) -> Any:
        """Return a state of the library after those moves. It goes on from the last, if it can."""
        try:
            known, native = self._last_built.pop()
        except IndexError:
            known, native = UNSET, None
        if native is None or moves[: len(known)] != known:
            known, native = UNSET, self.game.new_initial_state()
        for move in moves[len(known) :]:
            make_move(native, move)
        if self.can_clone and not self.hides_chance:  # all seats' views share this object
            self._last_built = [(moves, native.clone())]
        return native

    def observation(self, native: Any, seat: int) -> str:
        if self.has_observation:
            return str(native.observation_string(seat))
        return self.information_state(native, seat) or ""

    def information_state(self, native: Any, seat: int) -> str | None:
        return native.information_state_string(seat) if self.has_information_state else None

    def tensor(self, native: Any, seat: int) -> list[float] | None:
        """Return the numbers of the seat's observation, or else of its information state."""
        tensor: list[float] | None = None
        if self.has_observation_tensor:
            tensor = native.observation_tensor(seat)
        elif self.has_information_tensor:
            tensor = native.information_state_tensor(seat)
        return tensor

    def array(self, tensor: Sequence[float] | None, observation: str) -> Any:
        """Give a tensor its shape. A game that has none gets the code points of its text."""
        import numpy

        if tensor is None:
            return numpy.array(list(numbers(observation)), dtype=numpy.float32)
        game, is_observation = self.game, self.has_observation_tensor
        shape = (
            game.observation_tensor_shape()
            if is_observation
            else game.information_state_tensor_shape()
        )
        return numpy.array(tensor, dtype=numpy.float32).reshape(shape)


def make_move(native: Any, move: object) -> None:
    """Apply an action, a list with an action for each seat, or a chance outcome in a tuple."""
    if isinstance(move, list):
        native.apply_actions(move)
    else:
        native.apply_action(move[0] if isinstance(move, tuple) else move)


def read_action(state: Any, text: str) -> Any:
    """Return the legal action that has that number, or else that name in the library."""
    legal = state.legal_actions()
    if text.isascii() and text.isdigit():  # a name that is a number would be ambiguous
        if len(text) < 20 and int(text) in legal:
            return int(text)
    else:
        for action in legal:
            if state.action_name(action) == text:
                return action
    raise IllegalAction(state._bbz_refusal(text, NOT_LISTED))


@mypyc_attr(allow_interpreted_subclasses=True)
class OpenSpielState(State):
    """A position in an OpenSpiel game. Its actions are the library's numbers."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._rules: NativeRules = game._rules
        self._native: Any = None  # None in a view, until it is needed
        # The moves so far are the first `_count` of a list that copies share. The first of them to
        # play on adds to that list, and any other makes its own.
        self._moves: list[Any] = UNSET
        self._count: i64 = 0
        self._legal: list[Any] = UNSET  # copies share this too, so it is never changed

    # What bots call

    @property
    def native(self) -> Any:
        """A new `pyspiel.State` of this position. Changing it leaves this state as it is."""
        if not self._rules.can_clone:
            return self._rules.built_from(self._moves[: self._count])
        return self._position().clone()

    @property
    def observation(self) -> str:
        """The text of the viewing seat's observation, or else of its information state."""
        return self._rules.observation(self._position(), self._bbz_viewer())

    @property
    def information_state(self) -> str | None:
        """The library's text of all that the viewing seat has seen so far, if it has one."""
        return self._rules.information_state(self._position(), self._bbz_viewer())

    def action_name(self, action: Any) -> str:
        """Return the library's words for a legal action."""
        if not self.is_legal(action):  # the library may crash on any other
            raise IllegalAction(self._bbz_refusal(action, NOT_LISTED))
        return str(self._position().action_to_string(self.to_move, action))

    def legal_actions(self, kind: Any = None) -> list[Any]:
        if kind is None and self.outcome is None:
            return self._offered().copy()
        return super().legal_actions(kind)

    def parse_action(self, text: str) -> Any:
        return read_action(self, text)

    def to_array(self) -> Any:
        tensor = self._rules.tensor(self._position(), self._bbz_viewer())
        return self._rules.array(tensor, self.observation if tensor is None else "")

    def __str__(self) -> str:
        board = self.observation if self._bbz_masked else str(self._position())
        return f"{self._bbz_headline()}\n{board.rstrip()}"

    # The rules

    def _bbz_start(self, seed: int) -> None:
        """Start with one stream for all chance, so that the cards do not depend on who bet last."""
        rules = self._rules
        dice = Dice(stream_key(seed, "chance") if rules.has_chance else 0)
        self._bbz_key = stream_key(seed, "copies")
        self._bbz_seat_dice = [dice] * rules.players
        game = rules.game if rules.reload is None else rules.reload(1 + dice.below(2**31 - 2))
        self._native, self._moves = game.new_initial_state(), []
        self._settle(dice)

    def _offered(self) -> list[Any]:
        return self._legal

    def _actions(self) -> Any:
        return self._offered()

    def _random_action(self, dice: Dice) -> Any:
        legal = self._offered()
        return legal[dice.below(len(legal))] if legal else super()._random_action(dice)

    def _objection(self, action: object) -> str:
        if type(action) is int:
            return "" if action in self._offered() else NOT_LISTED
        return super()._objection(action)

    def _play(self, action: Any, dice: Dice) -> None:
        mover = self.to_move
        if self._bbz_notes is not None:
            self._tell_action(action)
        self._move(action if type(action) is int else int(action))
        self._settle(dice)
        # Where a seat cannot see another's actions, the turn must not count them either.
        is_run = self._rules.hides_actions and self.to_move == mover and self._rules.players > 1
        if self.outcome is None and not is_run:
            self.turn += 1

    def _secret(self, action: Any) -> bool:
        return self._rules.hides_actions

    def _label(self, action: Any) -> str:
        return self.action_name(action)

    def _bbz_action_name(self, action: Any) -> str:
        return self.action_name(action)

    def _scores(self) -> Sequence[float]:
        if self._rules.has_rewards or self._legal is UNSET:
            returns: list[float] = self._position().returns()
            return returns
        return [0.0] * self._rules.players

    def _bbz_has_scores(self) -> bool:
        return self._rules.has_rewards

    def _tell_action(self, action: Any) -> None:
        self._tell(self.action_name(action), self.to_move if self._secret(action) else None)

    def _move(self, move: object) -> None:
        make_move(self._position(), move)
        if len(self._moves) != self._count:
            self._moves = self._moves[: self._count]
        self._moves.append(move)
        self._count += 1

    def _settle(self, dice: Dice) -> None:
        """Roll for each chance node, until a seat is to move or the game is over."""
        native = self._native
        player: int = native.current_player()
        while player == CHANCE:
            outcomes = native.chance_outcomes()
            drawn = dice.weighted(outcomes, [outcome[1] for outcome in outcomes])[0]
            if self._bbz_notes is not None:
                words = f"({native.action_to_string(CHANCE, drawn)})"
                self._tell(words, SPECTATOR if self._rules.hides_chance else None)
            self._move((drawn,))
            player = native.current_player()
        if player == TERMINAL:
            self._legal = UNSET
            self._end("game_over")
        else:
            self._offer(player)

    def _offer(self, player: int) -> None:
        """Note who is to move, and what is legal."""
        self.to_move, self._legal = player, self._native.legal_actions()

    # Copies and data

    def _position(self) -> Any:
        """Return the library's state, which is this one's own."""
        if self._native is None:
            self._native = self._rules.built_from(self._moves[: self._count])
        return self._native

    def _blank(self) -> OpenSpielState:
        """Return a new instance of this class, which compiled code makes quickly only by name."""
        game = self.game
        return OpenSpielState(game) if type(self) is OpenSpielState else type(self)(game)

    def _copy(self) -> Any:
        twin = self._blank()
        twin._moves, twin._count, twin._legal = self._moves, self._count, self._legal
        # A copy of the true state is as a rule a view, and one of a masked view is dealt anew.
        if self._bbz_seat_dice is None and not self._bbz_masked and self._rules.can_clone:
            twin._native = self._position().clone()
        return twin

    def _bbz_mask(self, seat: int) -> None:
        """Hide nothing."""

    def _bbz_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"observation": self.observation}
        if self._rules.hides_chance:
            data["information_state"] = self.information_state
        data["action_names"] = {str(one): self.action_name(one) for one in self.legal_actions()}
        if not self._bbz_masked:
            data["history"] = self._position().history()
        return data

    def _bbz_fields(self) -> Any:
        return {"moves": self._moves[: self._count], "legal": self._legal}

    def _bbz_restore(self, fields: Any) -> None:
        self._moves, self._legal = fields["moves"], fields["legal"] or UNSET
        self._count = len(self._moves)
