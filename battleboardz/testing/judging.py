"""What a game's judge promises: sound chances that repeat, from only what a seat can see."""

from battleboardz.core.judges import JudgeError, has_judge
from battleboardz.core.state import State
from battleboardz.testing.inspection import BrokenContract, Inspection, require
from battleboardz.testing.secrecy import MOST_VIEWS


def win_chances(inspection: Inspection) -> None:
    """A seat must get the same chances in any game that looks the same to it."""
    state = inspection.state
    if not has_judge(state.game):
        return
    require_chances(state)
    for seat in range(min(state.players, MOST_VIEWS)):
        view = state.view((state.to_move + seat) % state.players)
        chances = require_chances(view)
        require(
            all(require_chances(view.sample(seed)) == chances for seed in range(2)),
            f"seat {view.seat}'s win chances depend on something that its view hides",
        )


def require_chances(state: State) -> tuple[float, ...]:
    """Return the state's chances, which must be sound and the same when asked again."""
    try:
        chances, again = state._bbz_win_chances(), state._bbz_win_chances()
    except JudgeError as error:
        raise BrokenContract(str(error)) from None
    except Exception as error:
        where = "the true state" if state.seat is None else f"seat {state.seat}'s view"
        raise BrokenContract(
            f"_win_chances() raised {type(error).__name__} on {where}: {error}"
        ) from error
    require(
        chances == again,
        "_win_chances() gives two answers for one position: "
        "take any chance from self.playout(), self.sample() or self.copy()",
    )
    return chances
