"""Which of a notebook's statements its rulers need. The rest are trial runs, plots and notes.

A statement is needed if it makes a name that a needed one uses, or if it may change the value of
such a name. In doubt it is kept: an error is better than a bot that plays without its data.
"""

import ast
import dis
import warnings
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import NamedTuple

RUNNERS = {"play", "tournament", "compare", "tune", "check", "analyse", "rate", "load"}
SHOWING = ("matplotlib", "seaborn", "plotly", "IPython", "ipywidgets", "google.colab")
"""The packages that only a notebook's reader has a use for."""
PRINTERS = {"print", "display", "help", "input", "get_ipython"}
LOADS = {"LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Step(NamedTuple):
    """One top-level statement, and the global names that it has to do with."""

    statement: ast.stmt
    makes: set[str]
    uses: set[str]
    """With those that its functions use when they are called."""
    calls: set[str]
    """The dotted names that it calls, with imported ones in full."""


def needed_statements(statements: list[ast.stmt]) -> set[ast.stmt]:
    """The statements that define rulers, and all that those need."""
    imported = _imported_names(statements)
    steps = [_step(statement, imported) for statement in statements]
    rulers = _ruler_classes(steps, imported)
    trials = _trials(steps, rulers, imported)
    real = [step for step in steps if step.statement not in trials]
    functions = {name for s in real if isinstance(s.statement, FUNCTIONS) for name in s.makes}
    made = {name for step in real for name in step.makes}
    needed, kept = set(rulers), set[ast.stmt]()
    while True:
        values = needed - functions - imported.keys() & made
        found = [
            step
            for step in steps
            if step.statement not in kept
            if (
                step.makes & (needed - made)
                if step.statement in trials
                else step.makes & needed or _may_change(step, real, values, needed)
            )
        ]
        if not found:
            return kept
        for step in found:
            kept.add(step.statement)
            needed |= step.uses | (set() if isinstance(step.statement, IMPORTS) else step.makes)


def names_needed(statements: Iterable[ast.stmt]) -> set[str]:
    """The global names that these statements use, and that none of them makes."""
    steps = [_step(statement, {}) for statement in statements]
    return {name for s in steps for name in s.uses} - {name for s in steps for name in s.makes}


def _may_change(step: Step, steps: list[Step], values: set[str], needed: set[str]) -> bool:
    """Whether the statement may change one of the `values`, or set up a module that is needed."""
    statement = step.statement
    if isinstance(statement, ast.ImportFrom):
        module = statement.module or ""
        is_starred = statement.names[0].name == "*" and not module.startswith(SHOWING)
        return is_starred or module == "__future__"
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):  # which a decorator or a base may list
        heads = [*statement.decorator_list, *getattr(statement, "bases", ())]
        return bool(_reach(_names_in(heads), steps) & values)
    if _reach(step.uses, steps) & values or any(c.startswith("sys.path.") for c in step.calls):
        return True
    if isinstance(statement, ast.Assign):
        return bool(_names_in(statement.targets) & needed)
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    return is_call and step.uses <= needed and "os.chdir" not in step.calls


def _reach(names: set[str], steps: list[Step]) -> set[str]:
    """The names, with all that the notebook's functions and classes among them use."""
    definitions = [s for s in steps if isinstance(s.statement, (*FUNCTIONS, ast.ClassDef))]
    while more := {name for s in definitions if s.makes & names for name in s.uses} - names:
        names = names | more
    return names


def _trials(steps: list[Step], rulers: set[str], imported: dict[str, str]) -> set[ast.stmt]:
    """The statements that play games or show something, and those that go on from their results."""
    trials, results = set[ast.stmt](), set[str]()
    players = set(rulers)  # and the functions that play games
    showing = {name for name, full in imported.items() if full.startswith(SHOWING)}
    for statement, makes, uses, calls in steps:
        plays = bool(calls & players) or any(map(_plays_games, calls))
        plays = plays or ("setattr" not in calls and bool(_arguments(statement) & rulers))
        if isinstance(statement, FUNCTIONS) and plays:
            players |= makes
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef, *IMPORTS)):
            results -= makes
        elif plays or (uses - makes) & results or _only_shows(statement, bool(uses & showing)):
            trials.add(statement)
            results |= makes
        else:
            results -= makes
    return trials


def _arguments(statement: ast.stmt) -> set[str]:
    """The names that the statement hands whole to a call, alone or in a list."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    given = [one for call in calls for one in (*call.args, *(key.value for key in call.keywords))]
    return {dotted(item) for one in given for item in getattr(one, "elts", [one])}


def _plays_games(call: str) -> bool:
    package, _, rest = call.partition(".")
    return package == "battleboardz" and (rest in RUNNERS or rest.startswith("testing."))


def _only_shows(statement: ast.stmt, uses_a_showing_package: bool) -> bool:
    if isinstance(statement, ast.Expr):
        value = statement.value
        if not isinstance(value, ast.Call) or dotted(value.func) in PRINTERS:
            return True
    if isinstance(statement, ast.If) and "__name__" in _names_in([statement.test]):
        return True
    is_simple = not hasattr(statement, "body")
    return isinstance(statement, ast.Assert) or (is_simple and uses_a_showing_package)


def _ruler_classes(steps: list[Step], imported: dict[str, str]) -> set[str]:
    """The names of the classes that are, or may be, rulers."""
    rulers = {"Ruler"}
    for statement in (step.statement for step in steps):
        for node in ast.walk(statement):
            if isinstance(node, ast.ClassDef) and node.bases:
                bases = [_in_full(dotted(base), imported) for base in node.bases]
                if has_ruler_method(node) or any(b in rulers or is_our_ruler(b) for b in bases):
                    rulers.add(node.name)
                    rulers |= {statement.name} if isinstance(statement, FUNCTIONS) else set()
    factories = {s.statement.name for s in steps if isinstance(s.statement, FUNCTIONS)} & rulers
    made = {name for step in steps if step.calls & factories for name in step.makes}
    return (rulers | made) - factories - {"Ruler"}


def is_our_ruler(name: str) -> bool:
    """Whether a dotted name is that of `Ruler`, or of a ruler that this package provides."""
    package, *rest = name.split(".")
    return package == "battleboardz" and not {"Ruler", "Policy", "rulers"}.isdisjoint(rest)


def has_ruler_method(node: ast.ClassDef) -> bool:
    return any(isinstance(one, FUNCTIONS) and one.name == "decide" for one in node.body)


def dotted(node: ast.AST) -> str:
    """The text of a name such as `a.b.c` or `a.b[T]`, or "" for any other expression."""
    if isinstance(node, ast.Subscript):
        return dotted(node.value)
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _imported_names(statements: list[ast.stmt]) -> dict[str, str]:
    """What each imported name stands for."""
    names: dict[str, str] = {}
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            tops = [(one, one.name.partition(".")[0]) for one in node.names]
            names |= {one.asname or top: one.name if one.asname else top for one, top in tops}
        elif isinstance(node, ast.ImportFrom):
            names |= {one.asname or one.name: f"{node.module}.{one.name}" for one in node.names}
            if node.names[0].name == "*" and node.module == "battleboardz":
                names |= {name: f"battleboardz.{name}" for name in RUNNERS}
    return names


def _in_full(name: str, imported: dict[str, str]) -> str:
    first, dot, rest = name.partition(".")
    return imported.get(first, first) + dot + rest


def _step(statement: ast.stmt, imported: dict[str, str]) -> Step:
    nodes = list(ast.walk(statement))
    calls = {_in_full(dotted(one.func), imported) for one in nodes if isinstance(one, ast.Call)}
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(ast.Module([statement], []), "", "exec", dont_inherit=True)
    except SyntaxError:  # such as a top-level `await`, which is reported if it is needed
        names = _names_in([statement])
        return Step(statement, {getattr(statement, "name", "")}, names, calls)
    top = list(dis.get_instructions(code))
    makes = {one.argval for one in top if one.opname in ("STORE_NAME", "STORE_GLOBAL")}
    uses = {one.argval for one in top if one.opname in LOADS}
    uses |= {one.argval for one in _inner(code) if one.opname in (*LOADS, "STORE_GLOBAL")}
    return Step(statement, makes, uses, calls)


def _inner(code: CodeType) -> Iterator[dis.Instruction]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from dis.get_instructions(inner)
            yield from _inner(inner)


def _names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}
