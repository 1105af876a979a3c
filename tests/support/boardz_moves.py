"""Playing BattleBoardz by its notation. A piece's number is its place in reading order, from 0."""

from collections import Counter

import pytest

from battleboardz import IllegalAction


def play(state, *texts):
    for text in texts:
        state.apply(state.parse_action(text))
    return state


def wait(state, turns=1):
    """Each side's last free piece defends for a turn."""
    for _ in range(turns):
        free = [piece for piece in state.mine if not piece.defending]
        play(state, f"{state.acting or free[-1]} defend 1")
    return state


def allows(state, text):
    action = state.parse_action(text)
    assert state.is_legal(action) == (action in state.legal_actions())
    return state.is_legal(action)


def refusal(state, text):
    assert not allows(state, text)
    with pytest.raises(IllegalAction) as caught:
        state.after(state.parse_action(text))
    return str(caught.value)


def hp(state, id):
    piece = state.piece(id)
    return 0 if piece is None else piece.hp


def odds(state, text, read):
    """The chance of each value that `read` finds in the state after the action."""
    chances = Counter()
    for chance, after in state.outcomes(state.parse_action(text)):
        chances[read(after)] += chance
    return dict(chances)


def wounds(state, text):
    """The chance of each loss of HP for the target, by the end of the action."""
    target = state.parse_action(text).target
    return odds(state, text, lambda after: target.hp - hp(after, target.id))


def evenly(lands, damages):
    """The odds of a blow that lands with that chance, for any of the damages alike."""
    chances = Counter({0: 1 - lands} if lands < 1 else {})
    for damage in damages:
        chances[damage] += lands / len(damages)
    return pytest.approx(dict(chances))


def marked(diagram):
    """The squares of the diagram that hold an `x`."""
    rows = [line.split() for line in diagram.strip().splitlines()]
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "x"}
