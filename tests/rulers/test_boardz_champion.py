"""BattleBoardz's Champion: what it sees coming, and how it fares."""

import pickle
import shutil
import sys
import tomllib
from functools import partial

import pytest
from matches import play, points
from project import REPOSITORY

from battleboardz.games.boardz import BattleBoardz, Cast, Defend, Move
from battleboardz.rulers import MCTS, Random
from battleboardz.rulers.boardz import Brawler, Champion, Greedy, Warlock
from battleboardz.testing import decision, position

WEIGHTS = "battleboardz/rulers/boardz/champion/weights.toml"
HASTY = partial(Champion, effort=1)
SET_UPS = [
    {"size": "medium", "shuffle": True, "max_turns": 16},
    {"size": "large", "mode": "king", "max_turns": 8},
    {"layout": "Aa"},
    {"layout": "Dd"},
    {"layout": "A.../...a"},
    {"layout": "MDAWNnwadm"},
    {"layout": "KW/NA/na/wk", "mode": "king"},
    {"layout": "K......k", "mode": "king"},
    {"layout": "KD.w/...k"},
    {"layout": "D/./././././w"},
    {"layout": "M" + "." * 62 + "n"},
]


def test_it_prefers_a_sure_win_to_a_likely_one():
    state = position("K M D . . k", mode="king", hp={(5, 0): 30})
    cast = decision(Champion, state, effort=5000)[-1]
    assert (cast.spell, cast.target.kind, cast.amount) == ("life_leech", "king", 30)


def test_it_moves_to_clear_the_line_for_a_fireball():
    state = position("M W . w / . . . .", hp={(3, 0): 20}, mp={(0, 0): 20})
    move, cast = decision(Champion, state, effort=5000)
    assert isinstance(move, Move)
    assert cast.spell == "fireball"


def test_it_stops_a_spell_that_would_fell_its_king():
    state = position("K D . . . . m k", mode="king", hp={(0, 0): 10}, mp={(1, 0): 20})
    assert decision(Champion, state, effort=5000)[-1].spell in ("mind_drain", "anti_magic")


def test_it_does_not_focus_when_poison_would_take_the_last_hp():
    state = position("D W W . . . . w", mp={(0, 0): 0})
    focus = Cast(state.piece(0), "focus_energy")
    assert decision(Champion, state, effort=5000)[-1] == focus
    state = position("D W W . . . . w", mp={(0, 0): 0}, statuses={(0, 0): "poison"})
    assert decision(Champion, state, effort=5000)[-1] != focus


def test_it_steps_out_of_a_lance_s_reach_before_it_rests():
    state = position(". . M . . n", hp={(2, 0): 15}, mp={(2, 0): 0})
    mage = state.piece(0)
    assert decision(Champion, state, effort=5000) == [Move(mage, (0, 0)), Defend(mage)]


@pytest.mark.parametrize("options", SET_UPS, ids=str)
def test_every_set_up_is_played_legally_and_repeatably(options):
    game = BattleBoardz(**{"max_turns": 24, **options})
    assert play(game, [Random, HASTY], 3).actions == play(game, [Random, HASTY], 3).actions


def test_a_subclass_may_hand_over_in_the_middle_of_a_turn():
    class Restless(Champion):
        def decide(self, state):
            moves = state.legal_actions(Move)
            return self.rng.choice(moves) if moves else super().decide(state)

    assert play(BattleBoardz(max_turns=30), [partial(Restless, effort=1), Random], 1).state.over


def test_it_survives_pickling():
    state = BattleBoardz().new()
    assert pickle.loads(pickle.dumps(HASTY())).decide(state) == HASTY().decide(state)


@pytest.mark.compiled
@pytest.mark.parametrize("mode", ["normal", "king"])
@pytest.mark.parametrize("rival", [Greedy, Warlock, Brawler, partial(MCTS, iterations=100)])
def test_a_tenth_of_its_effort_scores_80_percent_against_the_others(rival, mode):
    assert points(BattleBoardz(mode=mode), partial(Champion, effort=10_000), rival, 16) >= 0.8


@pytest.mark.compiled
def test_the_fitting_script_changes_the_weights_of_one_mode(project):
    file = shutil.copy(
        REPOSITORY / "battleboardz/rulers/boardz/champion/weights.toml", project.folder
    )
    before = tomllib.loads(project.read("weights.toml"))
    script = REPOSITORY / "scripts/fit_boardz_champion.py"
    project.run(sys.executable, script, file, "king", "--rounds", 1, "--games", 2)
    after = tomllib.loads(project.read("weights.toml"))
    assert after["normal"] == before["normal"]
    assert after["king"].keys() == before["king"].keys()
    assert after["king"] != before["king"]
