"""The flags of `bbz analyse`, which `bbz replay --ask` takes in part."""

from typing import Any

from battleboardz.model.bot import Bot, as_bot
from battleboardz.model.flags import Settings, flag, seconds, switch, whole
from battleboardz.model.settings import MOST_WORKERS

AS_THE_RUN = ""


class AnalyseSettings(Settings):
    """The settings of `bbz analyse`. The game and the other limits are the stored run's."""

    coach: Bot | None = flag(
        None, lambda name, given: as_bot(given), "BOT", "Who is asked.", unset="Champion, or MCTS"
    )
    games: int | None = flag(
        None, whole(1, 10**6), "N", "Games to go over.", unset="8 to 200, fewer for long games"
    )
    move_time: Any = flag(
        AS_THE_RUN,
        seconds,
        "SECONDS",
        "CPU time for the coach's turn, or none.",
        unset="the run's; 60 if built in",
        liftable=True,
    )
    workers: int | None = flag(
        None, whole(1, MOST_WORKERS), "N", "Worker processes.", unset="the usable cores"
    )
    fresh: bool = switch("Ask the coach again about every game.")
    isolate: bool = switch("Give the coach a process of its own.")
    sandbox: bool = switch("Run bots only in a sandbox, even if the run did not.")
    json: bool = switch("Print the result as JSON.")
    quiet: bool = switch("Show no progress.")
