"""The actions and log lines that are kept of some games."""

import zlib

from msgspec import Struct, msgpack

from battleboardz.core.record import Remark


class Detail(Struct, array_like=True):
    """What is kept of some games only."""

    actions: list[str]
    remarks: list[Remark]


def read_detail(packed: bytes) -> Detail:
    return msgpack.decode(zlib.decompress(packed), type=Detail)
