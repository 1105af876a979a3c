"""The list of legal actions that a program is sent."""

import battleboardz as bbz


def test_the_quick_texts_of_battleboardz_are_the_actions_own():
    layout = "DW........../.aw.N......./..........nd"
    state, verbs = bbz.make("boardz", layout=layout).new(2), set()
    for _ in range(6):
        texts = state._bbz_legal_texts(None)
        assert texts == [str(action) for action in state.legal_actions()]
        verbs |= {text.split()[1] for text in texts}
        state.apply(state.random_action())
    assert verbs >= {"move", "attack", "defend", "black_box", "telekinesis", "life_leech"}


def test_preferred_kinds_are_listed_alone_unless_none_is_legal():
    state = bbz.make("boardz").new()
    every = [str(action) for action in state.legal_actions()]
    wanted = [text for text in every if text.split()[1] in ("move", "black_box")]
    assert 0 < len(wanted) < len(every)
    assert state._bbz_legal_texts(frozenset(["black_box", "move"])) == wanted
    assert state._bbz_legal_texts(frozenset(["no such kind"])) == every
