"""How a person plays BattleBoardz: a piece, then its action, then whatever that needs."""

import functools
from collections.abc import Sequence
from typing import Any

from battleboardz.games.boardz import legality, spells
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State
from battleboardz.games.boardz.words import lasting, spelled
from battleboardz.games.controls import Button, Controls, OnPoint, OnToken, Route, Step, percent

KINDS = {
    "move": Button("Move", keys=("F1", "m"), unfolded=True),
    "attack": Button("Attack", keys=("F2", "a"), tone="red", unfolded=True),
    "defend": Button("Defend", keys=("F3", "d"), tone="blue"),
    "magic": Button("Magic", keys=("F4", "c"), tone="violet"),
}
EFFECTS = {
    "magic_arrow": "An arrow that always lands, on any enemy",
    "poison_arrow": f"A bow shot that also poisons, for {n.POISON_BITE} HP a turn",
    "heal_target": "Turns MP into a piece's HP, one for one",
    "heal": f"The caster regains {n.HEAL.low} HP",
    "fireball": "Burns an enemy in a clear line, unless it is blocked",
    "cleanse": "Strips a piece of its statuses, good and bad",
    "protect": "No attack on the caster or its neighbours next turn",
    "double_dmg": "An ally's next blow to land counts twice",
    "lightning": "Strikes any enemy, without fail",
    "earthquake": "Every piece, yours too, loses a quarter of its HP",
    "focus_energy": "Trades the caster's HP for full MP",
    "x_fer_energy": "Hands MP to another magic-user",
    "life_leech": "Moves HP from a piece to the caster",
    "black_box": "Seals 3 × 3 squares: no piece goes in or out",
    "anti_magic": f"Nobody casts for {n.ANTI_MAGIC.low} turns",
    "confuse": f"An enemy hits only {n.CONFUSED_HIT}% of the time, until it lands a blow",
    "telekinesis": "Carries any piece but a King to any empty square",
    "mind_drain": "Empties an enemy's MP, and the caster's",
}
REACHES = {
    "bow": f"{n.BOW_NEAREST} to {n.BOW_FARTHEST} squares away in a line",
    "lance": "next to it or 2 squares straight on",
    "sword": "next to it, twice in a turn",
}
PRICES = {
    "heal_target": f"{n.HEAL_TARGET.cost} MP an HP",
    "x_fer_energy": "the MP given",
    "life_leech": f"{n.LIFE_LEECH.cost} MP an HP",
    "black_box": f"{n.BLACK_BOX.cost} MP a turn",
    "mind_drain": "all MP",
}

# A large board has over ten thousand actions, nearly all spells, made of these few steps.
_on_piece, _on_square = functools.cache(OnToken), functools.cache(OnPoint)


class BoardzControls(Controls):
    """A route is a piece and a kind of action, and then a spell, target, square and amount."""

    set_up = ("mode", "size", "shuffle")
    lists_actions = False
    view: State

    def routes(self, action: Action) -> Sequence[Route]:
        piece = _on_piece(action.piece.id)
        if isinstance(action, Cast):
            target, to, amount = action.target, action.to, action.amount
            route: Route = (piece, "magic", action.spell)
            if target is not None:
                route += (_on_piece(target.id),)
            if to is not None:
                route += (_on_square(*to),)
            return [route if amount is None else (*route, amount)]
        if isinstance(action, Move):
            return [(piece, "move", _on_square(*action.to))]
        if isinstance(action, Attack):
            return [(piece, "attack", _on_piece(action.target.id))]
        assert isinstance(action, Defend)
        return [(piece, "defend", action.turns)]

    def standing(self, route: Route) -> Sequence[Step]:
        if len(route) == 1:
            return list(KINDS)
        return self._piece(route[0]).stats.spells if route[1:] == ("magic",) else ()

    def button(self, route: Route, actions: Sequence[Any]) -> Button:
        piece, step = self._piece(route[0]), route[-1]
        if len(route) == 1:
            return Button(_name(piece), _condition(piece), tone=piece.owner)
        kind = KINDS[str(route[1])]
        if len(route) == 2:
            return kind._replace(note=self._kind_note(piece, str(step), actions))
        if isinstance(step, str):
            return self._spell(piece, n.SPELLS[step], actions)
        if isinstance(step, OnPoint):
            return Button(tone=kind.tone)
        best = max(actions, key=self._harm)
        note = ("at most " if len(actions) > 1 and any(self._harm(best)) else "") + self.note(best)
        if isinstance(step, OnToken):
            return Button(_name(self._piece(step)), note, badge=self._badge(best), tone=kind.tone)
        assert isinstance(step, int)
        label = f"{step} HP" if "life_leech" in route else lasting(step).removeprefix("for ")
        return Button(label, note, keys=(str(step),) if step < 10 else (), tone=kind.tone)

    def prompt(self, route: Route) -> str:
        match route[1:]:
            case () if not route:
                return "Choose a piece"
            case ():
                return "Choose its action"
            case ("move",) | ("magic", "telekinesis", _):
                return "Choose a square"
            case ("magic",):
                return "Choose a spell"
            case ("magic", "black_box"):
                return "Choose the centre"
            case ("defend",) | ("magic", "black_box", _):
                return "For how long?"
            case ("magic", "life_leech", _):
                return "How much?"
        return "Choose a target"

    def explanation(self, route: Route) -> str:
        if not route:
            return f"To win, fell {'their King' if self.view._king_mode else 'all their pieces'}."
        piece = self._piece(route[0])
        if len(route) > 2:
            return f"{EFFECTS[str(route[2])]}."
        if route[-1] == "defend":
            return "It rests with its Def doubled, and cannot act until that time is over."
        if route[-1] == "magic":
            return ""
        stats = piece.stats
        return (
            f"{stats.weapon.title()}: {stats.min_damage} to {stats.max_damage} damage, "
            f"{REACHES.get(stats.weapon, 'next to it')}. "
            f"Hits {piece._hit()}%, blocks {piece._block()}%, Def {piece._defence()}."
        )

    def note(self, action: Action) -> str:
        parts = []
        if isinstance(action, Cast):
            target, spell = action.target or action.piece, n.SPELLS[action.spell]
            parts.append(f"{spells.price(action.piece, spell, target, action.amount or 1)} MP")
        return ", ".join(parts + self._odds(action))

    def _piece(self, step: Step) -> Piece:
        assert isinstance(step, OnToken)
        return self.view._get(int(step.key))

    def _harm(self, action: Action) -> tuple[float, float]:
        return self.view.kill_chance(action), self.view.expected_damage(action)

    def _odds(self, action: Action) -> list[str]:
        kill, damage = self._harm(action)
        if isinstance(action, Cast) and action.spell == n.EARTHQUAKE.name:
            return [f"{damage:.0f} damage to the enemies in all", "kills none"]
        return [f"{damage:.1f} damage", f"{percent(kill)} to kill"] if damage else []

    def _badge(self, action: Action) -> str:
        kill, damage = self._harm(action)
        return f"−{damage:.0f}{f' · {percent(kill)}' if kill else ''}" if damage else ""

    def _best_odds(self, actions: Sequence[Action]) -> str:
        """Return the odds against the best of the enemies, since Life Leech can hit a friend."""
        aimed = [one for one in actions if not _aims_at_a_friend(one)]
        odds = ", ".join(self._odds(max(aimed, key=self._harm))) if aimed else ""
        return f"best: {odds}" if odds and len(aimed) > 1 else odds

    def _kind_note(self, piece: Piece, kind: str, actions: Sequence[Action]) -> str:
        stats = piece.stats
        if kind == "move":
            return "then act again" if actions else "has moved" if self.view.moved else "no room"
        if kind == "attack":
            return self._best_odds(actions) if actions else "no target in reach"
        if kind == "defend":
            mana = f" and {stats.defend_mp} MP" if stats.defend_mp else ""
            return f"+{stats.defend_hp} HP{mana} a turn"
        if not stats.spells:
            return "knows no spell"
        return "Anti-Magic holds" if self.view.anti_magic_turns else f"has {piece.mp} MP"

    def _spell(self, caster: Piece, spell: n.SpellStats, actions: Sequence[Action]) -> Button:
        if not actions:
            rest = legality.against_spell(self.view, caster, spell) or "no target"
        else:
            rest = "" if spell._placed else self._best_odds(actions)  # thousands, and harmless
        price = PRICES.get(spell.name, f"{spell.cost} MP")
        return Button(
            spelled(spell.name),
            ", ".join(filter(None, [price, rest])),
            about=EFFECTS[spell.name],
            keys=(str(caster.stats.spells.index(spell.name) + 1),),
            tone="violet",
        )


def _aims_at_a_friend(action: Action) -> bool:
    target = action.target if isinstance(action, Cast) else None
    return target is not None and target.owner == action.piece.owner


def _name(piece: Piece) -> str:
    return f"{piece.stats._title} {piece}"


def _condition(piece: Piece) -> str:
    return f"{piece.hp} HP, {piece.mp} MP" if piece.stats.max_mp else f"{piece.hp} HP"


CONTROLS = BoardzControls
