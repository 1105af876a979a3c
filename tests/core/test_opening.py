"""Random openings in one game: how they are drawn, and what the bots are shown of them."""

from collections import Counter

import pytest
from round_games import Dilemma
from team_games import Nim, Taker
from tiny_games import Race, RaceState, Tricks

import battleboardz as bbz
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext


def listener(heard):
    class Listener(bbz.Ruler):
        def start(self, state):
            heard.append((self.seat, state.to_dict()))

        def observe(self, event):
            heard.append((self.seat, event))

        def decide(self, state):
            return state.legal_actions()[0]

    return Listener


def test_an_opening_follows_from_the_seed_alone():
    def opening(seed, most):
        return bbz.play(Nim, [bbz.bot(Taker, most=most)] * 2, seed, opening=3).actions[:3]

    assert all(opening(seed, 1) == opening(seed, 3) for seed in range(5))
    assert len({tuple(opening(seed, 1)) for seed in range(10)}) > 3


@pytest.mark.parametrize("game", [Race(goal=9), Tricks(), Dilemma(rounds=3)], ids=repr)
def test_observers_hear_an_opening_as_if_bots_had_played_it(game):
    heard, heard_again = [], []
    record = bbz.play(game, [listener(heard)] * 2, seed=4, opening=3)
    script = iter(record.actions)

    class Scripted(listener(heard_again)):
        def decide(self, state):
            return next(script)

    assert bbz.play(game, [Scripted] * 2, seed=4).outcome == record.outcome
    assert heard == heard_again
    assert record.opening == 3
    assert [action for _, _, action in record.steps()] == record.actions[3:]


def test_a_state_that_cannot_be_copied_has_an_opening():
    class Uncopied(bbz.ObservedState, RaceState):
        def _observe(self, seat):
            return self.places

    game = type("Sealed", (Race,), {"state_class": Uncopied})
    assert bbz.play(game, ["Random"] * 2, opening=4).opening == 4


def test_an_opening_that_would_end_the_game_is_drawn_again():
    """Of three takes from five stones, only 1-1-1 and the three orders of 1-1-2 leave any."""
    game = Nim(stones=5)
    drawn = Counter(tuple(bbz.play(game, [Taker] * 2, n, opening=3).actions[:3]) for n in range(40))
    assert drawn.keys() == {(1, 1, 1), (1, 1, 2), (1, 2, 1), (2, 1, 1)}


def test_an_opening_longer_than_any_game_is_refused():
    with pytest.raises(ValueError, match=r"--opening 3 leaves nothing to play.* less than 3\."):
        bbz.play(Nim(stones=3), [Taker] * 2, opening=3)


@pytest.mark.parametrize(("players", "opening"), [(2, 1), (3, 4)])
def test_a_forfeit_cuts_an_opening_short_only_if_it_ends_the_game(players, opening):
    class Deaf(Taker):
        def observe(self, event):
            raise KeyError

    bots = [("Deaf", Deaf), ("A", Taker), ("B", Taker)][:players]
    referee = Referee(Nim(players=players), GameContext(0), bots)
    referee.opening = 4
    referee.play()
    record, texts = BaseRecord._of(referee), [*map(str, referee.actions)]
    assert (record.opening, record.outcome.ranks[0]) == (opening, players)
    assert BaseRecord._read(record.game, 0, record.bots, texts, record._faults, opening=4) == record
