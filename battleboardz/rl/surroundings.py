"""What opponents that are not built in need around them, each time that the learner has moved."""

import contextlib
import random
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope
from battleboardz.core.dice import stream_key
from battleboardz.core.referee import Referee

ONE_THREAD = threading.RLock()
NUMPY: Any = np.random  # whose stubs leave out the two functions that swap its generator
OPPONENTS_BITS = np.random.MT19937(0)


@contextlib.contextmanager
def surroundings(scopes: Sequence[ImportScope | None], referee: Referee) -> Iterator[None]:
    """Give bots their own modules, and global generators that are seeded and not the trainer's.

    NumPy's generator is swapped, since saving its state would take longer than all the rest.
    """
    seed = stream_key(referee.context.seed, f"globals {len(referee.actions)}")
    with ONE_THREAD:
        python, bits = random.getstate(), NUMPY.get_bit_generator()
        try:
            NUMPY.set_bit_generator(OPPONENTS_BITS)
            NUMPY.seed(seed % 2**32)
            random.seed(seed)
            IMPORT_HOOKS.seat(scopes, referee.context)
            yield
        finally:
            IMPORT_HOOKS.end_game()
            random.setstate(python)
            NUMPY.set_bit_generator(bits)
