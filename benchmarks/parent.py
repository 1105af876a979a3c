"""The parent's CPU time beside its workers', which sets how many workers one run can keep busy."""

from benchmarks.growth import check_same_games, growth
from benchmarks.harness import Row
from benchmarks.release import THIS_BUILD, release

SIZES = 1_000, 41_000  # far apart, since the time of a report varies by that of 3,000 games


def measure() -> list[Row]:
    ours, theirs = (
        growth(install, ["Greedy", "Brawler"], SIZES, with_files=True, workers=2)
        for install in (THIS_BUILD, release())
    )
    check_same_games(ours, theirs)
    what = "Greedy v Brawler: the parent's CPU s, for 40,000 more games"
    return [
        Row(what, ours.parent, "its workers'", ours.workers, at_most=0.03),
        Row(what, ours.parent, "the release's parent", theirs.parent),
        Row("The same in the release", theirs.parent, "its workers'", theirs.workers),
    ]
