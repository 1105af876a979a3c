"""A season: each entrant's rating from stage to stage, and what may be read into it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from battleboardz.reports import score_words
from battleboardz.reports.score_table import decimals_for
from battleboardz.reports.terminal import some_of
from battleboardz.stats.scale import Z
from battleboardz.stats.season import ScaleFit, StageGames, fit_scale, scales

Change = Literal["", "unchanged", "up", "down", "unclear"]


class SeasonStage(NamedTuple):
    """A labelled run that has games, as the season takes it."""

    label: str
    names: dict[int, str]
    """This has the entrant's name for each version."""
    results: StageGames
    rules: object
    """Stages can share a scale only if this is equal: the game, and what it is ranked by."""
    limits: object


class StageRating(NamedTuple):
    """An entrant's Elo or mean score in one stage. An end that is None is open."""

    stage: int
    value: float
    low: float | None
    high: float | None
    change: Change
    """This compares it with its last stage, and is empty if there is none on this scale."""


@dataclass(frozen=True)
class Season:
    """The stages' ratings. It holds only labels, names and figures, so it may be published."""

    labels: list[str]
    breaks: list[int]
    """Each of these stages is on another scale than the one before it."""
    ratings: dict[str, list[StageRating]]
    """The entrants of the last stage come first, the best first."""
    measure: str
    decimals: int
    warnings: list[str]
    notes: list[str]

    def figure(self, value: float) -> str:
        is_elo = self.measure == "Elo"
        return f"{value:.0f}" if is_elo else score_words.points(value, self.decimals) or ""

    def interval(self, rating: StageRating) -> str:
        if rating.low is None:
            return "open" if rating.high is None else f"below {self.figure(rating.high)}"
        if rating.high is None:
            return f"above {self.figure(rating.low)}"
        low, high = self.figure(rating.low), self.figure(rating.high)
        return "fixed" if rating.low == rating.high else f"{low} to {high}"


def make_season(stages: Sequence[SeasonStage]) -> Season:
    """Rates each version of each entrant, with one fit for the stages that are linked."""
    scale_of = _scales(stages)
    fits = {
        scale: fit_scale([one.results for n, one in enumerate(stages) if scale_of[n] == scale])
        for scale in set(scale_of)
    }
    breaks = [n for n in range(1, len(stages)) if scale_of[n] != scale_of[n - 1]]
    ratings: defaultdict[str, list[StageRating]] = defaultdict(list)
    last_seen: dict[str, int] = {}
    for number, stage in enumerate(stages):
        fit = fits[scale_of[number]]
        if number in breaks:
            last_seen.clear()
        for version in fit.places.keys() & stage.names:
            name, place = stage.names[version], fit.places[version]
            low, high = (None if math.isnan(end[place]) else float(end[place]) for end in fit[2:4])
            change = _change(fit, last_seen[name], place) if name in last_seen else ""
            ratings[name].append(StageRating(number, float(fit.value[place]), low, high, change))
            last_seen[name] = place
    order = sorted(ratings, key=lambda one: (-ratings[one][-1].stage, -ratings[one][-1].value, one))
    by_score = {stage.results.scores is not None for stage in stages}
    return Season(
        labels=[stage.label for stage in stages],
        breaks=breaks,
        ratings={name: ratings[name] for name in order},
        measure=" or ".join("Mean score" if one else "Elo" for one in sorted(by_score)),
        decimals=_decimals([one for own in ratings.values() for one in own])
        if any(by_score)
        else 0,
        warnings=[_why_apart(stages[number - 1], stages[number]) for number in breaks],
        notes=[*_links(stages, scale_of), *_origin(stages[-1], stages, fits[scale_of[-1]])],
    )


def _scales(stages: Sequence[SeasonStage]) -> list[int]:
    """Labels each stage by the first whose scale it shares."""
    found: dict[int, int] = {}
    for rules in {stage.rules for stage in stages}:
        alike = [number for number, stage in enumerate(stages) if stage.rules == rules]
        firsts = scales([stages[number].results for number in alike])
        found |= {number: alike[first] for number, first in zip(alike, firsts, strict=True)}
    return [found[number] for number in range(len(stages))]


def _change(fit: ScaleFit, old: int, new: int) -> Change:
    """The fit has no z for a clean sweep, whose one bound may still tell."""
    if old == new:
        return "unchanged"
    z = fit.z_scores[new, old]
    if z > Z or (not z and fit.low[new] > fit.high[old]):
        return "up"
    return "down" if z < -Z or (not z and fit.high[new] < fit.low[old]) else "unclear"


def _decimals(ratings: Sequence[StageRating]) -> int:
    widths = [one.high - one.low for one in ratings if one.high is not None and one.low is not None]
    sizes = [width for width in widths if width] or [abs(one.value) / 100 for one in ratings]
    return decimals_for(median(sizes or [0]))


def _shared(earlier: SeasonStage, later: SeasonStage) -> list[str]:
    return sorted(later.names[version] for version in earlier.names.keys() & later.names)


def _why_apart(earlier: SeasonStage, later: SeasonStage) -> str:
    if earlier.rules != later.rules:
        why = "the game, its options or what ranks the bots changed"
    elif shared := _shared(earlier, later):
        why = f"only clean sweeps join them, through {some_of(shared)}"
    else:
        why = "no bot played in both unchanged"
    return (
        f"Nothing links {earlier.label} and {later.label}: {why}. Their ratings cannot be compared."
    )


def _links(stages: Sequence[SeasonStage], scale_of: Sequence[int]) -> Iterator[str]:
    """Yields what carries the scale from each stage to the next."""
    links = []
    for (earlier, scale), (later, next_scale) in pairwise(zip(stages, scale_of, strict=True)):
        if scale == next_scale and later.results.games.seats.shape[1] > 1:
            shared = _shared(earlier, later)
            through = f"{len(shared)} bots" if len(shared) > 3 else ", ".join(shared)
            links.append(f"{earlier.label} to {later.label}, {through or 'through other stages'}")
        if scale == next_scale and earlier.limits != later.limits:
            yield (
                f"The limits changed from {earlier.label} to {later.label}. The scale holds only "
                "if the unchanged bots play as well under both."
            )
    if links:
        yield f"Unchanged bots link the stages: {'; '.join(links)}."


def _origin(last: SeasonStage, stages: Sequence[SeasonStage], fit: ScaleFit) -> Iterator[str]:
    """Yields why these figures are not those of each stage's own standings."""
    if last.results.scores is not None:
        if last.results.games.seats.shape[1] > 1:
            yield "A mean is what a version would score against all the versions of the season."
    elif fit.anchor is None:
        yield "With no anchor, the mean of all versions is 1500, so each stage moves the scale."
    else:
        version, elo = fit.anchor
        stage = next(stage for stage in stages[::-1] if version in stage.names)
        yield f"{stage.names[version]}, as it played in {stage.label}, is fixed at {elo:g}."
