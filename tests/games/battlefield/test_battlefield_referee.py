"""Lists of orders, `strict`, and forfeits at a table of many."""

import pytest

import battleboardz as bbz
from battleboardz import Ruler
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games.battlefield import Battlefield


class Scripted(Ruler):
    """Gives its orders as one list in round 1, and nothing after that."""

    def __init__(self, orders=()):
        self.orders = orders

    def decide(self, state):
        return [state.parse_action(text) for text in self.orders if state.turn == 1]


class Quitter(Ruler):
    def __init__(self, round=2):
        self.round = round

    def decide(self, state):
        return "resign" if state.turn >= self.round else state.random_action()


def refereed(layout, orders, strict, seed=0, **options):
    game = Battlefield(layout=layout, rounds=2, **options)
    bots = [("first", lambda: Scripted(orders)), ("second", Scripted)]
    referee = Referee(game, GameContext(seed), bots, strict=strict, raising=True)
    referee.play()
    return referee


def test_a_list_is_the_whole_turn_and_may_be_empty():
    referee = refereed("K . P . c", ["K0 move 1,0", "P1 move 3,0"], strict=True)
    assert list(map(str, referee.actions)) == ["K#0 move 1,0", "P#1 move 3,0", *["end turn"] * 4]


def test_a_list_is_not_played_past_the_end_of_the_turn_or_of_the_game():
    referee = refereed("K . c", ["end turn", "K0 move 1,0"], strict=True)
    assert referee.state.at((0, 0)).kind == "knight"
    referee = refereed("K p K .", ["K0 attack P1", "K2 move 3,0"], strict=True)
    assert (len(referee.actions), referee.state.outcome.reason) == (1, "conquest")


MISTAKES = {
    "two to one square": ("K . P . c", ["K0 move 1,0", "P1 move 1,0"]),
    "two orders for one piece": ("K . . c", ["K0 move 1,0", "K0 move 2,0"]),
    "in the wrong order": ("P K . c", ["P0 move 1,0", "K1 move 2,0"]),
    "at its own side": ("K P c", ["K0 attack P1"]),
    "the fallen were out of reach": ("K p . K c", ["K0 attack P1", "K2 attack P1"]),
    "no roll could have felled it": ("K k P", ["K0 attack K1", "P2 move 1,0"]),
    "nobody struck it": ("K p P c", ["P2 move 1,0"]),
    "no roll could have taken the castle": ("K c", ["K0 attack C1", "C1 produce knight"]),
    "behind one that no roll could have freed": ("K k P P", ["K0 attack K1", "P3 move 2,0"]),
}


@pytest.mark.parametrize(("layout", "orders"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_in_a_list_is_skipped_and_counted_or_else_strictly_a_forfeit(layout, orders):
    lenient = refereed(layout, orders, strict=False)
    assert (lenient.seats[0].skipped, lenient.faults) == (1, [])
    assert len(lenient.actions) == len(orders) - 1 + 4
    strict = refereed(layout, orders, strict=True)
    assert (strict.state.outcome.reason, strict.state.outcome.ranks) == ("forfeit", (2, 1))
    assert " cannot " in strict.faults[0].cause


# With a strength of 22, one blow fells a piece half the time.
GAMBLES = {
    "its target has just fallen": ("K k K c", ["K0 attack K1", "K2 attack K1"], 1),
    "the castle has just been taken": ("K c K p", ["K0 attack C1", "K2 attack C1"], 1),
    "the square was not freed": ("K k P c", ["K0 attack K1", "P2 move 1,0"], 1),
    "the castle was not taken": ("K c p", ["K0 attack C1", "C1 produce knight"], 1),
    "those behind it are held up too": (
        "K k P P P c",
        ["K0 attack K1", "P2 move 1,0", "P3 move 2,0", "P4 move 3,0"],
        3,
    ),
}


@pytest.mark.parametrize(("layout", "orders", "spoiled"), GAMBLES.values(), ids=GAMBLES)
def test_strict_forgives_an_order_that_only_the_dice_spoiled(layout, orders, spoiled):
    weak = {"knight_strength": 22, "castle_strength": 22}
    referees = [refereed(layout, orders, True, seed, **weak) for seed in range(12)]
    assert {referee.seats[0].skipped for referee in referees} == {0, spoiled}
    assert not any(referee.faults for referee in referees)


SMALL = {"width": 14, "height": 14, "knights": 1, "peasants": 2, "rounds": 12}


def test_the_others_play_on_round_the_idle_pieces_of_a_ruler_that_forfeits():
    game = Battlefield(players=4, births=[[0, 4]], min_damage=0, max_damage=0, **SMALL)
    record = bbz.play(game, ["Random", Quitter, "Random", "Random"], seed=1)
    assert (record.outcome.ranks[1], record.outcome.reason) == (4, "rounds")
    later = [(seat, view) for seat, view, _ in record.steps() if view.turn >= 3]
    assert {seat for seat, _ in later} == {0, 2, 3}
    first, last = later[0][1], later[-1][1]
    assert (last.turn, last.forfeited) == (12, (1,))
    assert last.view(1).mine == first.view(1).mine  # neither moved nor born
    assert len(last.view(0).mine) == len(first.view(0).mine) + 2
    assert "Seat 1 (forfeited)" in str(last)


def test_idle_pieces_can_be_captured_for_points():
    game = Battlefield(players=3, layout="P0 K1 . . . . C2", rounds=2)
    record = bbz.play(game, [bbz.bot(Quitter, round=1), "Greedy", Scripted])
    assert record.outcome == ((3, 1, 2), (0, 40, 0), "rounds")


def test_a_ruler_that_forfeits_ranks_last_whatever_its_score():
    game = Battlefield(players=3, layout="P0 . . . C1 C2", rounds=5)
    record = bbz.play(game, [Quitter, Scripted, Scripted])
    assert record.outcome == ((3, 1, 1), (1, 0, 0), "rounds")


def test_the_game_ends_when_all_but_one_have_forfeited():
    quitters = [bbz.bot(Quitter, name=f"Q{round}", round=round) for round in (1, 2, 3, 4, 5)]
    record = bbz.play(Battlefield(players=6, **SMALL), [*quitters[:2], Scripted, *quitters[2:]])
    assert (record.outcome.ranks, record.outcome.reason) == ((2, 2, 1, 2, 2, 2), "forfeit")


def test_a_game_whose_last_pieces_are_idle_still_ends():
    record = bbz.play(Battlefield(players=3, layout="K0 .", rounds=50), [Quitter, *[Scripted] * 2])
    assert (record.outcome.ranks, record.outcome.reason) == ((3, 1, 1), "rounds")


def test_an_observer_hears_of_rolls_land_and_births():
    heard = []

    class Listener(Scripted):
        def observe(self, event):
            heard.append(event)

    fixed = {"min_damage": 20, "max_damage": 20, "births": [[1, 1]]}
    game = Battlefield(layout="K k . P . C", rounds=2, **fixed)
    bots = [("first", lambda: Scripted(["K0 attack K1", "P2 move 2,0"])), ("second", Listener)]
    Referee(game, GameContext(0), bots, raising=True).play()
    assert heard[0].details == {"damage": 20, "fell": False}
    assert "It does 20 damage: the knight has 80 left." in str(heard[0])
    assert heard[1].details == {"square": (2, 0)}
    assert heard[3].details == {"born": (4,)}
    assert "Seat 0 gains the peasant P#4 at (4, 0)." in str(heard[3])
