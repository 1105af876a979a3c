"""Turns the compiled modules into C, in units that can be compiled side by side."""

import gc
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from engine_build import EngineError
from engine_build.edits import edited
from engine_build.inlining import with_inlining

HERE = Path(__file__).parent
PACKAGE = Path("battleboardz")
ENGINE = "battleboardz._engine"
TUNING = '#include "tuning.h"\n'
FOLLOWED = ("core", "games", "rulers")  # as in mypy.ini

HOT_UNIT = "core"
HOT_PACKAGES = ("core", "games.boardz")
"""These share a unit with mypyc's runtime, so that each can be inlined into the others."""


class Translation(NamedTuple):
    """The engine as C."""

    units: dict[str, str]
    """The text of each unit of the one library that holds all the code, by a name to show."""
    headers: dict[str, str]
    shims: dict[tuple[str, ...], str]
    """For the modules of each package, the text of a small library that loads them from that."""
    include_dirs: list[str]
    flags: list[str]


def is_compiled(path: Path) -> bool:
    return path.read_text(encoding="utf-8").startswith("# compiled\n")


def sources() -> list[Path]:
    """Every Python file that can make a difference to the C."""
    paths = sorted(PACKAGE.rglob("*.py"))
    return [path for path in paths if path.parts[1] in FOLLOWED or is_compiled(path)]


def unit_of(module: str) -> str:
    """Each game is a unit, and so are its rulers."""
    package = ".".join(module.split(".")[1:-1][:2])
    return HOT_UNIT if package in HOT_PACKAGES or not package else package


def translate(folder: Path) -> Translation:
    """Run mypyc, with that folder for its files."""
    gc.disable()  # mypyc keeps nearly all that it makes, so collecting is time lost
    from mypyc.build import mypycify
    from mypyc.namegen import exported_name

    modules = [path.as_posix() for path in sources() if is_compiled(path)]
    try:
        library, *shims = mypycify(
            [f"--config-file={HERE / 'mypy.ini'}", f"--cache-dir={os.devnull}", *modules],
            opt_level="1",
            debug_level="0",
            multi_file=True,
            group_name=ENGINE,
            target_dir=str(folder),
        )
    except SystemExit as stop:  # with a message, or with a status after printing its errors
        cause = stop.code if isinstance(stop.code, str) else "its errors are above"
        raise EngineError(f"mypyc refused the source: {cause}") from None
    gc.freeze()
    files = edited({path.name: path.read_text("utf-8") for path in folder.rglob("__native*.[ch]")})

    runtime = [Path(path).relative_to(folder).as_posix() for path in library.sources]
    includes = "".join(f"#include <{path}>\n" for path in runtime if "__native" not in path)
    hot_start = f"#define HOT_UNIT\n{includes}{TUNING}{files['__native__engine.c']}"
    units = defaultdict(lambda: TUNING, {HOT_UNIT: hot_start})
    packages = defaultdict(list)
    for shim in shims:
        text = files[f"__native_{exported_name(shim.name)}.c"]
        units[unit_of(shim.name)] += with_inlining(shim.name, text)
        packages[shim.name.rpartition(".")[0]].append(shim)
    return Translation(
        units=units,
        headers={name: text for name, text in files.items() if name.endswith(".h")},
        shims={
            tuple(shim.name for shim in group): "".join(
                shim_text(shim.sources[0]) for shim in group
            )
            for group in packages.values()
        },
        include_dirs=[str(HERE), *library.include_dirs],
        flags=library.extra_compile_args,
    )


def shim_text(path: str | os.PathLike[str]) -> str:
    """A module's shim, less its last function, which is for packages and has one name in all."""
    return Path(path).read_text("utf-8").partition("PyMODINIT_FUNC PyInit___init__")[0]
