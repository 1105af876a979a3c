"""Planning a game that goes on from one turn of a stored game."""

from collections.abc import Collection
from dataclasses import replace

from battleboardz.api.stored_run import find_game_in
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.workers.stepped_game import GameSoFar
from battleboardz.core.errors import InputError
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import retire
from battleboardz.model.bot import Bot
from battleboardz.model.play_command import PlayCommandSettings
from battleboardz.playing.plan import HUMAN, GamePlan, config_of, find_coach, find_players

FROM_THE_STORE = ("game", "set", "players", "seed", "opening", "first")
LIMITS = ("move_time", "setup_time", "memory", "time_bank")


def taken_over(
    settings: PlayCommandSettings, given: Collection[str], folder: str, game_id: str
) -> GamePlan:
    """The BOTs take the seats in order from the one that is to move, and the others keep theirs.

    The run's limits hold, but for those among the flags `given`.
    """
    for name in FROM_THE_STORE:
        if name in given:
            raise InputError(f"--from takes the game as it was stored: leave out --{name}.")
    stored, played = find_game_in(folder, game_id)
    record, replayer = stored.record(played), stored.replayer
    game, config = record.game, replayer.config
    so_far, mover = _until(record, settings.turn or 1)
    settings = settings.replace(
        sandbox=settings.sandbox or config.sandbox,
        strict=settings.strict or config.strict,
        **{name: getattr(config.limits, name) for name in LIMITS if name not in given},
    )
    bots = settings.bots or [Bot(HUMAN)]
    if len(bots) > game.players:
        raise InputError(f"The game has {game.players} seats, but {len(bots)} bots were given.")
    newcomers = find_players(settings, game, bots)
    by_seat = {(mover + place) % game.players: one for place, one in enumerate(newcomers)}
    for seat, index in enumerate(played.by_seat().seats):
        if seat in by_seat:
            continue
        try:
            entrant = replayer.entrant(index)
        except InputError as error:
            advice = f"Name a BOT for each seat, from seat {mover} on, after `human`."
            raise InputError(f"{error} {advice}") from None
        if settings.sandbox and not config.sandbox and not entrant.origin.is_builtin:
            raise InputError(
                f"That run had no sandbox, so its {entrant.name} would get none. "
                "To sandbox it, name its file as a BOT after `human`."
            )
        by_seat[seat] = LoadedBot(entrant, game)
    players = [by_seat[seat] for seat in range(game.players)]
    plan = GamePlan(game, config_of(settings, game), record.seed, players, so_far=so_far)
    if not plan.people:
        raise InputError("--from needs a `human`. To ask a bot, use bbz replay --turn N --ask BOT.")
    return replace(plan, coach=find_coach(settings, game))


def _until(record: BaseRecord, turn: int) -> tuple[GameSoFar, int]:
    """Return the game up to the first choice in that turn or later, and the seat that has it.

    A forfeit at that very point is left out, so that a person can play what the bot could not.
    """
    state, last, out = record.game.new(record.seed), 0, list[int]()
    for played in range(len(record.actions) + 1):
        if state.outcome is None and state.to_move not in out:
            last = state.turn
            if last >= turn:
                faults = [fault for fault in record._faults if fault.played < played]
                opening = min(record.opening, played)
                return GameSoFar(record.actions[:played], faults, opening), state.to_move
        for fault in record._faults:
            if fault.played == played:
                retire(state, fault.seat, out)
        if played < len(record.actions):
            state.apply(record.actions[played])
    raise InputError(f"That game has no choice in turn {turn:,}: give a --turn up to {last:,}.")
