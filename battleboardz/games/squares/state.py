# compiled
"""A Battle Squares position: what a bot can read of it, and the hooks that lead to the rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, Literal, TypeVar, overload

from battleboardz.core import state as core
from battleboardz.core.build import Unchecked
from battleboardz.core.convert import as_int, wrong_type
from battleboardz.core.dice import Dice
from battleboardz.games.squares import (
    choices,
    dealing,
    encoding,
    judge,
    legality,
    notation,
    turns,
    words,
)
from battleboardz.games.squares.actions import Action, Defend, Fight, Play, Roll
from battleboardz.games.squares.board import NO_PILE, Board
from battleboardz.games.squares.cards import EQUIPMENT, PILES, Card, Effect, Equipment
from battleboardz.games.squares.racers import Racer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.squares.game import BattleSquares

A = TypeVar("A", bound=Action)
C = TypeVar("C", bound=Card)

PHASES: Final = ("turn", "challenge", "defence")


class State(core.State):
    """A state is one position in Battle Squares, where `turn` is the round.

    It is the turn of seat `active`, which is `to_move` except during a defence.
    """

    game: Unchecked[BattleSquares]
    board: Board
    active: int
    phase: Literal["turn", "challenge", "defence"]
    attack_card: Equipment | None
    moved: bool
    planted: bool
    _racers: list[Racer]
    _discards: tuple[Card, ...]
    _undiscarded: list[int]  # for each card, its other copies. Copies of a state share the list
    _kept: tuple[int, ...]  # see dealing.most_kept
    _cards: list[Card]
    _pile_starts: list[int]  # where each pile begins among `_cards`, and where the last ends
    _stop_at_battles: bool
    _max_rounds: int

    @property
    def racers(self) -> list[Racer]:
        """The racers, in the order of their seats."""
        return self._racers.copy()

    @property
    def me(self) -> Racer:
        return self._racers[self._bbz_viewer()]

    @property
    def rivals(self) -> list[Racer]:
        """The other racers, without those who have forfeited."""
        viewer = self._bbz_viewer()
        return [racer for racer in self._racers if racer.seat != viewer and not racer.out]

    def discards(self, kind: type[C]) -> list[C]:
        """Return the cards of that class used since the last reshuffle, the oldest first."""
        check_kind(kind)
        return [card for card in self._discards if isinstance(card, kind)]

    def unseen(self, kind: type[C]) -> dict[C, int]:
        """Count each `Equipment` or `Effect` card that is in the pile or in rivals' hands."""
        check_kind(kind)
        counts = dealing.unseen(self, self._bbz_viewer())
        return {card: counts[card.id] for card in self._cards if isinstance(card, kind)}

    def landings(self, seat: Unchecked[int | None] = None) -> list[int]:
        """Return the tile on which each face of the die would end your roll, or that seat's."""
        number = self._bbz_viewer() if seat is None else as_int(seat, "seat")
        if not 0 <= number < len(self._racers):
            raise ValueError(f"there is no seat {number}: seats run from 0 to {self.players - 1}")
        racer = self._racers[number]
        return [turns.destination(self, racer, face) for face in range(1, turns.FACES + 1)]

    def win_chance(self, action: Unchecked[Fight | Defend]) -> float:
        """Return the chance that a legal Fight or Defend wins against a random unseen card."""
        if not isinstance(action, Fight | Defend):
            raise wrong_type("action", "a Fight or a Defend", action)
        if not self.is_legal(action):
            self.apply(action)  # raises, with the reason
        defender = self._racers[action.seat if isinstance(action, Fight) else self.to_move]
        behind, mine = defender.tile < self._racers[self.active].tile, action.card
        if defender.equipment_count == 0:
            return float(mine.beats(None))
        counts, wins, total = dealing.unseen(self, self.to_move), 0, 0
        for card in self._cards:
            if isinstance(card, Equipment):
                attacking = isinstance(action, Fight)
                won = mine.beats(card, behind) if attacking else not card.beats(mine, behind)
                wins += counts[card.id] if won else 0
                total += counts[card.id]
        return wins / total

    @overload
    def legal_actions(self, kind: None = None) -> list[Action]: ...
    @overload
    def legal_actions(self, kind: type[A]) -> list[A]: ...
    def legal_actions(self, kind: Any = None) -> list[Any]:
        """Return every legal action in a fixed order, or those of one class.

        Where a view hides the hand of `to_move`, they are those that may be legal.
        """
        if kind is not None and not (isinstance(kind, type) and issubclass(kind, Action)):
            raise wrong_type("kind", "an action class of Battle Squares, such as Fight", kind)
        if self.outcome is not None:
            return []
        return choices.listed(self, Action if kind is None else kind)

    def random_action(self) -> Action:
        action: Action = super().random_action()
        return action

    def parse_action(self, text: str) -> Action:
        return notation.parse(self, text)

    def to_array(self) -> NDArray[np.float32]:
        return encoding.array(self)

    def __str__(self) -> str:
        return words.board(self)

    def _card_dice(self, seat: int, pile: int, dice: Dice) -> Dice:
        """Return the dice for a draw. In the real game each seat has its own for each pile.

        So a seat's rolls, and its luck with cards, stay the same whatever the bots decide.
        """
        if self._bbz_seat_dice is None:
            return dice
        return self._bbz_seat_dice[(pile + 1) * len(self._racers) + seat]

    # The hooks of the base

    def _setup(self, dice: Dice) -> None:
        seats = range(self.players)
        kept = (0,) * (len(PILES) * self.players)
        self._bbz_restore(([Racer(seat) for seat in seats], (), kept, (0, 0, -1, False, False)))
        assert self._bbz_seat_dice is not None
        self._bbz_seat_dice += [Dice(dice._next_key()) for _ in PILES for _ in seats]
        for seat in seats:
            dealing.draw(self, seat, EQUIPMENT, self._card_dice(seat, EQUIPMENT, dice))

    def _play(self, action: Any, dice: Dice) -> None:
        turns.play(self, action, dice)

    def _objection(self, action: object) -> str:
        return legality.objection(self, action)

    def _random_action(self, dice: Dice) -> Any:
        return choices.draw(self, dice)

    def _bbz_mask(self, seat: int) -> None:
        self._bbz_masked = True  # quicker than the base, which looks for an override of `_hide`
        self._hide(seat)

    def _hide(self, seat: int) -> None:
        dealing.hide(self, seat)

    def _deal(self, dice: Dice) -> None:
        dealing.deal(self, dice)

    def _needs_hidden(self, action: Any) -> bool:
        if isinstance(action, Roll):
            return any(self.board._piles[tile] != NO_PILE for tile in self.landings(self.active))
        if isinstance(action, Play | Fight):
            return self._racers[self.to_move]._hidden()
        return isinstance(action, Defend)

    def _secret(self, action: Any) -> bool:
        return isinstance(action, Fight) and self._racers[action.seat].equipment_count > 0

    def _scores(self) -> list[int]:
        return [racer.tile for racer in self._racers]

    def _retire(self, seat: int) -> None:
        turns.retire(self, seat)

    def _bbz_win_chances(self) -> tuple[float, ...]:
        if self.outcome is not None:
            return self._bbz_final_chances()
        return judge.NETWORK.chances(judge.features(self, judge.NETWORK.blank))

    def _label(self, action: Any) -> str:
        return f"play {action.card}" if isinstance(action, Play) else type(action).__name__.lower()

    def _bbz_data(self) -> dict[str, Any]:
        return encoding.data(self)

    def _bbz_fields(self) -> Any:
        attack = -1 if self.attack_card is None else self.attack_card.id
        turn = (self.active, PHASES.index(self.phase), attack, self.moved, self.planted)
        return self._racers, self._discards, self._kept, turn

    def _bbz_restore(self, fields: Any) -> None:
        game = self.game
        self.board, self._cards, self._pile_starts = game._track, game._cards, game._pile_starts
        self._stop_at_battles, self._max_rounds = game.stop_at_battles, game.max_rounds
        self._racers, discards, self._kept, turn = fields
        dealing.set_discards(self, discards)
        self.active, phase, attack, self.moved, self.planted = turn
        self.phase = PHASES[phase]
        self.attack_card = None if attack < 0 else game.cards[attack]

    def _copy(self) -> Any:
        twin = State(self.game)
        twin.board = self.board
        twin._cards = self._cards
        twin._pile_starts = self._pile_starts
        twin._stop_at_battles = self._stop_at_battles
        twin._max_rounds = self._max_rounds
        twin._racers = self._racers.copy()
        twin._discards = self._discards
        twin._undiscarded = self._undiscarded
        twin._kept = self._kept
        twin.active = self.active
        twin.phase = self.phase
        twin.attack_card = self.attack_card
        twin.moved = self.moved
        twin.planted = self.planted
        return twin


def check_kind(kind: object) -> None:
    if not (kind is Equipment or kind is Effect or kind is Card):
        raise wrong_type("kind", "Equipment or Effect", kind)
