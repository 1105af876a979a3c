"""A ruler that an earlier release pickled holds its private attributes under their old names."""

import functools
import operator
from typing import Any


def formerly(name: str) -> Any:
    """Make a class attribute that reads the old name, for an instance that lacks the new one."""
    return functools.cached_property(operator.attrgetter(name))
