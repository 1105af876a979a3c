"""Each of the 18 spells, and the statuses that they give."""

import pytest
from boardz_moves import allows, evenly, hp, marked, odds, play, refusal, wait, wounds

from battleboardz import IllegalAction
from battleboardz.games.boardz import Attack, Cast, Move
from battleboardz.testing import position

# The published costs, with a casting of each spell on the board below.
COSTS = {
    "A0 magic_arrow m4": 10,
    "A0 poison_arrow m4": 20,
    "M1 heal": 20,
    "M1 fireball m4": 20,
    "M1 cleanse m4": 20,
    "M1 protect": 25,
    "M1 double_dmg A0": 30,
    "M1 lightning m4": 40,
    "M1 earthquake": 50,
    "D2 life_leech m4 7": 14,
    "D2 black_box 1,1 3": 15,
    "D2 anti_magic": 20,
    "D2 confuse m4": 30,
    "D2 telekinesis m4 1,2": 50,
}
BOARD = """
    A . M D
    . . . W
    . . m .
"""


def mp(state, id):
    return state.piece(id).mp


def targets(state, spell):
    return sorted({str(cast.target) for cast in state.legal_actions(spell=spell)})


@pytest.mark.parametrize(("text", "cost"), COSTS.items())
def test_a_spell_needs_and_takes_its_full_cost(text, cost):
    caster = position(BOARD).piece(int(text[1]))
    assert not allows(position(BOARD, mp={caster.pos: cost - 1}), text)
    assert mp(play(position(BOARD, mp={caster.pos: cost}), text), caster.id) == 0


def test_each_class_knows_its_own_spells():
    state = position("A M D W N K . a", hp={(0, 0): 1})
    assert [" ".join(piece.stats.spells) for piece in state.mine] == [
        "magic_arrow poison_arrow",
        "heal_target heal fireball cleanse protect double_dmg lightning earthquake",
        "focus_energy x_fer_energy life_leech black_box anti_magic confuse telekinesis mind_drain",
        *[""] * 3,
    ]
    for piece in state.mine:
        for spell in state.game.spells.keys() - piece.stats.spells:
            assert refusal(state, f"{piece} {spell}").endswith("it does not know that spell")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("M1 lightning", "needs a target"),
        ("M1 heal M1", "takes no target"),
        ("M1 heal 1,1", "takes no `to`"),
        ("M1 heal 5", "takes no amount"),
        ("D2 telekinesis m4", "needs a square"),
        ("D2 life_leech m4", "needs an amount"),
        ("M1 firebal m4", "Did you mean 'fireball'?"),
    ],
)
def test_a_spell_takes_just_its_own_arguments(text, reason):
    assert reason in refusal(position(BOARD), text)


@pytest.mark.parametrize(
    "text", ["A0 magic_arrow", "A0 poison_arrow", "M1 fireball", "M1 lightning", "D2 confuse"]
)
def test_hostile_spells_aim_at_enemies_only(text):
    assert refusal(position("A M D . w"), f"{text} D2").endswith("aims at enemies only")


def test_magic_arrow_cannot_miss_or_be_blocked_and_has_no_critical_strike():
    assert wounds(position("A k"), "A0 magic_arrow k1") == evenly(1, range(15 - 10, 36 - 10))


def test_an_arrow_uses_double_dmg():
    state = position("A k", statuses={(0, 0): "double_dmg"})
    assert wounds(state, "A0 magic_arrow k1") == evenly(1, range(30 - 10, 71 - 10, 2))


def test_poison_arrow_can_miss_or_be_blocked_and_has_no_critical_strike():
    assert wounds(position("A . n"), "A0 poison_arrow n1") == evenly(0.81, range(15 - 5, 36 - 5))


def test_poison_arrow_poisons_only_if_it_strikes_and_bites_from_the_next_turn():
    state = position("A . n w")

    def next_turn(after):
        return after.piece(1).statuses, hp(after, 1) - hp(wait(after), 1)

    found = odds(state, "A0 poison_arrow n1", next_turn)
    assert found == pytest.approx({(("poison",), 1): 0.81, ((), 0): 0.19})


def test_a_second_poison_arrow_adds_no_bite():
    state = position("A . n w", statuses={(2, 0): "poison"})
    found = odds(state, "A0 poison_arrow n1", lambda after: hp(after, 1) - hp(wait(after), 1))
    assert found == pytest.approx({1: 1})


@pytest.mark.parametrize(("mana", "health", "left"), [(100, 120, 40), (25, 85, 0), (1, 61, 0)])
def test_heal_target_heals_as_far_as_the_mp_goes(mana, health, left):
    state = play(position("M N w", mp={(0, 0): mana}, hp={(1, 0): 60}), "M0 heal_target N1")
    assert (hp(state, 1), mp(state, 0)) == (health, left)


def test_heal_target_aims_at_any_wounded_piece_and_needs_1_mp():
    wounded = dict.fromkeys([(0, 0), (1, 0), (3, 0)], 50)
    state = position("M N W w a", hp=wounded)
    assert targets(state, "heal_target") == ["M0", "N1", "w3"]
    assert (hp(play(state, "M0 heal_target M0"), 0), mp(state, 0)) == (80, 70)
    assert not targets(position("M N W w a", hp=wounded, mp={(0, 0): 0}), "heal_target")


@pytest.mark.parametrize(("before", "after"), [(10, 60), (50, 80)])
def test_heal_gives_the_caster_50_hp(before, after):
    assert hp(play(position("M w", hp={(0, 0): before}), "M0 heal"), 0) == after


def test_fireball_can_be_blocked_and_ignores_def():
    assert wounds(position("M . k"), "M0 fireball k1") == evenly(0.75, range(25, 51))


def test_lightning_cannot_be_blocked_and_ignores_def():
    assert wounds(position("M . k"), "M0 lightning k1") == evenly(1, range(25, 66))


@pytest.mark.parametrize("target", ["N1", "n1"])
def test_cleanse_takes_every_status_and_heals_5_for_each_bad_one(target):
    statuses = {(1, 0): ["double_dmg", "protect", "confuse", "poison"]}
    state = position(f"M {target[0]} w", hp={(1, 0): 50}, statuses=statuses)
    play(state, f"M0 cleanse {target}")
    assert (state.piece(1).statuses, hp(state, 1)) == ((), 60)


def test_cleanse_leaves_a_piece_defending():
    state = play(position("M n w", defending={(1, 0): 5}), "M0 cleanse n1")
    assert state.piece(1).defending == 4


def test_protect_heals_and_shields_the_caster_and_adjacent_allies():
    diagram = """
        M w A
        . N .
    """
    state = position(diagram, hp=dict.fromkeys([(0, 0), (1, 0), (2, 0), (1, 1)], 50))
    assert [(piece.hp, piece.statuses) for piece in play(state, "M0 protect").pieces] == [
        (55, ("protect",)),
        (50, ()),
        (50, ()),
        (55, ("protect",)),
    ]


def test_protect_stops_attacks_but_no_spell_for_one_turn():
    state = play(position("M m a"), "M0 protect")
    assert refusal(state, "m1 attack M0").endswith("Protect keeps it from being attacked")
    assert not state.legal_actions(Attack)
    assert all(allows(state, text) for text in ("m1 fireball M0", "a2 poison_arrow M0"))
    assert wait(state).piece(0).statuses == ()
    assert allows(wait(state), "m1 attack M0")


def test_double_dmg_aims_at_its_own_side_and_waits_for_a_strike():
    state = position("N M . w")
    assert targets(state, "double_dmg") == ["M1", "N0"]
    assert wait(play(state, "M1 double_dmg N0"), 9).piece(0).statuses == ("double_dmg",)


def test_double_dmg_does_not_stack():
    state = play(position("M m"), "M0 double_dmg M0", "m1 heal", "M0 double_dmg M0", "m1 heal")
    assert wounds(state, "M0 attack m1") == evenly(1, range(2, 31, 2))


def test_earthquake_takes_a_quarter_of_every_piece_s_hp_rounded_down():
    statuses = {(3, 0): "focus_energy", (4, 0): "protect"}
    state = position("M A k d w", hp={(1, 0): 3, (4, 0): 47}, statuses=statuses)
    assert [piece.hp for piece in play(state, "M0 earthquake").pieces] == [60, 3, 188, 60, 36]


@pytest.mark.parametrize(("mana", "health"), [(100, 80), (70, 50), (21, 1), (0, 1)])
def test_focus_energy_buys_full_mp_with_hp_but_not_the_last(mana, health):
    state = play(position("D . w", mp={(0, 0): mana}), "D0 focus_energy")
    assert (hp(state, 0), mp(state, 0)) == (health, 100)


def test_focus_energy_stops_all_targeting_for_one_turn():
    state = play(position("W W D m a d"), "D2 focus_energy")
    assert state.piece(2).statuses == ("focus_energy",)
    assert all(
        getattr(action, "target", None) != state.piece(2) for action in state.legal_actions()
    )
    assert refusal(state, "m3 attack D2").endswith("Focus Energy keeps it from being targeted")
    assert wait(state).piece(2).statuses == ()


def test_focus_energy_hides_nobody_in_a_side_of_two():
    assert allows(play(position("W D m w w"), "D1 focus_energy"), "m2 attack D1")


@pytest.mark.parametrize(("mana", "after"), [(100, (70, 40)), (12, (0, 22))])
def test_x_fer_energy_gives_as_much_mp_as_it_can(mana, after):
    state = play(position("D A w", mp={(0, 0): mana, (1, 0): 10}), "D0 x_fer_energy A1")
    assert (mp(state, 0), mp(state, 1)) == after


def test_x_fer_energy_aims_at_any_other_magic_user_with_room():
    drained = dict.fromkeys([(0, 0), (1, 0), (4, 0)], 39)
    assert targets(position("D A M W m", mp=drained), "x_fer_energy") == ["A1", "m4"]
    assert not targets(position("D A w", mp={(0, 0): 0, (1, 0): 0}), "x_fer_energy")


@pytest.mark.parametrize(("before", "after"), [(10, 40), (70, 80)])
def test_life_leech_ignores_def_and_heals_the_caster(before, after):
    state = play(position("D k", hp={(0, 0): before}), "D0 life_leech k1 30")
    assert (hp(state, 0), hp(state, 1), mp(state, 0)) == (after, 220, 40)


def test_life_leech_takes_from_any_other_piece_up_to_half_the_mp_and_the_target_s_hp():
    state = position("D N w", mp={(0, 0): 9}, hp={(2, 0): 2})
    casts = [f"{cast.target} {cast.amount}" for cast in state.legal_actions(spell="life_leech")]
    assert casts == ["N1 1", "N1 2", "N1 3", "N1 4", "w2 1", "w2 2"]
    assert refusal(state, "D0 life_leech w2 0").endswith("the amount must be from 1 to 2")


def test_the_black_box_lies_wholly_on_the_board():
    diagram = """
        D . . . .
        . x x x .
        . x x x .
        . . . . w
    """
    casts = position(diagram.replace("x", "."), mp={(0, 0): 14}).legal_actions(spell="black_box")
    expected = {(to, turns) for to in marked(diagram) for turns in (1, 2)}
    assert {(cast.to, cast.amount) for cast in casts} == expected


BOXED = """
    D . . . .
    . . m d .
    . . . . .
"""


def test_no_move_has_just_one_end_in_the_black_box():
    state = play(position(BOXED), "D0 black_box 1,1 5")
    columns = {(move.piece.id, move.to[0]) for move in state.legal_actions(Move)}
    assert columns == {(1, 0), (1, 1), (1, 2), (2, 3), (2, 4)}
    assert refusal(state, "m1 move 3,0").endswith("nobody may enter or leave the Black Box")


def test_a_move_may_pass_over_the_black_box():
    state = position("""
        D . . .
        . . . m
        . . . .
        . . . .
    """)
    assert allows(play(state, "D0 black_box 1,1 5"), "m1 move 1,3")


def test_no_telekinesis_has_just_one_end_in_the_black_box():
    state = play(position(BOXED), "D0 black_box 1,1 5")
    casts = state.legal_actions(spell="telekinesis")
    assert {(cast.target.id, cast.to[0] <= 2) for cast in casts} == {
        (0, True),
        (1, True),
        (2, False),
    }


def test_attacks_and_spells_pass_the_black_box():
    state = play(position(BOXED.replace("m", "M")), "D0 black_box 1,1 5")
    assert allows(state, "d2 attack M1")
    assert allows(state, "d2 confuse D0")


def test_there_is_one_black_box_at_a_time_for_the_turns_that_were_paid():
    state = play(position(BOXED), "D0 black_box 1,1 3")
    assert refusal(state, "d2 black_box 3,1 1").endswith("there is a Black Box already")
    for left in (3, 2, 1):
        assert (state.black_box, state.black_box_turns) == ((1, 1), left)
        wait(state)
    assert (state.black_box, state.black_box_turns) == (None, 0)
    assert allows(state, "D0 black_box 3,1 1")


def test_anti_magic_stops_all_spells_for_three_turns():
    state = play(position("D W . a m"), "D0 anti_magic")
    for left in (3, 2, 1):
        assert state.anti_magic_turns == left
        assert [str(p) for p in state.pieces if p.statuses == ("anti_magic",)] == ["D0", "a2", "m3"]
        assert not state.legal_actions(Cast)
        wait(state)
    assert allows(state, "D0 anti_magic")
    assert not any(piece.statuses for piece in state.pieces)


def test_anti_magic_stops_even_a_free_spell_but_no_attack():
    state = play(position("D d"), "D0 anti_magic")
    assert allows(state, "d1 attack D0")
    with pytest.raises(IllegalAction, match="Anti-Magic stops all spells"):
        play(state, "d1 focus_energy")


def test_confuse_waits_for_a_strike():
    state = play(position("D . n"), "D0 confuse n1")
    assert wait(state, 9).piece(1).statuses == ("confuse",)


def test_telekinesis_moves_any_piece_but_a_king_to_any_empty_square():
    state = position("D K . . . . w k", mode="king")
    casts = {(str(cast.target), cast.to) for cast in state.legal_actions(spell="telekinesis")}
    assert casts == {(piece, (x, 0)) for piece in ("D0", "w2") for x in (2, 3, 4, 5)}
    assert play(state.copy(), "D0 telekinesis w2 2,0").at((2, 0)).id == 2
    assert (play(state, "D0 telekinesis D0 5,0").at((5, 0)).mp, state.at((0, 0))) == (50, None)


@pytest.mark.parametrize("mana", [1, 100])
def test_mind_drain_empties_both_sides_of_it(mana):
    state = play(position("D m", mp={(0, 0): mana}), "D0 mind_drain m1")
    assert (mp(state, 0), mp(state, 1)) == (0, 0)


def test_mind_drain_aims_at_an_enemy_magic_user_and_needs_1_mp():
    assert targets(position("D M a w d"), "mind_drain") == ["a2", "d4"]
    assert not targets(position("D m", mp={(0, 0): 0}), "mind_drain")
