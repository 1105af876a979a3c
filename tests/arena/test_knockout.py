"""Brackets, and who wins a match."""

import pytest

from battleboardz.arena.run.knockout import BY_OUTCOME, BY_SCORE, decided, first_round
from battleboardz.core.faults import Fault
from battleboardz.core.summary import GameResult, Summary
from battleboardz.model.bracket import Bracket, Match
from battleboardz.reports.bracket import ShownBracket


def test_sixteen_are_placed_as_in_a_tennis_draw():
    expected = [1, 16, 8, 9, 4, 13, 5, 12, 2, 15, 7, 10, 3, 14, 6, 11]
    assert first_round(range(1, 17)) == expected


@pytest.mark.parametrize("count", range(2, 34))
def test_everyone_has_one_place_and_the_best_have_the_byes(count):
    places = first_round(range(count))
    pairs = list(zip(places[::2], places[1::2], strict=True))
    assert sorted(set(places) - {None}) == list(range(count))
    assert len(places) < 2 * count
    assert sorted(one for one, other in pairs if other is None) == list(range(len(places) - count))


def game(seats, scores, forfeit=None):
    ranks = tuple(1 + (score < max(scores)) for score in scores)
    reason, faults = "end", ()
    if forfeit is not None:
        ranks, reason = (2 - forfeit, 1 + forfeit), "forfeit"
        faults = (Fault(forfeit, 1, 0, "error", ""),)
    summary = Summary(ranks, scores, reason, 1, 1, 0, (1, 1), (0, 0), (0, 0), False, faults)
    return GameResult(0, 0, seats, summary, False)


HOME, AWAY = (0, 1), (1, 0)
TWO_NARROW_WINS = [game(HOME, (2, 1)), game(AWAY, (1, 2)), game(HOME, (0, 9))]


@pytest.mark.parametrize(
    ("games", "deciders", "withdrawn", "expected"),
    [
        (TWO_NARROW_WINS, BY_OUTCOME, (), (0, "points")),
        (TWO_NARROW_WINS, BY_SCORE, (), (1, "score")),
        ([game(HOME, (3, 1)), game(AWAY, (2, 1))], BY_OUTCOME, (), (0, "score")),
        ([game(HOME, (9, 1), 0), game(AWAY, (1, 9))], BY_OUTCOME, (), (1, "forfeits")),
        ([game(HOME, (2, 1)), game(AWAY, (2, 1))], BY_OUTCOME, (), (1, "seeding")),
        ([game(HOME, (0, 9), 1), game(AWAY, (9, 0), 0)], BY_SCORE, (), (0, "forfeits")),
        (TWO_NARROW_WINS, BY_OUTCOME, {0}, (1, "walkover")),
        ([], BY_OUTCOME, {0, 1}, (None, "walkover")),
    ],
)
def test_who_goes_on_and_why(games, deciders, withdrawn, expected):
    match = decided((0, 1), games, deciders=deciders, seeding=[1, 0], withdrawn=withdrawn)
    assert (match.winner, match.decided_by) == expected


def test_the_terminal_draws_an_unfinished_bracket():
    semi_finals = [
        Match((0, None), winner=0, decided_by="bye"),
        Match((1, 2), 4, (2, 2), (3.25, 4.5), winner=2, decided_by="score"),
    ]
    bracket = Bracket([], [0, 1, 2], [semi_finals])
    shown = ShownBracket(bracket, ["Ann", "李明", "Cy\x1b"], by_score=False)
    assert shown.text().splitlines()[:7] == [
        "1 Ann -----+",
        "           +--+",
        "  (bye) ---+  |",
        "              + Final: not played yet",
        "2 李明 ----+  |",
        r"           +--+ Semi-final: Cy\x1b beats 李明, 2 to 2 (by mean score, 4.5 to 3.2)",
        r"3 Cy\x1b --+",
    ]
    assert shown.headline() == ""
