# compiled
"""Carrying out an order, and what happens between turns: births, and the end of the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.dice import Dice
from battleboardz.games.battlefield import words
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.paths import nearest_empty
from battleboardz.games.battlefield.pieces import CASTLE, PEASANT, SUBJECTS, Piece

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State


def play(state: State, action: object, dice: Dice) -> None:
    if state._bbz_watched:
        state._tell(words.narrate(state, action))
    board = state._board
    if isinstance(action, Move):
        x, y = action.to
        move(state, board.get(action.piece.id), x, y)
    elif isinstance(action, Attack):
        attack(state, board.get(action.piece.id), board.get(action.target.id), dice)
    elif isinstance(action, Produce):
        castle = board.get(action.castle.id)
        state._edit().put(castle._changed(acted_in=state.turn, makes=SUBJECTS.index(action.kind)))
    else:
        pass_on(state)


def move(state: State, piece: Piece, x: int, y: int) -> None:
    """Move the piece. A peasant captures the square that it steps on."""
    board = state._edit()
    board.lift(piece)
    board.put(Piece(piece.id, piece._code, piece.owner, x, y, piece.strength, state.turn))
    if piece._code == PEASANT and board.claim(x, y, piece.owner):
        if state._bbz_watched:
            state._tell("It captures the square.", square=(x, y))
        reward(state, state._numbers.for_square)


def attack(state: State, knight: Piece, target: Piece, dice: Dice) -> None:
    """Roll the damage. A target below zero strength falls, and the knight grows stronger."""
    board, numbers = state._edit(), state._numbers
    damage = dice.roll(numbers.min_damage, numbers.max_damage)
    falls = target.strength - damage < 0
    if state._bbz_watched:
        state._tell(words.blow(target, damage), damage=damage, fell=falls)
    board.put(knight._changed(strength=numbers.kill_bonus if falls else 0, acted_in=state.turn))
    if not falls:
        board.put(target._changed(strength=-damage))
        return
    board.remove(target)
    if target._code == CASTLE:
        x, y, full = target._x, target._y, numbers.strength[CASTLE]
        board.add(Piece(target.id, CASTLE, knight.owner, x, y, full, since=state.turn))
    reward(state, numbers.for_capture[target._code])


def reward(state: State, points: int) -> None:
    state._board.points[state.to_move] += points
    end_if_conquered(state, state.to_move)


def end_if_conquered(state: State, seat: int) -> None:
    """End the game if the seat, which has just gained, is alone with pieces and ahead."""
    board = state._board
    for other in range(state._numbers.players):
        if other != seat and board.armies[other]:
            return
    scores = final_scores(state)
    if max(scores) == scores[seat] and scores.count(scores[seat]) == 1:
        state._end("conquest")


def final_scores(state: State) -> list[int]:
    """Return the points for captures, and for what each ruler now holds."""
    board, numbers = state._board, state._numbers
    scores = board.points.copy()
    for seat in range(numbers.players):
        scores[seat] += board.squares[seat] // 10 * numbers.for_ten_squares
        for id in board.armies[seat]:
            scores[seat] += numbers.for_holding[board.get(id)._code]
    return scores


def takes_turns(state: State, seat: int) -> bool:
    return len(state._board.armies[seat]) > 0 and not state._retired >> seat & 1


def pass_on(state: State) -> None:
    """Pass the move to the next ruler that can give orders, in this round or a later one."""
    seat = state.to_move + 1
    while True:
        if seat == state._numbers.players:
            if state.turn >= state._numbers.rounds:
                state._end("rounds")
                return
            seat = 0
            state.turn += 1
            give_births(state)
            if state.outcome is not None:
                return
        if takes_turns(state, seat):
            state.to_move = seat
            return
        seat += 1


def birth_round(state: State, castle: Piece) -> int:
    """Return the first round in which the castle may give birth, or 0 for never."""
    period = state._numbers.birth_period(state._board.squares[castle.owner])
    return castle._since + period if period and takes_turns(state, castle.owner) else 0


def give_births(state: State) -> None:
    """Each castle whose time has come makes a subject, on the nearest empty square."""
    numbers, born = state._numbers, []
    for id in state._board.castles:
        castle = state._board.get(id)
        if 0 < birth_round(state, castle) <= state.turn:
            x, y = nearest_empty(state._board, castle._x, castle._y, numbers.birth_radius)
            if x >= 0:
                board, code = state._edit(), castle._makes
                born.append(Piece(board.next_id, code, castle.owner, x, y, numbers.strength[code]))
                board.add(born[-1])
                board.put(castle._changed(since=state.turn))
    if born:
        if state._bbz_watched:
            for subject in born:
                state._bbz_tell_about(subject.owner)
                state._tell(words.births([subject]))
            state._tell("", born=tuple([piece.id for piece in born]))
        end_if_conquered(state, born[0].owner)
