"""Whether a bot's code is the starter's, another student's, or only a built-in ruler renamed."""

import ast
import functools
from pathlib import Path
from string import Template

from battleboardz.arena.loading.digests import digest
from battleboardz.arena.loading.notebook_needs import dotted
from battleboardz.arena.loading.submissions.ruler_search import parsed
from battleboardz.core.faults import PACKAGE

LABELS = {"name", "game"}


def code_digest(source: bytes, path: str) -> str:
    """A digest that comments, docstrings, layout and the names of classes do not change."""
    tree = parsed(source, path, as_run=True)
    if tree is None:
        return digest(source)
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    numbers = {node.name: str(number) for number, node in enumerate(classes)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [one for one in node.body if not _says_nothing(one, node)]
        if isinstance(node, ast.ClassDef):
            node.name = numbers[node.name]
        elif isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)
    try:
        return digest(ascii(ast.dump(tree)).encode())
    except (RecursionError, ValueError):
        return digest(source)


def is_starter(source: bytes, path: str) -> bool:
    """Whether the code is what `bbz init` writes, for any game."""
    return code_digest(source, path) in _starter_digests()


def bare_base(source: bytes, path: str, member: str) -> str:
    """The built-in ruler to which that class adds nothing, or "" if it has code of its own."""
    tree = parsed(source, path, as_run=True)
    statements = tree.body if tree else []
    classes = {one.name: one for one in statements if isinstance(one, ast.ClassDef)}
    imported = {
        alias.asname or alias.name.partition(".")[0]: alias.name
        for one in statements
        if isinstance(one, ast.Import | ast.ImportFrom)
        for alias in one.names
        if (getattr(one, "module", None) or alias.name).startswith("battleboardz")
    }
    # Code outside the class may give it methods.
    stores = (one for s in statements if not isinstance(s, ast.ClassDef) for one in ast.walk(s))
    if any(isinstance(one, ast.Attribute) and isinstance(one.ctx, ast.Store) for one in stores):
        return ""
    while node := classes.pop(member, None):
        adds = node.decorator_list or not all(_says_nothing(one, node) for one in node.body)
        if adds or len(node.bases) != 1:
            return ""
        member = dotted(node.bases[0])
    if member.partition(".")[0] not in imported and "*" not in imported:
        return ""
    return imported.get(member, member).rpartition(".")[2]


def _says_nothing(statement: ast.stmt, owner: ast.AST) -> bool:
    if isinstance(statement, ast.Assign) and isinstance(owner, ast.ClassDef):
        return {*map(dotted, statement.targets)} <= LABELS
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, ast.Pass)


@functools.cache
def _starter_digests() -> set[str]:
    templates: list[Path] = [
        *PACKAGE.glob("games/*/starters/*bot.py.txt"),
        *PACKAGE.glob("cli/starters/*bot.py.txt"),
    ]
    texts = (Template(path.read_text(encoding="utf-8")) for path in templates)
    return {code_digest(text.safe_substitute(name="Bot").encode(), "bot.py") for text in texts}
