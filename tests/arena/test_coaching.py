"""What a coach finds in one game, in this process."""

from statistics import fmean

import pytest
from coached_games import WORTH, Tally
from tiny_games import Orchard, Race

import battleboardz as bbz
from battleboardz.api.analyse.game_choice import games_in_order
from battleboardz.arena.workers.coaching.decisions import Decision, decisions_of, sample_of
from battleboardz.arena.workers.coaching.differences import Labelled, differences
from battleboardz.arena.workers.coaching.losses import LossMeter
from battleboardz.arena.workers.coaching.review import Review
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog
from battleboardz.model.analysis import Coaching
from battleboardz.testing import position


def always(action):
    return type("Always", (bbz.Ruler,), {"decide": lambda self, state: action})


def review(record, coach, seats=(0,)):
    context = GameContext(record.seed, shared_status=memoryview(bytearray(64)).cast("q"))
    referee = Referee(record.game, context, [("coach", coach)] * record.game.players)
    referee.opening = record.opening
    log = ActionLog(list(map(str, record.actions)), [])
    job = Review(referee, Coaching(seats, log, tuple(record._faults)))
    job.run()
    return job.result


def before_the_lottery(found):
    return [one for one in found.disagreements if one.turn < 10]


def test_a_loss_is_the_difference_of_the_two_win_chances():
    record = bbz.play(Tally, [always("skip"), always("add")], opening=2)
    found = review(record, always("add")).disagreements
    assert [(one.turn, one.after) for one in found] == [(3, 2), (5, 4), (7, 6), (9, 8)]
    assert {(one.played_kind, one.better_kind, one.is_mistake) for one in found} == {
        ("skip", "add", True)
    }
    assert [one.loss for one in found] == pytest.approx([WORTH] * 4)


def test_a_choice_that_is_better_than_the_coachs_is_a_gain_and_no_mistake():
    found = review(bbz.play(Tally, [always("add")] * 2), always("skip")).disagreements
    assert [one.loss for one in found] == pytest.approx([-WORTH] * 5)
    assert not any(one.is_mistake for one in found)


@pytest.mark.parametrize("gamble", ["roll", "heads"])
def test_bad_dice_and_wrong_guesses_are_no_mistakes(gamble):
    """In the game itself half of these gambles lose a whole point, which is `WORTH`."""
    records = [bbz.play(Tally, [always(gamble), always("add")], seed) for seed in range(3)]
    found = [one for record in records for one in review(record, always("add")).disagreements]
    assert len(found) == 15
    assert abs(fmean(one.loss for one in found)) < WORTH / 4
    assert not any(one.is_mistake for one in found)


def test_a_teams_chance_is_that_of_all_its_seats():
    record = bbz.play(Tally(players=4), [always("skip"), always("add")])
    found = review(record, always("add"), seats=(0, 2)).disagreements
    assert [one.seat for one in found] == [0, 2, 0, 2, 0]
    assert [one.loss for one in found] == pytest.approx([WORTH] * 5)


def test_the_coach_sees_the_seats_view_and_hears_only_what_really_happened():
    seen, heard = [], []

    class Nosy(bbz.Ruler):
        def decide(self, state):
            seen.append((state.seat, state.coin, state.turn))
            return "roll"

        def observe(self, event):
            heard.append(event.action)

    record = bbz.play(Tally(turns=4), [always("add"), always("skip")])
    review(record, Nosy, seats=(1,))
    assert seen == [(1, None, 2), (1, None, 4)]
    assert heard == ["add", "skip", "add"]


def test_a_coach_that_forfeits_finds_nothing():
    assert review(bbz.play(Tally, [always("add")] * 2), always("cheat")) is None


def test_a_bot_that_forfeits_one_of_its_seats_is_still_coached_in_the_next():
    class Quitter(bbz.Ruler):
        def decide(self, state):
            return None if (state.seat, state.turn) == (0, 2) else "roll"

    game = bbz.make("squares", players=3, max_rounds=3)
    referee = Referee(game, GameContext(1), [("Quitter", Quitter)] * 3)
    referee.play()
    found = review(BaseRecord._of(referee), always("roll"), seats=(0, 1))
    assert found.decisions == 1 + 3


def test_an_attack_is_judged_after_its_defence_so_the_card_matters():
    """The crown is the strongest attack and a shield a feeble one. The loser starts again."""
    state = position("at 60 holds crown shield \n at 60 holds armour", "squares", landed=True)
    crown, shield = (state.parse_action(f"fight {card} 1") for card in ("crown", "shield"))
    (loss,) = LossMeter(state.game, seed=0).losses(state.view(0), 0, [shield], [[crown]])
    assert loss.is_mistake
    assert loss.size > 0.5


def test_a_few_games_of_a_large_field_are_against_opponents_from_all_over_it():
    pairs = [pair for other in range(1, 31) for pair in ((0, other), (other, 0))]
    games = [GameResult(0, seed, pair, None, True) for seed in range(10) for pair in pairs]
    order = list(games_in_order(games, 0, most=200))
    assert sorted(order) == sorted(games)
    assert {(max(one.seats) - 1) // 10 for one in order[:10]} == {0, 1, 2}
    assert [one.seats.index(0) for one in order[:10]] == [0, 1] * 5


def test_with_no_judge_random_play_measures_the_loss():
    """Two steps win at once. After one, the other seat wins unless it rolls a 0."""
    record = bbz.play(Race(goal=2), [always(1), always(2)])
    (found,) = review(record, always(2)).disagreements
    assert found.is_mistake
    assert found.loss > 0.4


def test_a_round_is_played_out_before_it_is_judged():
    class BidState(bbz.SimultaneousState):
        def _setup(self, dice):
            self.lead = 0

        def _choices(self, seat):
            return [0, 1]

        def _resolve(self, actions, dice):
            self.lead += actions[0] - actions[1]
            if self.turn == 3:
                self._end("rounds", [self.lead, 0])

        def _win_chances(self):
            return [0.5 + self.lead / 10, 0.5 - self.lead / 10]

    game = type("Bids", (bbz.Game,), {"state_class": BidState})
    found = review(bbz.play(game, [always(0)] * 2), always(1), seats=(1,)).disagreements
    assert [one.loss for one in found[:2]] == pytest.approx([0.1, 0.1])


def test_a_decision_ends_at_a_roll_but_a_list_of_orders_is_one():
    def lengths(record):
        return [len(one.actions) for one in decisions_of(record, (0,), lambda state, seat: 0.5)]

    orders = bbz.play(Orchard, [always(["pick 1", "pick 2"]), always([])])
    assert lengths(orders) == [3, 1, 1]
    game = bbz.make("boardz", layout="W . n", max_turns=1)
    blows = ["W0 move 1,0", "W0 attack n1", "W0 attack n1"]
    assert lengths(bbz.play(game, [always(blows), "Random"])) == [2, 1]


def test_a_long_game_is_sampled_with_weights_and_keeps_its_turning_point():
    chances = [(0.5, 0.5)] * 77 + [(0.5, 0.1)] + [(0.1, 0.1)] * 122
    decisions = [Decision(after, [], one) for after, one in enumerate(chances)]
    settled = [Decision(200, [], (0.001, 0.002)), Decision(201, [], (0.999, 0.995))]
    chosen = {one.after: weight for one, weight in sample_of(decisions + settled, 32, seed=1)}
    assert 24 <= len(chosen) <= 32
    assert sum(chosen.values()) == 200
    assert chosen[77] == 1


def changes(state, played, better):
    def labelled(texts):
        line, found = state.copy(1), []
        for text in texts:
            found.append(Labelled.of(line, line.parse_action(text)))
            line.apply(found[-1].action)
        return found

    return differences(state, labelled(played), labelled(better))


@pytest.mark.parametrize(
    ("played", "better", "expected"),
    [
        (["M0 move 0,1", "M0 defend 1"], ["M0 lightning w1"], ("move", "lightning", False)),
        (["M0 defend 1"], ["M0 move 1,0", "M0 fireball w1"], ("defend", "fireball", False)),
        (["M0 lightning n2"], ["M0 lightning w1"], ("lightning", "lightning", True)),
        (
            ["M0 move 0,1", "M0 lightning w1"],
            ["M0 move 1,1", "M0 lightning w1"],
            ("move", "move", False),
        ),
    ],
)
def test_a_turn_is_named_by_what_sets_it_apart(played, better, expected):
    (change,) = changes(position("M . . w n\n. . . . ."), played, better)
    assert (change.played_kind, change.better_kind, change.other_target) == expected


def test_a_turn_of_many_orders_is_changed_one_pair_of_kinds_at_a_time():
    state = position("K p . c\n. . . .\nP . . C", "battlefield")
    knight, victim, peasant = state.at((0, 0)), state.at((1, 0)), state.at((0, 2))
    walk, strike = f"{knight} move 0,1", f"{knight} attack {victim}"
    step = f"{peasant} move 1,2"
    found = changes(state, [walk, "end turn"], [strike, step, "end turn"])
    assert {(one.played_kind, one.better_kind): list(map(str, one.amended)) for one in found} == {
        ("move knight", "attack peasant"): [strike, "end turn"],
        ("end turn", "move peasant"): [walk, step, "end turn"],
    }
