"""The 23 battlecards as tables: the units that they bring, and where those may stand."""

from typing import Any, Final, Literal, NamedTuple, get_args

from battleboardz.games.commander.stats import Race, Stats

Card = Literal[
    "meteor_strike",
    "meteor_shower",
    "thief",
    "sabotage",
    "robot_invasion",
    "reptile_mercenaries",
    "resource_discovery",
    "reinforcement",
    "motherlode",
    "treasure",
    "traitors",
    "the_return",
    "mad_mob",
    "tentacle_beast",
    "avenger_monster",
    "timeportal",
    "dragon",
    "junkbots",
    "daleks",
    "predators",
    "aliens",
    "terminators",
    "hydralisks",
]
CARDS: Final[tuple[Card, ...]] = get_args(Card)

STOLEN: Final = 6
TREASURE: Final = 15
MOTHERLODE: Final = 2
CREDIT: Final = 10  # of Reinforcement and of Traitors
BOMB_DAMAGE: Final = 5
BOMB_AREA: Final = 2.0
MOB_CARS: Final = 8
MOB_SPREAD: Final = 4.0
METEORS: Final = {"meteor_strike": (1, 5, 3.0), "meteor_shower": (3, 3, 2.0)}  # number, DAM, area

MAN, BEAST = 0.4, 0.75
SOLDIER: dict[str, Any] = {"infantry": True, "organic": True}
RAIDING = ["infiltrate", "sabotage"]


def _unit(
    radius: float, move: int, defence: int, damage: str = "", range: int = 0, **more: Any
) -> dict[str, Any]:
    return dict(radius=radius, move=move, defence=defence, damage=damage, range=range, **more)


OUTSIDERS: Final = Race(
    {
        "name": "",
        "units": {
            "civilian": _unit(MAN, 4, 1, **SOLDIER),
            "car": _unit(BEAST, 8, 2, load=2),
            "retro_robot": _unit(MAN, 3, 2, "2", 8),
            "mercenary": _unit(MAN, 5, 1, "1", 8, skills=RAIDING, **SOLDIER),
            "captain": _unit(MAN, 5, 1, "2", 10, skills=[*RAIDING, "repair"], **SOLDIER),
            "reptile_trike": _unit(BEAST, 8, 3, "2", 10, load=3),
            "pounder": _unit(BEAST, 4, 4, "4", 2),
            "tentacle_beast": _unit(BEAST, 4, 3, "1+1+1+1 T", 1, skills=["grow"], organic=True),
            "avenger_monster": _unit(BEAST, 5, 3, "2+2", 2, skills=["avenge"], organic=True),
            "knight": _unit(MAN, 6, 2, organic=True),
            "dragon": _unit(BEAST, 6, 4, "3+3 A1", 5, organic=True),
            "junkbot": _unit(MAN, 4, 2, "2", 6, skills=["convert", "repair"]),
            "imperial_dalek": _unit(MAN, 3, 2, "3", 8, skills=["repair"]),
            "special_weapon_dalek": _unit(MAN, 3, 3, "3 A1", 6, skills=["repair"]),
            "renegade_dalek": _unit(MAN, 3, 2, "3", 8, skills=["repair"]),
            "legged_dalek": _unit(MAN, 3, 4, "4", 10, skills=["repair"]),
            "predator": _unit(MAN, 5, 2, "3", 4, skills=["sabotage", "repair", "bang"], **SOLDIER),
            "alien": _unit(MAN, 5, 2, skills=["infect"]),
            "terminator": _unit(
                MAN, 5, 2, "2", 10, skills=[*RAIDING, "repair", "self_repair"], infantry=True
            ),
            "hydralisk": _unit(MAN, 4, 2, "1+1", 6, organic=True),
        },
        "buildings": {
            "house": {"radius": 2, "defence": 3},
            "ufo": {"radius": 2, "defence": 5, "load": 8, "skills": ["spawn"]},
        },
    }
).kinds
"""The cards' units and the neutrals. They are of no race, and worth nothing."""
ROCK: Final = Stats("", "rock", "terrain", {"radius": 2})


class Landing(NamedTuple):
    """A landing says which units a card brings, and where.

    They stand `within` some inches of one of `near`, and `beyond` some inches from all of `far`.
    """

    units: dict[str, int]
    near: str = ""
    within: float = 0.0
    far: str = ""
    beyond: float = 0.0


LANDINGS: Final = {
    "reptile_mercenaries": Landing(
        {"reptile_trike": 2, "captain": 1, "mercenary": 5}, "your buildings", 8.0
    ),
    "resource_discovery": Landing({}, "your opponent's mines", 10.0),
    "reinforcement": Landing({}, "your buildings", 6.0),
    "traitors": Landing({}, "the enemy's buildings", 8.0, "the enemy's buildings", 4.0),
    "the_return": Landing({"pounder": 2}, "your units and buildings", 4.0),
    "mad_mob": Landing({"car": MOB_CARS}, far="the enemy's units and buildings", beyond=16.0),
    "tentacle_beast": Landing({"tentacle_beast": 1}),
    "avenger_monster": Landing({"avenger_monster": 1}, far="all units and buildings", beyond=8.0),
    "timeportal": Landing({"knight": 12}, "the middle of the table", 4.0),
    "dragon": Landing({"dragon": 1}, "the edge of the table", 0.5),
    "junkbots": Landing({"junkbot": 1}, "your units and buildings", 8.0),
    "daleks": Landing({"special_weapon_dalek": 1, "imperial_dalek": 4}, "your buildings", 8.0),
    "predators": Landing({"predator": 2}),
    "aliens": Landing({"alien": 5}, "your units and buildings", 8.0),
    "terminators": Landing({"terminator": 3}, far="all units and buildings", beyond=8.0),
    "hydralisks": Landing({"hydralisk": 8}, "the free resource spots", 4.0),
}
RENEGADES: Final = {"legged_dalek": 1, "renegade_dalek": 3}
