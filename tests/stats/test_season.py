"""Seasons among bots of known strength."""

import numpy as np
import pytest
from simulated import round_robin, scores

from battleboardz.reports.html.season_chart import season_chart
from battleboardz.reports.season import SeasonStage, make_season
from battleboardz.stats.game_arrays import Games
from battleboardz.stats.score_rule import RawScores
from battleboardz.stats.season import StageGames


def stage(label, games, entrants, *, first_seed=0, raw=None, anchor=None, rules="chess"):
    """`entrants` has a name and a version for each of the games' bots."""
    versions = np.array(list(entrants.values()))
    renumbered = Games(versions[games.seats], games.ranks, games.seeds + first_seed, 100)
    names = {version: name for name, version in entrants.items()}
    return SeasonStage(label, names, StageGames(renumbered, raw, anchor=anchor), rules, None)


def test_a_class_that_improves_together_is_seen_to_and_the_intervals_hold_the_truth():
    rng, held = np.random.default_rng(1), []
    for _ in range(25):
        before = round_robin(rng, [1500, 1400, 1500], 100)
        after = round_robin(rng, [1500, 1600, 1700], 100)
        season = make_season(
            [
                stage("one", before, {"Yard": 0, "Ann": 1, "Bob": 2}, anchor=(0, 1500)),
                stage("two", after, {"Yard": 0, "Ann": 3, "Bob": 4}, first_seed=100),
            ]
        )
        changes = {name: own[1].change for name, own in season.ratings.items()}
        assert changes == {"Yard": "unchanged", "Ann": "up", "Bob": "up"}
        found = zip(
            season.ratings["Ann"] + season.ratings["Bob"], [1400, 1600, 1500, 1700], strict=True
        )
        held += [one.low <= truth <= one.high for one, truth in found]
    assert np.mean(held) >= 0.88


def test_games_that_two_stages_share_count_once():
    games, entrants = scores(2, (0, 1, 30, 0, 20)), {"Ann": 0, "Bob": 1}
    first = stage("one", games, entrants)
    widths = []
    for seed in (0, 50):
        rating = make_season([first, stage("two", games, entrants, first_seed=seed)]).ratings[
            "Ann"
        ][0]
        widths.append(rating.high - rating.low)
    assert widths[0] / widths[1] == pytest.approx(2**0.5, rel=0.06)


@pytest.mark.parametrize(
    ("yardstick", "its_wins", "rules", "why"),
    [
        (5, 8, "chess", "no bot played in both unchanged"),
        (0, 0, "chess", "only clean sweeps join them, through Yard"),
        (0, 8, "chess960", "the game, its options or what ranks the bots changed"),
    ],
)
def test_stages_that_nothing_links_are_said_to_be_and_no_line_joins_them(
    yardstick, its_wins, rules, why
):
    games = scores(3, (0, 1, its_wins, 0, 12), (0, 2, its_wins, 0, 12), (1, 2, 10, 0, 10))
    first = stage("one", games, {"Yard": 0, "Ann": 1, "Bob": 2})
    second = stage("two", games, {"Yard": yardstick, "Ann": 3, "Bob": 4}, rules=rules)
    third = stage("three", games, {"Yard": 6, "Ann": 3, "Bob": 7}, rules=rules)
    season = make_season([first, second, third])
    assert season.warnings == [
        f"Nothing links one and two: {why}. Their ratings cannot be compared."
    ]
    assert [one.change for one in season.ratings["Bob"]] == ["", "", "unclear"]
    chart = season_chart(season)
    bob = next(line for line in chart.lines if line.name == "Bob")
    ((start, _, style),) = bob.joins
    assert (start, style) == (bob.dots[1], "dashed")
    assert bob.dots[0].x < chart.breaks[0] < bob.dots[1].x


def scored(seats, points):
    seats, points = np.array(seats), np.array(points, float)
    ranks = 1 + (points[:, None, :] > points[:, :, None]).sum(axis=2)
    raw = RawScores(points, np.zeros(seats.shape, bool), np.zeros(len(seats), bool))
    return Games(seats, ranks, np.arange(len(seats)), 2), raw


def test_by_score_a_tougher_field_is_allowed_for():
    # Yard scores 2 less against the new Ann, who scores 5 more than the old one against Yard.
    stages = []
    for version, (yard, ann) in enumerate([(10, 10), (8, 15)], 1):
        games, raw = scored([(0, 1), (1, 0)] * 4, [(yard, ann), (ann, yard)] * 4)
        stages.append(stage(str(version), games, {"Yard": 0, "Ann": version}, raw=raw))
    season = make_season(stages)
    assert season.measure == "Mean score"
    assert [one.value for one in season.ratings["Yard"]] == pytest.approx([9, 9])


def test_scores_made_alone_need_no_link():
    stages = []
    for version, points in enumerate([[1, 2, 3, 2], [7, 8, 9, 8]]):
        games, raw = scored([(0,)] * 4, [(one,) for one in points])
        stages.append(stage(str(version), games, {"Ann": version}, raw=raw))
    found = make_season(stages).ratings["Ann"]
    assert [(one.value, one.change) for one in found] == [
        (pytest.approx(2), ""),
        (pytest.approx(8), "up"),
    ]
