"""Every built-in game keeps the contract and its transcripts, in both builds."""

import pytest
import transcripts

from battleboardz import State
from battleboardz.core.actions import checksum
from battleboardz.core.build import is_compiled
from battleboardz.games import builtin_game, game_ids
from battleboardz.testing import check_game

STORED = transcripts.stored()


def at_several_seat_counts(id):
    game = builtin_game(id)
    low, high = game.players.low, game.players.high
    return [game(players=seats) for seats in sorted({low, min(low + 1, high), high})]


SEATED = [game for id in game_ids() for game in at_several_seat_counts(id)]
GAMES = list(dict.fromkeys([*SEATED, *STORED.values()]))


def case(game):
    """Long games are slow. Each game has one that is not, and the transcripts check them all."""
    is_long = game.id in ("battlefield", "commander") and game in SEATED
    is_slow = is_long or game.options.get("size") == "large" or game.players > 2
    return pytest.param(game, marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("game", [*map(case, GAMES)], ids=repr)
def test_a_game_keeps_the_contract(game):
    check_game(game, games=1, positions=12 if is_compiled(State) else 4)


@pytest.mark.parametrize("id", game_ids())
def test_actions_have_the_same_checksum_only_if_they_have_the_same_text(id):
    state, sums = builtin_game(id)().new(1), set()
    for _ in range(8):
        sums |= {(str(action), checksum([action])) for action in state.legal_actions()}
        state = state.playout(turns=2)
    texts, codes = map(set, zip(*sums, strict=True))
    assert len(texts) == len(codes) == len(sums) > 3


@pytest.mark.parametrize("id", game_ids())
def test_a_game_has_a_transcript(id):
    assert id in {game.id for game in STORED.values()}, transcripts.__doc__


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_seed_means_the_same_game_as_ever(path):
    stored = path.read_text(encoding="utf-8")
    assert transcripts.transcript(STORED[path]) == stored, transcripts.__doc__
