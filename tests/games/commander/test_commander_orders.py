"""Odd orders: from old snapshots or other games, with wrong arguments, and spoiled by the dice."""

import math
import pickle

import pytest
from commander_table import BYSTANDERS, details, fate, refused, table, until

from battleboardz import IllegalAction, Ruler
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games import boardz
from battleboardz.games.commander import (
    Assist,
    BattleCommander,
    Bid,
    Buy,
    Construct,
    Convert,
    Demolish,
    Detonate,
    EndTurn,
    Infiltrate,
    Load,
    Mine,
    Move,
    Place,
    Play,
    Queue,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    Spot,
    Unload,
)
from battleboardz.testing import position


def test_an_old_snapshot_of_the_tentacle_beast_fires_all_the_shots_that_it_has_now():
    state, trike, beast, camp = table("0 trike 10,10; 1 tentacle_beast 12,10; 0 basecamp 15,10")
    grown = lambda after: (now := after.piece(beast.id)) and len(now.shots) == 5  # noqa: E731
    state = until(state, Shoot(trike, beast), grown).after(EndTurn())
    order = Shoot(beast, camp)
    assert order == Shoot(state.piece(beast.id), camp) == state.parse_action(str(order))
    for volley, shots in [(order, 5), (Shoot(state.piece(beast.id), [camp] * 4), 4)]:
        assert max(len(details(state, volley, seed)["hits"]) for seed in range(5)) == shots


def test_a_piece_whose_id_went_to_another_kind_takes_and_suffers_no_order():
    """Its text would name a piece that the game never had, so the record could not be replayed."""
    state, trike, _ = table("0 trike 10,10; 1 tank 14,10")
    _, quad, apc = table("0 quad 10,10; 1 apc 14,10")
    for order in (Move(quad, (11, 10)), Shoot(trike, apc), Ram(trike, apc)):
        refused(state, order, "never in this game")


def test_every_kind_of_action_comes_back_from_its_text_and_from_pickle():
    state, one, other = table("0 quad 10,10; 1 tank 15,10")
    deeds = (Ram, Infiltrate, Sabotage, Demolish, Repair, Load, Assist, Convert, Shoot)
    actions = [deed(one, other) for deed in deeds] + [Mine(one), Detonate(one), Unload(one)]
    actions += [Move(one, (0.01, 48), (-9999, 9998.99)), Shoot(one, [other]), Queue(one, "tank")]
    actions += [Construct(one, "wall", other, one), Buy("tank", one), Bid(3), Place([one, other])]
    actions += [Play("mad_mob", one, ["tank"], True, 3), EndTurn()]
    assert len(set(actions)) == len(actions)
    for action in actions:
        assert state.parse_action(str(action)) == action == pickle.loads(pickle.dumps(action))


@pytest.mark.parametrize(
    "face", [(9999.999, 0), (10**400, 0), Spot(0, math.inf, 0.0), Spot(0, 0.0, math.nan)]
)
def test_a_facing_that_no_text_could_hold_is_refused(face):
    _, tank = table("0 tank 30,20")
    with pytest.raises((TypeError, ValueError), match=r"^face"):
        Move(tank, tank, face)


@pytest.mark.parametrize("text", ["#0 move 9999.99999999999999999,1", "#0 move 5,5 facing 6,6"])
def test_odd_text_is_an_illegal_action(text):
    with pytest.raises(IllegalAction, match="is not an order"):
        table("0 tank 30,20")[0].parse_action(text)


def test_a_wrong_argument_is_refused_by_name():
    state, tank = table("0 tank 30,20")
    calls = {
        "piece": lambda: Move(0, (1, 1)),
        "target": lambda: Shoot(tank, []),
        "kind": lambda: state.legal_actions("Move"),
        "kinds": lambda: Queue(tank, 3),
        "card": lambda: Play(None),
        "amount": lambda: Bid(1.5),
    }
    for name, call in calls.items():
        with pytest.raises(TypeError, match=f"^{name} must be"):
            call()
    for call in (lambda: state.legal_actions(boardz.Move), lambda: state.sites(tank.stats, tank)):
        with pytest.raises(TypeError, match=r"^kind must be"):
            call()


def test_a_passenger_does_no_deeds_and_suffers_none():
    state, _, engineer, wreck, bot = table(
        "0 apc 10,10; 0 engineer inside; 1 tank 11.5,10 damaged; 0 construction_bot 8.8,10"
    )
    refused(state, Demolish(engineer, wreck), "it is inside")
    refused(state, Mine(engineer), "it is inside")
    refused(state, Repair(bot, engineer), "target is inside")
    refused(state, Unload(bot), "not a passenger")


def test_a_destroyed_piece_takes_no_order_and_answers_no_question():
    state, one, other = table("0 trike 10,10; 1 trike 14,10")
    state = until(state, Ram(one, other), lambda after: fate(after, one) == "destroyed")
    refused(state, Move(one, (11, 10)), "it has been destroyed")
    with pytest.raises(ValueError, match="has been destroyed"):
        state.targets(one)


def test_a_queue_holds_up_to_50_known_names():
    state, factory = table("0 factory 10,10")
    assert state.is_legal(Queue(factory, ["rifleman"] * 50))
    refused(state, Queue(factory, ["rifleman"] * 51), "at most 50")
    refused(state, Queue(factory, ["Rifleman"]), "the units and modules are rifleman")


def test_events_say_what_was_done():
    state, engineer, wreck, tank = table("0 engineer 10,10; 1 apc 11.5,10 damaged; 0 tank 20,20")
    assert (
        "#0 demolishes APC #1"
        in state._bbz_play_watched(Demolish(engineer, wreck)).seen_by(1).words
    )
    state.apply(Move(tank, (22, 20)))
    state = state.after(EndTurn()).after(EndTurn())
    assert "moves to 20,20" in state._bbz_play_watched(Move(tank, (20, 20))).seen_by(1).words


SPOILED = {
    "a fallen target": ("#0 shoot #3; #1 shoot #3", True),
    "a card's fallen target": ("#0 shoot #4; play sabotage 10,22", True),
    "a carrier stopped by a ram": ("#1 move 16,14; #2 unload 17.3,14", True),
    "a move that was always too long": ("#0 shoot #3; #1 move 30,14", False),
    "a place that was always too far": ("#0 shoot #3; #2 unload 17.3,14", False),
    "a card that never had a target": ("#0 shoot #3; play sabotage 30,30", False),
    "a card played twice": ("play sabotage 10,22; play sabotage 10,22", False),
    "a point off the scale": ("#0 shoot #3; #1 move 9999.99999999999999999,1", False),
}


@pytest.mark.parametrize("case", SPOILED)
def test_a_strict_list_is_forgiven_only_what_the_dice_spoiled(case):
    orders, forgiven = SPOILED[case]
    diagram = (
        "0 tank 5,22; 0 apc 10,14; 0 rifleman inside; 1 rifleman 8,17; 1 turret 10,22 paid=2;"
        "1 basecamp 15,14" + BYSTANDERS
    )

    class Skirmish(BattleCommander):
        def new(self, seed=0):
            return position(diagram, "commander", turn=120, cards=("sabotage", None), seed=seed)

    class Eager(Ruler):
        def decide(self, state):
            return [] if self.seat else orders.split("; ")

    endings = set()
    for seed in range(30):
        referee = Referee(Skirmish(), GameContext(seed), [("a", Eager), ("b", Eager)], strict=True)
        referee.play()
        endings.add("forfeit" if referee.faults else f"{referee.seats[0].skipped} skipped")
    assert endings - {"0 skipped"} == {"1 skipped" if forgiven else "forfeit"}
