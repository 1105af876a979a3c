"""Ranking by score, and games for one, through every command."""

import csv
import math

import pytest

import battleboardz as bbz
from battleboardz import Game, Option, Ruler, State

QUICK = {"workers": 1, "quiet": True}
PAYOFFS = {"CC": (3, 3), "CD": (0, 5), "DC": (5, 0), "DD": (1, 1)}


class DilemmaState(State):
    def _setup(self, dice):
        self.moves, self.points = ["", ""], [0, 0]

    def _actions(self):
        return ["C", "D"]

    def _play(self, action, dice):
        slips = self.game.noise and dice.chance(self.game.noise)
        self.moves[self.to_move] += {"C": "D", "D": "C"}[action] if slips else action
        self.to_move = 1 - self.to_move
        if self.to_move == 0:
            paid = PAYOFFS[self.moves[0][-1] + self.moves[1][-1]]
            self.points = [had + more for had, more in zip(self.points, paid, strict=True)]
            self.turn += 1
            if self.turn > self.game.rounds:
                self._end("rounds")

    def _scores(self):
        return self.points


class Dilemma(Game):
    state_class = DilemmaState
    rank_by = "score"
    rounds = Option(200)
    noise = Option(0)


class Cooperator(Ruler):
    def decide(self, state):
        return "C"


class Defector(Ruler):
    def decide(self, state):
        return "D"


class TitForTat(Ruler):
    def decide(self, state):
        return state.moves[1 - self.seat][: state.turn - 1][-1:] or "C"


class WagerState(State):
    """Each seat in turn stakes 0 to 4, sees a roll, and settles.

    The stake is won four times in five, and otherwise `loss` times as much is lost.
    """

    def _setup(self, dice):
        self.chips, self.due = (
            [self.game.start + dice.roll(1, 6) for _ in range(self.players)],
            None,
        )
        if self.game.zero_sum:
            self.chips[1] = -self.chips[0]

    def _actions(self):
        return range(5) if self.due is None else ["settle"]

    def _play(self, action, dice):
        if self.due is None:
            self.due = action * (1 if dice.chance(80) else -self.game.loss)
            return
        self.chips[self.to_move] += self.due
        if self.game.zero_sum:
            self.chips[1 - self.to_move] -= self.due
        self.due, self.turn = None, self.turn + 1
        if self.to_move == self.players - 1:
            self._end("settled")
        else:
            self.to_move += 1

    def _scores(self):
        return self.chips


class Wager(Game):
    state_class = WagerState
    rank_by = "score"
    players = Option(1, low=1, high=3)
    start = Option(0)
    loss = Option(0.0)
    zero_sum = Option(False)


class Staker(Ruler):
    def __init__(self, stake=0, runs=False):
        self.stake, self.runs = stake, runs

    def decide(self, state):
        if state.due is None:
            return self.stake
        return "run away" if self.runs and state.due < 0 else "settle"


def staker(stake, **more):
    return bbz.bot(Staker, name=f"{'Runs' if more else 'Stakes'}{stake}", stake=stake, **more)


def means(result):
    return {row.bot: row.mean_score for row in result.standings}


def test_the_dilemma_pays_what_its_rules_say_and_repeats_count_once(tmp_path):
    bots = [Defector, Cooperator, TitForTat, bbz.bot(TitForTat, name="Twin")]
    few, many = (bbz.tournament(bots, Dilemma, games=n, out=tmp_path, **QUICK) for n in (4, 8))
    against = {(row.bot, row.opponent): row.mean_score for row in many.matchups}
    assert against["TitForTat", "Cooperator"] == 600
    assert (against["TitForTat", "Defector"], against["Defector", "TitForTat"]) == (199, 204)
    assert means(many) == pytest.approx(
        {"Defector": 1408 / 3, "TitForTat": 1399 / 3, "Twin": 1399 / 3, "Cooperator": 400}
    )
    assert [row.rank for row in many.standings] == [1, 2, 2, 4]
    widths = [one.standings[0].score_high - one.standings[0].score_low for one in (few, many)]
    assert widths[0] == pytest.approx(widths[1], rel=0.01)
    with (tmp_path / "standings.csv").open() as file:
        assert next(csv.reader(file))[-2:] == ["score_low", "score_high"]
    assert means(bbz.rate(tmp_path)) == means(many) == means(bbz.load(tmp_path))
    assert "Mean score" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_ranking_by_outcome_says_when_the_scores_disagree_and_plays_no_game_again(
    tmp_path, capfd
):
    bots = [Defector, TitForTat, bbz.bot(TitForTat, name="Twin")]
    flags = {"games": 4, "out": tmp_path, "workers": 1, "set": {"rounds": 20}}
    by_outcome = bbz.tournament(bots, Dilemma, rank_by="outcome", **flags)
    assert by_outcome.standings[0].bot == "Defector"
    assert "Defector wins more, but TitForTat has the higher mean score" in str(by_outcome)
    by_score = bbz.tournament(bots, Dilemma, **flags)
    assert by_score.standings[-1].bot == "Defector"
    assert "wins more" not in str(by_score)
    assert "Reused 12 games and played 0" in capfd.readouterr().err


def test_a_gauntlet_ranks_the_challengers_by_their_scores_against_the_first_bot():
    bots, game = [TitForTat, Defector, Cooperator], Dilemma(rounds=10)
    result = bbz.tournament(bots, game, format="gauntlet", games=2, **QUICK)
    assert [(row.rank, row.bot, row.mean_score) for row in result.standings] == [
        (1, "Cooperator", 30),
        (2, "Defector", 14),
        (None, "TitForTat", 19.5),
    ]


@pytest.mark.slow
def test_a_ladder_finds_the_order_of_the_mean_scores():
    bots = [staker(stake) for stake in (0, 4, 2)]
    result = bbz.tournament(bots, Wager(players=2), format="ladder", budget=200, **QUICK)
    assert list(means(result)) == ["Stakes4", "Stakes2", "Stakes0"]
    assert result.standings[0].score_low < 3.5 + 0.8 * 4 < result.standings[0].score_high


def test_a_comparison_does_not_crown_the_defector():
    answer = bbz.compare(Defector, TitForTat, Dilemma(rounds=10, noise=5), **QUICK)
    assert (answer.verdict, answer.elo) == ("not_stronger", None)
    assert answer.gain_low < answer.gain < answer.gain_high < 0
    assert "Defector is weaker than TitForTat" in str(answer)


@pytest.mark.slow
def test_the_old_bot_stops_playing_itself_where_the_scores_sum_to_a_constant(tmp_path):
    game = Wager(players=2, zero_sum=True, loss=3.0)
    answer = bbz.compare(staker(4), staker(0), game, margin=0.8, out=tmp_path, **QUICK)
    assert (answer.verdict, answer.margin) == ("stronger", 0.8)
    assert answer.gain_low < 4 * (0.8 - 0.2 * 3) < answer.gain_high
    assert sum(row.bot_1 == row.bot_2 for row in bbz.load(tmp_path).games) == 32 < answer.games / 4


@pytest.mark.parametrize(
    ("new", "flags", "verdict"),
    [(1, {}, "stronger"), (0, {}, "same"), (1, {"not_worse": 2000}, "not_worse")],
)
@pytest.mark.slow
def test_two_bots_are_compared_on_the_same_seeds_alone(new, flags, verdict):
    answer = bbz.compare(bbz.bot(Staker, stake=new), Staker, Wager, **flags, **QUICK)
    assert answer.verdict == verdict
    assert answer.gain_low <= 0.8 * new <= answer.gain_high


@pytest.mark.parametrize(
    ("call", "game", "flags", "words"),
    [
        (bbz.compare, Wager, {"elo1": 10}, "give --margin"),
        (bbz.compare, Wager, {"margin": 1, "not_worse": 1}, "not both"),
        (bbz.compare, "boardz", {"margin": 1}, "add --rank-by score"),
        (bbz.compare, Wager, {"rank_by": "outcome"}, "Nobody wins"),
        (bbz.compare, Wager, {"against": "Random"}, "leave out --against"),
        (bbz.tournament, Wager, {"format": "ladder"}, "leave out --format ladder"),
    ],
)
def test_flags_that_do_not_fit_the_ranking_are_refused(call, game, flags, words):
    bots = ["Random", "Random"]
    with pytest.raises(ValueError, match=words):
        call(*(bots if call is bbz.compare else [bots]), game, **flags, **QUICK)


def test_one_bot_alone_is_enough_and_wins_nothing(tmp_path):
    result = bbz.tournament([staker(2)], Wager, games=100, out=tmp_path, **QUICK)
    (row,) = result.standings
    assert row.score_low < 3.5 + 0.8 * 2 < row.score_high
    assert (row.games, row.wins, row.elo, result.games[0].winner) == (100, 0, None, "")
    record = result.replay(result.games[0].game_id)
    assert f"Stakes2 scores {result.games[0].score_1:g} (settled)" in repr(record)
    assert list((tmp_path / "replays").iterdir())
    assert 'data-label="Games">100<' in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert bbz.rate(tmp_path).standings[0].score_low == row.score_low


@pytest.mark.parametrize("players", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_bot_gains_nothing_by_forfeiting_before_it_must_pay(players):
    game = Wager(players=players, loss=50.0, start=-100)
    runner, payer = (
        bbz.tournament([bot, staker(0)], game, games=60, **QUICK)
        for bot in (staker(4, runs=True), staker(4))
    )
    assert means(runner)["Runs4"] <= means(payer)["Stakes4"] < means(runner)["Stakes0"]
    assert "A forfeit scores no more than" in str(runner)
    assert ("left out of these means: Stakes0" in str(runner)) == (players == 2)
    assert bbz.compare(staker(4, runs=True), staker(0), game, **QUICK).verdict == "not_stronger"


@pytest.mark.parametrize("method", ["tpe", "spsa"])
@pytest.mark.slow
def test_tuning_raises_the_mean_score(method, tmp_path):
    flags = {"method": method, "games": 12, "final_games": 100, "trials": 80, "out": tmp_path}
    tuned = bbz.tune(Staker, {"stake": "0..4"}, Wager(players=2), **flags, **QUICK)
    assert tuned.params["stake"] >= (4 if method == "tpe" else 2)
    assert 0 < tuned.gain_low < 0.8 * tuned.params["stake"] < tuned.gain_high
    assert "Tuning gained +" in str(tuned)
    assert ",bot,mean_score,play_off_mean_score" in (tmp_path / "trials.csv").read_text()


@pytest.mark.slow
def test_tuning_alone_does_not_learn_to_forfeit():
    params = {"stake": [0, 4], "runs": [True, False]}
    tuned = bbz.tune(Staker, params, Wager(loss=50.0), games=30, final_games=10, **QUICK)
    assert (tuned.params["stake"], tuned.gain) == (0, 0)


def test_results_from_elsewhere_are_rated_by_score():
    games = [("Ann", "Bo", 10, 9), ("Bo", "Cy", 50, 51), ("Cy", "Ann", 2, 3)] * 20
    keys = ("home", "away", "home_score", "away_score")
    rows = [dict(zip(keys, game, strict=True)) for game in games]
    rated = bbz.rate(rows, rank_by="score", no_seat_term=True)
    assert means(rated) == {"Bo": 29.5, "Cy": 26.5, "Ann": 6.5}
    assert "Ann wins more, but Bo" in str(bbz.rate(rows, no_seat_term=True))
    alone = [{"agent": "Ann", "reward": 1}, {"agent": "Ann", "reward": "DNF"}]
    alone += [{"agent": "Bo", "reward": -5}, {"agent": "Bo", "reward": 7}]
    assert means(bbz.rate(alone, rank_by="score")) == {"Bo": 1, "Ann": -2}
    with pytest.raises(ValueError, match="has no scores to rank by"):
        bbz.rate([{"winner": "Ann", "loser": "Bo"}], rank_by="score")


@pytest.mark.parametrize(
    ("header", "cell", "games"), [("d", "mon", 4), ("tie", "x", 4), ("d", 2, 6)]
)
def test_a_vague_name_is_taken_for_the_draws_only_over_counts(header, cell, games):
    rated = bbz.rate([{"bot1": "Ann", "bot2": "Bo", "wins1": 3, "wins2": 1, header: cell}])
    assert rated.standings[0].games == games


def test_scores_that_are_not_finite_are_warned_of():
    class OddState(WagerState):
        def _scores(self):
            return [{1: math.nan, 2: -math.inf, 6: math.inf}.get(self.chips[0], self.chips[0])]

    class Odd(Wager):
        state_class = OddState

    result = bbz.tournament([Staker], Odd, games=60, **QUICK)
    scores = [row.score_1 for row in result.games if not math.isnan(row.score_1)]
    expected = sum(min(max(score, 3), 5) for score in scores) / len(scores)
    assert means(result)["Staker"] == pytest.approx(expected, abs=1e-4)
    assert "scores are not finite" in str(result)


def test_a_games_own_option_called_rank_by_stays_its_own():
    class Older(Dilemma):
        rank_by = Option("score", choices=["score", "tricks"])

    result = bbz.tournament([Defector, TitForTat], Older(rounds=2), games=2, **QUICK)
    assert result.standings[0].score_low is None


class NoughtsState(State):
    def _setup(self, dice):
        self.free, self.taken, self.points = [*range(1, 10)], [[], []], [0, 0]

    def _actions(self):
        return self.free

    def _play(self, action, dice):
        """The squares are those of the magic square, in which a line adds up to 15."""
        own = self.taken[self.to_move]
        has_won = any(a + b + action == 15 for a in own for b in own if a < b)
        self.free.remove(action)
        own.append(action)
        if has_won:
            self.points = [1, -1] if self.to_move == 0 else [-1, 1]
        self.to_move = 1 - self.to_move
        if has_won or not self.free:
            self._end("line" if has_won else "full")

    def _scores(self):
        return self.points


class Noughts(Game):
    state_class = NoughtsState


@pytest.mark.slow
def test_random_noughts_and_crosses_ends_as_enumeration_says():
    result = bbz.tournament(["Random", "Random"], Noughts, games=8000, rank_by="score", **QUICK)
    shares = [sum(row.score_1 == one for row in result.games) / 8000 for one in (1, 0, -1)]
    assert shares == pytest.approx([0.5849, 0.1270, 0.2881], abs=0.02)
    assert "the first is worth +0." in str(result)
