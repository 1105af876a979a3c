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
    packer, unpacker = packing.ViewPacker(), packing.ViewUnpacker(game)
    while not state.over:
        view, action = state.view(state.to_move), state.random_action()
        arrived = unpacker.unpack_view(carried(packer.pack_view(view)))
        assert pickle.dumps(arrived) == pickle.dumps(view)
        arrived.apply(action)  # a bot may do as it likes with its view
        arrived._pieces.clear()
        assert packer.unpack_action(view, carried(unpacker.pack_action(action))) == action
        state.apply(action)


def test_only_a_legal_action_is_packed():
    view = bbz.make("boardz").new().view(0)
    legal, unpacker = view.random_action(), packing.ViewUnpacker(view.game)
    unpacker.unpack_view(carried(packing.ViewPacker().pack_view(view)))
    assert unpacker.pack_action(legal) is not None
    for answer in (None, str(legal), [legal], Move(view.mine[0], (-1, 10**30))):
        assert unpacker.pack_action(answer) is None
