"""What an isolated bot is sent: each view whole and its own, though little of it is repeated."""

import pickle

import pytest
from tiny_games import Tricks

import battleboardz as bbz
from battleboardz.arena.proxies.pickle_stream import PickleReader, PickleWriter
from battleboardz.games import game_ids


def views(game, count, seat=0):
    state = game.new(5)
    for _ in range(count):
        if not state.over:
            yield state.view(seat)
            state.apply(state.random_action())


@pytest.mark.parametrize("game", [*map(bbz.make, game_ids()), Tricks()], ids=repr)
def test_each_view_arrives_whole_whatever_the_bot_did_to_the_last(game):
    writer, reader = PickleWriter(), PickleReader()
    for view in views(game, 80):
        arrived = reader.loads(writer.dumps(view))
        assert arrived == view
        assert arrived.to_dict() == view.to_dict()
        assert arrived._bbz_seat_dice is None
        assert arrived.sample().to_dict() == view.sample().to_dict()  # it has the view's own dice
        for played_on in (arrived, arrived.sample()):
            for _ in range(3):
                try:
                    played_on.apply(played_on.random_action())
                except (bbz.IllegalAction, LookupError, RuntimeError):  # over, or it needs a secret
                    break


@pytest.mark.parametrize("game", game_ids())
def test_what_has_not_changed_is_not_sent_again(game):
    writer = PickleWriter()
    sizes = [(len(writer.dumps(v)), len(pickle.dumps(v))) for v in views(bbz.make(game), 30)]
    sent, whole = map(sum, zip(*sizes, strict=True))
    assert sent < whole * 0.7


class Diary(bbz.State):
    """Its copies share one list, which grows."""

    def _setup(self, dice):
        self.days = []

    def _actions(self):
        return [1]

    def _play(self, action, dice):
        self.days.append(action)

    def _copy(self):
        twin = Diary(self.game)
        vars(twin).update(self._bbz_fields())
        return twin


class Diaries(bbz.Game):
    state_class = Diary


def test_a_thing_that_a_user_s_views_share_is_sent_as_it_is_now():
    writer, reader = PickleWriter(), PickleReader()
    arrived = [reader.loads(writer.dumps(view)) for view in views(Diaries(), 3)]
    assert [view.days for view in arrived] == [[], [1], [1, 1]]
    assert arrived[0].game is arrived[2].game


def test_a_value_with_no_importable_name_may_turn_up_in_mid_game():
    writer, reader = PickleWriter(), PickleReader()
    for number, view in enumerate(views(Diaries(), 3)):
        view.rule = (lambda: "late") if number else str
        assert reader.loads(writer.dumps(view)).rule() == ("late" if number else "")
