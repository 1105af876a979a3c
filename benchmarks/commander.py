"""Battle Commander's orders a second through the referee, and how their cost grows with armies."""

import itertools

from battleboardz import Ruler
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games.commander import Action, BattleCommander, Move, Shoot, State
from battleboardz.rulers.commander import Rusher
from battleboardz.testing import position
from benchmarks.harness import Row, Work, openspiel_loop, rates

PEER = "OpenSpiel chess, Python loop"
FEW, MANY = 20, 200  # units a side
KINDS = ["rifleman", "trike", "rifleman", "tank", "quad"]
ROUNDS = 6  # few enough that most of the units last


class Patrol(Ruler):
    """With one list a turn: each unit shoots if it can, or else steps toward the enemy's base."""

    def decide(self, state: State) -> list[Action]:
        orders, goal = list[Action](), state.bases[1 - self.seat]
        for piece in state.ready:
            if targets := state.targets(piece):
                orders.append(Shoot(piece, targets[0]))
            elif to := state.step_toward(piece, goal):
                orders.append(Move(piece, to))
        return orders


class Stepper(Ruler):
    """Gives one random order for each call."""

    def decide(self, state: State) -> Action:
        return state.random_action()


def battle(units: int) -> BattleCommander:
    """Two armies, each spread evenly over its half of the table."""
    lines = []
    for number, kind in zip(range(units), itertools.cycle(KINDS)):
        column, row = divmod(number * MANY // units * 7 % MANY, 20)
        x, y = 2 + 3.3 * column, 2 + 2.3 * row
        lines += [f"0 {kind} {x:.1f},{y:.1f}", f"1 {kind} {72 - x:.1f},{48 - y:.1f}"]
    start: State = position("\n".join(lines), "commander", turn=1, max_rounds=ROUNDS)

    class Battle(BattleCommander):
        def new(self, seed: int = 0) -> State:
            return start.copy(seed)

    return Battle()


def orders(game: BattleCommander, ruler: type[Ruler]) -> Work:
    """A whole game, on the clock. Only the orders that were carried out count."""
    seeds = itertools.cycle(range(4))

    def play() -> int:
        table = GameContext(next(seeds), move_time=1.0, enforce=True)
        referee = Referee(game, table, [(ruler.name, ruler)] * 2, raising=True)
        referee.play()
        return len(referee.actions)

    return play


def measure() -> list[Row]:
    ways = {"a list a turn": Patrol, "one for each decide": Stepper}
    games = [BattleCommander(), battle(FEW), battle(MANY)]
    works = [orders(game, ruler) for ruler in ways.values() for game in games]
    peer, rusher, *measured = rates(openspiel_loop("chess"), orders(games[0], Rusher), *works)
    rows = []
    for index, way in enumerate(ways):
        usual, few, many = measured[3 * index : 3 * index + 3]
        what = f"Commander ns an order, {MANY} units a side, {way}"
        rows += [
            Row(f"Commander orders/s, {FEW} units a side, {way}", few, PEER, peer, at_least=1),
            Row(f"Commander orders/s, standard game, {way}", usual, PEER, peer, at_least=1),
            Row(what, 1e9 / many, f"{FEW} units a side", 1e9 / few, at_most=3),
        ]
    return [*rows, Row("Commander orders/s, Rusher against itself", rusher, PEER, peer)]
