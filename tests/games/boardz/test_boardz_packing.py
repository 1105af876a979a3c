"""Views and actions as the plain data that goes to and from an isolated bot."""

import pickle

import pytest
from msgspec import msgpack

import battleboardz as bbz
from battleboardz.games.boardz import Move, packing


def carried(data):
    return msgpack.decode(msgpack.encode(data))


@pytest.mark.parametrize("options", [{}, {"mode": "king", "shuffle": True}], ids=str)
def test_views_and_actions_arrive_as_they_would_by_pickle(options):
    game = bbz.make("boardz", **options)
    state = game.new(3)
    while not state.over:
        view, action = state.view(state.to_move), state.random_action()
        arrived = packing.unpack_view(game, carried(packing.pack_view(view)))
        assert pickle.dumps(arrived) == pickle.dumps(view)
        assert packing.unpack_action(view, carried(packing.pack_action(arrived, action))) == action
        state.apply(action)


def test_only_a_legal_action_is_packed():
    view = bbz.make("boardz").new().view(0)
    legal = view.random_action()
    for answer in (None, str(legal), [legal], Move(view.mine[0], (-1, 10**30))):
        assert packing.pack_action(view, answer) is None
