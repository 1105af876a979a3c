"""Battles: who may fight, which card wins, and where the loser goes."""

import functools

import pytest

import battleboardz as bbz
from battleboardz import IllegalAction, Ruler, testing
from battleboardz.games.squares import Decline, Equipment, Fight, Roll

position = functools.partial(testing.position, game="squares")

NAMES = ["sword", "buckler", "axe", "shield", "armour", "cannon", "net", "ambush", "stick", "crown"]
# Worked out from the published cards. A row attacks a column, and A marks the attacker's wins.
# At `a` the attacker wins unless the defender is behind it. The last column has no card.
RESULTS = """
    sword    A . . . . A . a A . A
    buckler  . . . . . A . a . . A
    axe      A A A . . A A a A . A
    shield   . . . . . . . . . . .
    armour   . . . . . . . . . . .
    cannon   A A A A . A A a A . A
    net      A A . A A A . a A . A
    ambush   . . . . . . . . . . .
    stick    . . . . . . . . . . .
    crown    A A A A A A A A A - A
"""
ROWS = {name: marks for name, *marks in map(str.split, RESULTS.strip().splitlines())}


def play(state, *texts):
    for text in texts:
        state.apply(state.parse_action(text))
    return state


def places(state):
    return [(racer.tile, racer.bonus) for racer in state.racers]


def test_the_published_example():
    """With saves at 21 and 41, a loss on the first battle square costs all, on the second less."""
    for square, sent_to in [(20, 0), (40, 21)]:
        state = position(f"at {square - 3} holds axe \n at 42 saves 21 41 holds sword", roll=3)
        play(state, "roll", "fight axe 1", "defend sword")
        assert places(state) == [(square, 1), (sent_to, 0)]
        assert state.racers[1].saves == (21, 41)


@pytest.mark.parametrize("attack", NAMES)
@pytest.mark.parametrize("defender_tile", [39, 40, 41])
def test_every_card_against_every_other(attack, defender_tile):
    for defence, mark in zip([*NAMES, None], ROWS[attack], strict=True):
        if mark == "-":
            continue
        holds = f"holds {defence}" if defence else ""
        diagram = f"at 40 holds {attack} \n at {defender_tile} reached 41 {holds}"
        state = play(position(diagram, landed=True), f"fight {attack} 1")
        if defence:
            play(state, f"defend {defence}")
        won = mark == "A" or (mark == "a" and defender_tile >= 40)
        assert places(state) == ([(40, 1), (0, 0)] if won else [(0, 0), (defender_tile, 1)]), (
            defence
        )


def test_the_first_to_land_on_a_battle_square_has_nobody_to_fight():
    state = play(position("at 17 holds axe \n at 19 holds sword", roll=3), "roll")
    assert (state.phase, state.to_move) == ("turn", 1)


def test_passing_a_battle_square_offers_no_fight():
    assert play(position("at 17 holds axe \n at 30", roll=4), "roll").to_move == 1


def test_anyone_who_ever_reached_the_square_can_be_fought():
    state = position(
        """
        at 17 holds axe axe sword back
        at 20
        at 19
        at 3 reached 25
        at 100
        """,
        roll=3,
    )
    fights = [f"fight {card} {seat}" for seat in (1, 3, 4) for card in ("sword", "axe")]
    assert [str(action) for action in play(state, "roll").legal_actions()] == ["decline", *fights]
    for text, reason in [
        ("fight axe 2", "never reached"),
        ("fight axe 0", "itself"),
        ("fight crown 1", "not in this seat's hand"),
        ("play back 1", "Fight or Decline"),
        ("roll", "Fight or Decline"),
    ]:
        with pytest.raises(IllegalAction, match=reason):
            play(state, text)


def test_a_card_that_moves_you_onto_a_square_lets_others_fight_you():
    state = play(position("at 17 holds axe forward \n at 19", roll=3), "play forward 1", "roll")
    assert [fight.seat for fight in state.legal_actions(Fight)] == [1]


def test_fighting_needs_a_card():
    assert play(position("at 17 holds back \n at 30", roll=3), "roll").to_move == 1


def test_fighting_is_a_choice():
    state = play(position("at 20 holds axe \n at 30", landed=True), "decline")
    assert (places(state), state.to_move) == ([(20, 0), (30, 0)], 1)
    assert state.racers[0].equipment_count == 1


def test_one_landing_allows_one_fight_and_the_turn_then_passes_on_from_the_attacker():
    state = position("at 20 holds axe axe \n at 30 \n at 30 holds sword shield", landed=True)
    play(state, "fight axe 2")
    assert (state.phase, state.active, state.to_move) == ("defence", 0, 2)
    assert [str(action) for action in state.legal_actions()] == ["defend sword", "defend shield"]
    play(state, "defend sword")
    assert (state.phase, state.active, state.to_move, state.turn) == ("turn", 1, 1, 1)
    assert [card.name for card in state.discards(Equipment)] == ["axe", "sword"]
    assert [[card.name for card in r.equipment] for r in state.racers] == [["axe"], [], ["shield"]]


def test_a_beaten_attacker_goes_to_its_highest_save_below_the_square():
    state = position("at 40 saves 2 26 40 45 holds stick \n at 70 bonus 2", landed=True)
    assert state.board.colours[26] == "red"
    assert places(play(state, "fight stick 1")) == [(26, 0), (70, 3)]
    assert (state.racers[0].reached, state.racers[0].equipment_count) == (40, 0)


def test_a_lost_battle_takes_a_player_off_the_end_tile():
    state = play(position("at 80 holds axe \n at 100 saves 79", landed=True), "fight axe 1")
    assert (state.over, places(state)) == (False, [(80, 1), (79, 0)])


def test_of_two_cards_that_win_outright_the_defenders_does():
    deck = {"equipment": [{"name": "ace", "count": 2, "special": "win"}]}
    state = position("at 20 holds ace \n at 30 holds ace", landed=True, deck=deck)
    assert places(play(state, "fight ace 1", "defend ace")) == [(0, 0), (30, 1)]


def test_win_chance_is_over_the_unseen_cards():
    state = position("at 20 holds cannon \n at 30 holds shield", landed=True, discards="armour")
    fight = state.legal_actions(Fight)[0]
    assert state.view(0).win_chance(fight) == pytest.approx(55 / 58)  # not 2 armours, the crown
    state.apply(fight)
    defend = state.legal_actions()[0]
    assert state.view(1).win_chance(defend) == pytest.approx(49 / 58)  # not 2 cannons, 6 nets, it
    with pytest.raises(IllegalAction, match="under attack"):
        state.win_chance(fight)
    with pytest.raises(TypeError, match="action must be a Fight or a Defend, not Roll"):
        state.win_chance(Roll())


@pytest.mark.parametrize("phase", ["turn", "challenge", "defence"])
def test_after_a_forfeit_the_others_play_on(phase):
    endings = []

    class Brave(Ruler):
        """Fights whenever it can. In seat 2 it fails in its first decision of that phase."""

        def decide(self, state):
            if self.seat == 2 and state.phase == phase:
                return None
            return Roll() if state.phase == "turn" else state.legal_actions()[-1]

        def finish(self, state):
            endings.append(state)

    game = bbz.make("squares", players=4, stop_at_battles=True, board="SRRRXRRRXRRRXRRRE")
    assert "returned None" in bbz.play(game, [Brave] * 4, seed=1).fault
    assert len(endings) == 3
    for state in endings:
        assert (state.outcome.ranks[2], state.outcome.reason) == (4, "finished")
        gone = state.racers[2]
        assert (gone.out, gone.equipment_count, gone.effect_count) == (True, 0, 0)
        assert gone not in state.rivals


@pytest.mark.parametrize(
    ("seat", "phase", "to_move", "discards"),
    [(0, "turn", 1, "axe back"), (1, "defence", 2, ""), (2, "turn", 1, "sword")],
)
def test_a_battle_is_called_off_if_either_side_forfeits(seat, phase, to_move, discards):
    state = position("at 20 holds axe back \n at 30 \n at 30 saves 9 holds sword", landed=True)
    play(state, "fight axe 2")._retire(seat)
    assert (state.phase, state.to_move) == (phase, to_move)
    seen = state.to_dict()
    assert seen["equipment"]["discards"] + seen["effects"]["discards"] == discards.split()
    assert [racer.bonus for racer in state.racers] == [0, 0, 0]


def test_a_player_who_forfeited_can_be_neither_fought_nor_moved():
    state = position("at 20 holds axe forward \n at 30 saves 9 \n at 30 \n at 0", landed=True)
    state._retire(1)
    assert [str(action) for action in state.legal_actions()] == ["decline", "fight axe 2"]
    state._retire(2)
    assert (state.to_move, state.is_legal(Decline())) == (3, False)
    with pytest.raises(IllegalAction, match="left the board"):
        play(state, "save", "play forward 1")
