"""Crashes, illegal and skipped actions, and slow turns."""

import linecache
import re
from collections.abc import Iterator, Sequence

from battleboardz.api.check.findings import Finding, duration
from battleboardz.api.check.games import FATAL, CheckGame, CheckSeries
from battleboardz.api.check.reproduction import ReproCommands
from battleboardz.arena.loading.import_scope import is_users_code
from battleboardz.arena.loading.importer import shown
from battleboardz.reports.count_words import some

MOST_CAUSES = 4
MOST_FRAMES = 6
SLOWEST_SHOWN = 3
NEAR_THE_LIMIT = 0.5
FRAME = re.compile(r'File "([^"]+)", line (\d+) in (\S+)')
EXITS = re.compile("raised (SystemExit|KeyboardInterrupt)")
PLACE = re.compile(r'File ".+", line \d+')


def forfeits(
    games: Sequence[CheckGame], series: CheckSeries, commands: ReproCommands
) -> Iterator[Finding]:
    """One finding for each cause, with the first game that it spoiled."""
    causes: dict[object, list[CheckGame]] = {}
    for played in games:
        if played.fault is not None:
            # One line of code is one cause, whatever values its message holds.
            key = PLACE.findall(played.notes.trace)[-1:] or [re.sub(r"\d+", "", played.fault.cause)]
            causes.setdefault(key[0], []).append(played)
    for alike in sorted(causes.values(), key=len, reverse=True)[:MOST_CAUSES]:
        first, fault = alike[0], alike[0].fault
        assert fault is not None
        details = [f"Game {first.number}, turn {fault.turn}: {fault.cause}"]
        details.append(_stack(first.output) if fault.kind in FATAL else first.notes.trace)
        if first is games[0] or _fails_alone(first, series):
            ends_play = fault.kind in FATAL or EXITS.search(fault.cause)
            again = commands.check(only=first.number) if ends_play else commands.play(first)
        else:
            details.append("That game does not fail so when it is played alone.")
            again = commands.check(games=first.number)
        headline = f"It forfeits {len(alike):,} of {some(len(games), 'game')}"
        yield Finding("FAIL", headline, "\n".join(filter(None, details)), again)
    if (rest := len(causes) - MOST_CAUSES) > 0:
        yield Finding("note", f"It forfeits for {some(rest, 'rarer cause')} too")
    warned = next((played for played in games if played.notes.warnings), None)
    if warned is not None:
        warning = f"Game {warned.number}: {warned.notes.warnings[0]}"
        yield Finding(
            "FAIL", "It has a fault that costs no game", warning, commands.check(only=warned.number)
        )
    elif not causes:
        yield Finding("ok", "No crash, and no illegal action")


def _fails_alone(played: CheckGame, series: CheckSeries) -> bool:
    fault = series.alone(played.number).fault
    return fault is not None and played.fault is not None and fault.kind == played.fault.kind


def _stack(output: str) -> str:
    """The bot's own frames in the last stack that its process wrote, innermost last."""
    frames = FRAME.findall(output.rpartition("most recent call first")[2])
    lines = []
    for file, line, function in reversed(
        [one for one in frames if is_users_code(one[0])][:MOST_FRAMES]
    ):
        code = linecache.getline(file, int(line)).strip()
        lines.append(f'  File "{shown(file)}", line {line}, in {function}\n    {code}')
    return "\n".join(["It was here:", *lines]) if lines else ""


def skips(games: Sequence[CheckGame], series: CheckSeries, commands: ReproCommands) -> Finding:
    """Whether the bot's lists hold illegal entries. --strict knows which the dice spoiled."""
    skipping = {one.number: one for one in games if one.own_total(one.summary.skipped)}
    if not skipping:
        return Finding("ok", "No skipped action")
    count = sum(played.own_total(played.summary.skipped) for played in games)
    headline = f"It has {some(count, 'action')} skipped, in {some(len(skipping), 'game')}"
    with series.worker(strict=True) as worker:
        for strict in worker.play_all(skipping, "strictly"):
            fault, lenient = strict.fault, skipping[strict.number]
            if fault is not None and fault.kind == "illegal" and fault != lenient.fault:
                details = f"Game {strict.number}, turn {fault.turn}: {fault.cause}"
                return Finding("FAIL", headline, details, commands.play(strict, strict=True))
    first = next(iter(skipping.values()))
    details = f"Game {first.number}, {first.notes.first_skip}\nNone would forfeit under --strict."
    return Finding("note", headline, details, commands.check(only=first.number))


def speed(games: Sequence[CheckGame], commands: ReproCommands) -> Iterator[Finding]:
    """The bot's slowest turns beside the limit, unless they could not be timed."""
    slowest = sorted(games, key=lambda played: -played.notes.slowest_ns)[:SLOWEST_SHOWN]
    decisions = sum(played.own_total(played.summary.played) for played in games)
    limit, worst = commands.subject.config.limits.move_time, slowest[0].notes.slowest_ns / 1e9
    late = [played for played in games if played.fault and played.fault.kind == "time"]
    if not decisions or (late and limit is not None and worst < limit):
        return  # the turn in which it was stopped was never timed
    thinking = sum(played.own_total(played.summary.thinking_ns) for played in games) / 1e9
    details = [
        f"Game {played.number}, turn {played.notes.slowest_turn}: "
        + duration(played.notes.slowest_ns / 1e9)
        for played in slowest
        if played.notes.slowest_ns
    ]
    details.append(f"The mean of its {some(decisions, 'action')}: {duration(thinking / decisions)}")
    headline, near = f"Its slowest turn takes {duration(worst)}", False
    if limit is not None:
        share, near = worst / limit, worst > NEAR_THE_LIMIT * limit
        headline += f", {f'{share:.0%}' if share >= 0.01 else 'under 1%'} of the {limit:g} s limit"
        if near and not late:
            details.append("On a slower machine it could forfeit.")
    profiled = {} if commands.subject.entrants[0].origin.is_program else {"profile": True}
    again = commands.check(only=slowest[0].number, **profiled)
    yield Finding("note" if near else "ok", headline, "\n".join(details), again)
