"""Each entrant's folder has a name that every system takes, and that no other entrant's has."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
MOST_BYTES = 100


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """Returns the name itself where that is safe and free, and else one that ends in its digest.

    So a folder stays with its entrant, as long as new entrants come last.
    """
    folders: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        folder = UNSAFE.sub("_", name).encode(errors="replace")[:MOST_BYTES].decode(errors="ignore")
        folder = folder.strip(". ")
        folder = f"_{folder}" if DEVICE.match(folder) or not folder else folder
        digest = blake2b(name.encode(errors="replace"), digest_size=4).hexdigest()
        folder = folder if folder == name else f"{folder}-{digest}"
        while _folded(folder) in taken:
            folder = f"{folder}-{digest}"
        taken.add(_folded(folder))
        folders[name] = folder
    return folders


def _folded(name: str) -> str:
    """Names that are equal in this form are one folder on macOS or Windows."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())
