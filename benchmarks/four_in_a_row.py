"""Connect Four as a newcomer would write it: lists of lists, and none of the hooks for speed."""

from typing import Any

from battleboardz import Game, Option, State

LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


class Rack(State):
    def _setup(self, dice: Any) -> None:
        self.stacks: list[list[int]] = [[] for _ in range(self.game.columns)]

    def _actions(self) -> list[int]:
        return [column for column, stack in enumerate(self.stacks) if len(stack) < self.game.rows]

    def _play(self, column: int, dice: Any) -> None:
        row = len(self.stacks[column])
        self.stacks[column].append(self.to_move)
        if any(
            self.run(column, row, across, up) + self.run(column, row, -across, -up) >= 3
            for across, up in LINES
        ):
            self._end("four", [self.to_move == 0, self.to_move == 1])
        elif self.turn == self.game.columns * self.game.rows:
            self._end("full", [0, 0])
        else:
            self.to_move = 1 - self.to_move
            self.turn += 1

    def disc(self, column: int, row: int) -> int | None:
        is_there = 0 <= column < len(self.stacks) and 0 <= row < len(self.stacks[column])
        return self.stacks[column][row] if is_there else None

    def run(self, column: int, row: int, across: int, up: int) -> int:
        """Count the mover's discs that follow this one in one direction."""
        steps = 1
        while self.disc(column + steps * across, row + steps * up) == self.to_move:
            steps += 1
        return steps - 1


class FourInARow(Game):
    state_class = Rack
    columns = Option(7, "The width of the rack", low=4)
    rows = Option(6, "The height of the rack", low=4)
