"""Lists what users' programs may rely on, a line for each name, argument and flag.

Run it on a release's interpreted source, in which a compiled class's fields are not class members:

    PYTHONPATH=<a checkout of COMMIT> python tests/support/public_surface.py COMMIT
"""

import importlib
import inspect
import re
import sys

from project import Project
from release_fixtures import MATCHES, game_objects
from releases import FOLDER, released_files

import battleboardz as bbz
from battleboardz.api.result import Result

PACKAGES = ["", ".picture", ".rulers", ".stats", ".testing"]
PACKAGES += [f".{layer}.{game}" for layer in ("games", "rulers") for game in MATCHES]


def argument_lines(path, function):
    try:
        arguments = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    arguments = [argument for argument in arguments if argument.name != "self"]
    for place, argument in enumerate(arguments):
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            continue
        if argument.kind != argument.KEYWORD_ONLY:
            yield f"{path}(#{place} {argument.name})"
        if argument.default is not argument.empty:
            yield f"{path}({argument.name}=)"


def class_lines(path, cls, is_public):
    """A class's members. Only the two bases of a game have hooks that begin with an underscore."""
    for name in filter(is_public, dir(cls)):
        is_hidden = name.startswith("_") and cls not in (bbz.Game, bbz.State)
        if is_hidden or getattr(cls, name) in (tuple.count, tuple.index):
            continue
        yield f"{path}.{name}"
        if not name.startswith("_") and inspect.isroutine(getattr(cls, name)):
            yield from argument_lines(f"{path}.{name}", getattr(cls, name))


def field_lines(thing, is_public, seen):
    """The fields of an object of ours, and of those that it leads to."""
    if isinstance(thing, dict):
        thing = list(thing.values())
    if type(thing) in (list, tuple):
        for item in thing:
            yield from field_lines(item, is_public, seen)
    elif type(thing).__module__.startswith("battleboardz") and id(thing) not in seen:
        seen[id(thing)] = thing
        for name in filter(is_public, dir(thing)):
            try:
                value = getattr(thing, name)
            except LookupError:  # a view hides it
                continue
            if not name.startswith("_") and not callable(value):
                yield f"a {type(thing).__name__} has {name}"
                yield from field_lines(value, is_public, seen)


def flag_lines():
    def listed(pattern, *words):
        return re.findall(pattern, Project(FOLDER).bbz(*words, "--help").stdout, re.MULTILINE)

    yield from (f"bbz {flag}" for flag in listed(r"^  (?:-\w, )?(--[\w-]+)"))
    for command in listed(r"^  ([a-z]+)  "):
        for flag in listed(r"^  (?:-\w, )?(--[\w-]+)", command):
            yield f"bbz {command} {flag}"


def surface(is_public):
    """The lines for all that is exported, and for the members whose names `is_public` accepts."""
    lines = {*flag_lines(), *class_lines("a result", Result, is_public)}
    for package in PACKAGES:
        module = importlib.import_module(f"battleboardz{package}")
        for name in module.__all__:
            path, value = f"bbz{package}.{name}", getattr(module, name)
            lines.add(path)
            if inspect.isclass(value) or inspect.isroutine(value):
                lines.update(argument_lines(path, value))
            if inspect.isclass(value):
                lines.update(class_lines(path, value, is_public))
    for game in MATCHES:
        lines.update(f"--game {game} --set {option}" for option in bbz.make(game).options)
        found = field_lines(game_objects(game), is_public, {})
        lines.update(f"in {game}, {line}" for line in found)
    return lines


def main(commit):
    pages = [text.decode() for path, text in released_files(commit).items() if path[-3:] == ".md"]
    code = re.findall(r"```.*?```|`.+?`", "\n".join(pages), re.DOTALL)
    words = set(re.findall(r"\w+", " ".join(code)))
    lines = surface(lambda name: name in words and not name.startswith("__"))
    (FOLDER / commit / "surface.txt").write_text("\n".join([*sorted(lines), ""]), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
