"""The bots and options of the games that the other three judges are fitted to."""

import functools
import random
from typing import Any

from battleboardz.rulers import battlefield, commander, squares
from scripts.fit_judges.sparring import Maker, drawn, sloppy

Table = tuple[dict[str, Any], list[Maker]]


def seated(rng: random.Random, seats: int, draw: Any) -> list[Maker]:
    """Draw a bot for each seat. In half the games all are of one family, as in a comparison."""
    family, alike = rng.random(), rng.random() < 0.5
    return [draw(family if alike else rng.random()) for _ in range(seats)]


def pick(family: float, makers: list[Maker]) -> Maker:
    return makers[int(family * len(makers))]


def squares_table(rng: random.Random) -> Table:
    options: dict[str, Any] = {
        "players": rng.choice([2, 2, 2, 2, 3, 3, 4, 5, 6]),
        "stop_at_battles": rng.random() < 0.25,
        "max_rounds": rng.randint(3, 40) if rng.random() < 0.06 else 500,
    }
    if rng.random() < 0.15:
        tiles = rng.choices("YRBX", [50, 24, 21, rng.randint(0, 12)], k=rng.randint(8, 200))
        options["board"] = f"S{''.join(tiles)}E"

    def draw(family: float) -> Maker:
        makers: list[Maker] = [
            drawn(rng, squares.Greedy),
            drawn(rng, squares.Sprinter),
            drawn(rng, squares.Keeper, risk=(15, 50)),
            drawn(rng, squares.Raider, prize=(2.0, 20)),
            drawn(rng, squares.Champion, danger=(0.3, 0.8)),
        ]
        return sloppy(pick(family, makers), rng.choices([0, 0.05, 0.2], [80, 15, 5])[0])

    return options, seated(rng, options["players"], draw)


def battlefield_table(rng: random.Random) -> Table:
    options: dict[str, Any] = {
        "players": rng.choice([2, 2, 2, 2, 2, 3, 3, 4, 6]),
        "scoring": rng.choices(["captures", "coderuler"], [75, 25])[0],
        "rounds": rng.choice([500, 500, 250, rng.randint(10, 150), rng.randint(10, 150)]),
    }
    if rng.random() < 0.4:
        side, subjects = rng.randint(16, 32), rng.randint(2, 8)
        options |= {"width": side, "height": side, "knights": subjects, "peasants": subjects}

    def draw(family: float) -> Maker:
        makers: list[Maker] = [
            drawn(rng, battlefield.Greedy),
            drawn(rng, battlefield.Besieger, guards=(0, 5)),
            drawn(rng, battlefield.Pack),
            drawn(rng, battlefield.Settler, reach=(2, 8), wary=(1, 4)),
        ]
        is_champion = family > 0.94
        return (
            drawn(rng, battlefield.Champion, effort=(0, 2000))
            if is_champion
            else pick(family, makers)
        )

    return options, seated(rng, options["players"], draw)


def commander_table(rng: random.Random) -> Table:
    setups = ["standard", "freeform", "army_clash", "base", "scratch"]
    options: dict[str, Any] = {
        "setup": rng.choices(setups, [64, 9, 9, 9, 9])[0],
        "max_rounds": rng.choice([120, 120, 120, rng.randint(8, 80)]),
        "deck": rng.choice(["all", "all", "all", "none"]),
    }
    if options["setup"] != "standard":
        options["resources"] = rng.choice([50, 100, 200])

    def draw(family: float) -> Maker:
        unit = rng.choice(["tank", "tank", "quad", "bazooka", "trike", "artillery"])
        makers: list[Maker] = [
            functools.partial(commander.Greedy, unit=unit),
            drawn(rng, commander.Rusher, wave=(6.0, 40)),
            drawn(rng, commander.Tycoon, edge=(1.0, 2.5)),
            drawn(rng, commander.Turtle, patience=(25, 80)),
        ]
        is_champion = family > 0.92
        return (
            drawn(rng, commander.Champion, edge=(1.2, 2.2)) if is_champion else pick(family, makers)
        )

    return options, seated(rng, 2, draw)
