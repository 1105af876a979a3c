"""A few numbers in shared memory, by which a worker shows its supervisor what it is doing."""

import mmap
from typing import IO

CALL = 0  # what the `GameContext` writes
TICKET = 1  # of the job in hand
PULSE = 2  # counts up while the worker waits for a bot in another process
DOUBT = 3  # not 0 if a fault may be another bot's doing
SIZE = 32


def mapped(file: IO[bytes]) -> memoryview:
    return memoryview(mmap.mmap(file.fileno(), SIZE)).cast("q")
