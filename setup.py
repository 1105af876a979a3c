"""Compiles, with mypyc, every module whose first line is `# compiled`.

BBZ_COMPILE=0 skips that, and BBZ_COMPILE=1 makes a failure an error. Otherwise a machine with no C
compiler gets the same source, interpreted. An editable install is never compiled, so no stale
binary can hide an edit.
"""

import os
import re
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

WANTED = os.environ.get("BBZ_COMPILE", "")
ENGINE = "battleboardz._engine"
C_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently, which would change games on ARM
    "-fvisibility=hidden",  # so that the modules call each other directly, and can be inlined
    "-fno-plt",
    "-Wno-error",  # each compiler warns of other things in generated code
]

# Edits to the C that mypyc writes, as (pattern, replacement). They are why its version is pinned.
MENDS = [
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


def mend(folder: Path) -> None:
    for path in folder.rglob("__native*.[ch]"):
        text = path.read_text(encoding="utf-8")
        for pattern, replacement in MENDS:
            text = re.sub(pattern, replacement, text)
        path.write_text(text, encoding="utf-8")


class BuildEngine(build_ext):
    """Translates to C only when it is time to build, and only if a C compiler works."""

    def run(self) -> None:
        if not self.editable_mode and not self.inplace:
            super().run()

    def build_extensions(self) -> None:
        try:
            self.try_compiler()
            self.distribution.ext_modules = self.translate()
            command = build_ext(self.distribution)
            command.ensure_finalized()
            command.run()
        except (BaseError, CCompilerError, OSError) as error:
            if WANTED == "1":
                raise
            print(f"Cannot compile ({error}): installing interpreted.", file=sys.stderr)
            for binary in Path(self.build_lib).rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
                binary.unlink()
        self.extensions = []

    def try_compiler(self) -> None:
        probe = Path(self.build_temp, "probe.c")
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)

    def translate(self) -> list[Extension]:
        from mypyc.build import mypycify

        modules = [
            path.as_posix()
            for path in sorted(Path("battleboardz").rglob("*.py"))
            if path.read_text(encoding="utf-8").startswith("# compiled\n")
        ]
        flags = ["--config-file=", "--always-true=MYPYC", "--follow-imports=silent"]
        extensions = mypycify(
            [*flags, f"--cache-dir={self.build_temp}/mypy", *modules],
            opt_level="2",
            debug_level="0",
            group_name=ENGINE,
            target_dir=f"{self.build_temp}/c",
        )
        mend(Path(self.build_temp, "c"))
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
