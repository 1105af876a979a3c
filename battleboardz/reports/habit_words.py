"""A habit in a sentence. A point is one per cent of win chance."""

from battleboardz.reports.count_words import some
from battleboardz.stats.habits import HabitCost, Kinds


def habit_words(kinds: Kinds, turns: int, cost: HabitCost, *, is_of_aim: bool) -> str:
    """Says what the bot does and what that costs. A habit of aim is mostly one of targets."""
    played, better = (kind.replace("_", " ") for kind in kinds)
    if played != better:
        deed = f'chose "{played}" where "{better}" was better'
    elif is_of_aim:
        deed = f'aimed "{played}" at the wrong target'
    else:
        deed = f'chose one "{played}" where another was better'
    ends = "" if cost.low is None else f" ({points(cost.low)} to {points(cost.high or 0)})"
    count = some(turns, "turn")
    return f"In {count} it {deed}, which costs {points(cost.mean)} points a game{ends}."


def points(chance: float) -> str:
    """Writes a difference of win chances in points, with a decimal if it is small."""
    return f"{100 * chance:.0f}" if abs(chance) >= 0.03 else f"{100 * chance:z.1f}"
