"""The settings of each command that plays games. Every flag is declared here, and only here."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from msgspec import structs

from battleboardz.core.checks import wrong_value
from battleboardz.core.errors import InputError
from battleboardz.core.files import tidy_keys
from battleboardz.core.game import Game
from battleboardz.games import DEFAULT
from battleboardz.model.bot import Bot, as_bot
from battleboardz.model.entrants import Origin
from battleboardz.model.flags import (
    Settings,
    anything,
    as_anchor,
    between,
    flag,
    one_of,
    seconds,
    switch,
    text,
    whole,
)
from battleboardz.model.match_config import Limits, MatchConfig
from battleboardz.model.toml_values import pairs

MOST_SEED = 10**15 - 1
MOST_WORKERS = 1024
MOST_OPENING = 10_000
LONGEST_LABEL = 60
SETUP_TIME = 30.0
ELO0, ELO1 = 0.0, 20.0
CHECK_GAMES = 20
TRIALS = {"tpe": 50, "spsa": 500}

_count = whole(1, 10**12)


def _bank(name: str, given: Any) -> float:
    if str(given).strip().lower() in ("0", "0.0", "none"):
        return 0.0
    return seconds(name, given)


def _label(name: str, given: Any) -> str:
    """A stage's name. It has no `~`, which marks a run that a later one has replaced."""
    label = text(name, str(given) if type(given) is int else given).strip()
    if len(label) > LONGEST_LABEL or "~" in label or not label.isprintable():
        raise wrong_value(name, f"one line of up to {LONGEST_LABEL} characters, without ~", given)
    return label


def _bots(name: str, given: Any) -> list[Bot]:
    many = isinstance(given, Iterable) and not isinstance(given, str | dict)
    return [as_bot(bot) for bot in (given if many else [given])]


def _game_options(name: str, given: Any) -> dict[str, Any]:
    """A game's options, from a table or from `KEY=VALUE` texts."""
    if isinstance(given, Mapping):
        return tidy_keys(dict(given), name)
    options: dict[str, Any] = {}
    for pair in given if isinstance(given, list | tuple) else [given]:
        if not isinstance(pair, str) or "=" not in pair:
            raise wrong_value(name, "KEY=VALUE", pair)
        options |= tidy_keys(pairs([pair]), name)
    return options


def _strict() -> Any:
    return switch("An illegal entry in a list forfeits, instead of being skipped.")


def _name_by() -> Any:
    about = "What bots are named after. With folder, a folder or zip of submissions is a class."
    return flag("class", one_of("class", "file", "folder"), "class|file|folder", about)


def _entry() -> Any:
    about = "The one file of each submission that is run."
    return flag(None, text, "FILE", about, unset="each that defines a ruler")


def _names() -> Any:
    return flag(None, text, "FILE.csv", "The names to show for a class: folder,name.")


def _fail_on_forfeit() -> Any:
    return switch("Exit with 1 if a bot forfeits or does not load.")


class GameChoice(Settings):
    """The setting of a command that only needs to know which game is meant."""

    game: Any = flag(
        DEFAULT, anything, "GAME", "An id from `bbz list`, or your own game's .py file."
    )


class GameSettings(GameChoice):
    """The settings that every command needs to play a game."""

    bots: list[Bot] = flag((), _bots)
    set: dict[str, Any] = flag(
        {}, _game_options, "KEY=VALUE", "An option of the game; may be repeated.", repeats=True
    )
    players: int | None = flag(None, whole(1, 1000), "N", "The number of seats.", unset="2")
    seed: int = flag(0, whole(0, MOST_SEED), "N", "The seed that all else follows from.")
    move_time: float | None = flag(
        1.0, seconds, "SECONDS", "CPU time for a bot's turn, or none.", liftable=True
    )
    time_bank: float = flag(
        0.0, _bank, "SECONDS", "For each bot and game, drawn on when a turn overruns."
    )
    opening: int = flag(0, whole(0, MOST_OPENING), "N", "Begin each seed with N random actions.")

    def game_options(self) -> dict[str, Any]:
        return self.set | ({} if self.players is None else {"players": self.players})


class PlaySettings(GameSettings):
    """The settings of one game in this process. `bots` has a bot for each seat."""

    strict: bool = _strict()

    def match_config(self, game: Game, origin: Origin) -> MatchConfig:
        limits = Limits(self.move_time, SETUP_TIME, None, self.time_bank)
        return MatchConfig(origin, game.id, game.options, limits, self.strict, opening=self.opening)


class WorkerSettings(GameSettings):
    """The settings of a command that plays in worker processes, under limits."""

    setup_time: float | None = flag(
        SETUP_TIME, seconds, "SECONDS", "For import, __init__ and start, or none.", liftable=True
    )
    memory: int | None = flag(
        2048, whole(64, 2**24), "MB", "For each worker or isolated bot.", liftable=True
    )
    sandbox: bool = switch("Isolate each bot in a sandbox, for bots that you do not trust.")
    quiet: bool = switch("Show no progress.")

    def match_config(self, game: Game, origin: Origin) -> MatchConfig:
        limits = Limits(self.move_time, self.setup_time, self.memory, self.time_bank)
        config = MatchConfig(origin, game.id, game.options, limits, opening=self.opening)
        return structs.replace(config, isolate=self.sandbox, sandbox=self.sandbox)


class CheckSettings(WorkerSettings):
    """The settings of `bbz check`. `bots` is the one bot, or the class, to check."""

    game: Any = flag(
        None, anything, "GAME", "An id or a .py file.", unset="the game that the bot names"
    )
    against: list[Bot] = flag(
        (), _bots, "BOT", "An opponent; may be repeated.", unset="Greedy, Random", repeats=True
    )
    games: int | None = flag(
        None, whole(1, 10_000), "N", "Games to play.", unset=f"{CHECK_GAMES}, fewer for a slow bot"
    )
    only: int | None = flag(None, whole(1, 10_000), "N", "Play only game N of the check.")
    profile: bool = switch("Show where the bot's time goes.")
    name_by: str = _name_by()
    entry: str | None = _entry()
    names: str | None = _names()


class RunSettings(WorkerSettings):
    """The settings of a command whose games are stored and reused."""

    kind: ClassVar[str]
    """The command's name, which the store keeps with the run."""

    workers: int | None = flag(
        None, whole(1, MOST_WORKERS), "N", "Worker processes.", unset="the usable cores"
    )
    out: str | None = flag(None, text, "DIR", "The output folder, whose stored games are reused.")
    fresh: bool = switch("Play every game again.")
    record: str = flag("some", one_of("some", "all"), "some|all", "Which games' actions are kept.")
    isolate: bool = switch("Give each bot a process of its own.")
    cluster: str | None = flag(None, text, "ADDRESS", "Play on the workers of this Dask scheduler.")
    strict: bool = _strict()
    json: bool = switch("Print the result as JSON.")
    rank_by: str | None = flag(
        None,
        one_of("score", "outcome"),
        "score|outcome",
        "Judge bots by their mean score, or by who wins.",
        unset="as the game says",
    )

    def ranking(self, game: Game) -> str:
        """What this run ranks bots by: `score` or `outcome`."""
        if self.rank_by == "outcome" and len(game._bbz_sides()) == 1:
            side = "team" if game._bbz_teams else "player"
            raise InputError(f"Nobody wins a game for one {side}: leave out --rank-by outcome.")
        return self.rank_by or game._bbz_rank_by()

    def match_config(self, game: Game, origin: Origin) -> MatchConfig:
        config = super().match_config(game, origin)
        return structs.replace(config, strict=self.strict, isolate=self.isolate or self.sandbox)


class TournamentSettings(RunSettings):
    """The settings of `bbz tournament`, which are also the keys of its TOML file."""

    kind = "tournament"

    games: int | None = flag(
        None, _count, "N", "Games for each pairing or table.", unset="200, fewer for long games"
    )
    format: str = flag(
        "round-robin",
        one_of("round-robin", "gauntlet", "ladder", "knockout"),
        "FORMAT",
        "round-robin, gauntlet (the first bot against the rest), ladder or knockout.",
    )
    budget: int | None = flag(
        None,
        _count,
        "N",
        "A ladder's games, spent where the order is in doubt.",
        unset="half a round robin",
    )
    top: int | None = flag(
        None, whole(2, 10**6), "N", "A knockout takes only the best N.", unset="all"
    )
    label: str | None = flag(
        None, _label, "TEXT", "Keep this run for good, as a stage of a season."
    )
    anchor: tuple[str, float] | None = flag(
        None, as_anchor, "BOT=ELO", "Fix one bot's rating.", unset="the mean is 1500"
    )
    name_by: str = _name_by()
    entry: str | None = _entry()
    names: str | None = _names()
    each: list[Bot] = flag(
        (),
        _bots,
        "BOT",
        'Enter it for each file that matches, as in "bot.py:path=models/*.zip"; may be repeated.',
        repeats=True,
    )
    fail_on_forfeit: bool = _fail_on_forfeit()


class PairedSettings(RunSettings):
    """The settings of a command that measures one bot against another, seed by seed."""

    no_luck: bool = switch("Go by plain scores, without taking the dice's luck out.")

    def match_config(self, game: Game, origin: Origin) -> MatchConfig:
        from battleboardz.core.judges import judge_version
        from battleboardz.core.observed import can_search

        is_wanted = not self.no_luck and game._bbz_luck_pays and self.ranking(game) == "outcome"
        judge = judge_version(game) if is_wanted and can_search(game) else ""
        return structs.replace(super().match_config(game, origin), judge=judge)


class CompareSettings(PairedSettings):
    """The settings of `bbz compare`. `bots` is the new bot and the old one."""

    kind = "compare"

    against: list[Bot] = flag(
        (),
        _bots,
        "BOT...",
        "Let both meet these opponents, instead of each other.",
        takes_rest=True,
    )
    not_worse: float | None = flag(
        None,
        between(0, math.inf),
        "ELO",
        "Pass unless NEW is weaker: test -ELO against 0, for CI. By score, it is in points.",
    )
    margin: float | None = flag(
        None,
        between(0, math.inf),
        "POINTS",
        "By score, the gain a game that should pass.",
        unset="a tenth of the scores' spread",
    )
    elo0: float | None = flag(
        None, between(-1000, 1000), "ELO", "The lead that should fail.", unset=f"{ELO0:g}"
    )
    elo1: float | None = flag(
        None, between(-1000, 1000), "ELO", "The lead that should pass.", unset=f"{ELO1:g}"
    )
    alpha: float = flag(0.05, between(0, 0.5), "RATE", "How often a lead of elo0 may pass.")
    beta: float = flag(0.05, between(0, 0.5), "RATE", "How often a lead of elo1 may fail.")
    max_games: int = flag(20_000, _count, "N", "Where to stop undecided.")
    fail_on_forfeit: bool = _fail_on_forfeit()

    def hypotheses(self) -> tuple[float, float]:
        """The two leads, in Elo, that the test decides between."""
        if self.margin is not None:
            raise InputError("--margin is in points of score: add --rank-by score, or give --elo1.")
        if self.not_worse is not None:
            between(0, 1000)("not-worse", self.not_worse)
            if (self.elo0, self.elo1) != (None, None):
                raise InputError("Give --not-worse, or --elo0 and --elo1, but not both.")
            return -self.not_worse, 0.0
        elo0, elo1 = self.elo0 or ELO0, ELO1 if self.elo1 is None else self.elo1
        if elo0 >= elo1:
            raise InputError(f"elo0 ({elo0:g}) must be below elo1 ({elo1:g}).")
        return elo0, elo1

    def check_hypotheses(self, by_score: bool) -> None:
        """Refuse flags that contradict each other, or are in the wrong units."""
        if not by_score:
            self.hypotheses()
        elif (self.elo0, self.elo1) != (None, None):
            raise InputError(
                "Bots are compared by score here: give --margin, not --elo0 or --elo1."
            )
        elif self.margin is not None and self.not_worse is not None:
            raise InputError("Give --margin or --not-worse, but not both.")


class TuneSettings(PairedSettings):
    """The settings of `bbz tune`. `bots` is the one bot to tune."""

    kind = "tune"

    param: Any = flag(
        (),
        anything,
        "NAME=VALUES",
        "Such as 0.0..2.0, 1..4 (whole), 0.01..10.0:log or rush,turtle; may be repeated.",
        repeats=True,
    )
    against: list[Bot] = flag(
        (), _bots, "BOT...", "The opponents.", unset="BOT, untuned", takes_rest=True
    )
    method: str = flag("tpe", one_of(*TRIALS), "METHOD", "tpe, or spsa for many numbers at once.")
    trials: int | None = flag(
        None,
        whole(1, 1500),
        "N",
        "How many sets of parameters to try.",
        unset="{tpe}; spsa: {spsa}".format(**TRIALS),
    )
    games: int | None = flag(
        None, _count, "N", "The most for one trial.", unset="200, fewer for long games; spsa: 40"
    )
    final_games: int | None = flag(
        None, _count, "N", "To measure the winner.", unset="5 times --games; spsa: 25 times"
    )

    def most_trials(self) -> int:
        return self.trials or TRIALS[self.method]
