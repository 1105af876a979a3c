"""One turn of a stored game, and what another bot would have played in it."""

import contextlib
from typing import NamedTuple

from msgspec import msgpack

from battleboardz.api.analyse.coach import Coach
from battleboardz.api.stored_run import StoredRun
from battleboardz.arena.errors import RunError
from battleboardz.core.action_data import to_data
from battleboardz.core.errors import InputError
from battleboardz.core.record import BaseRecord, _walk
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog, read_action_log
from battleboardz.model.analysis import Coaching


class SeatTurn(NamedTuple):
    """This is a seat's part in one turn, up to where another seat moves."""

    seat: int
    after: int
    """How many actions of the game come before it."""
    view: str
    actions: list[str]
    """These are none if the seat forfeited instead."""


class AskedTurn(NamedTuple):
    """This is what a bot would play in a seat's turn, and what it logged meanwhile."""

    actions: list[str]
    log_lines: list[str]


def seat_turns(record: BaseRecord, turn: int) -> list[SeatTurn]:
    """List each time that a bot got the move in that turn."""
    state, found = record.game.new(record.seed), list[SeatTurn]()
    turns: set[int] = set()

    def note(after: int) -> None:
        turns.add(state.turn)
        last = found[-1] if found else None
        goes_on = last and (last.seat, last.after + len(last.actions)) == (state.to_move, after)
        if state.turn == turn and not goes_on:
            found.append(SeatTurn(state.to_move, after, str(state.view(state.to_move)), []))

    forfeits = {fault.played: fault.seat for fault in record._faults}
    if forfeits.get(0) == state.to_move and not record.opening:
        note(0)
    for played, (action, out) in enumerate(_walk(state, record.actions, record._faults)):
        if played >= record.opening and state.to_move not in out:
            note(played)
            if state.turn == turn:
                found[-1].actions.append(str(action))
        state.apply(action)
        if forfeits.get(played + 1) == state.to_move and not state.over:
            note(played + 1)
    if not found:
        known = f" Its bots decided in turns {min(turns)} to {max(turns)}." if turns else ""
        raise InputError(f"No bot had a decision to make in turn {turn} of this game.{known}")
    return found


def advice_of(
    coach: Coach, stored: StoredRun, played: GameResult, record: BaseRecord, at: SeatTurn
) -> AskedTurn:
    """Have the bot play that seat's turn, in a worker, with the game's own dice."""
    texts = list(map(str, record.actions))
    log = ActionLog(texts, [], action_data=list(map(to_data, record.actions)))
    question = Coaching((at.seat,), log, played.summary.faults, ask_at=at.after)
    with contextlib.closing(coach.supervisor()) as worker:
        done = worker.play_one(coach.job(1, played, question))
    if failure := coach.failure(done, stored.game_id(played)):
        raise RunError(failure)
    assert done.notes is not None
    assert done.detail is not None
    lines = read_action_log(done.detail).log_lines
    logged = [line.text for line in lines if line.played >= at.after]
    return AskedTurn(msgpack.decode(done.notes, type=list[str]), logged)
