# compiled
"""The referee plays one game: it asks the rulers, keeps their clocks, and judges their answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from battleboardz.core.action_data import is_offered
from battleboardz.core.actions import END_TURN
from battleboardz.core.build import Small
from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import EndlessGameError, Fault, Forfeit, normalised, raised
from battleboardz.core.opening import draw_opening
from battleboardz.core.outcome import Outcome, ranked
from battleboardz.core.ruler import Ruler
from battleboardz.core.seat import (
    CALLS,
    CURRENT_GAME,
    DECIDE,
    FINISH,
    INIT,
    OBSERVE,
    START,
    GameContext,
    Seat,
    current_seat,
)
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.core.teams import team_of

# A game's rules should end it long before. This stops a game of the user's own that never ends.
MOST_ACTIONS: Final = 5_000_000
USUAL_PARSING: Final[object] = State.parse_action
USUAL_OBJECTION: Final[object] = State._objection
LONG_GAME: Final = 50_000


def endless(state: State, how: str = "") -> EndlessGameError:
    """Make the error for a game that passes the limit on actions."""
    return EndlessGameError(
        f"{state.game.title} has not ended after {MOST_ACTIONS:,} actions{how}, which is the "
        "limit. Its rules must end every game: call _end after some last turn."
    )


def retire(state: State, seat: int, out: list[int]) -> None:
    """Take a seat that forfeits out of play, with its team, and add them to those that are `out`.

    The game ends if under two sides are left.
    """
    team = team_of(state.game._bbz_teams, seat)
    out.extend(team)
    if state.outcome is None and _sides_left(state, out) < 2:
        state._end("forfeit")
    for member in team:
        if state.outcome is not None:
            return
        if isinstance(state, SimultaneousState):
            state._bbz_retire(member)
        else:
            state._retire(member)


def _sides_left(state: State, out: list[int]) -> int:
    return len([side for side in state.game._bbz_sides() if side[0] not in out])


def rank_last(state: State, out: list[int]) -> None:
    """Amend a finished game's outcome so that the seats that forfeited share the last rank."""
    outcome = state.outcome
    if outcome is not None and out:
        last = len(outcome.ranks) + 1
        merits = [-(last if seat in out else rank) for seat, rank in enumerate(outcome.ranks)]
        reason = "forfeit" if _sides_left(state, out) < 2 else outcome.reason
        state.outcome = Outcome(ranked(merits), outcome.scores, reason)


def _reads_as_usual(state: State) -> bool:
    """Whether a text that is itself a listed action needs no second listing to parse it."""
    kind: Any = type(state)
    return kind.parse_action is USUAL_PARSING and kind._objection is USUAL_OBJECTION


class RulerMethods:
    """Makes a ruler and holds its methods. Each optional one that the ruler left out is None."""

    def __init__(self, make: Callable[[], Any]) -> None:
        ruler = make()
        current_seat().ruler_id = id(ruler)
        self.decide: Any = ruler.decide
        self.start: Any = _own_method(ruler, "start")
        self.observe: Any = _own_method(ruler, "observe")
        self.finish: Any = _own_method(ruler, "finish")


def _own_method(ruler: object, name: str) -> Any:
    method = getattr(ruler, name)
    return None if getattr(method, "__func__", None) is getattr(Ruler, name) else method


class Referee:
    """The referee of one game. With `raising`, a bot's exception is raised and not forfeited."""

    def __init__(
        self,
        game: Any,
        context: GameContext,
        bots: list[tuple[str, Callable[[], Any]]],
        strict: bool = False,
        raising: bool = False,
        spectator: Callable[[FullEvent], None] | None = None,
    ) -> None:
        self.state: State = game.new(context.seed)
        self.context = context
        self.seats = [Seat(context, index, bot[0]) for index, bot in enumerate(bots)]
        self.actions: list[object] = []
        self.opening = 0  # how many of the first actions are random, and no bot's
        self.awaited: Small = 0  # a bit for each seat that has no ruler: see `play_on`
        self.faults: list[Fault] = []
        self.list_ends: dict[int, int] = {}  # of `actions`, the slices that were answered as lists
        self.before_forfeit: Any = None  # called with this referee and each new `Fault`
        self.on_long_game: Any = None  # called with this referee, after `LONG_GAME` actions
        self.makers = [bot[1] for bot in bots]
        self._rulers: list[RulerMethods | None] = [None for _ in bots]
        self._reads_as_usual = _reads_as_usual(self.state)
        self._strict = strict
        self._raising = raising
        self._spectator = spectator
        self._watched = spectator is not None
        self._out: list[int] = []
        self._untold: list[FullEvent] = []  # a round's events wait until all have chosen

    def play(self) -> None:
        """Play from the start to the end, or until an `awaited` seat is to move."""
        self._run(None)

    def play_on(self, action: object) -> None:
        """Carry out the legal action of an `awaited` seat, and go on as `play` does."""
        self._run((action,))

    def _run(self, answer: tuple[object] | None) -> None:
        token = CURRENT_GAME.set(self.context)
        try:
            if answer is None:
                self._begin()
            else:
                self.context.turn = self.state.turn
                self._carry_out(answer[0])
            self._play_turns()
            if self.state.outcome is not None:
                self._conclude()
        finally:
            self.context.active = None
            CURRENT_GAME.reset(token)

    def _begin(self) -> None:
        views = [self._view(seat) for seat in self.seats]  # before a forfeit can end the game
        for seat in self.seats:
            if seat.index not in self._out and not self.awaited >> seat.index & 1:
                self._set_up(seat, views[seat.index])
        if self.opening:
            self._play_opening()

    def _set_up(self, seat: Seat, view: State) -> None:
        call = INIT
        try:
            ruler: RulerMethods = seat.run(INIT, RulerMethods, self.makers[seat.index])
            if ruler.start is not None:
                call = START
                seat.run(START, ruler.start, view)
        except BaseException as error:
            self._forfeit(seat, self._blame(seat, error, call))
            return
        self._rulers[seat.index] = ruler
        self._watched = self._watched or ruler.observe is not None

    def _play_opening(self) -> None:
        state = self.state
        for action in draw_opening(state.game, self.context.seed, self.opening):
            if state.outcome is not None:
                break
            self.context.turn = state.turn
            # A seat that has forfeited leaves the table, which may spoil what was drawn.
            self._carry_out(action if state.is_legal(action) else state.random_action())
        self.opening = len(self.actions)

    def _play_turns(self) -> None:
        state, next_check = self.state, min(LONG_GAME, MOST_ACTIONS)
        while state.outcome is None:
            if len(self.actions) >= next_check:
                if next_check == MOST_ACTIONS:
                    raise endless(state)
                if self.on_long_game is not None:
                    self.on_long_game(self)
                next_check = MOST_ACTIONS
            ruler = self._rulers[state.to_move]
            if ruler is not None:
                self._ask(self.seats[state.to_move], ruler)
            elif self.awaited >> state.to_move & 1:
                return
            else:
                self._carry_out(END_TURN if state.is_legal(END_TURN) else state.random_action())

    def _ask(self, seat: Seat, ruler: RulerMethods) -> None:
        self.context.turn = self.state.turn
        view = self._view(seat)
        try:
            answer = seat.run(DECIDE, ruler.decide, view)
        except BaseException as error:
            self._forfeit(seat, self._blame(seat, error, DECIDE))
            return
        if isinstance(answer, list):
            first = len(self.actions)
            refusal = self._try_list(seat, answer.copy())
            self.list_ends[first] = len(self.actions)
        elif answer is None:
            refusal = "decide returned None instead of an action"
        else:
            refusal = self._try(seat, answer)
        if refusal:
            self._forfeit(seat, Forfeit("illegal", normalised(refusal)))

    def _try(self, seat: Seat, entry: object, explain: bool = True) -> str:
        """Play an action, or the text of one; or say why not."""
        state = self.state
        try:
            action, objection = entry, ""
            if not isinstance(entry, str):
                objection = state._objection(action)
            elif not (self._reads_as_usual and type(entry) is str) or state._objection(entry):
                action = state.parse_action(entry)
                objection = state._objection(action)
            if objection:
                return state._bbz_refusal(action, objection) if explain else objection
        except IllegalAction as error:
            return str(error)
        except Exception as error:
            if self._raising or is_offered(entry, state):  # then the rules are at fault
                raise
            return raised(error, "reading its answer").cause
        seat.played += 1
        self._carry_out(action)
        return ""

    def _try_list(self, seat: Seat, entries: list[object]) -> str:
        state = self.state
        turn, played, first_refusal = state.turn, seat.played, ""
        can_spoil = self._strict and type(state)._bbz_spoiled is not State._bbz_spoiled
        before = state._bbz_twin(0) if can_spoil else None
        for entry in entries:
            if not self._still_up(seat, turn):
                return ""
            explain = self._strict or not seat.first_skip or seat.played == played
            refusal = self._try(seat, entry, explain)
            if refusal:
                if self._strict and (before is None or not self._spoiled(entry, before)):
                    return refusal
                seat.skipped += 1
                seat.first_skip = seat.first_skip or f"turn {turn}: {normalised(refusal)}"
                first_refusal = first_refusal or refusal
        if not self._still_up(seat, turn):
            return ""
        if state.is_legal(END_TURN):
            return self._try(seat, END_TURN)
        if seat.played > played:
            return ""
        return f"nothing in its list could be played: {first_refusal or 'it is empty'}"

    def _still_up(self, seat: Seat, turn: int) -> bool:
        state = self.state
        if state.outcome is not None or self._rulers[seat.index] is None:
            return False
        return state.to_move == seat.index and state.turn == turn

    def _spoiled(self, entry: object, before: State) -> bool:
        try:
            action = before.parse_action(entry) if isinstance(entry, str) else entry
        except IllegalAction:
            return False
        return self.state._bbz_spoiled(action, before)

    def _carry_out(self, action: object) -> None:
        state = self.state
        self.actions.append(action)
        if not self._watched:
            state._play(action, state._bbz_rules_dice())
            return
        full_event = state._bbz_play_watched(action)
        if self._spectator is not None:
            self._spectator(full_event)
        if full_event.mid_round:
            self._untold.append(full_event)
            return
        while self._untold:
            self._announce(self._untold.pop(0))
        self._announce(full_event)

    def _announce(self, full_event: FullEvent) -> None:
        for seat in self.seats:
            ruler = self._rulers[seat.index]
            is_told = seat.index == full_event.seat or not full_event.unnoticed
            if ruler is not None and ruler.observe is not None and is_told:
                event = full_event.seen_by(seat.index)
                try:
                    seat.run(OBSERVE, ruler.observe, event)
                except BaseException as error:
                    self._forfeit(seat, self._blame(seat, error, OBSERVE))

    def _conclude(self) -> None:
        for seat in self.seats:
            # A bot that plays differently this time does not escape its fault in the last try.
            if seat.forced is not None and seat.index not in self._out:
                self._forfeit(seat, seat.forced)
        rank_last(self.state, self._out)
        for seat in self.seats:
            ruler = self._rulers[seat.index]
            if ruler is not None and ruler.finish is not None and not seat.skip_finish:
                view = self._view(seat)
                try:
                    seat.run(FINISH, ruler.finish, view)
                except BaseException as error:
                    forfeit = self._blame(seat, error, FINISH)
                    seat.warnings.append(f"{forfeit.cause}\n{forfeit.trace}".rstrip())

    def _view(self, seat: Seat) -> State:
        return self.state._bbz_view(seat.index, seat.views._next_key())

    def _blame(self, seat: Seat, error: BaseException, call: int) -> Forfeit:
        """Turn an exception into the seat's forfeit, or raise it if it is not the bot's own."""
        if isinstance(error, Forfeit):
            return error
        at_the_keyboard = not self.context.enforce and isinstance(error, KeyboardInterrupt)
        # A bot in another process cannot raise here, so that was the rules or the machine.
        if at_the_keyboard or self._raising or seat.remote:
            raise error
        return raised(error, CALLS[call])

    def _forfeit(self, seat: Seat, why: Forfeit) -> None:
        fault = Fault(
            seat.index, self.context.turn, len(self.actions), why.kind, why.cause, why.trace
        )
        if self.before_forfeit is not None:
            self.before_forfeit(self, fault)
        seat.fault = fault
        self.faults.append(fault)
        retire(self.state, seat.index, self._out)
        for index in self._out:
            self._rulers[index] = None
