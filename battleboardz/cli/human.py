"""A person at the keyboard, in the seat of a ruler."""

import difflib
from typing import Any

import click

from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import Event, account
from battleboardz.core.faults import Forfeit
from battleboardz.core.ruler import Ruler
from battleboardz.core.state import State

MOST_SHOWN = 60
HELP = "Type an action, or: ? to list them, ? TEXT to list those with that text, random, quit."


class Human(Ruler):
    """A ruler that asks at the prompt. It shows only what its seat may see."""

    name = "human"

    def start(self, state: State) -> None:
        click.echo(f"You are in seat {self.seat}. {HELP}")

    def observe(self, event: Event) -> None:
        click.echo(event._replace(words=account(event)))

    def decide(self, state: State) -> Any:
        click.echo(f"\n{state}")
        while True:
            try:
                text = input(f"Seat {self.seat}> ").strip()
            except EOFError:
                text = "quit"
            word = text.lower()
            if word in ("quit", "exit"):
                raise Forfeit("illegal", "the player left the game")
            if word == "random":
                return state.random_action()
            if word == "help":
                click.echo(HELP)
                continue
            if not text or text.startswith("?"):
                click.echo(listing(state, word[1:].split()))
                continue
            try:
                action = state.parse_action(text)
                if objection := state._objection(action):
                    raise IllegalAction(state._bbz_refusal(action, objection))
            except IllegalAction as error:
                near = difflib.get_close_matches(text, [*map(str, state.legal_actions())], n=1)
                click.echo(f"No: {error}." + (f" Did you mean {near[0]!r}?" if near else ""))
            else:
                return action

    def finish(self, state: State) -> None:
        click.echo(f"\n{state}\n")


def listing(state: State, words: list[str]) -> str:
    names = {str(action): state._bbz_action_name(action) for action in state.legal_actions()}
    every = [text if name == text else f"{text} ({name})" for text, name in names.items()]
    texts = [text for text in every if all(word in text.lower() for word in words)]
    if len(texts) <= MOST_SHOWN:
        return "; ".join(texts) or f"No legal action has that text. {HELP}"
    starts = list(dict.fromkeys(" ".join(text.split()[:2]) for text in texts))
    shown = starts if 1 < len(starts) <= MOST_SHOWN else texts[:MOST_SHOWN]
    return f"{'; '.join(shown)} ... ({len(texts)} in all: narrow them with ? TEXT)"
