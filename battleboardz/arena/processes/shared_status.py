"""Shared memory, in which a worker shows its supervisor what it is doing, even after its death."""

import mmap
from typing import IO

CALL = 0  # what the `GameContext` writes
TICKET = 1  # of the job in hand
PULSE = 2  # counts up while the worker waits for a bot in another process
HASHING = 3  # not 0 while the worker hashes files, which takes as long as it takes
_LINES_CALL, _LINES_TICKET, _LINES_SIZE = 4, 5, 6
_NUMBERS_SIZE = 64
SIZE = 1 << 16
CUT = "(Earlier lines of this call are cut.)"


class SharedStatus:
    """This holds a few numbers, and the last lines that the running call to a bot has written."""

    def __init__(self, memory: mmap.mmap | bytearray) -> None:
        self._memory = memoryview(memory)
        self._text = self._memory[_NUMBERS_SIZE:]
        self.numbers = self._memory[:_NUMBERS_SIZE].cast("q")

    @classmethod
    def of_file(cls, file: IO[bytes]) -> "SharedStatus":
        return cls(mmap.mmap(file.fileno(), SIZE))

    def copy(self) -> "SharedStatus":
        """Make a copy that is not shared, and so holds no file open."""
        return SharedStatus(bytearray(self._memory))

    def add_line(self, text: str) -> None:
        """Keep a short line without NUL characters, until another call writes one."""
        numbers, line = self.numbers, f"{text}\0".encode()
        size = numbers[_LINES_SIZE] if self._has_lines() else 0
        if size + len(line) > len(self._text):
            later_half = bytes(self._text[size // 2 : size]).partition(b"\0")[2]
            size, line = 0, f"{CUT}\0".encode() + later_half + line
        self._text[size : size + len(line)] = line
        numbers[_LINES_SIZE] = size + len(line)
        numbers[_LINES_CALL], numbers[_LINES_TICKET] = numbers[CALL], numbers[TICKET]

    def lines(self) -> list[str]:
        """List the lines that the running call has written."""
        size = self.numbers[_LINES_SIZE] if self._has_lines() else 0
        return bytes(self._text[:size]).decode(errors="replace").split("\0")[:-1]

    def _has_lines(self) -> bool:
        numbers = self.numbers
        return numbers[_LINES_CALL] == numbers[CALL] and numbers[_LINES_TICKET] == numbers[TICKET]
