"""`python benchmarks [NAME]...` runs each module here that has `measure()`, or those named.

A module that sets `SLOW` runs only when it is named. Run as a folder and not with `-m`, this
measures the installed build, and not the source beside it.
"""

import importlib
import os
import pkgutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tabulate import tabulate

if TYPE_CHECKING:
    from benchmarks.harness import Row

FOLDER = Path(__file__).parent


def cells(row: "Row") -> list[str]:
    target = f">= {row.at_least}" if row.at_least else f"<= {row.at_most}" if row.at_most else ""
    verdict = "" if not target else "met" if row.met else "MISSED"
    ours, theirs, ratio = map(figure, (row.ours, row.theirs, row.ratio))
    return [row.what, ours, row.beside, theirs, ratio, target, verdict]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main(named: list[str]) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in bbz
    sys.path = [entry for entry in sys.path if Path(entry).resolve() != FOLDER.resolve()]
    sys.path.append(str(FOLDER.absolute().parent))
    from battleboardz.cli.options import is_compiled

    found = [one.name for one in pkgutil.iter_modules([str(FOLDER)]) if one.name != "__main__"]
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in found}
    modules = {name: module for name, module in modules.items() if hasattr(module, "measure")}
    if set(named) - modules.keys():
        sys.exit(f"Choose from: {', '.join(modules)}.")
    rows: list[Row] = []
    for name in named or [name for name in modules if not hasattr(modules[name], "SLOW")]:
        print(f"{name}...", file=sys.stderr)
        rows += modules[name].measure()
    headers = ["What", "Compiled" if is_compiled() else "Interpreted", "Beside", "That", "Ratio"]
    print(tabulate(map(cells, rows), [*headers, "Target", ""], "github", disable_numparse=True))


if __name__ == "__main__":
    main(sys.argv[1:])
