"""Edits to the C that mypyc writes. They are why its version is pinned."""

import re
from collections.abc import Callable

from engine_build import EngineError


def quick_way(name: str, parameters: int) -> tuple[str, str]:
    """The edit that has an intrinsic first try the C function of its name."""
    declared = ", ".join([r"\w+ \*?(\w+)"] * parameters)
    passed = ", ".join(rf"\{2 + number}" for number in range(parameters))
    pattern = rf"(CPyDef_intrinsics___{name}\({declared}\) \{{\n)"
    return pattern, rf"\1if ({name}({passed})) return 1;\n"


GLUE = (
    r"\b(?P<method>CPyDef_(?P<cls>\w+___(?P<short>[A-Z]\w*?))___(?P<name>_[a-z]\w*))__(?P=short)_glue"
    r"\((?P<parameters>PyObject \*cpy_r_self.*)\) \{\n(?:    [^=\n]*;\n)*"
    r"    \w+ = (?P<text>CPyStatics\[\d+\]); /\* '(?P=name)' \*/\n"
)


def past_the_glue(glue: re.Match[str]) -> str:
    """The start of a method's glue, and then a direct call for a subclass that inherits it."""
    test = f"inherits(cpy_r_self, CPyType_{glue['cls']}, {glue['text']})"
    if not glue["name"].startswith("_bbz_"):
        test += f" && !has_own(cpy_r_self, {glue['text']})"
    passed = ", ".join(re.findall(r"(\w+)(?:,|$)", glue["parameters"]))
    return f"{glue[0]}if ({test}) return {glue['method']}({passed});\n"


TRUSTED = r"\bCPyDef_(?P<module>\w+)___trusted_(?P<cls>\w+)\((?P<parameters>.*)\) \{\n"


def past_the_checks(start: re.Match[str]) -> str:
    """The start of `trusted_thing`, and then a `Thing` made without its `__init__`."""
    module, cls = start["module"], start["cls"].title()
    setup = f"CPyDef_{module}_____mypyc__{cls}_setup"
    [struct] = re.findall(rf"{setup}\(.*\)\s\{{\n.*\n +(\w+) \*self;", start.string)
    lines = [
        f"{struct} *made = ({struct} *){setup}((PyObject *)CPyType_{module}___{cls});",
        "if (made == NULL) return NULL;",
    ]
    for kind, name in re.findall(r"(\w+) \*?cpy_r_(\w+)", start["parameters"]):
        keep = "Py_INCREF" if kind == "PyObject" else f"{kind}_INCREF"
        lines.append(f"{keep}(cpy_r_{name}); made->_{name} = cpy_r_{name};")
    return "\n".join([start[0], *lines, "return (PyObject *)made;\n"])


# Each is a pattern and its replacement. The macros are in tuning.h.
EDITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # Python's trashcan defers deep deallocations by chaining objects through their garbage
    # collector's header. An `acyclic` class has none, so freeing a deep tree of states would crash.
    (
        r"(_dealloc\(\w+ \*self\)\n\{\n(?:(?!.*GC_UnTrack) .*\n)*?)"
        r" +CPy_TRASHCAN_BEGIN.*\n((?: .*\n)*?) +CPy_TRASHCAN_END.*\n",
        r"\1\2",
    ),
    # `free_list_len` can only be 1, but a list of legal actions frees up to thousands at once.
    (
        r"\n((?:extern )?CPyThreadLocal) (\w+) \*(\w+)_free_instance;",
        r"\n\1 \2 *\3_spare[2048]; \1 int \3_spares;",
    ),
    (r"_free_instance == NULL", r"_spares < 2048"),
    (r"_free_instance != NULL", r"_spares > 0"),
    (r"\{\n +(\w+)_free_instance = self;", r"{\n        \1_spare[\1_spares++] = self;"),
    (r"self = (\w+)_free_instance;\s+\w+_free_instance = NULL;", r"self = \1_spare[--\1_spares];"),
    # A third of the C is modules' top levels, which run once, and the wrappers that Python calls.
    (r"\n(char CPyDef_\w*__top_level__|PyObject \*CPyInit_\w+)(\(void\)\s\{)", r"\nRUNS_ONCE \1\2"),
    (r"\n(PyObject \*CPyPy_.* \{\n)", r"\nWRAPPER \1"),
    # For a subclass in Python, glue calls each method through Python, even one that is inherited.
    (GLUE, past_the_glue),
    (TRUSTED, past_the_checks),
    # Python reads a plain member many times faster than through a getter, and rules read this most.
    (
        r"\.tp_getset = (core___)?state___State_getseters,",
        r'\g<0> .tp_members = (PyMemberDef[]){{"game", T_OBJECT_EX,'
        r" offsetof(battleboardz___core___state___StateObject, _game)}, {NULL}},",
    ),
    # `_tell` is seldom heard, and gathering its keywords takes longer than most rules do.
    (
        r"\bCPyPy_(core___)?state___State____tell\(.*\) \{\n",
        r"\g<0>if (PyVectorcall_NARGS(nargs) == 1 && PyUnicode_Check(args[0])"
        r" && ((battleboardz___core___state___StateObject *)self)->m__bbz_notes == Py_None)"
        r" Py_RETURN_NONE;\n",
    ),
    # See core/intrinsics.py.
    (r"(CPyDef_intrinsics___wall_ns\(void\) \{\n)", r"\1return wall_ns();\n"),
    quick_way("set_first", 2),
    # See core/row.py. Here each call is edited, so that every unit has it inline.
    (
        r"= CPyDef_row___Row___(put|fill|put_matches|mark|mark_each|unmark)\((\w+), (.*)\);",
        r"= likely(row_\1(ROW(\2), \3)) ? 1 : (outside_row(), 2);",
    ),
]


def edited(files: dict[str, str]) -> dict[str, str]:
    """The files' text with all the edits. An engine that lacked one might build, then crash."""
    for pattern, replacement in EDITS:
        results = {name: re.subn(pattern, replacement, text) for name, text in files.items()}
        if not any(count for _, count in results.values()):
            raise EngineError(f"this edit matched nothing in the C: {pattern}")
        files = {name: text for name, (text, _) in results.items()}
    for text in files.values():
        if "_free_instance" in text:
            line = next(line for line in text.splitlines() if "_free_instance" in line)
            raise EngineError(f"no edit matched this line of C: {line.strip()}")
    return files
