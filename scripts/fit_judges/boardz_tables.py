"""The bots and boards of the games that BattleBoardz's judge is fitted to."""

import functools
import random
from collections.abc import Callable
from typing import Any

from battleboardz import Ruler
from battleboardz.games.boardz import Action, Attack, Cast, State
from battleboardz.rulers.boardz import Brawler, Champion, Greedy, Warlock, tactics
from scripts.fit_judges.sparring import Maker, drawn, sloppy

Tactic = Callable[[State], list[Action]]

ALIKE_SHARE = 0.75  # of games between bots of one family, as a comparison's are
RARE_SPELLS = ("poison_arrow", "earthquake", "confuse", "protect", "anti_magic", "double_dmg")


class Patchwork(Ruler):
    """Plays the built-in rulers' tactics in an order, and with a taste, that `style` draws."""

    def __init__(self, style: int, variant: int) -> None:
        rng, vary = random.Random(style), random.Random(variant).uniform
        weights = {kind: rng.uniform(0.8, 1.8) for kind in ("mage", "dark_mage", "archer")}
        self.scorer = scorer = tactics.BlowScorer(
            kill_bonus=rng.uniform(0, 50) * vary(0.5, 1.5),
            mana_price=rng.choice([0, 0.1, 0.3]) * vary(0.5, 1.5),
            weights={**weights, "king": rng.uniform(1, 3)},
        )
        first: list[Tactic] = [
            functools.partial(tactics.heal_mage, below=rng.uniform(15, 45)),
            functools.partial(tactics.drain_mage, least_mp=rng.randint(40, 100)),
            functools.partial(self.cast_rarely, rng.choice(RARE_SPELLS)),
            self.poison,
            self.cleanse,
        ]
        marchers = rng.choice([("knight", "warrior"), ("knight",)])
        rests: list[Tactic] = [
            tactics.recharge,
            functools.partial(self.rest, rng.choice([3, 5, 9])),
        ]
        later: list[Tactic] = [
            functools.partial(tactics.advance, kinds=marchers),
            rng.choice(rests),
            functools.partial(tactics.best_blow, scorer=scorer, least=rng.uniform(0, 12)),
        ]
        rng.shuffle(later)
        strong = functools.partial(tactics.best_blow, scorer=scorer, least=rng.uniform(5, 25))
        self.tactics: list[Tactic] = [
            *[one for one in first if rng.random() < 0.25],
            strong,
            *later,
        ]
        if rng.random() < 0.3:
            self.tactics = [functools.partial(self.strike_weakest, rng.random() < 0.5), *later]

    def decide(self, state: State) -> list[Action]:
        for tactic in self.tactics:
            if plan := tactic(state):
                return plan
        return tactics.last_resort(state, self.scorer)

    def cast_rarely(self, spell: Any, state: State) -> list[Action]:
        casts = state.legal_actions(spell=spell) if self.rng.random() < 0.15 else []
        return [self.rng.choice(casts)] if casts else []

    def poison(self, state: State) -> list[Action]:
        for cast in state.legal_actions(spell="poison_arrow"):
            if cast.target is not None and "poison" not in cast.target.statuses:
                return [cast]
        return []

    def cleanse(self, state: State) -> list[Action]:
        for piece in state.mine:
            if "poison" in piece.statuses:
                casts = state.legal_actions(spell="cleanse")
                cures: list[Action] = [cast for cast in casts if cast.target == piece]
                return cures[:1]
        return []

    def rest(self, turns: int, state: State) -> list[Action]:
        for piece in tactics.free_pieces(state):
            if 2 * piece.mp < piece.stats.max_mp:
                return [tactics.rest(state, piece, turns)]
        return []

    def strike_weakest(self, casters_first: bool, state: State) -> list[Action]:
        """Aim all spells at one enemy, from where the pieces stand."""
        prey = min(
            state.enemies,
            key=lambda one: (one.kind != "king", casters_first and not one.stats.max_mp, one.hp),
        )
        blows: list[Attack | Cast] = [*state.legal_actions(Attack)]
        for piece in state.mine:
            for spell in tactics.HARMFUL_SPELLS.get(piece.kind, []):
                if state.is_legal(cast := tactics.harmful_cast(piece, spell, prey)):
                    blows.append(cast)
        return [max(blows, key=state.expected_damage)] if blows else []


def family(rng: random.Random) -> Callable[[], Maker]:
    """Draw a family of bots that are alike, and return a function that draws one of them."""
    style, effort = rng.getrandbits(32), rng.choice([300, 600, 1000, 2000])
    families: list[tuple[float, Callable[[], Maker]]] = [
        (20, lambda: drawn(rng, Greedy, kill_bonus=(0.0, 60), mana_price=(0.0, 0.35))),
        (12, lambda: drawn(rng, Warlock, heal_below=(0.0, 55))),
        (8, lambda: drawn(rng, Brawler, patience=(5.0, 25))),
        (45, lambda: functools.partial(Patchwork, style, rng.getrandbits(32))),
        (12, lambda: drawn(rng, Champion, effort=(effort, 1.5 * effort), explore=(0.1, 0.2))),
    ]
    draw = rng.choices([one for _, one in families], [weight for weight, _ in families])[0]
    noise = rng.choices([0, 0.03, 0.1, 0.3, 1.0], [50, 25, 17, 7, 1])[0]
    return lambda: sloppy(draw(), noise)


def layout(rng: random.Random, kings: bool) -> str:
    """Draw a board with two armies that are the same, or that differ by a piece."""
    width, height = rng.randint(5, 12), rng.randint(4, 12)
    army = rng.choices("AMDWN", k=rng.randint(1, 8))
    homes = []
    for _ in range(2):
        home = [*army, *rng.choice(["", "", "A", "W"]), *("K" if kings else "")]
        home += "." * (2 * width - len(home))
        rng.shuffle(home)
        homes.append("".join(home))
    squares = homes[0] + "." * (width * (height - 4)) + homes[1].lower()
    return "/".join(squares[at : at + width] for at in range(0, len(squares), width))


def table(rng: random.Random) -> tuple[dict[str, Any], list[Maker]]:
    options: dict[str, Any] = {
        "mode": rng.choices(["normal", "king"], [78, 22])[0],
        "size": rng.choices(["small", "medium", "large"], [82, 11, 7])[0],
        "shuffle": rng.random() < 0.3,
        "max_turns": rng.choices([500, 250, rng.randint(10, 150)], [60, 32, 8])[0],
    }
    if rng.random() < 0.06:
        options["layout"] = layout(rng, kings=options["mode"] == "king")
    first = family(rng)
    second = first if rng.random() < ALIKE_SHARE else family(rng)
    return options, [first(), second()]
