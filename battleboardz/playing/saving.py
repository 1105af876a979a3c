"""Saving a live game as a replay page, or one of its positions as a test."""

import itertools
import re
from pathlib import Path

from battleboardz import rulers
from battleboardz.arena.loading.games import origin_of
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.workers.stepped_game import Person
from battleboardz.core.errors import InputError
from battleboardz.core.events import FullEvent
from battleboardz.core.outcome import Outcome
from battleboardz.core.record import BaseRecord, BotLogLine
from battleboardz.model.entrants import Entrant
from battleboardz.playing.live_game import LiveGame
from battleboardz.playing.story import Help
from battleboardz.reports.position_code import position_code

TEST = '''"""Turn {turn} of a game of {title}, as `bbz play` saved it."""

{imports}


def test_turn_{turn}():
{position}

    answer = decision({arguments})
    action = answer[0] if isinstance(answer, list) else answer
    action = state.parse_action(action) if isinstance(action, str) else action
    assert state.is_legal(action)
    # {advice}
    # assert str(action) {check}
'''


def why_not_saved(live: LiveGame) -> str:
    """Say why nothing may be saved yet, or return ""."""
    if live.story.has_secrets and not live.over:
        return "A saved game shows all that is hidden, so this one can be saved when it is over."
    return ""


def record_of(live: LiveGame) -> BaseRecord:
    """Return the game so far, with its hints and undos among the log lines."""
    from battleboardz.reports.html.replay_notes import UNFINISHED

    plan, (actions, faults, opening) = live.plan, live.so_far()
    view = live.view(plan.people[0])
    if view.outcome is None:
        actions = actions[: len(_events(live))]  # a round's choices are left out until it ends
        faults = [fault for fault in faults if fault.played <= len(actions)]
    lines = [
        BotLogLine(one.played, one.seat, one.words(plan.names[one.seat]))
        if isinstance(one, Help)
        else one
        for one in live.story.entries
        if isinstance(one, Help | BotLogLine)
    ]
    return BaseRecord(
        game=plan.game,
        seed=plan.seed,
        bots=tuple(plan.names),
        actions=list(actions),
        outcome=view.outcome or Outcome((1,) * view.players, (0,) * view.players, UNFINISHED),
        _faults=faults,
        _remarks=lines,
        opening=min(opening, len(actions)),
    )


def save_replay(live: LiveGame) -> Path:
    """Write the replay page to a new file in the working directory."""
    from battleboardz.reports.html import replay_page

    if why_not := why_not_saved(live):
        raise InputError(why_not)
    return _write_new(Path(), "game", ".html", replay_page(record_of(live)))


def save_test(live: LiveGame, turn: int | None = None) -> Path:
    """Write a test of the start of that turn, or of the present position, to a new file.

    It asks the bot that had the turn, or else another of the game's, and lies beside its file.
    """
    if why_not := why_not_saved(live):
        raise InputError(why_not)
    plan, events = live.plan, _events(live)
    now = live.view(plan.people[0])
    if turn is None and events and not _has_next_choice(live):
        turn = events[-1].turn
    played = next((i for i, one in enumerate(events) if turn and one.turn >= turn), len(events))
    event = events[played] if played < len(events) else None
    if event is None and ((turn or 0) > now.turn or not _has_next_choice(live)):
        raise InputError(f"The game has no position in turn {turn}: give an earlier turn.")
    if any(fault.played < played for fault in live.so_far().faults):
        raise InputError("A position after a forfeit cannot be set up from its actions.")
    origin = origin_of(plan.game)
    named = f"{Path(shown(origin.file)).as_posix()}::{origin.member}" if origin.file else ""
    position = position_code(plan.game, plan.seed, [one.action for one in events[:played]], named)
    if not position:
        raise InputError("This game's actions cannot be read from their texts: write parse_action.")
    entrant = _tested_bot(live, event.seat if event else now.to_move)
    file = Path(entrant.origin.file) if entrant and entrant.origin.file else None
    turn = event.turn if event else now.turn
    text = TEST.format(
        turn=turn,
        title=re.sub(r'["\\]', "", plan.game.title),
        imports=_imports(live, entrant),
        position="\n".join(f"    {line}" for line in position.splitlines()),
        arguments=_arguments(entrant),
        advice="The game went on with this action. Keep it with ==, or rule it out with !=:"
        if event
        else "Say what it should play:",
        check=f"== {str(event.action) if event else '...'!r}",
    )
    return _write_new(file.parent if file else Path(), f"test_turn_{turn}", ".py", text)


def _events(live: LiveGame) -> list[FullEvent]:
    return [entry for entry in live.story.entries if isinstance(entry, FullEvent)]


def _has_next_choice(live: LiveGame) -> bool:
    """Whether a choice follows the last action: in mid-game, or where a forfeit ended it."""
    actions, faults, _ = live.so_far()
    return not live.over or any(fault.played == len(actions) for fault in faults)


def _tested_bot(live: LiveGame, seat: int) -> Entrant | None:
    """Return a bot that a test can import, the user's own before ours. No sandboxed one will do."""
    players = live.plan.players
    entrants = [one.entrant for one in (players[seat], *players) if not isinstance(one, Person)]
    usable = [
        one
        for one in entrants
        if one.reloadable and one.origin.sandbox is None
        if one.origin.is_builtin or _is_plain_module(one.origin.file)
    ]
    return min(usable, key=lambda one: one.origin.is_builtin, default=None)


def _is_plain_module(file: str) -> bool:
    """Whether it is a module of the project's, and not one unpacked from a submission."""
    path = Path(file)
    return path.suffix == ".py" and path.stem.isidentifier() and path.is_relative_to(Path.cwd())


def _imports(live: LiveGame, entrant: Entrant | None) -> str:
    ours = "import battleboardz as bbz\n{}from battleboardz.testing import decision"
    if entrant is not None and entrant.origin.file:
        module = Path(entrant.origin.file).stem
        return f"from {module} import {entrant.origin.member}\n\n{ours.format('')}"
    name = entrant.origin.member if entrant else "Random"
    is_general = name in rulers.__all__
    package = "battleboardz.rulers" + ("" if is_general else f".{live.plan.game.id}")
    return ours.format(f"from {package} import {name}\n")


def _arguments(entrant: Entrant | None) -> str:
    if entrant is None:
        return "Random, state"
    params = [f"{name}={value!r}" for name, value in entrant.params.items()]
    return ", ".join([entrant.origin.member, "state", *params])


def _write_new(folder: Path, stem: str, suffix: str, text: str) -> Path:
    """Write a file under the first name that is free, so that nothing is ever overwritten."""
    for number in itertools.count(1):
        path = folder / f"{stem}{f'_{number}' if number > 1 else ''}{suffix}"
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"Cannot write {shown(path)}: {error.strerror}.") from None
        break
    return Path(shown(path))
