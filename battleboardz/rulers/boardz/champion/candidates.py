# compiled
"""The turns that Champion considers: a few dozen, out of up to tens of thousands."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.boardz import Action, Attack, Cast, Defend, Move, Piece, State
from battleboardz.rulers.boardz.champion.attack_range import code
from battleboardz.rulers.boardz.champion.evaluation import Judge
from battleboardz.rulers.boardz.tactics import (
    COST,
    LONGEST_DEFENCE,
    harmful_cast,
    in_line,
    squared_distance,
)

WOUNDED: Final = 20  # the HP that must be missing before healing is worth a turn
FIREBALL_COST: Final = COST["fireball"]
BOX_COST: Final = COST["black_box"]
LEECH_COST: Final = COST["life_leech"]


@mypyc_attr(acyclic=True, free_list_len=1)
class Stand:
    """A square for a piece to act from, and the move that leads there if it needs one."""

    def __init__(self, move: Move | None, pos: tuple[int, int], merit: float) -> None:
        self.move: Final = move
        self.pos: Final = pos
        self.merit: Final = merit
        self.state: State | None = None

    def reached(self, start: State) -> State:
        if self.state is None:
            self.state = start if self.move is None else start.after(self.move)
        return self.state


@mypyc_attr(acyclic=True, free_list_len=1)
class Plan:
    """A move or none, the state after it, and the action to play there."""

    def __init__(self, move: Move | None, state: State, action: Action) -> None:
        self.move: Final = move
        self.state: Final = state
        self.action: Final = action


@mypyc_attr(acyclic=True, free_list_len=1)
class Mark:
    """An enemy, and how tempting a target it is."""

    def __init__(self, piece: Piece) -> None:
        value = 3.0 + float(piece.mp) / 100 if piece.stats.max_mp else 1.0
        self.piece: Final = piece
        self.square: Final[Small] = code(piece.pos)
        self.toughness: Final = 0.0 if piece.kind == "king" else float(piece.hp + 20) / value
        self.lure: Final = 1.0 + 30.0 / (30.0 + self.toughness)


class Planner:
    """Spells aim at the `targets` most tempting enemies. If `thorough`, it adds unlikely turns."""

    def __init__(self, state: State, judge: Judge, targets: int, thorough: bool) -> None:
        self.state: Final = state
        self.worths: Final = judge.worths
        self.thorough: Final = thorough
        self.plans: Final[list[Plan]] = []
        self.own: Final[list[Piece]] = []
        self.foes: Final[list[Piece]] = []
        for piece in state.pieces:
            (self.own if piece.owner == state.to_move else self.foes).append(piece)
        self.marks: Final = [Mark(foe) for foe in self.foes]
        self.hunters: Final = [mark for mark in self.marks if self.worths[mark.piece.id].fights]
        self.prey = self.foes
        if len(self.foes) > targets:
            marks = sorted(self.marks, key=lambda mark: mark.toughness)
            self.prey = [mark.piece for mark in marks[:targets]]

    def all(self) -> list[Plan]:
        acting = self.state.acting
        for piece in self.own if acting is None else [acting]:
            if not piece.defending:
                self.plan_for(piece)
        return self.plans

    def plan_for(self, piece: Piece) -> None:
        worth, magic = self.worths[piece.id], not self.state.anti_magic_turns
        stands = self.stands(piece)
        best = stands[0]
        if worth.fights or piece.mp < FIREBALL_COST or not magic or self.thorough:
            self.attacks(piece, stands)
        if magic and worth.is_archer:
            for target in self.prey:
                self.offer(best, Cast(piece, "magic_arrow", target))
        elif magic and worth.is_mage:
            self.white_magic(piece, stands)
        elif magic and worth.is_dark_mage:
            self.dark_magic(piece, best)
        self.defences(piece, stands)

    def offer(self, stand: Stand, action: Action) -> bool:
        state = stand.reached(self.state)
        legal = state.is_legal(action)
        if legal:
            self.plans.append(Plan(stand.move, state, action))
        return legal

    # Where to stand

    def stands(self, piece: Piece) -> list[Stand]:
        """Every square that the piece can act from, with the best in front."""
        stands = [Stand(None, piece.pos, self.merit(piece, piece.pos))]
        for move in self.state.legal_actions(Move, piece=piece):
            stands.append(Stand(move, move.to, self.merit(piece, move.to)))
            if stands[-1].merit > stands[0].merit:
                stands[0], stands[-1] = stands[-1], stands[0]
        return stands

    def merit(self, piece: Piece, pos: tuple[int, int]) -> float:
        """Fighters like to be near their prey, and others to be far from fighters."""
        worth, square = self.worths[piece.id], code(pos)
        if not worth.fights or piece.kind == "king":
            return -self.menace(square)
        nearest = 0.0
        for mark in self.marks:
            nearest = max(nearest, mark.lure * worth.range.closeness[mark.square - square])
        return nearest - self.menace(square) if worth.is_archer else nearest

    def menace(self, square: Small) -> float:
        most = total = 0.0
        for hunter in self.hunters:
            close = self.worths[hunter.piece.id].range.closeness[square - hunter.square]
            most, total = max(most, close), total + close
        return most + total / 16

    # What to do there

    def attacks(self, piece: Piece, stands: list[Stand]) -> None:
        worth, square = self.worths[piece.id], code(piece.pos)
        for target in self.foes:
            if worth.range.closeness[code(target.pos) - square] < 1.0:
                continue
            spots = [s for s in stands if worth.range.hits[code(target.pos) - code(s.pos)]]
            stand = self.offer_once(spots, Attack(piece, target))
            if stand is not None and worth.is_archer and "poison" not in target.statuses:
                self.offer(stand, Cast(piece, "poison_arrow", target))

    def offer_once(self, stands: list[Stand], action: Action) -> Stand | None:
        """From the best of those squares that allows it."""
        while stands:
            best = stands[0]
            for stand in stands:
                if stand.merit > best.merit:
                    best = stand
            if self.offer(best, action):
                return best
            stands.remove(best)
        return None

    def defences(self, piece: Piece, stands: list[Stand]) -> None:
        stats, best = piece.stats, stands[0]
        need = (stats.max_hp - piece.hp) // stats.defend_hp
        if stats.max_mp:
            need = max(need // 2, (stats.max_mp - piece.mp) // stats.defend_mp)
        safest = best
        if need and self.worths[piece.id].fights:
            for stand in stands:
                if self.menace(code(stand.pos)) < self.menace(code(safest.pos)):
                    safest = stand
        longest = min(need | 1, LONGEST_DEFENCE)
        self.offer(best, Defend(piece))
        for turns in range(1 if safest is not best else 3, longest + 1, 2):
            if self.thorough or turns == longest or (turns == 5 and stats.max_mp):
                self.offer(safest, Defend(piece, turns))
        if self.thorough and self.worths[piece.id].fights:
            for stand in stands[1:]:
                self.offer(stand, Defend(piece))

    def white_magic(self, mage: Piece, stands: list[Stand]) -> None:
        best = stands[0]
        if mage.mp >= FIREBALL_COST:
            for target in self.prey:
                self.offer(best, Cast(mage, "lightning", target))
                if "focus_energy" not in target.statuses:
                    spots = [stand for stand in stands if in_line(stand.pos, target.pos)]
                    self.offer_once(spots, Cast(mage, "fireball", target))
            self.offer(best, Cast(mage, "earthquake"))
        if mage.hp <= mage.stats.max_hp - WOUNDED:
            self.offer(best, Cast(mage, "heal"))
        for ally in self.own:
            matters = self.thorough or bool(ally.stats.max_mp) or ally.kind == "king"
            if matters and mage.mp and ally.hp <= ally.stats.max_hp - WOUNDED:
                self.offer(best, Cast(mage, "heal_target", ally))
            if "poison" in ally.statuses or (self.thorough and ally.statuses):
                self.offer(best, Cast(mage, "cleanse", ally))
            if self.thorough and self.worths[ally.id].fights and "double_dmg" not in ally.statuses:
                self.offer(best, Cast(mage, "double_dmg", ally))

    def dark_magic(self, mage: Piece, best: Stand) -> None:
        if mage.mp < mage.stats.max_mp:
            self.offer(best, Cast(mage, "focus_energy"))
        if not mage.mp:
            return
        most, spare = mage.mp // LEECH_COST, (mage.mp - 1) // LEECH_COST
        may_drain = any(foe.kind == "mage" for foe in self.foes)
        for target in self.prey:
            saves = may_drain and spare < most < target.hp  # the last MP, for a Mind Drain
            if saves:
                self.offer(best, Cast(mage, "life_leech", target, None, spare))
            if self.thorough or not saves:
                self.offer(best, harmful_cast(mage, "life_leech", target))
        for foe in self.foes:
            if foe.mp >= FIREBALL_COST:
                self.offer(best, Cast(mage, "mind_drain", foe))
        for ally in self.own:
            if ally.mp <= ally.stats.max_mp - FIREBALL_COST:
                self.offer(best, Cast(mage, "x_fer_energy", ally))
        self.offer(best, Cast(mage, "anti_magic"))
        if self.thorough:
            self.tricks(mage, best)

    def tricks(self, mage: Piece, best: Stand) -> None:
        """Confuse, banish or box in a fighter, or box itself in."""
        width, height = int(self.state.width), int(self.state.height)
        corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]
        hunters = [mark.piece for mark in self.hunters]
        for hunter in hunters:
            if "confuse" not in hunter.statuses:
                self.offer(best, Cast(mage, "confuse", hunter))
            far = max(corners, key=lambda corner: squared_distance(corner, best.pos))
            self.offer(best, Cast(mage, "telekinesis", hunter, far))
        for x, y in [best.pos, *[hunter.pos for hunter in hunters]]:
            centre = min(max(x, 1), width - 2), min(max(y, 1), height - 2)
            for turns in (4, mage.mp // BOX_COST):
                self.offer(best, Cast(mage, "black_box", None, centre, turns))
