"""People play a live game at the terminal's prompt."""

import contextlib
import sys
from typing import Any

import click

from battleboardz.cli import display
from battleboardz.core.errors import IllegalAction, InputError, escaped
from battleboardz.core.state import State
from battleboardz.games.controls import Controls, controls_of, percent
from battleboardz.playing import saving, typed
from battleboardz.playing.live_game import LiveGame
from battleboardz.playing.plan import HUMAN
from battleboardz.playing.story import Passage

MOST_SHOWN = 60
COMMANDS = ("hint", "undo", "chances", "random", "save replay", "save test", "help", "quit")
HELP = (
    "Type an action, or: ? to list them, ? TEXT to list those with that text, hint, undo, "
    "chances, random, save replay, save test [TURN], quit."
)


class Terminal:
    """A terminal asks each person in turn, and prints only what that person's seat may see."""

    def __init__(self, live: LiveGame) -> None:
        self._live = live
        self._viewer = live.plan.people[0]
        self._is_interactive = sys.stdin is not None and sys.stdin.isatty()
        self._uncovered: int | None = None
        self._read = dict.fromkeys(live.plan.people, 0)  # how far each has read the story
        self._printed: set[tuple[int, Passage]] = set()
        self._completions: list[str] = []

    def play(self) -> None:
        """Play to the end. At a real terminal, the end can still be undone or saved."""
        live, plan = self._live, self._live.plan
        if self._is_interactive:
            self._edit_lines()
        seats = [
            f"{'You are' if len(plan.people) == 1 else f'{plan.names[seat]} is'} in seat {seat}."
            for seat in plan.people
        ]
        click.echo(" ".join([*seats, HELP]))
        while True:
            while not live.over:
                if live.mover is None:
                    live.advance()
                else:
                    self._ask(live.mover)
                if live.mover in (None, self._viewer) or not live.needs_cover:
                    self._tell()
            self._tell()
            if live.story.has_secrets:
                self._tell_logs()
            click.echo(f"\n{live.view(self._viewer)}\n")
            if not self._goes_on():
                return

    def _ask(self, seat: int) -> None:
        """Prompt until the game has changed."""
        live = self._live
        if live.needs_cover and self._is_interactive and self._uncovered != seat:
            self._cover(seat)
        self._viewer = seat
        self._tell()
        view, name = live.view(seat), live.plan.names[seat]
        click.echo(f"\n{view}")
        prompt = f"Seat {seat}> " if name.partition("#")[0] == HUMAN else f"{name}> "
        while True:
            try:
                if self._obey(_input(prompt, "quit"), view):
                    return
            except InputError as error:
                click.echo(escaped(str(error)))

    def _obey(self, text: str, view: State) -> bool:
        """Do what was typed, and say whether the game has changed."""
        live, word = self._live, text.lower()
        if word in ("quit", "exit"):
            live.resign()
        elif word == "random":
            live.play(view.random_action())
        elif word == "help" or not text or text.startswith("?"):
            click.echo(HELP if word == "help" else listing(view, text[1:]))
            return False
        else:
            try:  # a game may have an action named like one of the commands
                action = typed.legal_action(view, text)
            except IllegalAction as error:
                if not word.startswith(COMMANDS):
                    raise typed.corrected(view, text, error) from None
                return self._command(word, view)
            live.play(action)
        return True

    def _command(self, word: str, view: State) -> bool:
        live = self._live
        match word.split():
            case ["undo"]:
                self._undo()
                return True
            case ["hint"]:
                hint, controls = live.hint(), controls_of(view.game)(view)
                first, *rest = hint.actions
                texts = "; ".join([_entry(controls, first), *map(str, rest)])
                click.echo(escaped(f"{hint.coach} would play: {texts}"))
            case ["chances"]:
                chances = zip(live.plan.names, live.win_chances(self._viewer), strict=True)
                click.echo(", ".join(f"{name} {percent(chance)}" for name, chance in chances))
            case ["save", "replay"]:
                click.echo(f"Replay: {saving.save_replay(live)}")
            case ["save", "test", *turn] if len(turn) < 2 and all(map(_is_turn, turn)):
                path = saving.save_test(live, int(turn[0]) if turn else None)
                click.echo(f"Run it with: python -m pytest {path}")
            case _:
                click.echo(HELP)
        return False

    def _undo(self) -> None:
        self._live.undo()
        last = len(self._live.story.entries) - 1  # which tells of this undo
        self._read = {seat: min(read, last) for seat, read in self._read.items()}
        self._printed = {one for one in self._printed if one[0] < last}

    def _goes_on(self) -> bool:
        """Offer to save a game that is over, and say whether its end was undone."""
        while self._is_interactive:
            prompt = "The game is over. undo, save replay, save test TURN, or Enter to leave> "
            if (word := _input(prompt, "").lower()) in ("", "quit", "exit"):
                break
            try:
                if self._command(word, self._live.view(self._viewer)):
                    return True
            except InputError as error:
                click.echo(escaped(str(error)))
        return False

    def _cover(self, seat: int) -> None:
        """Clear the screen and what has scrolled off it, until that person is at the keyboard."""
        name = self._live.plan.names[seat]
        if self._uncovered is not None:
            self._tell()
            _input(f"Press Enter to hide your screen from {name}. ", "")
            click.clear()
            click.echo("\x1b[3J", nl=False)
        _input(f"{name}, press Enter when only you are looking. ", "")
        if (readline := sys.modules.get("readline")) is not None:
            readline.clear_history()  # it holds the last person's secret actions
        self._uncovered, self._printed = seat, set()

    def _tell(self) -> None:
        """Print what the viewer has not read, unless it is on the screen from another's turn."""
        live, entries = self._live, self._live.story.entries.copy()
        for index in range(self._read[self._viewer], len(entries)):
            for passage in live.story.passages(entries[index], self._viewer, live.over):
                if (index, passage) not in self._printed:
                    self._printed.add((index, passage))
                    self._print(passage)
        self._read[self._viewer] = len(entries)

    def _tell_logs(self) -> None:
        """Print what the bots logged while the game's secrets had to be kept."""
        story = self._live.story
        for index, entry in enumerate(story.entries):
            for passage in story.passages(entry, self._viewer, is_over=True):
                if passage.kind == "log" and (index, passage) not in self._printed:
                    self._print(passage)

    def _print(self, passage: Passage) -> None:
        kind, turn, seat, text, _ = passage
        if kind == "log" and seat is not None:
            display.show_log_line(self._live.plan.names[seat], text)
        elif kind == "action":
            click.echo(escaped(f"Turn {turn}{'' if seat is None else f', seat {seat}'}: {text}"))
        elif kind == "undo" or (
            kind == "fault" and not self._live.over
        ):  # the verdict has the rest
            click.echo(escaped(f"  ! {text}"))

    def _edit_lines(self) -> None:
        """Give the prompt a history, and Tab to complete an action, where Python has readline."""
        with contextlib.suppress(ImportError, AttributeError):
            import readline

            is_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
            readline.set_completer_delims(" ")
            readline.set_completer(lambda _, n: self._complete(readline.get_line_buffer(), n))

    def _complete(self, line: str, number: int) -> str | None:
        """Return that one of the words which may end the line, as readline asks for them."""
        if number == 0:
            view, place = self._live.view(self._viewer), line.count(" ")
            texts = [*view._bbz_texts(view.legal_actions()), *COMMANDS]
            fitting = [text.split(" ") for text in texts if text.lower().startswith(line.lower())]
            self._completions = sorted({f"{words[place]} " for words in fitting})
        return self._completions[number] if number < len(self._completions) else None


def listing(view: State, wanted: str) -> str:
    """Return the legal actions that match, with their costs and odds if they are few enough."""
    actions = typed.matching(view, view.legal_actions(), wanted)
    if not actions:
        return f"No legal action has that text. {HELP}"
    controls = controls_of(view.game)(view)
    entries = [_entry(controls, action) for action in actions[:MOST_SHOWN]]
    if len(actions) <= MOST_SHOWN:
        return ("\n" if any(map(controls.note, actions)) else "; ").join(entries)
    starts = list(dict.fromkeys(" ".join(str(action).split()[:2]) for action in actions))
    shown = starts if 1 < len(starts) <= MOST_SHOWN else entries
    return f"{'; '.join(shown)} ... ({len(actions)} in all: narrow them with ? TEXT)"


def _entry(controls: Controls, action: Any) -> str:
    text, note = typed.named(controls.view, action), controls.note(action)
    return f"{text}  [{note}]" if note else text


def _is_turn(word: str) -> bool:
    return word.isdecimal() and len(word) < 10 and int(word) > 0


def _input(prompt: str, at_the_end: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        return at_the_end
