"""Finding actions from what a person types, in the terminal and the browser alike."""

import difflib
import re
from collections.abc import Sequence
from typing import Any

from battleboardz.core.errors import IllegalAction, InputError
from battleboardz.core.state import State


def named(view: State, action: Any) -> str:
    """Return a legal action's text, with a library's name for it if there is one."""
    text, name = str(action), view._bbz_action_name(action)
    return text if name == text else f"{text} ({name})"


def matching(view: State, actions: Sequence[Any], typed: str) -> list[Any]:
    """Return the actions that hold every word typed. A number is whole: `M1` is not in `m10`."""
    patterns = [re.compile(_pattern(word), re.IGNORECASE) for word in typed.split()]
    if not patterns:
        return list(actions)
    texts = [named(view, action) for action in actions]
    return [
        action
        for action, text in zip(actions, texts, strict=True)
        if all(pattern.search(text) for pattern in patterns)
    ]


def _pattern(word: str) -> str:
    before = r"(?<!\d)" if word[0].isdigit() else ""
    after = r"(?!\d)" if word[-1].isdigit() else ""
    return f"{before}{re.escape(word)}{after}"


def legal_action(view: State, text: str) -> Any:
    """Return the legal action with that text, or raise `IllegalAction`.

    The view judges it, so the reason can name nothing that is hidden.
    """
    action = view.parse_action(text)
    if objection := view._objection(action):
        raise IllegalAction(view._bbz_refusal(action, objection))
    return action


def is_action(view: State, text: str) -> bool:
    try:
        legal_action(view, text)
    except IllegalAction:
        return False
    return True


def corrected(view: State, text: str, error: IllegalAction) -> InputError:
    """Return the refusal, with the legal action that is most like the text."""
    near = difflib.get_close_matches(text, view._bbz_texts(view.legal_actions()), n=1)
    return InputError(
        f"No: {str(error).removesuffix('.')}." + (f" Did you mean {near[0]!r}?" if near else "")
    )
