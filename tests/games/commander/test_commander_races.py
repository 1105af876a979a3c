"""A user's own race."""

import pickle

import pytest
from commander_table import details, refused, table

import battleboardz as bbz
from battleboardz.core.errors import InputError
from battleboardz.games.commander import Infiltrate, Ram
from battleboardz.testing import position

ELVES = """
name = "Elves"

[standard]
grove = 1
archer = 3

[units.archer]
cost = 2
move = 5
defence = 1
radius = 0.4
damage = "1+1"
range = 11
infantry = true

[units."Storm Rider"]
RES = 9
MOV = 7.5
DEF = 3
DAM = "2 t a1"
RNG = 6
radius = 0.75

[buildings.grove]
cost = 20
defence = 4
radius = 2
constructs = 4
"""


def elves(tmp_path, text=ELVES, option="race", encoding="utf-8", **options):
    path = tmp_path / "elves.toml"
    path.write_text(text, encoding=encoding)
    return bbz.make("commander", **{option: str(path)}, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_race_is_read_from_its_file(tmp_path, encoding):
    kinds = elves(tmp_path, encoding=encoding).new().kinds
    rider = kinds["storm_rider"]
    assert (rider.cost, rider.move, rider.defence, rider.range) == (9, 7.5, 3, 6)
    assert (rider.shots, rider.area, rider.turret, rider.indirect) == ((2,), 1, True, False)
    assert (kinds["archer"].shots, kinds["grove"].load) == ((1, 1), 8)


def test_an_accent_may_be_a_character_of_its_own(tmp_path):
    game = elves(tmp_path, ELVES.replace("Storm Rider", "Ele\u0300ve"))
    assert "el\xe8ve" in game.new().kinds


def test_a_game_keeps_its_race_when_the_file_has_gone(tmp_path):
    state = elves(tmp_path).new()
    (tmp_path / "elves.toml").unlink()
    assert pickle.loads(pickle.dumps(state)) == state


@pytest.mark.parametrize("ruler", ["Random", "Greedy", "Rusher", "Tycoon", "Turtle"])
def test_the_built_in_rulers_play_another_race_against_the_apes(tmp_path, ruler):
    game = elves(tmp_path, option="rival_race", max_rounds=18)
    *_, (_, last, _) = bbz.play(game, [ruler, ruler], seed=1).steps()
    assert {piece.stats.race for piece in last.pieces if piece.owner == 0} == {"apes"}
    assert sum(piece.stats.race == "elves" for piece in last.pieces) > 4


def test_no_ape_infiltrates_an_elven_building(tmp_path):
    race = elves(tmp_path).race
    state, rifleman, grove = table(
        "0 rifleman 10,10; 1 grove 12.5,10 damaged",
        rival_race=race | {"units": race["units"] | {"engineer": race["units"]["archer"]}},
    )
    refused(state, Infiltrate(rifleman, grove), "another race")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "Elves"', "", "has no name"),
        ("cost = 2\n", "", r"\[units.archer\]: cost is missing"),
        ("cost = 2\n", "cost = 0\n", "cost must be a whole number from 1 to 1,000, not 0"),
        ("cost = 2\n", "cost = 2\nres = 2\n", "gives cost twice"),
        ("move = 5", "mvoe = 5", "Did you mean 'move'"),
        ("move = 5", "move = nan", "move, in inches, must be a number from"),
        ("radius = 2", "radius = 3", "from 0.2 to 2"),
        ('"1+1"', '"1+1 A4"', "damage must be written like"),
        ('"1+1"', '"40"', "from 1 to 12"),
        ("range = 11", "", "both damage and range"),
        ("infantry = true", 'infantry = "yes"', "true or false"),
        ("infantry = true", 'skills = ["fly"]', "Unknown skill 'fly'"),
        ("infantry = true", 'needs = ["forge"]', "Unknown module 'forge'"),
        ("archer = 3", "archers = 3", "Did you mean 'archer'"),
        ("[buildings.grove]", "[buildings.archer]", "two things named archer"),
        ("[buildings.grove]", "[[buildings]]", "single brackets"),
        ("constructs = 4", "slots = 1", "needs constructs"),
        ("[standard]\ngrove = 1\narcher = 3", "", r"no \[standard\] base"),
        ("cost = 20", "cost = ", "not valid TOML"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        elves(tmp_path, ELVES.replace(old, new))


def test_two_races_need_two_names(tmp_path):
    with pytest.raises(InputError, match="both have the name 'apes'"):
        elves(tmp_path, ELVES.replace("Elves", "Apes"), "rival_race")


def test_a_rammer_that_both_a_predator_and_its_bang_would_damage_is_destroyed(tmp_path):
    """The bang only damages what has a DEF above 4, which no Ape unit has."""
    path = tmp_path / "elves.toml"
    path.write_text(ELVES.replace("DEF = 3", "DEF = 5"))
    state = position("0 storm_rider 10,10; 1 predator 13,10", "commander", race=str(path))
    rider, predator = state.pieces
    told = (details(state, Ram(rider, predator), seed)["hits"] for seed in range(1500))
    fates = {tuple(hit["result"] for hit in hits if hit["id"] == rider.id) for hits in told}
    assert ("damaged", "destroyed") in fates
    assert ("damaged", "damaged") not in fates
