"""Champions with one flaw each, for `planted_flaws.py`."""

from typing import Any

from battleboardz.games import battlefield, boardz, squares
from battleboardz.rulers import battlefield as battlefield_rulers
from battleboardz.rulers import boardz as boardz_rulers
from battleboardz.rulers import squares as squares_rulers
from battleboardz.rulers.boardz.champion.evaluation import Evaluator
from battleboardz.rulers.boardz.champion.ruler import weights_by_mode
from battleboardz.rulers.boardz.champion.search import TurnSearch

EFFORT = 5000  # a twentieth of the coach's, and still far stronger than any other built-in ruler


class Sound(boardz_rulers.Champion):
    """This is the BattleBoardz ruler without a flaw."""

    def __init__(self) -> None:
        super().__init__(effort=EFFORT)


class Without(Sound):
    """It searches only the turns that do without one kind of action."""

    def __init__(self, kind: str = "lightning") -> None:
        super().__init__()
        self.kind = kind

    def decide(self, state: Any) -> Any:
        evaluator = Evaluator(state, weights_by_mode()[state.game.mode])
        search = TurnSearch(state, evaluator, self.explore, self.targets, thorough=True)
        search.visit(search.root)
        turns = search.root.turns or []
        search.root.turns = [t for t in turns if state._label(t.action) != self.kind] or turns
        return search.run(self.effort).actions()


class Idler(Sound):
    """It rests in every fourth of its turns, whatever there is to do."""

    def decide(self, state: Any) -> Any:
        if state.turn // 2 % 4 == 1 and not state.acting:
            return state.legal_actions(boardz.Defend)[0]
        return super().decide(state)


class Misaimer(Sound):
    """It aims each harmful spell at the enemy with the most HP."""

    def decide(self, state: Any) -> Any:
        *before, last = super().decide(state)
        if isinstance(last, boardz.Cast) and last.target and last.target.owner != self.seat:
            moved = state.after(before[0]) if before else state
            casts = moved.legal_actions(piece=last.piece, spell=last.spell)
            casts = [c for c in casts if c.target.owner != self.seat and c.amount == last.amount]
            last = max(casts, key=lambda cast: cast.target.hp)
        return [*before, last]


class Hoarder(squares_rulers.Champion):
    """It never plays one kind of card."""

    def __init__(self, kind: str = "play back") -> None:
        super().__init__()
        self.kind = kind

    def decide(self, state: Any) -> Any:
        chosen = super().decide(state)
        chosen = chosen if isinstance(chosen, list) else [chosen]
        return squares.Roll() if self.kind in map(state._label, chosen) else chosen


class Saver(squares_rulers.Champion):
    """It saves in every fourth round, instead of rolling."""

    def decide(self, state: Any) -> Any:
        if state.turn % 4 == 0 and state.is_legal(squares.Save()):
            return squares.Save()
        return super().decide(state)


class Merciful(battlefield_rulers.Champion):
    """It never attacks one kind of piece."""

    def __init__(self, kind: str = "peasant") -> None:
        super().__init__()
        self.kind = kind

    def decide(self, state: Any) -> Any:
        while isinstance(chosen := super().decide(state), battlefield.Attack):
            if chosen.target.kind != self.kind:
                break
            vars(self)["_Champion__turn"].attackers.discard(chosen.piece.id)
        return chosen
