"""Battle Commander with one list of orders a turn."""

from battleboardz import Ruler
from battleboardz.games.commander import (
    Action,
    Assist,
    Construct,
    Mine,
    Move,
    Piece,
    Play,
    Queue,
    Shoot,
    State,
)


class Quartermaster(Ruler):
    """Builds a factory for tanks, mines with its bots, and sends all else at the nearest enemy."""

    game = "commander"

    def decide(self, state: State) -> Action | list[Action]:
        if plays := state.legal_actions(Play):
            return plays[-1]
        # In other phases nothing is ready, and the empty list takes the usual base, or passes.
        orders: list[Action] = []
        for factory in state.factories:
            if factory.kind == "factory" and len(factory.queue) < 2:
                modules = [one for one in ("engine", "armoury") if one not in factory.modules]
                orders.append(Queue(factory, modules + ["tank"] * 4))
        for piece in state.ready:
            order = self.work(state, piece) if piece.stats.constructs else self.fight(state, piece)
            if order is not None and state.is_legal(order):
                if not isinstance(order, Shoot):
                    state.apply(order)  # on our own copy, so that the next piece allows for it
                orders.append(order)
        return orders

    def work(self, state: State, bot: Piece) -> Action | None:
        factory = next((piece for piece in state.mine if piece.kind == "factory"), None)
        if factory is None:
            for site in state.sites("factory", bot, margin=2):
                to = state.step_toward(bot, site, within=2.4)
                return Move(bot, to) if to else Construct(bot, "factory", site)
        elif not factory.finished:
            to = state.step_toward(bot, factory, within=0.4)
            return Move(bot, to) if to else Assist(bot, factory)
        lonely = [spot for spot in state.free_spots if state.near(spot) in ([], [bot])]
        to = state.step_toward(bot, state.nearest(bot, lonely), within=0.4)
        return Move(bot, to) if to else Mine(bot)

    def fight(self, state: State, piece: Piece) -> Action | None:
        if targets := [target for target in state.targets(piece) if not target.stats.wall]:
            return Shoot(piece, max(targets, key=lambda target: state.kill_chance(piece, target)))
        prey = state.nearest(piece, [enemy for enemy in state.enemies if not enemy.stats.wall])
        return Move(piece, state.step_toward(piece, prey, within=1) or piece, face=prey)
