"""A Jupyter notebook as a bot's module: its code cells, without magics and trial runs."""

import __future__

import ast
import json
import linecache
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from battleboardz.arena.loading.notebook_needs import names_needed, needed_statements

MAGIC = re.compile(r"(\s*+)(?:(?:[\w, ]++=\s*+)?[%!](?!=).*|\?{1,2}[\w.*]+|[\w.*]+\?{1,2})\s*")
TIMED_LINE = re.compile(r"(\s*)%time\s+(.*)")
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
MOST_MAGICS = 50  # in one cell, which is parsed again after each
RUNS_ITS_BODY = ("time", "capture", "prun")
WRITTEN_MODULE = re.compile(r"""\b(\w++)\.py["']?\s*$""")
RULER_TEXT = re.compile(r"^ *(class \w+ ?\(.*Ruler|def decide\b)", re.MULTILINE)
DEFINED = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)


class Cell(NamedTuple):
    """One code cell, whose lines keep their numbers."""

    place: str
    """What stands for a file's name in a traceback, such as `bot.ipynb, cell 3`."""
    text: str
    statements: list[ast.stmt]


def compiled_cells(source: bytes, path: str) -> Iterator[CodeType]:
    """Compile each cell apart, so that a traceback names the cell and the line within it."""
    future = 0
    for place, text, statements in bot_cells(source, path):
        linecache.cache[place] = len(text), None, [f"{line}\n" for line in text.split("\n")], place
        code = compile(ast.Module(statements, []), place, "exec", future, dont_inherit=True)
        future |= code.co_flags & __future__.annotations.compiler_flag
        yield code


def bot_cells(source: bytes, path: str) -> list[Cell]:
    """The cells, cut down to what the notebook's rulers need. This runs none of the code.

    A cell that is not Python raises `SyntaxError` if the rulers need it, and is left out if not.
    """
    cells, broken = all_cells(source, path)
    kept = needed_statements([one for cell in cells for one in cell.statements])
    for text, problem in broken:  # which may be a note, or else a function that is called
        if names_needed(kept) & {name or other for name, other in DEFINED.findall(text)}:
            raise problem
    return [cell._replace(statements=[s for s in cell.statements if s in kept]) for cell in cells]


def all_cells(
    source: bytes, path: str, most: int = sys.maxsize
) -> tuple[list[Cell], list[tuple[str, SyntaxError]]]:
    """The cells that are Python, and the text and the error of each that is not.

    It raises `ValueError` if they hold more than `most` characters.
    """
    texts = _code_cells(source, path)
    if sum(len(text) for _, text in texts) > most:
        raise ValueError(f"{path} is too long")
    cells, broken, modules = [], [], set()
    for number, text in texts:
        if magic := CELL_MAGIC.match(text):
            written = magic[1] in ("writefile", "file") and WRITTEN_MODULE.search(magic[2])
            if not written and magic[1] not in RUNS_ITS_BODY:
                continue
            modules |= {written[1]} if written else set()
            text = "\n" * magic[0].count("\n") + text[magic.end() :]
        place = f"{path}, cell {number}"
        try:
            cells.append(Cell(place, text, _parsed(text, place)))
        except SyntaxError as error:
            if RULER_TEXT.search(text):
                raise
            broken.append((text, error))
    for cell in cells:
        cell.statements[:] = [new for one in cell.statements for new in _local(one, modules)]
    return cells, broken


def _code_cells(source: bytes, path: str) -> list[tuple[int, str]]:
    """Each code cell's text, and its place among all the cells, counted from 1."""
    try:
        notebook: Any = json.loads(source)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        return [
            (number, "".join(cell.get("source", cell.get("input", ""))).replace("\r\n", "\n"))
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = "it is not a whole notebook: open it in Jupyter, and save it again"
        raise SyntaxError(cause, (path, getattr(error, "lineno", 1), 1, "")) from None


def _parsed(text: str, place: str) -> list[ast.stmt]:
    """Parse a cell. Only a line at which Python stops can be a magic, and not one in a string."""
    lines = textwrap.dedent(text).split("\n") if text.lstrip("\n")[:1] == " " else text.split("\n")
    magics = 0
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines), place).body
        except ValueError as error:  # a null byte, before Python 3.12
            raise SyntaxError(str(error), (place, 1, 1, "")) from None
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := MAGIC.fullmatch(lines[at])) or (magics := magics + 1) > MOST_MAGICS:
                raise
            timed, goes_on = TIMED_LINE.fullmatch(lines[at]), lines[at].endswith("\\")
            lines[at] = magic[1] + (timed[2] if timed else "pass")
            while goes_on and not timed and (at := at + 1) < len(lines):
                goes_on, lines[at] = lines[at].endswith("\\"), ""


def _local(statement: ast.stmt, modules: set[str]) -> list[ast.stmt]:
    """Replace an import of a `%%writefile` cell, whose names are already the notebook's own."""
    if isinstance(statement, ast.ImportFrom) and statement.module in modules:
        lines = [f"{one.asname} = {one.name}" for one in statement.names if one.asname]
    elif isinstance(statement, ast.Import) and {one.name for one in statement.names} <= modules:
        itself = "__import__('sys').modules[__name__]"
        lines = [f"{one.asname or one.name} = {itself}" for one in statement.names]
    else:
        return [statement]
    return ast.increment_lineno(ast.parse("; ".join(lines)), statement.lineno - 1).body
