"""`python -m benchmarks [NAME]...` runs each module here that has `measure()`, or those named."""

import importlib
import pkgutil
import sys

from tabulate import tabulate

import benchmarks
from benchmarks.harness import Row


def cells(row: Row) -> list[str]:
    target = f">= {row.at_least}" if row.at_least else f"<= {row.at_most}" if row.at_most else ""
    verdict = "" if not target else "met" if row.met else "MISSED"
    return [
        row.what,
        figure(row.ours),
        row.beside,
        figure(row.theirs),
        f"{row.ratio:.2f}",
        target,
        verdict,
    ]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> None:
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    rows: list[Row] = []
    for name in sys.argv[1:] or [name for name in found if name != "__main__"]:
        module = importlib.import_module(f"benchmarks.{name}")
        if hasattr(module, "measure"):
            print(f"{name}...", file=sys.stderr)
            rows += module.measure()
    headers = ["What", "Ours", "Beside", "Theirs", "Ratio", "Target", ""]
    print(tabulate(map(cells, rows), headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
