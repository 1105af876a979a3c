"""OpenSpiel's games: that they are played by the library's rules, and that views hide the deal."""

import math
import pickle
import statistics
from collections import Counter

import pytest

import battleboardz as bbz
from battleboardz.testing import check_game

pyspiel = pytest.importorskip("pyspiel")

HOLDEM = pyspiel.hunl_game_string("fcpa")
CALL = 1  # in Leduc and hold'em; in Kuhn poker it is a bet, and then a call
QUICK = ["--workers", 1, "--quiet", "--out", "out"]


def make(name, **options):
    return bbz.make(f"openspiel:{name}", **options)


def played(game, seed, actions):
    state = game.new(seed)
    for action in actions:
        state.apply(action)
    return state


def heard(game, seed, actions):
    """Play the actions through the referee, and return the events that each seat was told."""
    script, events = iter(actions), [[] for _ in range(game.players)]

    class Listener(bbz.Ruler):
        def decide(self, state):
            return next(script, state.legal_actions()[0])

        def observe(self, event):
            events[self.seat].append(event)

    bbz.play(game, [Listener] * len(game._bbz_sides()), seed)
    return events


def forms(view):
    """All that a bot can learn from a view, but for the key of its own dice."""
    view = view.copy(seed=0)
    found = [view, str(view), view.to_dict(), view.to_array().tolist(), pickle.dumps(view)]
    found += [view.observation, view.information_state, view.legal_actions()]
    if hasattr(view, "native"):
        for native in (view.native, view.sample(seed=1).native):
            found += [native.history(), native.serialize(), str(native)]
    return found


@pytest.mark.parametrize("name", ["connect_four", "backgammon", "goofspiel", "catch", "hearts"])
def test_a_game_is_the_one_that_the_library_plays(name):
    game = make(name)
    record = bbz.play(game, ["Random"] * game.players, seed=4)
    history = played(game, 4, record.actions).native.history()
    native = pyspiel.load_game(name).new_initial_state()
    while not native.is_terminal():
        done = len(native.history())
        if native.is_simultaneous_node():
            native.apply_actions_with_legality_checks(history[done : done + game.players])
        else:
            native.apply_action_with_legality_check(history[done])
    assert list(record.outcome.scores) == native.returns()


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker", "oshi_zumo", "phantom_ttt"])
def test_each_kind_of_state_keeps_a_game_s_promises(name):
    check_game(f"openspiel:{name}", games=2, positions=4)


@pytest.mark.parametrize(
    ("name", "rank_by", "teams"),
    [
        ("chess", "outcome", ()),
        ("leduc_poker", "score", ()),
        ("skat", "score", ()),
        ("matrix_pd", "score", ()),
        ("euchre", "score", ((0, 2), (1, 3))),
        ("cribbage(players=4)", "score", ((0, 2), (1, 3))),
        ("crazy_eights(players=5)", "score", ()),
        ("hanabi", "score", ((0, 1),)),
    ],
)
def test_how_a_game_is_ranked_follows_from_its_returns(name, rank_by, teams):
    game = make(name)
    assert (game.rank_by, getattr(game, "teams", ())) == (rank_by, teams)


def test_chance_follows_the_library_s_odds():
    # A first tile in 2048 is a 4 one time in ten, and each game begins with two.
    game = make("2048")
    tiles = Counter(word for seed in range(500) for word in game.new(seed).observation.split())
    assert tiles["2"] + tiles["4"] == 1000
    assert 70 < tiles["4"] < 130


@pytest.mark.parametrize("name", ["negotiation", "tarok"])
def test_a_game_that_draws_its_own_chance_follows_the_seed(name):
    game = make(name)
    deals = [game.new(seed).view(0).observation for seed in (1, 2, 1)]
    assert deals[0] == deals[2] != deals[1]


def test_hanabi_s_random_first_player_follows_the_seed():
    game = make("hanabi", random_start_player=True)
    first, again = ([game.new(seed).to_move for seed in range(20)] for _ in range(2))
    assert first == again
    assert set(first) == {0, 1}


def test_actions_have_the_library_s_numbers_and_words():
    state = make("tic_tac_toe").new().view(0)
    assert state.legal_actions() == list(range(9))
    assert state.action_name(5) == "x(1,2)"
    assert state.parse_action("x(1,2)") == state.parse_action("5") == 5
    assert str(state.after(5)).splitlines()[1:] == ["...", "..x", "..."]
    assert state.to_array().shape == (3, 3, 3)
    for wrong in (9, True, 1.0, "5", None):
        assert not state.is_legal(wrong)
    with pytest.raises(bbz.IllegalAction):
        state.action_name(9)


def test_a_view_stays_as_it_was_and_changes_nothing_else():
    state = played(make("connect_four"), 0, [3])
    kept, changed = state.view(1), state.view(1)
    changed.apply(0)
    changed.legal_actions().clear()
    changed.native.apply_action(1)
    state.apply(4)
    histories = [one.native.history() for one in (state, kept, changed, kept.after(6))]
    assert histories == [[3, 4], [3], [3, 0], [3, 6]]
    assert len(changed.legal_actions()) == 7


def test_a_view_can_be_played_on_though_the_library_s_clones_are_broken():
    state = make("morpion_solitaire").new()
    for _ in range(3):
        action = state.random_action()
        expected = state.view(0).after(action)
        state.apply(action)
        assert str(expected) == str(state)


def test_nobody_sees_or_hears_a_choice_before_the_round_ends():
    game = make("goofspiel", num_cards=4)
    low, high = (played(game, 1, [bid]).view(1) for bid in (0, 3))
    assert forms(low) == forms(high)
    assert [event.action for event in heard(game, 1, [3, 2])[1][:2]] == [3, 2]


def test_a_secret_action_is_neither_told_nor_counted():
    # Seat 1 takes the last square, once at its first try and once after hitting seat 0's mark.
    game, lines = make("phantom_ttt"), ([0, 8], [0, 0, 8])
    assert forms(played(game, 0, lines[0]).view(0)) == forms(played(game, 0, lines[1]).view(0))
    direct, roundabout = (heard(game, 0, [*line, 1])[0][:3] for line in lines)
    assert direct == roundabout
    assert [event.action for event in direct] == [0, None, 1]


@pytest.mark.parametrize("name", ["gin_rummy", "coop_box_pushing"])
def test_a_view_of_any_other_hidden_game_is_only_an_observation(name):
    state = make(name).new(1)
    view = state.view(0)
    assert view.observation == state.native.observation_string(0)
    assert view.to_array().ravel().tolist() == state.native.observation_tensor(0)
    assert not any(isinstance(value, pyspiel.State) for value in vars(view).values())
    with pytest.raises(AttributeError, match="would show what is hidden"):
        _ = view.native
    with pytest.raises(TypeError, match="cannot be searched"):
        view.sample()


def test_no_seat_is_told_of_a_card_that_is_dealt_in_play():
    game = make("crazy_eights", players=2)
    record = bbz.play(game, ["Random"] * 2, seed=1)
    words = " ".join(event.words for event in heard(game, 1, record.actions)[0])
    assert "Draw" in words
    assert "(" not in words


def twin_deals(game, hand, line, seat):
    """Find two seeds whose deals differ in the rivals' cards, and in no other."""
    seen = {}
    for seed in range(10_000):
        history = played(game, seed, line).native.history()
        own = history[seat * hand : (seat + 1) * hand]
        known = (*own, *history[game.players * hand :])
        first_seed, first_history = seen.setdefault(known, (seed, history))
        if first_history != history:
            return first_seed, seed
    raise AssertionError("no two deals are alike")


@pytest.mark.parametrize(
    ("name", "hand", "line"),
    [
        ("kuhn_poker", 1, [0, 1]),
        ("kuhn_poker(players=3)", 1, [0, 1]),
        ("leduc_poker", 1, [CALL] * 3),
        ("leduc_poker(suit_isomorphism=True)", 1, [CALL] * 3),
        (HOLDEM, 2, [CALL]),
        (HOLDEM.replace("numSuits=4,numRanks=13", "numSuits=2,numRanks=5"), 2, [CALL] * 7),
    ],
    ids=["kuhn", "kuhn for three", "leduc", "leduc without suits", "holdem", "holdem to the river"],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_deals_that_differ_only_in_a_rival_s_cards_look_alike(name, hand, line, seat):
    game = make(name)
    seeds = twin_deals(game, hand, line, seat)
    for length in range(len(line) + 1):
        one, other = (played(game, seed, line[:length]) for seed in seeds)
        assert str(one) != str(other)
        assert forms(one.view(seat)) == forms(other.view(seat))
    told, told_too = (heard(game, seed, line)[seat][: len(line)] for seed in seeds)
    assert told == told_too
    assert [event.action for event in told] == line


def test_a_sample_deals_the_rival_each_unseen_card_alike():
    state = played(make("leduc_poker"), 2, [CALL, CALL])
    own, _, _, _, board = state.native.history()
    deals = [state.view(0).sample(seed).native.history() for seed in range(400)]
    assert {(deal[0], deal[4]) for deal in deals} == {(own, board)}
    rivals = Counter(deal[1] for deal in deals)
    assert rivals.keys() == set(range(6)) - {own, board}
    assert min(rivals.values()) > 70


def test_after_a_showdown_a_view_agrees_with_the_result():
    for seed in range(20):
        state = played(make("leduc_poker"), seed, [CALL] * 4)
        assert state.view(0).native.returns() == list(state.outcome.scores)
        assert state.view(0).observation == state.native.observation_string(0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bots"), [("pig", 2), ("matrix_pd", 2), ("leduc_poker", 2), ("tarok", 3)]
)
def test_a_tournament_is_the_same_when_isolated_and_replays(name, bots, project):
    command = ["tournament", *["Random"] * bots, "--game", f"openspiel:{name}", "--games", bots]
    project.bbz(*command, *QUICK, "--fail-on-forfeit")
    rows = project.rows("out/games.csv")
    project.bbz(*command, *QUICK, "--isolate")
    assert project.rows("out/games.csv") == rows
    record = bbz.load(project / "out").replay(rows[0]["game_id"])
    assert len(record.actions) == int(rows[0]["decisions"])


# An equilibrium of Kuhn's, as the chance of a bet for each card and history.
NASH = """
    from battleboardz import Ruler

    BETS = {"0p": 1 / 3, "1b": 1 / 3, "1pb": 1 / 3, "2p": 1, "2b": 1, "2pb": 1}

    class Nash(Ruler):
        def decide(self, state):
            return int(self.rng.random() < BETS.get(state.information_state, 0))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "games", "value"), [("Random", 4000, 0.125), ("nash.py", 10_000, -1 / 18)]
)
def test_kuhn_poker_has_its_known_values(bot, games, value, project):
    project.write("nash.py", NASH)
    project.bbz("tournament", bot, bot, "--game", "openspiel:kuhn_poker", "--games", games, *QUICK)
    gains = {row["seed"]: float(row["score_1"]) for row in project.rows("out/games.csv")}
    error = statistics.stdev(gains.values()) / math.sqrt(len(gains))
    assert 3 * error < abs(value)
    assert statistics.fmean(gains.values()) == pytest.approx(value, abs=3 * error)


@pytest.mark.slow
def test_mcts_beats_random_at_connect_four():
    game, bots = make("connect_four"), ["MCTS:iterations=150", "Random"]
    for seed in range(6):
        seat = seed % 2
        assert bbz.play(game, bots[::-1] if seat else bots, seed).outcome.winner_seat == seat


# Stands in for a fault in the library, which shows only when a position is observed.
BROKEN = """
    import os, pyspiel

    def observation_string(state, seat):
        {}

    pyspiel.State.observation_string = observation_string
"""
READER = """
    from battleboardz import Ruler

    class Reader(Ruler):
        def decide(self, state):
            state.observation
            return state.random_action()

    class Clumsy(Ruler):
        def decide(self, state):
            state.native.apply_action_with_legality_check(99)
"""


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["state.apply_action_with_legality_check(99)", "os.abort()"])
def test_a_fault_in_the_library_is_no_bot_s(fault, project):
    project.write("bots/reader.py", READER)
    project.write("broken/sitecustomize.py", BROKEN.format(fault))
    command = ["tournament", "Reader", "Random", "--game", "openspiel:nim", "--games", 2, *QUICK]
    done = project.bbz(*command, env={"PYTHONPATH": str(project / "broken")}, status=None)
    assert done.returncode != 0
    assert "forfeits" not in done.stdout + done.stderr
    assert "observation_string" in done.stderr


@pytest.mark.slow
def test_a_bot_that_misuses_the_library_forfeits(project):
    project.write("bots/reader.py", READER)
    project.bbz("tournament", "Clumsy", "Random", "--game", "openspiel:nim", "--games", 2, *QUICK)
    assert [row["winner"] for row in project.rows("out/games.csv")] == ["Random"] * 2
