"""Compiles, with mypyc, every module whose first line is `# compiled`.

A machine with no working C compiler gets the same source, interpreted. BBZ_COMPILE=1 makes that an
error, and BBZ_COMPILE=0 skips compiling. Any other failure to compile stops the install. An
editable install is never compiled, so no stale binary can hide an edit.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

WANTED = os.environ.get("BBZ_COMPILE", "")
ENGINE = "battleboardz._engine"
BUILD_ERRORS = (BaseError, CCompilerError, OSError)
C_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently, which would change games on ARM
    "-fvisibility=hidden",  # so that the modules call each other directly, and can be inlined
    "-fno-plt",
    "-Wno-error",  # each compiler warns of other things in generated code
]

# Edits to the C that mypyc writes, as (pattern, replacement). They are why its version is pinned.
C_EDITS = [
    # Python's trashcan defers deep deallocations by chaining objects through their garbage
    # collector's header. An `acyclic` class has none, so freeing a deep tree of states would crash.
    (
        r"(_dealloc\(\w+ \*self\)\n\{\n(?:(?!.*GC_UnTrack) .*\n)*?)"
        r" +CPy_TRASHCAN_BEGIN.*\n((?: .*\n)*?) +CPy_TRASHCAN_END.*\n",
        r"\1\2",
    ),
    # `free_list_len` can only be 1, but a list of legal actions frees up to thousands at once.
    (
        r"((?:extern )?CPyThreadLocal) (\w+) \*(\w+)_free_instance;",
        r"\1 \2 *\3_spare[2048]; \1 int \3_spares;",
    ),
    (r"\b(\w+)_free_instance == NULL", r"\1_spares < 2048"),
    (r"\b(\w+)_free_instance != NULL", r"\1_spares > 0"),
    (r"\b(\w+)_free_instance = self;", r"\1_spare[\1_spares++] = self;"),
    (r"\b(\w+)_free_instance;\s+\w+_free_instance = NULL;", r"\1_spare[--\1_spares];"),
]


class EngineError(Exception):
    """The engine cannot be built, though the C compiler works."""


def edit_generated_c(folder: Path) -> None:
    """Make every one of `C_EDITS`. An engine that lacked one would build, and crash later."""
    unmatched = {pattern for pattern, _ in C_EDITS}
    for path in folder.rglob("__native*.[ch]"):
        text = path.read_text(encoding="utf-8")
        for pattern, replacement in C_EDITS:
            text, count = re.subn(pattern, replacement, text)
            if count:
                unmatched.discard(pattern)
        if missed := re.search(r".*_free_instance\b.*", text):
            raise EngineError(f"no edit in setup.py matched this line of C: {missed[0].strip()}")
        path.write_text(text, encoding="utf-8")
    if unmatched:
        raise EngineError(f"this edit in setup.py matched nothing in the C: {min(unmatched)}")


def build(distribution: Distribution, **folders: str) -> None:
    """Compile and link the distribution's extensions."""
    command = build_ext(distribution, **folders)
    command.ensure_finalized()
    command.run()


class BuildEngine(build_ext):
    """Translates to C only when it is time to build, and only if a C compiler works."""

    def run(self) -> None:
        if not self.editable_mode and not self.inplace:
            super().run()

    def build_extensions(self) -> None:
        self.extensions = []
        try:
            self.try_compiler()
        except BUILD_ERRORS as error:
            if WANTED == "1":
                sys.exit(f"error: BBZ_COMPILE is 1, but no C compiler works ({error}).")
            print(f"No C compiler works ({error}): installing interpreted.", file=sys.stderr)
            return
        try:
            self.distribution.ext_modules = self.translate()
            build(self.distribution)
        except (EngineError, *BUILD_ERRORS) as error:
            sys.exit(
                f"error: A C compiler works, but the engine did not build: {error}\n"
                "Please report this. To install it interpreted meanwhile, set BBZ_COMPILE=0."
            )

    def try_compiler(self) -> None:
        """Build an empty extension, which needs a compiler, a linker and Python's headers."""
        source = Path(self.build_temp, "probe.c")
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        build(probe, build_lib=self.build_temp, build_temp=self.build_temp)

    def translate(self) -> list[Extension]:
        from mypyc.build import mypycify

        modules = [
            path.as_posix()
            for path in sorted(Path("battleboardz").rglob("*.py"))
            if path.read_text(encoding="utf-8").startswith("# compiled\n")
        ]
        flags = ["--config-file=", "--always-true=MYPYC", "--follow-imports=silent"]
        try:
            extensions = mypycify(
                [*flags, f"--cache-dir={self.build_temp}/mypy", *modules],
                opt_level="2",
                debug_level="0",
                group_name=ENGINE,
                target_dir=f"{self.build_temp}/c",
            )
        except SystemExit as stop:  # with a message, or with a status after printing its errors
            cause = stop.code if isinstance(stop.code, str) else "its errors are above"
            raise EngineError(f"mypyc refused the source: {cause}") from None
        edit_generated_c(Path(self.build_temp, "c"))
        if self.compiler.compiler_type != "msvc":
            for extension in extensions:
                extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
        return extensions


# A new build folder each time, since setuptools would pack whatever an earlier build left there.
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    setup(
        ext_modules=[] if WANTED == "0" else [Extension(f"{ENGINE}__mypyc", [])],
        cmdclass={"build_ext": BuildEngine},
        options={"build": {"build_base": folder}},
    )
