# compiled
"""The base of every game's state: what bots call, built on the few hooks that a game writes."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final, Self

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.attributes import field_data
from battleboardz.core.build import Unchecked
from battleboardz.core.convert import as_int, as_list
from battleboardz.core.copier import copied_fields, set_fields
from battleboardz.core.dice import Dice, copy_key, fork, stream_key
from battleboardz.core.errors import IllegalAction, shorten
from battleboardz.core.events import FullEvent, Note
from battleboardz.core.outcome import Outcome, ranked, result_words
from battleboardz.core.plain import numbers, plain, read_like, same
from battleboardz.core.reserved import method_names, refuse_hiding
from battleboardz.core.teams import team_merits, win_shares

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

GAME_OVER: Final = "the game is over"
NOT_LISTED: Final = "it is not among the legal actions"

# The children of a state's key. Those from FIRST_COPY on go to its copies.
RULES_DICE: Final = 0
PICKING_DICE: Final = 1
FIRST_COPY: Final = 2

PUBLIC_FIELDS: Final = ("game", "seat", "to_move", "turn", "outcome")


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """A state is one position in a game.

    The one that a ruler gets is its own, to change, search in or keep. Names that begin with
    `_bbz_` are the engine's, so that a game's author is free to use any other that is not defined
    here.
    """

    def __init__(self, game: Any) -> None:
        self.game: Any = game
        self.seat: int | None = None
        self.to_move: int = 0
        self.turn: int = 1
        self.outcome: Outcome | None = None
        self._bbz_masked = False
        self._bbz_key: i64 = 0
        self._bbz_copies: i64 = FIRST_COPY
        self._bbz_seat_dice: list[Dice] | None = None  # the real dice: only the true state has them
        self._bbz_seat_games: list[Any] | None = None  # for each seat, the game in its views
        self._bbz_dice: Dice | None = None  # made when first needed, since most copies never roll
        self._bbz_picker: Dice | None = None
        self._bbz_notes: list[Note] | None = None  # a list only while somebody watches

    # What bots call

    @property
    def players(self) -> int:
        players: int = self.game.players
        return players

    @property
    def over(self) -> bool:
        return self.outcome is not None

    def legal_actions(self, kind: Any = None) -> list[Any]:
        """Return every legal action in a fixed order, or those of one class."""
        if self.outcome is not None:
            return []
        return [action for action in self._actions() if kind is None or isinstance(action, kind)]

    def is_legal(self, action: object) -> bool:
        return self.outcome is None and not self._objection(action)

    def random_action(self) -> Any:
        """Return some legal action quickly, but not uniformly. It uses none of the game's dice."""
        if self.outcome is not None:
            raise IllegalAction(f"there is no legal action: {GAME_OVER}")
        return self._random_action(self._bbz_picking_dice())

    def apply(self, action: object) -> None:
        """Play an action in place. An illegal one raises `IllegalAction` and changes nothing."""
        objection = self._objection(action) if self.outcome is None else GAME_OVER
        if objection:
            if isinstance(action, list):
                raise IllegalAction("this takes one action: apply a list's entries one by one")
            raise IllegalAction(self._bbz_refusal(action, objection))
        if self._bbz_masked and self._needs_hidden(action):
            raise IllegalAction(
                f"{action} needs things that this view hides: apply it to state.sample()"
            )
        self._play(action, self._bbz_rules_dice())

    def after(self, action: object) -> Self:
        """Return the state that the action leads to. This one stays as it is."""
        twin = self._bbz_twin(self._bbz_next_key())
        twin.apply(action)
        return twin

    def copy(self, seed: Unchecked[int | None] = None) -> Self:
        """Return a copy with dice of its own. Copies with one `seed` roll the same."""
        return self._bbz_twin(
            self._bbz_next_key() if seed is None else copy_key(as_int(seed, "seed"))
        )

    def view(self, seat: Unchecked[int]) -> Self:
        """Return a copy as that seat sees it."""
        number = as_int(seat, "seat")
        if not 0 <= number < self.players:
            raise ValueError(f"there is no seat {number}: seats run from 0 to {self.players - 1}")
        return self._bbz_view(number, self._bbz_next_key())

    def sample(self, seed: Unchecked[int | None] = None) -> Self:
        """Return a copy with all that its seat cannot see dealt at random."""
        twin = self.copy(seed)
        if twin.seat is not None:
            twin._bbz_mask(twin.seat)
            if twin._bbz_masked:
                twin._deal(twin._bbz_picking_dice())
                twin._bbz_masked = False
        return twin

    def playout(self, turns: Unchecked[int | None] = None) -> Self:
        """Sample, play at random to the end or for that many turns, and give the state reached."""
        twin = self.sample()
        twin._bbz_play_on(1 << 60 if turns is None else self.turn + as_int(turns, "turns"))
        return twin

    def win_chances(self) -> tuple[float, ...]:
        """Estimate each seat's chance to win, from what this state's seat can see.

        The chances sum to 1: a draw is shared, and so is a team's chance among its seats.
        """
        return self._bbz_win_chances()

    def parse_action(self, text: str) -> Any:
        """Return the action whose `str` is that text, or raise `IllegalAction`."""
        for action in self.legal_actions():
            if str(action) == text:
                return action
        unlisted = read_like(text, self.legal_actions()) if self.game._menu else None
        objection = NOT_LISTED if unlisted is None else self._objection(unlisted)
        if objection:
            raise IllegalAction(self._bbz_refusal(text, objection))
        return unlisted

    def to_dict(self) -> dict[str, Any]:
        """Return the state as plain JSON data."""
        outcome = self.outcome
        return {
            "game": self.game.id,
            "players": self.players,
            "seat": self.seat,
            "to_move": self.to_move,
            "turn": self.turn,
            "outcome": None if outcome is None else plain(outcome._asdict()),
            **self._bbz_data(),
        }

    def to_array(self) -> NDArray[np.float32]:
        """Return the state as numbers, from the viewing seat."""
        import numpy

        data = [self._bbz_viewer(), self.to_move, self.turn, self._bbz_data()]
        return numpy.array(list(numbers(data)), dtype=numpy.float32)

    def action_mask(self, out: Any = None) -> NDArray[np.bool_]:
        """Return whether each index is a legal action of `to_move`, in `out` if that is given."""
        from battleboardz.core import indices

        return indices.mask_of(self, out)

    def action_at(self, index: Unchecked[int]) -> Any:
        """Return the legal action that has the index, or raise `IllegalAction`."""
        from battleboardz.core import indices

        return indices.action_at(self, index)

    def action_index(self, action: object) -> int:
        """Return the index of a legal action, or raise `IllegalAction`."""
        from battleboardz.core import indices

        return indices.index_of(self, action)

    def __str__(self) -> str:
        lines = [f"{name}: {value}" for name, value in self._bbz_data().items()]
        return "\n".join([self._bbz_headline(), *lines])

    def __repr__(self) -> str:
        return f"<{self.game.id} state. {self._bbz_headline()}>"

    def _repr_html_(self) -> str | None:
        from battleboardz.core.drawing import still

        return still(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State) or type(other) is not type(self):
            return False
        return self._bbz_public() == other._bbz_public() and same(
            self._bbz_fields(), other._bbz_fields()
        )

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __reduce__(self) -> tuple[object, ...]:
        chance = (
            self._bbz_key,
            self._bbz_copies,
            self._bbz_seat_dice,
            self._bbz_dice,
            self._bbz_picker,
        )
        return (
            type(self),
            (self.game,),
            (self._bbz_public(), self._bbz_masked, chance, self._bbz_fields()),
        )

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        public, self._bbz_masked, chance, fields = stored
        self.game, self.seat, self.to_move, self.turn, self.outcome = public
        self._bbz_key, self._bbz_copies, self._bbz_seat_dice, self._bbz_dice, self._bbz_picker = (
            chance
        )
        self._bbz_restore(fields)

    # What every game writes

    def _setup(self, dice: Dice) -> None:
        """Set the attributes of a new game."""
        raise NotImplementedError(f"{type(self).__name__} must define _setup(self, dice)")

    def _actions(self) -> Any:
        """Return the actions of `to_move` in a fixed order: hashable, each with its own `str`."""
        raise NotImplementedError(f"{type(self).__name__} must define _actions(self)")

    def _play(self, action: Any, dice: Dice) -> None:
        """Carry out a legal action, and move on `to_move` and `turn` or call `_end`."""
        raise NotImplementedError(f"{type(self).__name__} must define _play(self, action, dice)")

    # What a game with hidden things writes

    def _hide(self, seat: int) -> None:
        """Blank out, in this copy, all that the seat cannot see."""

    def _deal(self, dice: Dice) -> None:
        """Fill in at random all that `_hide` blanked out."""
        raise NotImplementedError(f"{type(self).__name__} has _hide, so it must define _deal")

    def _needs_hidden(self, action: Any) -> bool:
        """Whether the legal action cannot be carried out on a view that was not sampled."""
        return True

    def _secret(self, action: Any) -> bool:
        """Whether the other seats do not see which action this is. Asked before it is played."""
        return False

    # What a game may write, for better messages, more speed or special needs

    def _objection(self, action: object) -> str:
        """Say why this value, which may be of any type, cannot be played now; or return ""."""
        kind: object = type(action)
        is_simple = kind is int or kind is str
        if not is_simple and hasattr(action, "__index__") and hasattr(action, "item"):
            action = action.item()
            kind = type(action)
        for legal in self._actions():
            if type(legal) is not kind:
                continue
            if (legal is action or legal == action) if is_simple else same(legal, action):
                return ""
        return NOT_LISTED

    def _bbz_refusal(self, action: object, objection: str) -> str:
        """Return the whole message for an action that met that objection."""
        return f"{shorten(str(action), 80)} cannot be played: {objection}"

    def _bbz_spoiled(self, action: object, before: Any) -> bool:
        """Whether only the dice, since the state `before` the list, made this entry illegal."""
        return False

    def _random_action(self, dice: Dice) -> Any:
        actions = as_list(self._actions())
        if not actions:
            raise RuntimeError(f"{self.game.title} is not over, but _actions() gives no action")
        return actions[dice.below(len(actions))]

    def _scores(self) -> Sequence[float]:
        """Return each seat's score as things stand."""
        return [0] * self.players

    def _win_chances(self) -> Sequence[float]:
        """Estimate each seat's chance to win a game that is not over. They must sum to 1."""
        raise NotImplementedError(f"{type(self).__name__} does not define _win_chances(self)")

    def _retire(self, seat: int) -> None:
        """Take a seat that forfeited off the table. If it is asked again, a stand-in answers."""

    def _label(self, action: Any) -> str:
        """Return the kind of action, for the report's account of how each bot plays."""
        return type(action).__name__

    def _bbz_texts(self, legal: list[Any]) -> list[str]:
        """Return the `str` of each of these legal actions."""
        return [str(action) for action in legal]

    def _bbz_action_name(self, action: Any) -> str:
        """Return the words for a legal action, which may say more than its text does."""
        return str(action)

    def _bbz_has_scores(self) -> bool:
        """Whether `_scores` says who is ahead before the game's end."""
        return type(self)._scores is not State._scores

    def _bbz_win_chances(self) -> tuple[float, ...]:
        """The engine calls this for `win_chances`, since a game may have its own of that name."""
        from battleboardz.core.judges import own_chances

        return own_chances(self)

    def _bbz_final_chances(self) -> tuple[float, ...]:
        """Return `win_chances` for a game that is over."""
        assert self.outcome is not None
        return win_shares(self.game._bbz_teams, self.outcome.ranks)

    def _bbz_data(self) -> dict[str, Any]:
        """Return the game's own part of `to_dict`."""
        return field_data(self._bbz_fields())

    def _bbz_fields(self) -> Any:
        """Return all that the game stores in a state: what `==` compares and pickle keeps."""
        fields = {name: value for name, value in vars(self).items() if name not in BASE_FIELDS}
        refuse_hiding(type(self), fields, METHODS)
        return fields

    def _bbz_restore(self, fields: Any) -> None:
        """Put what `_bbz_fields` gave into a new instance."""
        vars(self).update(fields)

    def _copy(self) -> Any:
        """Return a new instance with copies of the game's own fields."""
        twin: Any = type(self)(self.game)
        fields: dict[str, Any] = self.__dict__
        if any(name in RESERVED for name in fields):  # as the base's are, if it is interpreted
            fields = State._bbz_fields(self)
        set_fields(twin, copied_fields(fields))
        return twin

    # What a game's rules call

    def _end(self, reason: str, merits: Any = None) -> None:
        """End the game. Seats rank by `merits`, highest first, or else by `_scores`."""
        scores = tuple(self._scores())
        seated = scores[: self.players]  # a game may keep a score for each seat that it can have
        if self.game._bbz_teams:
            merits = team_merits(self.game._bbz_teams, scores, merits)
        self.outcome = Outcome(ranked(scores if merits is None else merits), seated, reason)

    @property
    def _bbz_watched(self) -> bool:
        """Whether `_tell` is heard. Ask first where its words are costly to make."""
        return self._bbz_notes is not None

    def _tell(self, words: str, only: int | None = None, **details: Any) -> None:
        """Say what is happening, to every observer or `only` one seat."""
        if self._bbz_notes is not None:
            self._bbz_notes.append(Note(words, details, only))

    def _bbz_tell_about(self, seat: int) -> None:
        """Have a replay list the rest of what this action tells under that seat."""
        if self._bbz_notes is not None:
            self._bbz_notes.append(Note("", {}, None, seat))

    def _bbz_viewer(self) -> int:
        return self.to_move if self.seat is None else self.seat

    def _bbz_headline(self) -> str:
        outcome = self.outcome
        if outcome is None:
            return f"Turn {self.turn}: seat {self.to_move} to move"
        seats = [f"seat {seat}" for seat in range(self.players)]
        result = result_words(outcome, seats, self.game._bbz_teams)
        return f"Turn {self.turn}: {result} ({outcome.reason})"

    # The machinery

    def _bbz_start(self, seed: int) -> None:
        self._bbz_key = stream_key(seed, "copies")
        self._bbz_seat_dice = [
            Dice(stream_key(seed, f"dice {seat}")) for seat in range(self.players)
        ]
        has_dict = hasattr(self, "__dict__")
        if has_dict:
            set_fields(self, {})
        self._setup(Dice(stream_key(seed, "setup")))
        if has_dict:
            refuse_hiding(type(self), self.__dict__, METHODS)

    def _bbz_legal_texts(self, preferred: frozenset[str] | None) -> list[str]:
        """Return the texts of the legal actions with a preferred `_label`, or else of them all."""
        legal = self.legal_actions()
        if preferred is not None:
            legal = [action for action in legal if self._label(action) in preferred] or legal
        return self._bbz_texts(legal)

    def _bbz_public(self) -> tuple[object, ...]:
        return self.game, self.seat, self.to_move, self.turn, self.outcome

    def _bbz_next_key(self) -> i64:
        self._bbz_copies += 1
        return fork(self._bbz_key, self._bbz_copies - 1)

    def _bbz_twin(self, key: i64) -> Self:
        twin: Self = self._copy()
        twin.seat = self.seat
        twin.to_move = self.to_move
        twin.turn = self.turn
        twin.outcome = self.outcome
        twin._bbz_masked = self._bbz_masked
        twin._bbz_key = key
        return twin

    def _bbz_mask(self, seat: int) -> None:
        """Hide what the seat cannot see. A game that does not override `_hide` has no secrets."""
        self._bbz_masked = type(self)._hide is not HIDE_NOTHING
        if self._bbz_masked:
            self._hide(seat)

    def _bbz_view(self, seat: int, key: i64) -> Self:
        twin = self._bbz_twin(key)
        twin.seat = seat
        if self.seat is None:
            games: list[Any] = self._bbz_seat_games or self.game._bbz_for_seats()
            self._bbz_seat_games = games
            twin.game = games[seat]
        twin._bbz_mask(seat)
        return twin

    def _bbz_rules_dice(self) -> Dice:
        if self._bbz_seat_dice is not None:
            return self._bbz_seat_dice[self.to_move]
        if self._bbz_dice is None:
            self._bbz_dice = Dice(fork(self._bbz_key, RULES_DICE))
        return self._bbz_dice

    def _bbz_picking_dice(self) -> Dice:
        if self._bbz_picker is None:
            self._bbz_picker = Dice(fork(self._bbz_key, PICKING_DICE))
        return self._bbz_picker

    def _bbz_play_on(self, until_turn: int) -> None:
        """Play at random, in place, on a copy with nothing hidden."""
        picker, dice = self._bbz_picking_dice(), self._bbz_rules_dice()
        while self.outcome is None and self.turn < until_turn:
            self._play(self._random_action(picker), dice)

    def _bbz_play_watched(self, action: Any) -> FullEvent:
        full_event = FullEvent(self.turn, self.to_move, action, self._secret(action), [], self)
        self._bbz_notes = full_event.notes
        self._play(action, self._bbz_rules_dice())
        self._bbz_notes = None
        return full_event


METHODS: Final = method_names(State)
ENGINE_FIELDS: Final = (
    "masked", "key", "copies", "seat_dice", "seat_games", "dice", "picker", "notes", "caches",
)  # fmt: skip
BASE_FIELDS: Final = frozenset([*PUBLIC_FIELDS, *[f"_bbz_{name}" for name in ENGINE_FIELDS]])
RESERVED: Final = BASE_FIELDS | METHODS
HIDE_NOTHING: Final[object] = State._hide
