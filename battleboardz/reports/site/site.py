"""The public site: a front page, a page for each stage, and some replays."""

from typing import NamedTuple

from battleboardz.core.summary import GameResult
from battleboardz.model.bracket import Match
from battleboardz.reports.bracket import ShownBracket
from battleboardz.reports.html.headline import headline
from battleboardz.reports.html.highlights import finder, highlights
from battleboardz.reports.html.season_chart import season_chart
from battleboardz.reports.html.templates import render
from battleboardz.reports.season import Season
from battleboardz.reports.site.contest_run import ContestRun
from battleboardz.reports.site.own_folder import OwnFolder
from battleboardz.reports.site.replays import ReplayCard, Replays
from battleboardz.reports.site.standings import PublicStandings, public_standings

FRONT_PAGE = "index.html"
MOST_REPLAYS, WORK = 8, 40_000  # for each run; the work is as the report counts it
MOST_MATCHES = 31  # with a replay, from the final back


class PublicRun(NamedTuple):
    """This is all that the site's template gets of a run."""

    game: str
    label: str
    stage: int
    is_latest: bool
    games: int
    headline: str
    standings: PublicStandings
    bracket: ShownBracket | None
    match_links: dict[str, str]
    cards: list[ReplayCard]

    @property
    def page(self) -> str:
        return f"stage-{self.stage}.html"


class Site:
    """A site takes the runs one at a time, and writes its pages once it has them all."""

    def __init__(self, folder: OwnFolder) -> None:
        self.replays = Replays(folder)
        self._folder = folder
        self._runs: list[PublicRun] = []

    def add(self, run: ContestRun) -> None:
        recorded = [played for played in run.counts.examples() if played.recorded]
        best = [] if run.bracket else highlights(recorded, finder(run.scoreboard))
        self._runs.append(
            PublicRun(
                game=run.game,
                label=run.label,
                stage=run.stage,
                is_latest=run.is_latest,
                games=run.scoreboard.games,
                headline=run.bracket.headline() if run.bracket else headline(run.scoreboard),
                standings=public_standings(run.scoreboard),
                bracket=run.bracket,
                match_links=self._match_links(run, recorded),
                cards=list(self.replays.cards(run, best[:MOST_REPLAYS], WORK)),
            )
        )

    def finish(self, season: Season | None) -> None:
        stages = [run for run in self._runs if run.stage]
        latest = sorted(
            (run for run in self._runs if run.is_latest), key=lambda run: not run.bracket
        )
        pages = {run.page: [run] for run in stages if len(self._runs) > 1} | {FRONT_PAGE: latest}
        for name, runs in pages.items():
            page = render(
                "site",
                (),
                stamp="site",
                page=name,
                runs=runs,
                menu=[(run.page, run.label) for run in stages if run.page in pages],
                season=season if name == FRONT_PAGE else None,
                season_chart=season_chart,
            )
            self._folder.write(name, page)
        self._folder.remove_stale()

    def _match_links(self, run: ContestRun, recorded: list[GameResult]) -> dict[str, str]:
        """Writes a game of each match: if there is one, a game that the match's winner won."""
        rounds = run.bracket.rounds if run.bracket else []
        links = {}
        for match in [one for own in rounds[::-1] for one in own if one.games][:MOST_MATCHES]:
            games = [played for played in recorded if set(played.seats) == set(match.bots)]
            if games:
                best = min(games, key=lambda played: _dullness(match, played))
                names = sorted(run.scoreboard.names[bot] for bot in best.seats)
                links["\n".join(names)] = self.replays.write(run, best)
        return links


def _dullness(match: Match, played: GameResult) -> tuple[bool, bool]:
    ranks = played.summary.ranks
    is_won = ranks.count(1) == 1 and played.seats[ranks.index(1)] == match.winner
    return not is_won, bool(played.summary.faults)
