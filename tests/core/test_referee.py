"""What a ruler is given and what becomes of its answers, in games played by `bbz.play`."""

import logging

import pytest
from tiny_games import Orchard, Pick, Race, RaceState, Tricks

import battleboardz as bbz
from battleboardz import EndTurn, Ruler


def always(answer):
    return type("Fixed", (Ruler,), {"decide": lambda self, state: answer})


class Walker(Ruler):
    def decide(self, state):
        return 1


def test_a_record_holds_the_actions_and_the_outcome():
    record = bbz.play(Race(goal=4), [Walker, always(2)], seed=9)
    assert (record.actions, record.bots, record.seed) == ([1, 2, 1, 2], ("Walker", "Fixed"), 9)
    assert (record.outcome.winner_seat, record.outcome.scores, record.fault) == (1, (2, 4), "")


def test_steps_give_what_each_seat_saw_before_it_acted():
    record = bbz.play(Tricks, ["Random", "Random"], seed=2)
    steps = list(record.steps())
    assert [action for _, _, action in steps] == record.actions
    for seat, view, action in steps:
        assert view.seat == view.to_move == seat
        assert action in view.hands[seat]
        assert set(view.hands[1 - seat]) <= {None}


def test_a_ruler_has_its_seat_chance_and_clock_from_init_on():
    seen = []

    class Curious(Walker):
        def __init__(self, tag):
            seen.append((tag, self.seat, self.rng.random()))
            assert isinstance(self.log, logging.Logger)
            assert 1 < self.time_left() <= 30

        def decide(self, state):
            assert 0 < self.time_left() <= 1
            return 1

    for seed in (1, 1, 2):
        bbz.play(Race, [bbz.bot(Curious, tag="a"), bbz.bot(Curious, tag="b")], seed)
    assert [one[:2] for one in seen] == [("a", 0), ("b", 1)] * 3
    assert seen[:2] == seen[2:4]
    assert len({chance for *_, chance in seen}) == 4


def test_a_ruler_made_inside_another_shares_its_seat():
    class Inner(Ruler):
        def decide(self, state):
            return 1 + self.seat

    class Outer(Ruler):
        def decide(self, state):
            return Inner().decide(state)

    assert bbz.play(Race(goal=2), [Outer, Outer]).actions == [1, 2]


def test_the_hooks_are_called_in_order():
    calls = []

    class Diarist(Walker):
        def start(self, state):
            calls.append(("start", state.seat))

        def observe(self, event):
            calls.append((event.turn, event.seat, event.action, event.details, str(event)))

        def finish(self, state):
            calls.append(("finish", state.outcome.winner_seat))

    bbz.play(Race(goal=2), [Diarist, always(2)])
    assert calls == [
        ("start", 0),
        (1, 0, 1, {"steps": 1}, "Turn 1, seat 0: It goes 1."),
        (2, 1, 2, {"steps": 2}, "Turn 2, seat 1: It goes 2."),
        ("finish", 1),
    ]


def test_an_observer_is_not_told_a_hidden_choice():
    heard = {0: [], 1: []}

    class Listener(Ruler):
        def observe(self, event):
            heard[self.seat].append(event)

        def decide(self, state):
            return state.random_action()

    laid = bbz.play(Tricks, [Listener, Listener]).actions[0]
    assert (heard[0][0].action, heard[0][0].details) == (laid, {"laid": laid})
    assert (heard[1][0].action, heard[1][0].details) == (None, {})
    assert str(heard[1][0]) == "Turn 1, seat 0: makes a hidden choice"


def test_an_observer_may_wreck_what_it_is_told():
    class Frank(RaceState):
        def _play(self, action, dice):
            self._tell("Here they are.", places=self.places)
            super()._play(action, dice)

    class FrankRace(Race):
        state_class = Frank

    class Vandal(Walker):
        def observe(self, event):
            event.details["places"][self.seat] = 99

    assert bbz.play(FrankRace(goal=3), [Walker, Vandal]).outcome.scores == (3, 2)


def test_a_ruler_may_wreck_its_own_state():
    class Vandal(Ruler):
        def decide(self, state):
            state.places[self.seat] = 99
            state.apply("roll")
            return "roll"

    assert bbz.play(Race, [Vandal, Walker], 4).outcome == (
        bbz.play(Race, [always("roll"), Walker], 4).outcome
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (3, "3 cannot be played: it is not among the legal actions"),
        (None, "decide returned None instead of an action"),
        ([], "nothing in its list could be played: it is empty"),
        ([3, 4], "nothing in its list could be played: 3 cannot be played"),
    ],
)
def test_an_answer_that_cannot_be_played_forfeits_with_the_reason(answer, cause):
    record = bbz.play(Race, [Walker, always(answer)])
    assert (record.outcome.ranks, record.outcome.reason) == ((1, 2), "forfeit")
    assert record.fault.startswith(f"Fixed forfeits in turn 2: {cause}")


def test_a_bot_s_exception_is_raised():
    class Broken(Ruler):
        def decide(self, state):
            return 1 / 0

    with pytest.raises(ZeroDivisionError):
        bbz.play(Race, [Walker, Broken])


def test_decide_is_called_again_while_the_turn_goes_on():
    class Picker(Ruler):
        def decide(self, state):
            return state.legal_actions()[0]

    actions = bbz.play(Orchard, [Picker, always([])]).actions
    assert actions[:6] == [Pick(0), Pick(1), Pick(2), EndTurn(), EndTurn(), Pick(3)]


def test_a_list_is_never_played_past_the_end_of_the_turn():
    assert bbz.play(Race(goal=3), [always([2, 1, 1]), Walker]).actions == [2, 1, 2]
    actions = bbz.play(Orchard, [always([EndTurn(), Pick(1)]), always([])]).actions
    assert actions == [EndTurn()] * 6


def test_an_illegal_entry_is_skipped_unless_strict():
    bots = [always([Pick(1), Pick(1), Pick(2)]), always([])]
    record = bbz.play(Orchard, bots)
    assert (record.actions[:3], record.fault) == ([Pick(1), Pick(2), EndTurn()], "")
    assert "turn 1: pick 1 cannot be played" in bbz.play(Orchard, bots, strict=True).fault


def test_skipped_entries_are_counted():
    class Twice(Ruler):
        def decide(self, state):
            return state.legal_actions()[:1] * 2

    result = bbz.tournament([Twice, "Random"], Orchard, games=2, workers=1, quiet=True)
    assert {row.bot: row.skipped_actions for row in result.standings} == {"Twice": 6, "Random": 0}


def test_with_three_seats_the_others_play_on_and_the_forfeit_ranks_last():
    class Tiring(Ruler):
        def decide(self, state):
            return 2 if state.places[self.seat] < 20 else None

    outcome = bbz.play(Race(players=3), [Tiring, Walker, always(2)]).outcome
    assert (outcome.ranks, outcome.reason) == ((3, 2, 1), "goal")


def test_a_game_that_is_only_named_gets_a_seat_for_each_bot():
    assert len(bbz.play(Race, ["Random"] * 4).outcome.ranks) == 4
    with pytest.raises(ValueError, match="has 2 seats, but 3 bots"):
        bbz.play(Race(), ["Random"] * 3)
