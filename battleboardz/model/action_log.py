"""The actions and log lines that are kept of some games."""

import zlib

from msgspec import Struct, msgpack

from battleboardz.core.record import BotLogLine


class ActionLog(Struct, array_like=True):
    """What is kept of some games only."""

    actions: list[str]
    log_lines: list[BotLogLine]


def read_action_log(packed: bytes) -> ActionLog:
    return msgpack.decode(zlib.decompress(packed), type=ActionLog)
