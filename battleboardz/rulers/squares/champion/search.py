# compiled
"""Champion's choices: each is judged by the forecast for the positions that it may lead to."""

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
from battleboardz.rulers.squares.champion.card_counting import Hand, Odds, shortlist
from battleboardz.rulers.squares.champion.evaluation import FACES, Forecast
from battleboardz.rulers.squares.champion.piece_features import Kit, Runner

DRAWS: Final = {"red": 0.1, "blue": 0.5}  # what a new card is worth, in turns
MOST_COPIES: Final = 3  # of one card, in one plan
MOST_OWN_PLANS: Final = 6
MOST_HOSTILE_PLANS: Final = 20
WORTH_A_CARD: Final = 1e-6


class Planner:
    """One decision. Our rivals are listed in the order in which they move after us."""

    def __init__(self, state: State, forecast: Forecast, odds: Odds) -> None:
        self.state: Final = state
        self.forecast: Final = forecast
        self.odds: Final = odds
        self.seat: Final = state.me.seat
        rivals = state.racers[self.seat + 1 :] + state.racers[: self.seat]
        self.seats: Final = [rival.seat for rival in rivals if not rival.out]
        self.attacker: Final = -1 if state.active == self.seat else self.seats.index(state.active)
        self.rounds: Final = float(state.game.max_rounds - state.turn)
        self.hand: Final = Hand(
            odds,
            [card.id for card in state.me.equipment],
            list(state.unseen(Equipment).values()),
            [rival.equipment_count for rival in rivals if not rival.out],
        )
        self.unseen: Final = Kit()  # one hidden effect card
        effects = state.unseen(Effect)
        total = max(sum(effects.values()), 1)
        for card, count in effects.items():
            self.unseen.add(card, count / total)
        self.unseen.leaps = 0.0  # a leap is seldom kept for long

    def turn(self, thrift: float, cards: bool) -> list[Action]:
        """Some effect cards, if any help, or else a roll or a save."""
        value, last = self.finish(self.state, thrift)
        best = [last]
        if not cards or self.state.me.effect_count == 0:
            return best
        for plan in self.plans():
            gain, _ = self.finish(self.after(plan), thrift)
            if gain > value + WORTH_A_CARD:
                value, best = gain, plan
        return best

    def challenge(self, boldness: float) -> Action:
        state, odds, hand = self.state, self.odds, self.hand
        me, rivals = self.me(state), self.rivals(state)
        best: Action = Decline()
        value = self.value(me, rivals, hand) - boldness * len(rivals)
        fights = {(fight.card.id, fight.seat): fight for fight in state.legal_actions(Fight)}
        for index, rival in enumerate(rivals):
            behind = int(rival.tile < me.tile)
            mix = odds.mix(odds.defences[behind], hand.unseen, hand.sizes[index])
            for card in shortlist(odds.attacks[behind], hand.cards):
                fight = fights.get((card, self.seats[index]))
                if fight is not None:
                    chance, left = odds.attack(card, mix, behind), hand.after(card, index)
                    gain = self.battle(me, rivals, index, int(me.tile), chance, left)
                    if gain > value:
                        value, best = gain, fight
        return best

    def defend(self) -> Action:
        state, odds, hand, index = self.state, self.odds, self.hand, self.attacker
        me, rivals = self.me(state), self.rivals(state)
        square = int(rivals[index].tile)
        behind = int(me.tile < square)
        mix = odds.mix(odds.attacks[behind], hand.unseen, hand.sizes[index])
        best, value = 0, -math.inf
        for card in shortlist(odds.defences[behind], hand.cards):
            chance = 1 - odds.attacked(card, mix, behind)
            gain = self.battle(me, rivals, index, square, chance, hand.after(card, index))
            if gain > value:
                value, best = gain, card
        return Defend(state.game.cards[best])

    def plans(self) -> list[list[Action]]:
        """The plays on ourselves, and the one on a rival that looks best at a glance."""
        state, me = self.state, self.state.me
        own: list[list[Action]] = [[leap] for leap in state.legal_actions(Leap)]
        hostile: list[list[Action]] = []
        if state.planted or self.closing(self.me(state)):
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
            hostile = [max(hostile[:MOST_HOSTILE_PLANS], key=self.glance)]
        return own[:MOST_OWN_PLANS] + hostile

    def after(self, plan: list[Action]) -> State:
        state = self.state.copy()
        for play in plan:
            state.apply(play)
        return state

    def glance(self, plan: list[Action]) -> float:
        """The value of a plan and then a middling roll."""
        state = self.after(plan)
        me = self.me(state).at(float(state.landings()[FACES // 2]))
        return self.value(me, self.rivals(state), self.hand)

    def finish(self, state: State, thrift: float) -> tuple[float, Action]:
        """The better of rolling and saving, and its value."""
        me, rivals, saved = self.me(state), self.rivals(state), -math.inf
        if state.planted or (self.closing(me) and state.me.tile not in me.saves):
            saved = self.value(me.saved(), rivals, self.hand) - thrift * len(rivals)
        if state.planted:
            return saved, Save()
        rolled = 0.0
        for tile in state.landings():
            rolled += self.landing(me.at(float(tile)), rivals, thrift) / FACES
        return (saved, Save()) if saved > rolled else (rolled, Roll())

    def landing(self, me: Runner, rivals: list[Runner], thrift: float) -> float:
        """The value of a roll that ends there, with the attack or the save that may follow."""
        tile, hand = int(me.tile), self.hand
        colour = self.state.board.colours[tile]
        if colour in DRAWS:
            me = me.gaining(DRAWS[colour])
        value = self.value(me, rivals, hand)
        if colour == "battle" and hand.cards:
            for index, rival in enumerate(rivals):
                if rival.reached >= tile:
                    chance = hand.ours[index].high
                    value = max(value, self.battle(me, rivals, index, tile, chance, hand))
        elif self.closing(me):
            saved = self.value(me.saved().gaining(-1.0), rivals, hand)
            value = max(value, saved - thrift * len(rivals))
        return value

    def closing(self, me: Runner) -> bool:
        """Whether a roll may reach the next battle square. A save can wait until then."""
        square = self.state.board.next_battle(int(me.tile))
        return square is not None and square <= me.tile + me.bonus + FACES

    def battle(
        self, me: Runner, rivals: list[Runner], index: int, square: int, chance: float, hand: Hand
    ) -> float:
        """The value of a battle with that rival, which we win with that chance."""
        after = rivals.copy()
        after[index] = rivals[index].beaten(square, 0.0)
        won = self.value(me.winning(), after, hand)
        after[index] = rivals[index].winning()
        lost = self.value(me.beaten(square, 0.0), after, hand)
        return lost + chance * (won - lost)

    def value(self, me: Runner, rivals: list[Runner], hand: Hand) -> float:
        """How many rivals we may expect to outrank, as things stand when this turn is over."""
        forecast, total = self.forecast, 0.0
        for index, rival in enumerate(rivals):
            limit = self.rounds
            for third in rivals:
                if third is not rival:
                    limit = min(limit, forecast.turns(third))
            ours, theirs = hand.ours[index], hand.theirs[index]
            if index > self.attacker:
                total += forecast.chance(me, rival, ours, theirs, limit)
            else:
                total += 1 - forecast.chance(rival, me, theirs, ours, limit)
        return total

    def me(self, state: State) -> Runner:
        me, kit = state.me, Kit()
        for card in me.effects:
            kit.add(card, 1.0)
        kit.leaps = min(kit.leaps, 1.0)
        kit.deletes = 0.0  # they count once they are played, or else they never would be
        return Runner(kit, list(me.saves), float(me.tile), me.bonus, float(me.reached))

    def rivals(self, state: State) -> list[Runner]:
        racers, runners = state.racers, []
        for seat in self.seats:
            one = racers[seat]
            kit = self.unseen.times(float(one.effect_count))
            runner = Runner(kit, list(one.saves), float(one.tile), one.bonus, float(one.reached))
            runners.append(runner)
        return runners
