"""What the replay's chart pins, from scores that are written out by hand."""

from battleboardz.core.outcome import Outcome
from battleboardz.reports.html.turning_points import GameCourse, turning_points


def pins(*ahead, ranks, forfeits=None, reason="goal"):
    outcome = Outcome(ranks, ahead[-1], reason)
    return [pin[:3] for pin in turning_points(GameCourse(ahead, forfeits or {}, outcome, "Score"))]


OVERTAKING = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (2, 2), (2, 3), (2, 3), (2, 4)]


def test_the_winner_leads_for_good_once_it_is_never_level_again():
    assert pins(*OVERTAKING, ranks=(2, 1)) == [(6, 1, "leads for good")]
    level_twice = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 2)]
    assert pins(*level_twice, ranks=(1, 2)) == [(5, 0, "leads for good")]


def test_nobody_leads_for_good_in_a_draw_or_who_then_loses():
    assert pins(*OVERTAKING, ranks=(1, 1)) == []
    assert pins(*OVERTAKING, ranks=(1, 2)) == []
    forfeited = pins(*OVERTAKING, ranks=(1, 2), forfeits={1: 8}, reason="forfeit")
    assert forfeited == [(8, 1, "forfeits")]


def test_a_set_up_holds_no_turning_point():
    assert pins((0, 0), (500, 0), (500, 490), (501, 490), (501, 491), ranks=(1, 2)) == []


def test_a_rivals_forfeit_is_neither_a_lead_nor_a_swing():
    ahead = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 50), (3, 1, 50), (3, 2, 50), (3, 2, 50)]
    found = pins(*ahead, (4, 2, 0), (4, 3, 0), ranks=(1, 2, 3), forfeits={2: 6})
    assert found == [(6, 2, "forfeits")]


def test_an_unusual_gain_is_a_turning_point_and_an_everyday_one_is_not():
    def race(*gains):
        return [(0, 0)] + [(9 + sum(gains[:step]), 0) for step in range(1, len(gains) + 1)]

    assert pins(*race(*[1, 1, 2] * 9), ranks=(1, 2)) == []
    assert pins(*race(*[1] * 10, 7, *[1] * 10), ranks=(1, 2)) == [(11, 0, "Score +7")]
