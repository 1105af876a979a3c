# compiled
"""The Champion's choices: each is judged by evaluating the positions that it may lead to."""

from __future__ import annotations

import math
from typing import Final

from battleboardz.games.squares import (
    Action,
    Decline,
    Defend,
    DeleteSave,
    Effect,
    Equipment,
    Fight,
    Leap,
    Move,
    PlantSave,
    Roll,
    Save,
    State,
)
from battleboardz.rulers.squares.champion.card_counting import CardCounter, EquipmentHand, shortlist
from battleboardz.rulers.squares.champion.evaluation import FACES, RaceEvaluator
from battleboardz.rulers.squares.champion.piece_features import EffectFeatures, RacerFeatures

DRAW_VALUES: Final = {"red": 0.1, "blue": 0.5}  # what a new card is worth, in turns
MOST_COPIES: Final = 3  # of one card, in one plan
MOST_OWN_PLANS: Final = 6
MOST_HOSTILE_PLANS: Final = 20
LEAST_GAIN: Final = 1e-6


class ChoiceSearch:
    """Searches one decision. Our rivals are listed in the order in which they move after us."""

    def __init__(self, state: State, evaluator: RaceEvaluator, counter: CardCounter) -> None:
        self.state: Final = state
        self.evaluator: Final = evaluator
        self.counter: Final = counter
        self.seat: Final = state.me.seat
        rivals = state.racers[self.seat + 1 :] + state.racers[: self.seat]
        self.seats: Final = [rival.seat for rival in rivals if not rival.out]
        self.attacker: Final = -1 if state.active == self.seat else self.seats.index(state.active)
        self.rounds: Final = float(state.game.max_rounds - state.turn)
        self.hand: Final = EquipmentHand(
            counter,
            [card.id for card in state.me.equipment],
            list(state.unseen(Equipment).values()),
            [rival.equipment_count for rival in rivals if not rival.out],
        )
        self.unseen: Final = EffectFeatures()  # one hidden effect card
        hidden = state.unseen(Effect)
        total = max(sum(hidden.values()), 1)
        for card, count in hidden.items():
            self.unseen.add(card, count / total)
        self.unseen.leaps = 0.0  # a leap is seldom kept for long

    def best_turn(self, thrift: float, may_play_cards: bool) -> list[Action]:
        """Return some effect cards to play, if any help, or else a roll or a save."""
        value, last = self.roll_or_save(self.state, thrift)
        best = [last]
        if not may_play_cards or self.state.me.effect_count == 0:
            return best
        for plan in self.card_plans():
            gain, _ = self.roll_or_save(self.after(plan), thrift)
            if gain > value + LEAST_GAIN:
                value, best = gain, plan
        return best

    def best_challenge(self, boldness: float) -> Action:
        """Return the best attack, or decline if each lowers our chances by over `boldness`."""
        state, counter, hand = self.state, self.counter, self.hand
        me, rivals = self.own_features(state), self.rival_features(state)
        best: Action = Decline()
        value = self.value(me, rivals, hand) - boldness * len(rivals)
        fights = {(fight.card.id, fight.seat): fight for fight in state.legal_actions(Fight)}
        for index, rival in enumerate(rivals):
            behind = int(rival.tile < me.tile)
            order = counter.defence_order[behind]
            chances = counter.card_chances(order, hand.unseen, hand.sizes[index])
            for card in shortlist(counter.attack_order[behind], hand.cards):
                fight = fights.get((card, self.seats[index]))
                if fight is not None:
                    chance = counter.win_chance(card, chances, behind)
                    left = hand.after(card, index)
                    gain = self.battle_value(me, rivals, index, int(me.tile), chance, left)
                    if gain > value:
                        value, best = gain, fight
        return best

    def best_defence(self) -> Action:
        """Return the defence that leaves us best placed, allowing for the card that it uses up."""
        state, counter, hand, index = self.state, self.counter, self.hand, self.attacker
        me, rivals = self.own_features(state), self.rival_features(state)
        square = int(rivals[index].tile)
        behind = int(me.tile < square)
        chances = counter.card_chances(counter.attack_order[behind], hand.unseen, hand.sizes[index])
        best, value = 0, -math.inf
        for card in shortlist(counter.defence_order[behind], hand.cards):
            chance = 1 - counter.loss_chance(card, chances, behind)
            gain = self.battle_value(me, rivals, index, square, chance, hand.after(card, index))
            if gain > value:
                value, best = gain, card
        return Defend(state.game.cards[best])

    def card_plans(self) -> list[list[Action]]:
        """Return the plays on ourselves, and the one on a rival with the best `quick_value`."""
        state, me = self.state, self.state.me
        own: list[list[Action]] = [[leap] for leap in state.legal_actions(Leap)]
        hostile: list[list[Action]] = []
        if state.planted or self.nears_battle(self.own_features(state)):
            plants = [play for play in state.legal_actions(PlantSave) if play.tile not in me.saves]
            if plants:
                own.append([plants[-1]])
        for move in sorted(state.legal_actions(Move), key=lambda m: -state.racers[m.seat].tile):
            plans = own if move.seat == self.seat else hostile
            tile = state.racers[move.seat].tile
            for copies in range(min(me.effects.count(move.card), MOST_COPIES)):
                if copies == 0 or 0 < tile + copies * move.card.steps < state.board.end:
                    plans.append([move] * (copies + 1))
        for delete in state.legal_actions(DeleteSave)[::-1]:
            if delete.seat != self.seat:
                hostile.append([delete])
        if len(hostile) > 1:
            hostile = [max(hostile[:MOST_HOSTILE_PLANS], key=self.quick_value)]
        return own[:MOST_OWN_PLANS] + hostile

    def after(self, plan: list[Action]) -> State:
        state = self.state.copy()
        for play in plan:
            state.apply(play)
        return state

    def quick_value(self, plan: list[Action]) -> float:
        """Return the value of a plan that is followed by a middling roll."""
        state = self.after(plan)
        me = self.own_features(state).at(float(state.landings()[FACES // 2]))
        return self.value(me, self.rival_features(state), self.hand)

    def roll_or_save(self, state: State, thrift: float) -> tuple[float, Action]:
        """Return the value of the better of rolling and saving, and that action."""
        me, rivals, saved = self.own_features(state), self.rival_features(state), -math.inf
        if state.planted or (self.nears_battle(me) and state.me.tile not in me.saves):
            saved = self.value(me.after_save(), rivals, self.hand) - thrift * len(rivals)
        if state.planted:
            return saved, Save()
        rolled = 0.0
        for tile in state.landings():
            rolled += self.landing_value(me.at(float(tile)), rivals, thrift) / FACES
        return (saved, Save()) if saved > rolled else (rolled, Roll())

    def landing_value(self, me: RacerFeatures, rivals: list[RacerFeatures], thrift: float) -> float:
        """Return the value of a roll that ends there, with the attack or save that may follow."""
        tile, hand = int(me.tile), self.hand
        colour = self.state.board.colours[tile]
        if colour in DRAW_VALUES:
            me = me.ahead_by(DRAW_VALUES[colour])
        value = self.value(me, rivals, hand)
        if colour == "battle" and hand.cards:
            for index, rival in enumerate(rivals):
                if rival.reached >= tile:
                    chance = hand.ours[index].high
                    value = max(value, self.battle_value(me, rivals, index, tile, chance, hand))
        elif self.nears_battle(me):
            saved = self.value(me.after_save().ahead_by(-1.0), rivals, hand)
            value = max(value, saved - thrift * len(rivals))
        return value

    def nears_battle(self, me: RacerFeatures) -> bool:
        """Return whether a roll may reach the next battle square. A save can wait until then."""
        square = self.state.board.next_battle(int(me.tile))
        return square is not None and square <= me.tile + me.bonus + FACES

    def battle_value(
        self,
        me: RacerFeatures,
        rivals: list[RacerFeatures],
        index: int,
        square: int,
        chance: float,
        hand: EquipmentHand,
    ) -> float:
        """Return the value of a battle with that rival, which we win with that chance."""
        after = rivals.copy()
        after[index] = rivals[index].after_loss(square, 0.0)
        won = self.value(me.after_win(), after, hand)
        after[index] = rivals[index].after_win()
        lost = self.value(me.after_loss(square, 0.0), after, hand)
        return lost + chance * (won - lost)

    def value(self, me: RacerFeatures, rivals: list[RacerFeatures], hand: EquipmentHand) -> float:
        """Return how many rivals we may expect to outrank, as things stand after this turn."""
        evaluator, total = self.evaluator, 0.0
        for index, rival in enumerate(rivals):
            limit = self.rounds
            for third in rivals:
                if third is not rival:
                    limit = min(limit, evaluator.rolls_left(third))
            ours, theirs = hand.ours[index], hand.theirs[index]
            if index > self.attacker:
                total += evaluator.chance_ahead(me, rival, ours, theirs, limit)
            else:
                total += 1 - evaluator.chance_ahead(rival, me, theirs, ours, limit)
        return total

    def own_features(self, state: State) -> RacerFeatures:
        me, effects = state.me, EffectFeatures()
        for card in me.effects:
            effects.add(card, 1.0)
        effects.leaps = min(effects.leaps, 1.0)
        effects.deletes = 0.0  # they count once they are played, or else they never would be
        return RacerFeatures(effects, list(me.saves), float(me.tile), me.bonus, float(me.reached))

    def rival_features(self, state: State) -> list[RacerFeatures]:
        racers, features = state.racers, []
        for seat in self.seats:
            one = racers[seat]
            effects = self.unseen.times(float(one.effect_count))
            tile, reached = float(one.tile), float(one.reached)
            racer = RacerFeatures(effects, list(one.saves), tile, one.bonus, reached)
            features.append(racer)
        return features
