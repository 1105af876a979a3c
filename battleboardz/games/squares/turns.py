# compiled
"""What each legal action does, and how the turn passes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.dice import Dice
from battleboardz.games.squares import dealing, legality
from battleboardz.games.squares.actions import (
    Action,
    Defend,
    DeleteSave,
    Fight,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
)
from battleboardz.games.squares.board import NO_PILE
from battleboardz.games.squares.cards import Equipment
from battleboardz.games.squares.racers import Racer

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

FACES: Final = 6


def play(state: State, action: Action, dice: Dice) -> None:
    if isinstance(action, Roll):
        roll(state, dice)
    elif isinstance(action, Save):
        save(state)
    elif isinstance(action, Play):
        play_effect(state, action)
    elif isinstance(action, Fight):
        challenge(state, action)
    elif isinstance(action, Defend):
        battle(state, state.to_move, action.card)
    else:
        state._tell("Declines to fight.")
        end_turn(state)


def destination(state: State, racer: Racer, face: int) -> int:
    """Return the tile on which a roll of that face ends.

    A roll may overshoot the end. With `stop_at_battles`, a battle square stops a racer that is new
    to it.
    """
    stop = state.board._ahead[racer.reached] if state._stop_at_battles else state.board.end
    return min(racer.tile + face + racer.bonus, stop)


def roll(state: State, dice: Dice) -> None:
    """Roll and move. Only the tile on which the roll ends acts: it gives a card, or a fight."""
    racer, face = state._racers[state.active], dice.roll(1, FACES)
    tile = destination(state, racer, face)
    state._racers[racer.seat] = racer._moved(tile)
    if state._bbz_watched:
        bonus = f" + {racer.bonus}" if racer.bonus else ""
        colour = state.board.colours[tile]
        kind = "" if colour == "yellow" else f" ({colour})"
        state._tell(f"Rolls {face}{bonus} and goes to tile {tile}{kind}.", die=face, tile=tile)
    pile = state.board._piles[tile]
    if pile != NO_PILE:
        dealing.draw(state, racer.seat, pile, state._card_dice(racer.seat, pile, dice))
    if state.board._is_battle(tile) and legality.can_fight(state):
        state.phase = "challenge"
    else:
        end_turn(state)


def save(state: State) -> None:
    racer = state._racers[state.active]
    state._racers[racer.seat] = racer._saving(racer.tile)
    if state._bbz_watched:
        state._tell(f"Saves on tile {racer.tile}.", tile=racer.tile)
    end_turn(state)


def play_effect(state: State, play: Play) -> None:
    dealing.discard(state, state.active, play.card)
    seat = play.seat if isinstance(play, (Move, DeleteSave)) else state.active
    racer = state._racers[seat]
    if isinstance(play, DeleteSave):
        tile, deed = play.tile, "loses its save on"
        kept = tuple([save for save in racer.saves if save != tile])
        state._racers[seat] = racer._placed(racer.tile, racer.bonus, kept)
    elif isinstance(play, PlantSave):
        tile, deed = play.tile, "gets a save on"
        state._racers[seat] = racer._saving(tile)
        state.planted = True
    else:
        board, deed = state.board, "goes to"
        if isinstance(play, Move):
            tile = board._within(racer.tile + play.card.steps)
        else:
            tile = board._ahead[racer.tile] + 1
        state._racers[seat] = racer._moved(tile)
        state.moved = state.moved or seat == state.active
    if state._bbz_watched:
        words = f"Plays {play.card}: seat {seat} {deed} tile {tile}."
        state._tell(words, card=play.card.name, target=seat, tile=tile)


def challenge(state: State, fight: Fight) -> None:
    """Begin a fight. The card stays in hand until the defender, if it has any, has chosen."""
    state.attack_card = fight.card
    if state._bbz_watched:
        square = state._racers[state.active].tile
        state._tell(f"Attacks seat {fight.seat} on tile {square}.", defender=fight.seat)
    if state._racers[fight.seat].equipment_count == 0:
        battle(state, fight.seat, None)
        return
    if state._bbz_watched:
        state._tell(f"Its unseen card is {fight.card}.", state.active, card=fight.card.name)
    state.phase = "defence"
    state.to_move = fight.seat


def battle(state: State, defender: int, defence: Equipment | None) -> None:
    """Settle a fight.

    The winner stays, with 1 more bonus. The loser goes to its highest save below the square.
    """
    attacker, attack = state.active, state.attack_card
    assert attack is not None
    dealing.discard(state, attacker, attack)
    if defence is not None:
        dealing.discard(state, defender, defence)
    winner, loser = state._racers[attacker], state._racers[defender]
    square = winner.tile
    if not attack.beats(defence, loser.tile < square):
        winner, loser = loser, winner
    tile = loser.fallback(square)
    state._racers[winner.seat] = winner._placed(winner.tile, winner.bonus + 1, winner.saves)
    state._racers[loser.seat] = loser._moved(tile)
    if state._bbz_watched:
        state._tell(
            f"Seat {attacker} shows {attack} and seat {defender} {defence or 'no card'}. "
            f"Seat {winner.seat} wins, and its bonus is now {winner.bonus + 1}. "
            f"Seat {loser.seat} goes to tile {tile}.",
            attacker=attacker,
            defender=defender,
            square=square,
            attack_card=attack.name,
            defence_card=None if defence is None else defence.name,
            winner=winner.seat,
            loser=loser.seat,
            tile=tile,
        )
    end_turn(state)


def end_turn(state: State) -> None:
    """The next seat's turn begins. If it is on the end tile, it has won."""
    state.phase = "turn"
    state.attack_card = None
    state.moved = state.planted = False
    seats = len(state._racers)
    seat = (state.active + 1) % seats
    while state._racers[seat].out:
        seat = (seat + 1) % seats
    if seat <= state.active:
        if state.turn >= state._max_rounds:
            state.to_move = state.active
            state._tell("The last round is over.")
            finish(state, "turn_limit", -1)
            return
        state.turn += 1
    state.to_move = state.active = seat
    begin_turn(state)


def begin_turn(state: State) -> None:
    if state._racers[state.active].tile == state.board.end:
        if state._bbz_watched:
            state._tell(f"Seat {state.active} begins its turn on the end tile, and wins.")
        finish(state, "finished", state.active)


def finish(state: State, reason: str, winner: int) -> None:
    """End the game. All seats but the winner rank by their tiles."""
    merits = [-1 if racer.out else racer.tile + (racer.seat == winner) for racer in state._racers]
    state._end(reason, merits)


def retire(state: State, seat: int) -> None:
    """The seat leaves the board and discards its cards. A battle that it is in is called off."""
    for card in state._racers[seat]._cards:
        dealing.discard(state, seat, card)
    state._racers[seat] = Racer(seat, out=True, known=state._racers[seat]._known)
    nobody_to_fight = state.phase == "challenge" and not legality.can_fight(state)
    if seat in (state.active, state.to_move) or nobody_to_fight:
        end_turn(state)
