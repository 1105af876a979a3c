"""The race: rolls, tiles, saves, effect cards, the end, and forfeits."""

import functools
from collections import Counter

import numpy as np
import pytest

import battleboardz as bbz
from battleboardz import IllegalAction, testing
from battleboardz.games.squares import (
    Decline,
    DeleteSave,
    Effect,
    Equipment,
    Fight,
    Leap,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
)

position = functools.partial(testing.position, game="squares")
SHORT = "S RB. X ... X .. E"  # red 1, blue 2, battle squares 4 and 8, the end 11


def play(state, *texts):
    for text in texts:
        state.apply(state.parse_action(text))
    return state


def tiles(state):
    return [racer.tile for racer in state.racers]


def listed(state, kind=None):
    return [str(action) for action in state.legal_actions(kind)]


@pytest.mark.parametrize("players", [2, 6])
def test_all_start_on_the_spawn_with_one_equipment_card_and_no_bonus(players):
    state = bbz.make("squares", players=players).new(1)
    assert (state.turn, state.to_move, state.phase) == (1, 0, "turn")
    starts = [(r.tile, r.bonus, r.saves, len(r.equipment), r.effects) for r in state.racers]
    assert starts == [(0, 0, (), 1, [])] * players


def test_the_standard_board():
    board = bbz.make("Battle Squares").new().board
    assert (board.end, board.battles) == (100, (20, 40, 60, 80))
    colours = Counter(board.colours)
    assert colours["red"] == colours["blue"] == 24
    assert [board.next_battle(tile) for tile in (0, 19, 20, 79, 80)] == [20, 20, 40, 80, None]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_roll_moves_by_the_die_plus_the_bonus(face):
    state = position("at 3 bonus 2 \n at 0", roll=face)
    assert state.landings() == [6, 7, 8, 9, 10, 11]
    assert tiles(state) == [3, 0]
    assert tiles(play(state, "roll")) == [3 + face + 2, 0]
    assert state.to_move == 1


def test_the_die_is_fair():
    start = position("at 0 \n at 0", board="S......E")
    counts = Counter(start.after(Roll()).racers[0].tile for _ in range(1200))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(150 < count < 250 for count in counts.values())


@pytest.mark.parametrize(("face", "cards"), [(1, (1, 0)), (2, (0, 1)), (3, (0, 0))])
def test_red_gives_equipment_blue_an_effect_and_yellow_nothing(face, cards):
    racer = play(position("at 0 \n at 0", board=SHORT, roll=face), "roll").racers[0]
    assert (len(racer.equipment), len(racer.effects)) == cards
    assert (racer.equipment_count, racer.effect_count) == cards


def test_a_tile_does_not_act_when_a_card_puts_you_there():
    state = position("at 0 holds sword forward forward forward forward \n at 9", board=SHORT)
    play(state, *["play forward 0"] * 4)
    assert (state.me.tile, state.phase) == (4, "turn")
    assert (state.me.equipment_count, state.me.effect_count) == (1, 0)


def test_a_save_marks_your_tile_in_place_of_a_roll_and_old_saves_stay():
    state = play(position("at 30 saves 12 35 \n at 0"), "save")
    assert (state.racers[0].tile, state.racers[0].saves, state.to_move) == (30, (12, 30, 35), 1)
    assert play(state, "save", "save").racers[0].saves == (12, 30, 35)


def test_any_number_of_effect_cards_come_before_a_save():
    state = position("at 30 holds forward back delete \n at 10 saves 9")
    play(state, "play forward 0", "play back 1", "play delete 1 9")
    assert (state.to_move, listed(state)) == (0, ["roll", "save"])
    assert play(state, "save").racers[0].saves == (31,)
    assert [card.name for card in state.discards(Effect)] == ["forward", "back", "delete"]


@pytest.mark.parametrize(("card", "step"), [("forward", 1), ("back", -1)])
@pytest.mark.parametrize("seat", [0, 1, 2])
def test_forward_and_back_move_any_player_one_tile(card, step, seat):
    state = play(position(f"at 10 holds {card} \n at 10 \n at 10"), f"play {card} {seat}")
    assert tiles(state) == [10 + step * (other == seat) for other in range(3)]
    assert state.me.effects == []


def test_nobody_is_moved_off_the_board():
    state = position("at 0 holds forward back \n at 100")
    assert listed(state, Move) == ["play forward 0", "play back 1"]


def test_delete_takes_any_one_save_of_any_player():
    state = position("at 30 saves 5 holds delete \n at 42 saves 21 41")
    assert listed(state, DeleteSave) == ["play delete 0 5", "play delete 1 21", "play delete 1 41"]
    assert [racer.saves for racer in play(state, "play delete 1 21").racers] == [(5,), (41,)]


@pytest.mark.parametrize(
    ("tile", "allowed"), [(16, [17, 18, 19]), (19, []), (20, range(21, 40)), (97, [98, 99])]
)
def test_a_save_is_planted_between_you_and_the_next_battle_square(tile, allowed):
    state = position(f"at {tile} holds plant \n at 0")
    assert [plant.tile for plant in state.legal_actions(PlantSave)] == list(allowed)


def test_after_planting_you_cannot_move_but_may_move_others():
    state = play(position("at 5 holds plant forward back leap \n at 3"), "play plant 19")
    assert listed(state) == ["save", "play forward 1", "play back 1"]
    assert play(state, "save").racers[0].saves == (5, 19)
    assert Roll() in play(state, "save").legal_actions()


@pytest.mark.parametrize("first", ["play forward 0", "play back 0", "play leap"])
def test_after_moving_you_cannot_plant(first):
    state = position("at 5 holds plant forward back leap \n at 3")
    assert state.after(state.parse_action("play back 1")).legal_actions(PlantSave)
    assert play(state, first).legal_actions(PlantSave) == []


@pytest.mark.parametrize(("tile", "lands"), [(0, 21), (19, 21), (20, 41), (79, 81)])
def test_leap_goes_just_past_the_first_battle_square_ahead(tile, lands):
    state = play(position(f"at {tile} holds leap sword \n at 90"), "play leap")
    assert (state.me.tile, state.me.reached, state.phase, state.to_move) == (
        lands,
        lands,
        "turn",
        0,
    )


def test_leap_needs_a_battle_square_ahead():
    assert position("at 80 holds leap \n at 0").legal_actions(Leap) == []


def test_a_roll_may_overshoot_and_the_win_waits_for_your_next_turn():
    state = play(position("at 98 \n at 50 \n at 70", roll=6), "roll")
    assert (state.racers[0].tile, state.over) == (100, False)
    assert not play(state, "save").over
    assert play(state, "save").outcome == ((1, 3, 2), (100, 50, 70), "finished")


def test_a_player_moved_off_the_end_tile_has_not_won():
    state = play(position("at 50 holds back \n at 100"), "play back 1", "save")
    assert (state.over, state.to_move) == (False, 1)


def test_of_two_on_the_end_tile_the_one_whose_turn_comes_first_wins():
    state = play(position("at 99 \n at 100 \n at 7 \n at 7"), "roll")
    assert state.outcome.ranks == (2, 1, 3, 3)


def test_after_the_last_round_all_rank_by_tile():
    state = position("at 5 \n at 9 \n at 9", max_rounds=2)
    assert not play(state, *["save"] * 5).over
    assert play(state, "save").outcome == ((3, 1, 1), (5, 9, 9), "turn_limit")
    assert state.turn == 2


def test_stop_at_battles_stops_only_a_first_visit():
    state = position("at 18 \n at 18 reached 20 \n at 38 bonus 50", stop_at_battles=True, roll=5)
    assert state.landings(0) == [19, 20, 20, 20, 20, 20]
    assert state.landings(1) == [19, 20, 21, 22, 23, 24]
    assert state.landings(2) == [40] * 6
    assert play(state, "roll").racers[0].tile == 20


def test_an_empty_pile_is_made_again_from_its_discards():
    state = position(
        "at 0 holds forward forward forward forward forward back back back back back \n"
        "at 0 holds delete delete delete delete delete plant plant plant plant plant",
        board=SHORT,
        discards="leap sword",
        roll=2,
    )
    assert play(state, "roll").racers[0].effects[-1].name == "leap"
    assert state.discards(Effect) == []
    assert [card.name for card in state.discards(Equipment)] == ["sword"]


def test_with_no_card_left_none_is_drawn():
    deck = {"equipment": [{"name": "pin", "count": 1}]}
    state = position("at 0 \n at 0 holds pin", board=SHORT, deck=deck, roll=1)
    assert [racer.equipment_count for racer in play(state, "roll").racers] == [0, 1]


def test_a_draw_follows_the_counts_in_the_pile():
    deck = {"equipment": [{"name": "rare", "count": 2}, {"name": "common", "count": 4}]}
    start = position("at 0 \n at 0 holds rare", board="SRRRRRRE", deck=deck)
    rare = sum(start.after(Roll()).racers[0].equipment[0].name == "rare" for _ in range(1000))
    assert 160 < rare < 240


def test_cards_do_not_shift_a_seats_rolls():
    def walk(colour):
        state = bbz.make("squares", board=f"S{colour * 200}E").new(seed=5)
        return [tiles(play(state, "roll")) for _ in range(40)]

    assert walk("Y") == walk("R") == walk("B")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("play leap", "not in this seat's hand"),
        ("play back 1", "back from the spawn"),
        ("play back 2", "seats run from 0 to 1"),
        ("play back -1", "seats run from 0 to 1"),
        ("play delete 1 4", "no save on that tile"),
        ("play plant 20", "before the next battle square"),
        ("play plant 5", "past your tile"),
        ("fight sword 1", "no battle is on"),
        ("defend sword", "no battle is on"),
        ("decline", "no battle is on"),
        ("play bakc 1", "Did you mean 'back'"),
        ("play back", "is not an action"),
        ("play sword", "is not an action"),
        ("fight back 1", "is not an action"),
        ("roll sword", "is not an action"),
        ("", "is not an action"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(text, reason):
    state = position("at 5 holds sword back delete plant \n at 0")
    before = state.copy()
    with pytest.raises(IllegalAction, match=reason):
        play(state, text)
    assert state == before


def test_an_action_needs_the_right_kind_of_card():
    state = position("at 5 holds back \n at 3")
    with pytest.raises(IllegalAction, match="played with Move"):
        state.apply(Leap(state.me.effects[0]))
    with pytest.raises(TypeError, match=r"state\.me\.equipment"):
        Fight(state.me.effects[0], 1)
    with pytest.raises(TypeError, match=r"state\.me\.effects"):
        Move("back", 1)


def test_actions_take_numpy_integers_and_loose_text():
    state = position("at 5 holds back \n at 3")
    move = Move(state.game.card("back"), np.int64(1))
    assert move == state.parse_action("  Play  BACK 1 ")
    assert move in state.legal_actions(Play)
    assert (state.legal_actions(Save), state.legal_actions(Decline)) == ([Save()], [])


def test_the_board_as_text():
    state = position(
        "at 4 saves 2 bonus 1 holds net net back \n at 4 reached 9 holds axe", board=SHORT
    )
    assert str(state.view(0)).splitlines() == [
        "Turn 1: seat 0 to move",
        "   0  S  R  B  .  X  .  .  .  X  .  .  E",
        "                  01",
        "      R equipment, B effect, X battle",
        "Seat 0: at 4, saves 2, bonus 1, holds 2 x net (2/2, beats attack under 2), back (-1)",
        "Seat 1: at 4, reached 9, holds 1 equipment and 0 effect cards",
    ]
