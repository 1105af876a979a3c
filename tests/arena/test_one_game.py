"""What surrounds one game: faults in the rules, actions as data, kept lines, global generators."""

import dataclasses
import enum
import functools
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
from msgspec import msgpack
from tiny_games import Race, RaceState

import battleboardz as bbz
from battleboardz.arena.errors import RunError
from battleboardz.arena.processes.shared_status import CALL, CUT, SIZE, SharedStatus
from battleboardz.arena.workers import rules_check
from battleboardz.arena.workers.one_game import Lineup, summarise
from battleboardz.core import referee as referee_module
from battleboardz.core.action_data import from_data, to_data
from battleboardz.core.build import is_compiled
from battleboardz.core.record import BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.model.action_log import MOST_LINES, KeptLines
from battleboardz.model.entrants import Origin
from battleboardz.model.settings import PlaySettings
from battleboardz.rulers import Random


class Suit(enum.Enum):
    HEARTS = 1


class Bid(NamedTuple):
    amount: int
    suit: Suit


@dataclasses.dataclass(frozen=True)
class Offer:
    bids: frozenset


class TrappedState(RaceState):
    """Its rules raise at whatever `game.trap` names."""

    def _actions(self):
        if self.game.trap == "view" and self.seat is not None:
            raise KeyError("a view")
        return [1, 2]

    def _objection(self, action):
        if self.game.trap == "objection" or (self.game._menu and action == 7):
            raise KeyError("an objection")
        return "" if 0 < action < 9 else "too far"

    def _play(self, action, dice):
        if self.game.trap == "search" and action == 2 and sum(self.places) > 4:
            raise KeyError("a search")
        super()._play(action, dice)


class Trapped(Race):
    state_class = TrappedState
    trap = bbz.Option("")


class TrappedMenu(Trapped):
    _menu = True


def faults_of(game, decide):
    ruler = type("Bot", (bbz.Ruler,), {"decide": lambda self, state: decide(state)})
    config = PlaySettings().match_config(game, Origin("builtin"))
    referee = Lineup([("a", ruler), ("b", ruler)], [], []).referee(game, GameContext(0), config)
    referee.play()
    return [fault.cause for fault in referee.faults]


def meddle(state):
    state.places = None
    state.apply(1)


@pytest.mark.parametrize(
    ("game", "decide"),
    [
        (Trapped(trap="objection"), lambda state: 1),
        (Trapped(trap="view"), lambda state: state.legal_actions()[0]),
        (Trapped(trap="search"), lambda state: state.playout() and 1),
        (TrappedMenu(), lambda state: 7),
    ],
)
def test_a_fault_in_the_rules_is_raised_and_not_forfeited(game, decide):
    with pytest.raises(KeyError):
        faults_of(game, decide)


@pytest.mark.parametrize(
    ("game", "decide", "cause"),
    [
        (Trapped(), meddle, "decide raised TypeError"),
        (Trapped(), lambda state: state.apply(99), "decide raised IllegalAction"),
        (Trapped(), lambda state: state.is_legal("far"), "decide raised TypeError"),
        (TrappedMenu(), lambda state: (1, 2), "reading its answer raised TypeError"),
    ],
)
def test_a_bot_that_misuses_sound_rules_forfeits(game, decide, cause, monkeypatch):
    monkeypatch.setattr(rules_check, "FIRST_SEARCH", 0.02)
    assert faults_of(game, decide)[0].startswith(cause)


@pytest.mark.skipif(is_compiled(bbz.State), reason="the limit is compiled in")
def test_a_game_past_the_limit_on_actions_is_refused(monkeypatch):
    monkeypatch.setattr(referee_module, "MOST_ACTIONS", 10)
    with pytest.raises(RuntimeError, match=r"Race has not ended after 10 actions.*call _end"):
        bbz.play(Race(goal=1000), ["Random", "Random"])


@pytest.mark.parametrize(
    "action", [37, 0.5, "pass", (1, (True, "b")), Offer(frozenset([Bid(3, Suit.HEARTS)]))]
)
def test_an_action_comes_back_from_its_data(action):
    data = msgpack.decode(msgpack.encode(to_data(action)))
    assert repr(from_data(data, Trapped().new())) == repr(action)


@pytest.mark.parametrize("name", [subprocess.Popen.__name__, "ThreadPoolExecutor", "Trapped"])
def test_data_names_no_class_but_the_game_s_values(name):
    assert from_data([name], Trapped().new()) is None


def test_each_seat_keeps_its_last_lines_and_says_that_it_cut():
    kept = KeptLines()
    kept.add(BotLogLine(0, 0, "mine"))
    for number in range(MOST_LINES + 5):
        kept.add(BotLogLine(number, 1, str(number)))
    mine, note, *rest = kept.lines()
    assert (mine.text, note.seat, note.text[:21]) == ("mine", 1, "(5 earlier lines are ")
    assert [int(line.text) for line in rest] == list(range(5, MOST_LINES + 5))


def test_shared_memory_holds_the_last_lines_of_the_running_call():
    status = SharedStatus(bytearray(SIZE))
    status.add_line("an earlier call")
    status.numbers[CALL] = 7
    assert status.lines() == []
    for number in range(20_000):
        status.add_line(f"é{number}")
    note, *lines = status.copy().lines()
    assert (note, lines) == (CUT, [f"é{n}" for n in range(20_000 - len(lines), 20_000)])


class Dicey(bbz.Ruler):
    def decide(self, state):
        sum(range(20_000))  # so that threads take turns within a game
        return random.choice([1, 2])


def actions_of(seed, bot=Dicey):
    return bbz.play(Race(goal=20), [bot, Dicey], seed).actions


def test_games_in_threads_are_the_same_games():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(actions_of, range(8))) == list(map(actions_of, range(8)))


def test_a_bot_may_wait_for_a_game_in_a_thread_of_its_own():
    class Rehearsing(Dicey):
        def start(self, state):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(actions_of, 5).result()

    assert actions_of(1, Rehearsing) == actions_of(1)


def test_outside_a_game_a_ruler_sits_where_its_view_does():
    class Seated(bbz.Ruler):
        def decide(self, state):
            return self.worth(state.view(0))

        def worth(self, state):
            return self.seat

    ruler, state = Seated(), Race(players=3).new()
    assert [ruler.decide(state.view(seat)) for seat in (2, 0, 1)] == [2, 0, 1]
    assert ruler.decide(state.after(1).after(1)) == 2


def test_escape_codes_in_an_exception_are_spelled_out():
    def shout(state):
        raise ValueError("\x1b[2J\ud83d")

    assert faults_of(Race(), shout) == [r"decide raised ValueError: \x1b[2J\ud83d"]


def test_a_long_game_is_refused_early_only_if_random_play_would_not_end_it(monkeypatch):
    monkeypatch.setattr(rules_check, "MOST_ACTIONS", 500)
    monkeypatch.setattr(rules_check, "_known_to_end", set())

    def check(goal):
        game = referee_module.Referee(Race(goal=goal), GameContext(1), [])
        rules_check.check_length(game)
        return game.state.places

    with pytest.raises(RuntimeError, match=r"Race has not ended .* random ones.*call _end"):
        check(10_000)
    assert check(100) == [0, 0]


def test_a_ruler_that_is_kept_from_game_to_game_follows_the_bot_that_uses_it():
    class Helper(bbz.Ruler):
        def decide(self, state):
            assert self.seat == state.to_move
            return self.rng.choice([1, 2])

    kept = functools.cache(Helper)

    class Keeper(bbz.Ruler):
        def decide(self, state):
            return kept().decide(state)

    for seed in (1, 2):
        record = bbz.play(Race, [Keeper, Keeper], seed)
        assert record.actions == bbz.play(Race, [Helper, Helper], seed).actions
    for _, view, _ in record.steps():
        kept().decide(view)


def summary_of_a_race(scores, merits):
    class Ended(RaceState):
        def _play(self, action, dice):
            self._end("goal", merits)

        def _scores(self):
            return scores

    class Short(Race):
        state_class = Ended

    referee = Referee(Short(), GameContext(0), [("Ann", Random), ("Bo", Random)])
    referee.play()
    return summarise(referee)


def test_scores_for_seats_that_are_not_there_are_dropped():
    assert summary_of_a_race([5, 3, 0, 0], merits=[1, 0]).scores == (5, 3)


@pytest.mark.parametrize(("scores", "merits"), [([5, 3, 0], None), ([5], [1, 0]), ([5, 3], [1])])
def test_an_ending_that_does_not_fit_the_seats_is_refused(scores, merits):
    with pytest.raises(RunError, match=r"has 2 seats, but .* need one for each seat"):
        summary_of_a_race(scores, merits)
