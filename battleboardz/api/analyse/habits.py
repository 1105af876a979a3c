"""From the findings on each game to a bot's habits, each in a sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from battleboardz.core.summary import GameResult
from battleboardz.model.analysis import CoachedGame, GameMistake, StoredHabit
from battleboardz.reports.habit_words import habit_words
from battleboardz.stats.habits import Kinds, habit_costs

Reviewed = Sequence[tuple[GameResult, CoachedGame]]

NEARLY_WORST = 2 / 3  # of the worst loss, which makes a mistake large enough for an example


def mistakes_in(reviewed: Reviewed, game_id: Callable[[GameResult], str]) -> list[GameMistake]:
    """List the mistakes of all the games, the worst first."""
    found = [
        GameMistake(played.row, game_id(played), one)
        for played, findings in reviewed
        for one in findings.disagreements
        if one.is_mistake
    ]
    return sorted(found, key=lambda one: -one.mistake.loss)


def habits_in(reviewed: Reviewed, mistakes: list[GameMistake]) -> list[StoredHabit]:
    """List the habits that have a mistake and cost something, the worst first.

    A cost takes in every disagreement of its kinds, also those in which the bot's choice measured
    better. The mistakes alone would make a habit of any noise.
    """
    games = Counter(played.seed for played, _ in reviewed)
    place = {seed: index for index, seed in enumerate(games)}
    losses: defaultdict[Kinds, list[float]] = defaultdict(lambda: [0.0] * len(games))
    for played, findings in reviewed:
        for one in findings.disagreements:
            losses[one.played_kind, one.better_kind][place[played.seed]] += one.weight * one.loss
    by_kinds: defaultdict[Kinds, list[GameMistake]] = defaultdict(list)
    for made in mistakes:
        by_kinds[made.mistake.played_kind, made.mistake.better_kind].append(made)
    habits = []
    for kinds, cost in habit_costs(losses, list(games.values())).items():
        if (own := by_kinds.get(kinds)) and cost.mean > 0:
            turns = len({(one.row, one.mistake.seat, one.mistake.turn) for one in own})
            is_of_aim = 2 * sum(one.mistake.other_target for one in own) > len(own)
            habit = StoredHabit(
                played_kind=kinds[0],
                better_kind=kinds[1],
                turns=turns,
                loss_per_game=cost.mean,
                loss_low=cost.low,
                loss_high=cost.high,
                words=habit_words(kinds, turns, cost, is_of_aim=is_of_aim),
                example=_example(own),
            )
            habits.append(habit)
    return sorted(habits, key=lambda habit: -habit.loss_per_game)


def _example(mistakes: list[GameMistake]) -> GameMistake:
    """Pick the earliest of the largest, since an early position is the easiest to follow."""
    least = NEARLY_WORST * max(one.mistake.loss for one in mistakes)
    large = [one for one in mistakes if one.mistake.loss >= least]
    return min(large, key=lambda one: one.mistake.after)
