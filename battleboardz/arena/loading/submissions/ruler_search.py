"""Finding the files that define a ruler by reading them. None of their code is run."""

import ast
import enum
import functools
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from battleboardz.arena.loading.bot_files import as_python, is_notebook, read_source
from battleboardz.arena.loading.notebook_needs import dotted, has_ruler_method, is_our_ruler
from battleboardz.arena.loading.notebooks import all_cells, bot_cells
from battleboardz.core.files import MEGABYTE

# These bound the time that any one submission can take.
LARGEST_PARSED, MOST_PARSED = MEGABYTE, 8 * MEGABYTE
MOST_NAMES, MOST_BINDINGS = 2000, 30
RULER_TEXT = re.compile(rb"class \w{1,99} ?\([^)\n]{0,99}Ruler|def decide\b|battleboardz\.rulers")
MAKES_CLASSES = {"exec", "eval", "new_class", "make_dataclass", "__module__", "globals"}


class Likelihood(enum.IntEnum):
    """How sure it is that a file defines a ruler, or that a name stands for one."""

    NO = 0
    MAYBE = 1
    YES = 2


def parsed(source: bytes, path: str, *, as_run: bool = False) -> ast.Module | None:
    """The code of a Python file or a notebook, or None if it is broken or too long to parse.

    With `as_run`, a notebook's is only what its rulers need, which takes longer to find.
    """
    try:
        if is_notebook(path):
            cells = (
                bot_cells(source, path) if as_run else all_cells(source, path, LARGEST_PARSED)[0]
            )
            return ast.Module([one for cell in cells for one in cell.statements], [])
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(as_python(source)) if len(source) <= LARGEST_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class RulerSearch:
    """Follows classes' bases through a submission's modules, and then through installed ones."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._modules: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(path for path in files if path.suffix == ".py"):
            self._modules[path.parent.name if path.stem == "__init__" else path.stem].append(path)
        self._bindings = functools.cache(_bindings)
        self._room = MOST_PARSED
        self._trees: dict[Path, ast.Module | None] = {}
        self._known: dict[tuple[Path, str], Likelihood] = {}

    def tree(self, path: Path) -> ast.Module | None:
        if path not in self._trees:
            source = _source(path) if self._room > 0 else b"\0"
            self._room -= min(len(source), LARGEST_PARSED)
            self._trees[path] = parsed(source, str(path))
        return self._trees[path]

    def defines_ruler(self, path: Path) -> Likelihood:
        """A file that cannot be parsed counts if it reads like a bot, so that its error is told."""
        if (tree := self.tree(path)) is None:
            return self._by_text(path)
        found = [Likelihood.NO]
        try:
            for node in ast.walk(tree):
                if isinstance(node, ast.ClassDef):
                    found.append(self._of_class(path, node))
                elif isinstance(node, ast.Call) and dotted(node.func) == "type" and node.args[2:]:
                    bases = getattr(node.args[1], "elts", [node.args[1]])
                    found += [self._of_name(path, dotted(base)) for base in bases]
                elif MAKES_CLASSES.intersection(dotted(node).split(".")):
                    found.append(Likelihood.MAYBE)
        except RecursionError:
            return self._by_text(path)
        return max(found)

    def _by_text(self, path: Path) -> Likelihood:
        source = _source(path).replace(b"\0", b"")
        is_cut_short = is_notebook(path) and not source.rstrip().endswith(b"}")
        return Likelihood.YES if is_cut_short or RULER_TEXT.search(source) else Likelihood.MAYBE

    def _of_class(self, path: Path, node: ast.ClassDef) -> Likelihood:
        bases = [self._of_name(path, dotted(base), but=node) for base in node.bases]
        best = max(bases, default=Likelihood.NO)
        is_named = any(dotted(base).endswith("Ruler") for base in node.bases)
        return Likelihood.YES if best and (is_named or has_ruler_method(node)) else best

    def _of_name(self, path: Path, name: str, but: ast.AST | None = None) -> Likelihood:
        """Whether a dotted name in that file is a ruler class. `but` is the class that asks."""
        if (path, name) not in self._known:
            if len(self._known) >= MOST_NAMES:
                return Likelihood.MAYBE
            self._known[path, name] = Likelihood.NO  # which ends a circle of imports
            is_builtin = name in ("object", "dict", "list", "Exception", "int", "str", "tuple")
            unknown = Likelihood.NO if is_builtin or name.endswith("Error") else Likelihood.MAYBE
            self._known[path, name] = max(self._meanings(path, name, but), default=unknown)
        return self._known[path, name]

    def _meanings(self, path: Path, name: str, but: ast.AST | None) -> Iterator[Likelihood]:
        if (tree := self.tree(path)) is None:
            yield self._by_text(path)
            return
        first, dot, rest = name.partition(".")
        bindings = self._bindings(tree)
        own = [one for one in bindings.get(first, [])[-MOST_BINDINGS:] if one is not but]
        for one in own:
            if isinstance(one, ast.ClassDef):
                yield self._of_class(path, one)
            elif isinstance(one, str):
                yield self._imported(path, one + dot + rest)
            else:
                yield self._of_name(path, (value := dotted(one)) and value + dot + rest)
        for module in () if own or not name else bindings.get("*", [])[-MOST_BINDINGS:]:
            yield max(Likelihood.MAYBE, self._imported(path, f"{module}{name}"))

    def _imported(self, importer: Path, name: str) -> Likelihood:
        parts, level = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
        if parts[0] == "battleboardz" and not level:
            return Likelihood.YES if is_our_ruler(name) else Likelihood.NO
        roots = importer.parents[level - 1 : level] if level else [Path.cwd(), *map(Path, sys.path)]
        for cut in range(len(parts) - 1, -1 if level else 0, -1):
            module = Path(*parts[:cut])
            endings = [module / "__init__.py", *([Path(f"{module}.py")] if cut else [])]
            # A student may have put any of the folders on the path.
            alike = [] if level else self._modules.get(module.name, [])[:MOST_BINDINGS]
            own = [one for one in alike if any(map(one.match, map(str, endings)))]
            if not own and not level and parts[0] in sys.stdlib_module_names:
                continue
            others = (root / ending for root in roots for ending in endings)
            if files := own or [file for file in others if file.is_file()][:1]:
                return max(self._of_name(file, ".".join(parts[cut:])) for file in files)
        return Likelihood.NO if parts[0] in sys.stdlib_module_names else Likelihood.MAYBE


def _bindings(tree: ast.Module) -> dict[str, list[ast.AST | str]]:
    """What each name is set to: a class, an expression, or the whole name of what is imported."""
    found: dict[str, list[ast.AST | str]] = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            found[node.name].append(node)
        elif isinstance(node, ast.Assign):
            for target in filter(None, map(dotted, node.targets)):
                found[target].append(node.value)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top].append(alias.name if alias.asname else top)
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            for alias in node.names:
                found[alias.asname or alias.name].append(prefix + alias.name.removesuffix("*"))
    return found


def _source(path: Path) -> bytes:
    try:
        return read_source(path)
    except OSError:
        return b"\0"
