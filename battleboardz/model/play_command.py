"""The settings of `bbz play`, which has people and a browser where `bbz.play` has only bots."""

from msgspec import structs

from battleboardz.core.game import Game
from battleboardz.model.entrants import Origin
from battleboardz.model.flags import flag, switch, text, whole
from battleboardz.model.match_config import MatchConfig
from battleboardz.model.settings import WorkerSettings, _strict


class PlayCommandSettings(WorkerSettings):
    """The settings of one game in which people may sit. `bots` has BOTs, and `human` for them."""

    browser: bool = switch("Play in a browser, with each bot in a process of its own.")
    port: int | None = flag(None, whole(0, 65535), "N", "The browser's port.", unset="a free one")
    first: str | None = flag(None, text, "NAME|random", "Who starts.", unset="the first BOT")
    coach: str | None = flag(None, text, "BOT", "Who gives hints.", unset="Champion, or MCTS")
    turn: int | None = flag(
        None, whole(1, 10**9), "N", "With --from, the turn at which to take over.", unset="1"
    )
    isolate: bool = switch("Give each bot a process of its own, and enforce the limits.")
    strict: bool = _strict()
    quiet: bool = switch("")  # one game has no progress bar, so the command has no such flag

    @property
    def isolates(self) -> bool:
        """Whether bots run in other processes."""
        return self.browser or self.isolate or self.sandbox

    def match_config(self, game: Game, origin: Origin) -> MatchConfig:
        config = super().match_config(game, origin)
        limits = config.limits if self.isolates else structs.replace(config.limits, memory=None)
        return structs.replace(config, limits=limits, strict=self.strict, isolate=self.isolates)
