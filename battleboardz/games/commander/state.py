# compiled
"""A Battle Commander position: its helpers, and the hooks that lead to the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from battleboardz.core.build import Unchecked
from battleboardz.core.convert import as_int, wrong_type
from battleboardz.core.dice import Dice
from battleboardz.core.errors import unknown
from battleboardz.games.commander import (
    battlecards,
    choices,
    combat,
    economy,
    encoding,
    hands,
    judge,
    layouts,
    legality,
    movement,
    notation,
    paths,
    setups,
    sight,
    turns,
    words,
)
from battleboardz.games.commander.actions import Action, Play, Where, as_name, as_names, as_piece
from battleboardz.games.commander.facts import Facts
from battleboardz.games.commander.geometry import Point, as_disc, as_number, as_point
from battleboardz.games.commander.hands import Hands
from battleboardz.games.commander.numbers import CONTACT
from battleboardz.games.commander.pieces import Piece
from battleboardz.games.commander.stats import Rules, Stats
from battleboardz.games.commander.table import Table, new_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

A = TypeVar("A", bound=Action)
W = TypeVar("W", bound=Where)


def penetration_chance(damage: Unchecked[int], defence: Unchecked[int]) -> float:
    """Return the chance that a hit of that DAM gets through that DEF."""
    return combat.penetration(as_int(damage, "damage"), as_int(defence, "defence"))


class State(Facts):
    """A state is one position in Battle Commander, where `turn` is the round.

    Where a helper takes a place, that is a piece, a spot or an `(x, y)` pair.
    """

    # What can be done now

    @property
    def ready(self) -> list[Piece]:
        """Your units and guns that can act now. Units in a hangar are not among them."""
        if not self._is_up("orders"):
            return []
        return [piece for piece in self.mine if legality.is_ready(self, piece)]

    @property
    def factories(self) -> list[Piece]:
        """Your buildings whose queues can be set now."""
        if not self._is_up("orders"):
            return []
        return [piece for piece in self.mine if not legality.against_queue(self, piece, ())]

    @property
    def credit(self) -> int:
        """What `to_move` may spend now through Reinforcement or Traitors."""
        return battlecards.credit(self, self._hands.held[self.to_move])

    # Distances, sight and odds

    def distance(self, one: Unchecked[Where], other: Unchecked[Where]) -> float:
        """Return the inches from edge to edge."""
        return max(as_disc(one, "one")._gap(as_disc(other, "other")), 0.0)

    def nearest(self, place: Unchecked[Where], among: Iterable[W]) -> Unchecked[W | None]:
        chosen: Unchecked[W | None] = sight.nearest(as_disc(place, "place"), among)
        return chosen

    def near(self, place: Unchecked[Where], reach: Unchecked[float] = CONTACT) -> list[Piece]:
        """Return the other bodies within that reach, rocks too, the nearest first."""
        return sight.near(self._table, as_disc(place, "place"), as_number(reach, "reach"))

    def sees(self, one: Unchecked[Where], other: Unchecked[Where]) -> bool:
        """Whether the line between the two centres is clear."""
        return sight.sees(self._table, as_disc(one, "one"), as_disc(other, "other"))

    def targets(self, piece: Unchecked[Piece], at: Unchecked[Where | None] = None) -> list[Piece]:
        """Return the enemies that the piece can shoot, the nearest first.

        With `at`, they are those that it could shoot from there, facing any way.
        """
        shooter = sight.as_if_at(self._now(piece), at)
        if legality.against_shooting(self, shooter):
            return []
        return sight.targets(self._table, shooter, at is not None, False)

    def threats(self, piece: Unchecked[Piece], at: Unchecked[Where | None] = None) -> list[Piece]:
        """Return the enemies that could shoot the piece without moving, where it is or `at`."""
        return sight.threats(self._table, sight.as_if_at(self._now(piece), at))

    def kill_chance(self, piece: Unchecked[Piece], target: Unchecked[Piece]) -> float:
        """Return the chance that all its shots, aimed with a line of sight, destroy the target."""
        return combat.kill_chance(as_piece(piece, "piece")._shots, as_piece(target, "target"))

    # Finding ways and places

    def blocker(self, piece: Unchecked[Piece], to: Unchecked[Where]) -> Piece | None:
        """Return the first body that the piece would meet on a straight line to the point."""
        return sight.blocker(self._table, self._now(piece), as_point(to, "to"))

    def step_toward(
        self, piece: Unchecked[Piece], goal: Unchecked[Where | None], within: Unchecked[float] = 0.0
    ) -> Point | None:
        """Return where to move now to get to `within` inches of the goal, without ramming.

        None if the piece is there, cannot move or can get no nearer, or if the goal is None.
        """
        mover, table = self._now(piece), self._table
        if goal is None or legality.against_move(table, mover, movement.start_of(table, mover).pos):
            return None
        inches = max(as_number(within, "within"), 0.0)
        return paths.step_toward(table, mover, as_disc(goal, "goal"), inches)

    def sites(
        self,
        kind: Unchecked[str],
        near: Unchecked[Where],
        count: Unchecked[int] = 1,
        margin: Unchecked[float] = 0.0,
    ) -> list[Point]:
        """Return up to `count` places where that kind can stand, the nearest first.

        Each keeps a `margin` from buildings, rocks and spots. In set-up they are in your zone.
        """
        kinds = self._rules.races[self._bbz_viewer()].kinds
        stats = kinds.get(as_name(kind, "kind"))
        if stats is None or stats.module:
            raise unknown("kind", kind, [one.kind for one in kinds.values() if not one.module])
        point, most = as_point(near, "near"), max(as_int(count, "count"), 0)
        inches = as_number(margin, "margin")
        return setups.sites(self, self._bbz_viewer(), stats, point, most, inches)

    def buildable(self, factory: Unchecked[Piece]) -> list[str]:
        """Return the units that the factory's modules allow, and the modules that it can add."""
        return [stats.kind for stats in legality.buildable(self, self._now(factory))]

    @property
    def for_sale(self) -> list[str]:
        """The kinds that `Buy` can place now, or that your Reinforcement or Traitors offer."""
        card = self._hands.held[self.to_move]
        if self._phase == "setup":
            return [stats.kind for stats in setups.for_sale(self)]
        offer = battlecards.recruits(self, card) if battlecards.is_bought(card) else []
        return [stats.kind for stats in offer if stats.cost <= self.credit]

    def landing(
        self, near: Unchecked[Where], units: Sequence[str] = (), renegade: Unchecked[bool] = False
    ) -> Point | None:
        """Return a legal place near that one for what is being placed, or for your card's units."""
        card = self._hands.placing or self._hands.held[self.to_move]
        if not (self._hands.placing or battlecards.lands_at_once(card)):
            return None
        who = battlecards.party(self, card, as_names(units, "units"), bool(renegade))
        wish = as_point(near, "near")
        return battlecards.nearest_landing(self, self.to_move, card, who, wish)

    # What every game has

    @overload
    def legal_actions(self, kind: None = None, *, piece: Piece | None = None) -> list[Action]: ...
    @overload
    def legal_actions(self, kind: type[A], *, piece: Piece | None = None) -> list[A]: ...
    def legal_actions(self, kind: Any = None, *, piece: Any = None) -> list[Any]:
        """Return a menu of legal actions, or those of one class or piece. Others are legal too."""
        every = kind is None or kind is Action
        if not (every or (isinstance(kind, type) and issubclass(kind, Action))):
            raise wrong_type("kind", "an action class of Battle Commander, such as Shoot", kind)
        only = None if piece is None else as_piece(piece, "piece")
        wanted: Any = object if every else kind
        return [] if self.outcome is not None else choices.listed(self, wanted, only)

    def random_action(self) -> Action:
        action: Action = super().random_action()
        return action

    def parse_action(self, text: str) -> Action:
        return notation.parse(self, text)

    def to_array(self) -> NDArray[np.float32]:
        return encoding.array(self)

    def __str__(self) -> str:
        return words.board(self)

    # What the rules call

    def _edit(self) -> Table:
        """Return the table, made this state's own so that it may be changed."""
        if self._table.shared:
            self._table = self._table.fork()
        return self._table

    def _is_up(self, phase: str) -> bool:
        return self._phase == phase and self._bbz_viewer() == self.to_move and self.outcome is None

    def _new(self, stats: Stats, seat: int, x: float, y: float) -> Piece:
        """Return a piece to deploy, which faces the enemy's base and cannot act in this turn."""
        piece = Piece(len(self._table.pieces), stats, seat, x, y)
        piece._face(self._table.bases[1 - seat])
        piece._acted = self._tick()
        return piece

    def _deploy(self, piece: Piece) -> None:
        self._edit().put(piece)
        if self._bbz_watched:
            words.arrival(self, piece)

    # The hooks of the base

    def _setup(self, dice: Dice) -> None:
        rules: Rules = self.game._rules
        self._rules, self._table, self._hands = rules, layouts.lay_out(dice), Hands(["", ""])
        self._phase, self._active, self._mined, self._hit_count = "setup", 0, (), 0
        self._stashes = [rules.resources, rules.resources]
        for seat in range(2):
            self._hands.held[seat] = self._hands.draw(rules.deck, dice)

    def _play(self, action: Any, dice: Dice) -> None:
        turns.play(self, action, dice)

    def _objection(self, action: object) -> str:
        return turns.objection(self, action)

    def _bbz_spoiled(self, action: object, before: Any) -> bool:
        return turns.is_spoiled(before, self, action)

    def _random_action(self, dice: Dice) -> Any:
        return choices.draw(self, dice)

    def _bbz_mask(self, seat: int) -> None:
        self._bbz_masked = True  # quicker than the base, which looks for an override of `_hide`
        self._hide(seat)

    def _hide(self, seat: int) -> None:
        self._hands.hide(seat)

    def _deal(self, dice: Dice) -> None:
        self._hands.deal(self._rules.deck, dice)

    def _needs_hidden(self, action: Any) -> bool:
        return isinstance(action, Play) and action.card == "reptile_mercenaries"

    def _secret(self, action: Any) -> bool:
        return isinstance(action, Play) and action.card == "mad_mob"

    def _scores(self) -> list[float]:
        armies = [self._table.army(seat) for seat in range(2)]
        return [sum([economy.worth(self, piece) for piece in army], 0.0) for army in armies]

    def _bbz_win_chances(self) -> tuple[float, ...]:
        if self.outcome is not None:
            return self._bbz_final_chances()
        return judge.NETWORK.chances(judge.features(self, judge.NETWORK.blank))

    def _label(self, action: Any) -> str:
        return words.label(action)

    def _bbz_data(self) -> dict[str, Any]:
        return encoding.data(self)

    def _bbz_fields(self) -> Any:
        table = self._table
        turn = self._phase, self._active, self._stashes.copy(), self._mined
        return table.pieces.copy(), table.spots, table.bases, self._hands.fields(), turn

    def _bbz_restore(self, fields: Any) -> None:
        pieces, spots, bases, cards, turn = fields
        self._rules, self._hands, self._hit_count = self.game._rules, hands.restored(cards), 0
        self._phase, self._active, self._stashes, self._mined = turn
        self._table = new_table(spots, bases)
        self._table.refill(pieces)

    def _copy(self) -> Any:
        twin = State(self.game)
        self._table.shared = True
        twin._rules = self._rules
        twin._table = self._table
        twin._hands = self._hands.copy()
        twin._phase = self._phase
        twin._active = self._active
        twin._stashes = self._stashes.copy()
        twin._mined = self._mined
        twin._hit_count = self._hit_count
        return twin
