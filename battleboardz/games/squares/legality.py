# compiled
"""The one definition of what is legal. Each `against_` function gives the reason, or ""."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.games.squares import dealing
from battleboardz.games.squares.actions import (
    Decline,
    Defend,
    DeleteSave,
    Fight,
    Leap,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
)
from battleboardz.games.squares.cards import Card

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

NOT_AN_ACTION: Final = "it is not an action of Battle Squares, nor a list of them"
WANTED: Final = {
    "turn": "no battle is on, so the choice is an effect card, Roll or Save",
    "challenge": "the roll has ended on a battle square, so the choice is Fight or Decline",
    "defence": "this seat is under attack, so the choice is a card to Defend with",
}
PLAYED_BY: Final = {
    "move": Move,
    "delete_save": DeleteSave,
    "plant_save": PlantSave,
    "leap": Leap,
}


def objection(state: State, action: object) -> str:
    if isinstance(action, Roll):
        return against_phase(state, "turn") or against_moving(state)
    if isinstance(action, Save):
        return against_phase(state, "turn")
    if isinstance(action, Play):
        return (
            against_phase(state, "turn")
            or against_card(state, action.card)
            or against_play(state, action)
        )
    if isinstance(action, Fight):
        return (
            against_phase(state, "challenge")
            or against_card(state, action.card)
            or against_fighting(state, action.seat)
        )
    if isinstance(action, Decline):
        return against_phase(state, "challenge")
    if isinstance(action, Defend):
        return against_phase(state, "defence") or against_card(state, action.card)
    return NOT_AN_ACTION


def against_phase(state: State, phase: str) -> str:
    return "" if state.phase == phase else WANTED[state.phase]


def against_card(state: State, card: Card) -> str:
    for held in candidate_cards(state, card._pile):
        if held is card or held == card:
            return ""
    return "that card is not in this seat's hand"


def against_moving(state: State) -> str:
    return "a seat cannot move in a turn in which it has planted a save" if state.planted else ""


def against_seat(state: State, seat: int) -> str:
    if not 0 <= seat < len(state._racers):
        return f"seats run from 0 to {len(state._racers) - 1}"
    return "that seat has left the board" if state._racers[seat].out else ""


def against_play(state: State, play: Play) -> str:
    if type(play) is not PLAYED_BY[play.card.kind]:
        return f"that card is played with {PLAYED_BY[play.card.kind].__name__}"
    if isinstance(play, Move):
        return against_seat(state, play.seat) or against_steps(state, play.seat, play.card.steps)
    if isinstance(play, DeleteSave):
        return against_seat(state, play.seat) or against_deleting(state, play.seat, play.tile)
    if isinstance(play, PlantSave):
        return against_planting(state, play.tile)
    return against_leaping(state)


def against_steps(state: State, seat: int, steps: int) -> str:
    tile = state._racers[seat].tile
    if state.board._within(tile + steps) == tile:
        return "nobody moves back from the spawn, or forward from the end"
    return against_moving(state) if seat == state.active else ""


def against_deleting(state: State, seat: int, tile: int) -> str:
    return "" if tile in state._racers[seat].saves else "that seat has no save on that tile"


def against_planting(state: State, tile: int) -> str:
    if state.moved:
        return "a seat cannot plant a save in a turn in which it has moved"
    here = state._racers[state.active].tile
    if not here < tile < state.board._ahead[here]:
        return "a save is planted past your tile and before the next battle square, or the end"
    return ""


def against_leaping(state: State) -> str:
    if state.board._ahead[state._racers[state.active].tile] == state.board.end:
        return "no battle square is ahead"
    return against_moving(state)


def against_fighting(state: State, seat: int) -> str:
    if seat == state.active:
        return "a seat cannot fight itself"
    reason = against_seat(state, seat)
    if not reason and state._racers[seat].reached < state._racers[state.active].tile:
        return "that seat has never reached this battle square"
    return reason


def can_fight(state: State) -> bool:
    """Whether the active seat, on a battle square, has a card and somebody to use it on."""
    if state._racers[state.active].equipment_count == 0:
        return False
    return any(not against_fighting(state, racer.seat) for racer in state._racers)


def candidate_cards(state: State, pile: int) -> list[Card]:
    """Return the different cards of a pile that `to_move` holds or, if hidden, may hold."""
    racer = state._racers[state.to_move]
    found: list[Card] = []
    if racer._count(pile) == 0:
        return found
    if racer._hidden():
        counts = dealing.unseen(state)
        return [card for card in state._cards if card._pile == pile and counts[card.id]]
    for card in racer._cards:
        if card._pile == pile and (not found or found[-1].id != card.id):
            found.append(card)
    return found
