# compiled
"""The turns that the Champion considers: a few dozen, out of up to tens of thousands."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.boardz import Action, Attack, Cast, Defend, Move, Piece, State
from battleboardz.rulers.boardz.champion.attack_range import square_code
from battleboardz.rulers.boardz.champion.evaluation import Evaluator
from battleboardz.rulers.boardz.tactics import (
    LONGEST_DEFENCE,
    SPELL_COST,
    harmful_cast,
    in_line,
    squared_distance,
)

WOUNDED: Final = 20  # the HP that must be missing before healing is worth a turn
FIREBALL_COST: Final = SPELL_COST["fireball"]
BOX_COST: Final = SPELL_COST["black_box"]
LEECH_COST: Final = SPELL_COST["life_leech"]


@mypyc_attr(acyclic=True, free_list_len=1)
class ActingSquare:
    """A square from which a piece may act, and the move that leads there if it needs one."""

    def __init__(self, move: Move | None, pos: tuple[int, int], merit: float) -> None:
        self.move: Final = move
        self.pos: Final = pos
        self.merit: Final = merit
        self.state: State | None = None

    def state_there(self, start: State) -> State:
        if self.state is None:
            self.state = start if self.move is None else start.after(self.move)
        return self.state


@mypyc_attr(acyclic=True, free_list_len=1)
class Candidate:
    """A turn to consider: a move or none, the state after it, and the action to play there."""

    def __init__(self, move: Move | None, state: State, action: Action) -> None:
        self.move: Final = move
        self.state: Final = state
        self.action: Final = action


@mypyc_attr(acyclic=True, free_list_len=1)
class Target:
    """An enemy piece, with how tempting a target it is."""

    def __init__(self, piece: Piece) -> None:
        value = 3.0 + float(piece.mp) / 100 if piece.stats.max_mp else 1.0
        self.piece: Final = piece
        self.square: Final[Small] = square_code(piece.pos)
        self.toughness: Final = 0.0 if piece.kind == "king" else float(piece.hp + 20) / value
        self.appeal: Final = 1.0 + 30.0 / (30.0 + self.toughness)


class CandidateGenerator:
    """Lists the turns that are worth searching in one position.

    Spells aim at the `targets` most tempting enemies. If `thorough`, it adds unlikely turns too.
    """

    def __init__(self, state: State, evaluator: Evaluator, targets: int, thorough: bool) -> None:
        self.state: Final = state
        self.weights_by_id: Final = evaluator.weights_by_id
        self.thorough: Final = thorough
        self.candidates: Final[list[Candidate]] = []
        self.own: Final[list[Piece]] = []
        self.enemies: Final[list[Piece]] = []
        for piece in state.pieces:
            (self.own if piece.owner == state.to_move else self.enemies).append(piece)
        self.targets: Final = [Target(enemy) for enemy in self.enemies]
        self.enemy_fighters: Final = [one for one in self.targets if self.fights(one.piece)]
        self.spell_targets = self.enemies
        if len(self.enemies) > targets:
            weakest = sorted(self.targets, key=lambda target: target.toughness)
            self.spell_targets = [target.piece for target in weakest[:targets]]

    def fights(self, piece: Piece) -> bool:
        return self.weights_by_id[piece.id].fights

    def generate(self) -> list[Candidate]:
        acting = self.state.acting
        for piece in self.own if acting is None else [acting]:
            if not piece.defending:
                self.add_turns_of(piece)
        return self.candidates

    def add_turns_of(self, piece: Piece) -> None:
        weights, can_cast = self.weights_by_id[piece.id], not self.state.anti_magic_turns
        squares = self.acting_squares(piece)
        best = squares[0]
        if weights.fights or piece.mp < FIREBALL_COST or not can_cast or self.thorough:
            self.add_attacks(piece, squares)
        if can_cast and weights.is_archer:
            for target in self.spell_targets:
                self.add(best, Cast(piece, "magic_arrow", target))
        elif can_cast and weights.is_mage:
            self.add_mage_spells(piece, squares)
        elif can_cast and weights.is_dark_mage:
            self.add_dark_mage_spells(piece, best)
        self.add_defences(piece, squares)

    def add(self, square: ActingSquare, action: Action) -> bool:
        """Add the action from that square if it is legal there, and return whether it is."""
        state = square.state_there(self.state)
        legal = state.is_legal(action)
        if legal:
            self.candidates.append(Candidate(square.move, state, action))
        return legal

    # Where to stand

    def acting_squares(self, piece: Piece) -> list[ActingSquare]:
        """Return every square from which the piece can act, with the best in front."""
        squares = [ActingSquare(None, piece.pos, self.merit(piece, piece.pos))]
        for move in self.state.legal_actions(Move, piece=piece):
            squares.append(ActingSquare(move, move.to, self.merit(piece, move.to)))
            if squares[-1].merit > squares[0].merit:
                squares[0], squares[-1] = squares[-1], squares[0]
        return squares

    def merit(self, piece: Piece, pos: tuple[int, int]) -> float:
        """Rate a square: fighters like to be near their targets, and others far from fighters."""
        weights, code = self.weights_by_id[piece.id], square_code(pos)
        if not weights.fights or piece.kind == "king":
            return -self.danger(code)
        nearest = 0.0
        for enemy in self.targets:
            nearest = max(nearest, enemy.appeal * weights.range.closeness[enemy.square - code])
        return nearest - self.danger(code) if weights.is_archer else nearest

    def danger(self, code: Small) -> float:
        """Rate how soon the enemy's fighters could strike the square with that code."""
        most = total = 0.0
        for fighter in self.enemy_fighters:
            close = self.weights_by_id[fighter.piece.id].range.closeness[code - fighter.square]
            most, total = max(most, close), total + close
        return most + total / 16

    # What to do there

    def add_attacks(self, piece: Piece, squares: list[ActingSquare]) -> None:
        weights, code = self.weights_by_id[piece.id], square_code(piece.pos)
        for target in self.enemies:
            if weights.range.closeness[square_code(target.pos) - code] < 1.0:
                continue
            there = square_code(target.pos)
            allowed = [s for s in squares if weights.range.hits[there - square_code(s.pos)]]
            square = self.add_from_best(allowed, Attack(piece, target))
            if square is not None and weights.is_archer and "poison" not in target.statuses:
                self.add(square, Cast(piece, "poison_arrow", target))

    def add_from_best(self, squares: list[ActingSquare], action: Action) -> ActingSquare | None:
        """Add the action from the best of the squares that allows it, and return that square."""
        while squares:
            best = squares[0]
            for square in squares:
                if square.merit > best.merit:
                    best = square
            if self.add(best, action):
                return best
            squares.remove(best)
        return None

    def add_defences(self, piece: Piece, squares: list[ActingSquare]) -> None:
        stats, best = piece.stats, squares[0]
        need = (stats.max_hp - piece.hp) // stats.defend_hp
        if stats.max_mp:
            need = max(need // 2, (stats.max_mp - piece.mp) // stats.defend_mp)
        safest = best
        if need and self.fights(piece):
            for square in squares:
                if self.danger(square_code(square.pos)) < self.danger(square_code(safest.pos)):
                    safest = square
        longest = min(need | 1, LONGEST_DEFENCE)
        self.add(best, Defend(piece))
        for turns in range(1 if safest is not best else 3, longest + 1, 2):
            if self.thorough or turns == longest or (turns == 5 and stats.max_mp):
                self.add(safest, Defend(piece, turns))
        if self.thorough and self.fights(piece):
            for square in squares[1:]:
                self.add(square, Defend(piece))

    def add_mage_spells(self, mage: Piece, squares: list[ActingSquare]) -> None:
        best = squares[0]
        if mage.mp >= FIREBALL_COST:
            for target in self.spell_targets:
                self.add(best, Cast(mage, "lightning", target))
                if "focus_energy" not in target.statuses:
                    allowed = [square for square in squares if in_line(square.pos, target.pos)]
                    self.add_from_best(allowed, Cast(mage, "fireball", target))
            self.add(best, Cast(mage, "earthquake"))
        if mage.hp <= mage.stats.max_hp - WOUNDED:
            self.add(best, Cast(mage, "heal"))
        for ally in self.own:
            matters = self.thorough or bool(ally.stats.max_mp) or ally.kind == "king"
            if matters and mage.mp and ally.hp <= ally.stats.max_hp - WOUNDED:
                self.add(best, Cast(mage, "heal_target", ally))
            if "poison" in ally.statuses or (self.thorough and ally.statuses):
                self.add(best, Cast(mage, "cleanse", ally))
            if self.thorough and self.fights(ally) and "double_dmg" not in ally.statuses:
                self.add(best, Cast(mage, "double_dmg", ally))

    def add_dark_mage_spells(self, mage: Piece, best: ActingSquare) -> None:
        if mage.mp < mage.stats.max_mp:
            self.add(best, Cast(mage, "focus_energy"))
        if not mage.mp:
            return
        most, spare = mage.mp // LEECH_COST, (mage.mp - 1) // LEECH_COST
        may_drain = any(enemy.kind == "mage" for enemy in self.enemies)
        for target in self.spell_targets:
            saves = may_drain and spare < most < target.hp  # the last MP, for a Mind Drain
            if saves:
                self.add(best, Cast(mage, "life_leech", target, None, spare))
            if self.thorough or not saves:
                self.add(best, harmful_cast(mage, "life_leech", target))
        for enemy in self.enemies:
            if enemy.mp >= FIREBALL_COST:
                self.add(best, Cast(mage, "mind_drain", enemy))
        for ally in self.own:
            if ally.mp <= ally.stats.max_mp - FIREBALL_COST:
                self.add(best, Cast(mage, "x_fer_energy", ally))
        self.add(best, Cast(mage, "anti_magic"))
        if self.thorough:
            self.add_rare_spells(mage, best)

    def add_rare_spells(self, mage: Piece, best: ActingSquare) -> None:
        """Add the spells that confuse, banish or box in a fighter, or box in the Dark Mage."""
        width, height = int(self.state.width), int(self.state.height)
        corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]
        fighters = [enemy.piece for enemy in self.enemy_fighters]
        for fighter in fighters:
            if "confuse" not in fighter.statuses:
                self.add(best, Cast(mage, "confuse", fighter))
            far = max(corners, key=lambda corner: squared_distance(corner, best.pos))
            self.add(best, Cast(mage, "telekinesis", fighter, far))
        for x, y in [best.pos, *[fighter.pos for fighter in fighters]]:
            centre = min(max(x, 1), width - 2), min(max(y, 1), height - 2)
            for turns in (4, mage.mp // BOX_COST):
                self.add(best, Cast(mage, "black_box", None, centre, turns))
