"""Whether the same seed gives the same game, and if not, why."""

from collections.abc import Sequence
from itertools import zip_longest

from battleboardz.api.check.findings import Finding
from battleboardz.api.check.games import CheckGame, CheckSeries
from battleboardz.api.check.reproduction import ReproCommands
from battleboardz.reports.count_words import some

CLOCK = (
    "It is not repeatable: it searches by the clock",
    "Count iterations, nodes or depth instead, so that every machine gives the same games.",
)
CHANCE = (
    "It is not repeatable, even in a new process",
    "Look for a search that stops by the clock, chance that is not from self.rng, id(),\n"
    "a set of objects, or a file that it writes.",
)
MEMORY = (
    "It is not repeatable: it keeps data from one game to the next",
    "Whatever it changes on its class, in its module or in a file belongs on self.",
)


def finding(
    games: Sequence[CheckGame], series: CheckSeries, commands: ReproCommands
) -> Finding | None:
    """Whether the bot repeats its games, which a new process plays in the opposite order.

    Each game then has another past. A difference that two new processes also show
    is not from that past.
    """
    whole = {played.number: played for played in games if not _cut_short(played)}
    repeated, effort_varies = 0, False
    # With one game, its other past is that very game.
    numbers = list(reversed(whole)) * (2 if len(whole) == 1 else 1)
    with series.worker() as worker:
        for again in worker.play_all(numbers, "again"):
            first = whole[again.number]
            if _cut_short(again):
                continue
            repeated += 1
            if not first.same_play(again):
                some_games = {"games": games[-1].number} if games[1:] else {"only": first.number}
                replay = commands.check(**some_games)
                found = _in_new_processes([first, again], series, commands)
                return found or _differs(MEMORY, first, again, commands, replay)
            if first.notes.effort != again.notes.effort and not effort_varies:
                effort_varies = True  # harmless if a cache is the cause
                if found := _in_new_processes([first, again], series, commands):
                    return found
    for played in games:
        if played.notes.read_clock and played.fault and played.fault.kind == "time":
            details = f"Game {played.number}: it read the clock, and ran out of time.\n{CLOCK[1]}"
            return Finding("FAIL", CLOCK[0], details, commands.check(only=played.number))
    if not repeated:
        return None
    headline = f"Repeatable: {some(min(repeated, len(whole)), 'game')} came out the same again"
    if any(played.notes.read_clock for played in games):
        return Finding("note", headline, "It reads the clock, so a slower machine might differ.")
    return Finding("ok", headline)


def _cut_short(played: CheckGame) -> bool:
    return played.summary.lost_to_a_limit()


def _in_new_processes(
    pair: list[CheckGame], series: CheckSeries, commands: ReproCommands
) -> Finding | None:
    one, other = (played if played.fresh else series.alone(played.number) for played in pair)
    alike = one.same_play(other) and one.notes.effort == other.notes.effort
    if alike or _cut_short(one) or _cut_short(other):
        return None
    cause = CLOCK if one.notes.read_clock or one.same_play(other) else CHANCE
    return _differs(cause, one, other, commands, commands.check(only=one.number))


def _differs(
    cause: tuple[str, str], one: CheckGame, other: CheckGame, commands: ReproCommands, again: str
) -> Finding:
    headline, advice = cause
    pairs = enumerate(zip_longest(one.actions, other.actions, fillvalue="a forfeit"))
    step, choices = next(((n, pair) for n, pair in pairs if pair[0] != pair[1]), (0, None))
    if choices is None:
        alike = "it played alike, but searched further one time than the other"
        where = f"Game {one.number}: {alike if one.same_play(other) else 'it ended differently'}."
    else:
        state = one.state_after(step, commands.subject.game)
        where = f"Game {one.number}, turn {state.turn}: first [{choices[0]}], then [{choices[1]}]."
        if state.to_move not in one.own_seats and not (one.fault or other.fault):
            opponent = commands.subject.entrants[one.seats[state.to_move]].name
            return Finding("note", f"Its opponent, {opponent}, is not repeatable", where, again)
    return Finding("FAIL", headline, f"{where}\n{advice}", again)
