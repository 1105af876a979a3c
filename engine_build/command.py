"""The setuptools command that builds the engine, on every core, reusing what it can."""

import importlib.metadata
import os
import shutil
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

from engine_build import EngineError
from engine_build.cache import Cache, digest
from engine_build.translation import ENGINE, HERE, HOT_UNIT, Translation, sources, translate

LIBRARY = f"{ENGINE}__mypyc"
BUILD_ERRORS = (BaseError, CCompilerError, OSError)
FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently, which would change games on ARM
    "-fno-plt",
    "-pipe",
    "--param=ggc-min-heapsize=524288",  # GCC is a fifth quicker if it seldom collects garbage
    "-Wno-error",  # each compiler warns of other things in generated code
    "-Wno-all",
    "-Werror=implicit-function-declaration",  # which would link, and fail only on import
]
HOT_FLAGS = ["-O2"]  # -O1, which the other units get, takes half as long to compile
QUICK_UNITS = (HOT_UNIT, "games.squares", "games.battlefield", "rl")  # see the end of tuning.h


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class BuildEngine(build_ext):
    """This translates to C only when it is time to build, and only if a C compiler works."""

    def run(self) -> None:
        if not self.editable_mode and not self.inplace:
            super().run()

    def build_extensions(self) -> None:
        self.extensions = []
        self.began = time.monotonic()
        self.scratch = Path(self.build_temp).absolute()
        try:
            self.try_compiler()
        except BUILD_ERRORS as error:
            if os.environ.get("BBZ_COMPILE") == "1":
                sys.exit(f"error: BBZ_COMPILE is 1, but no C compiler works ({error}).")
            print(f"No C compiler works ({error}): installing interpreted.", file=sys.stderr)
            return
        try:
            self.cache = Cache(Path(os.environ.get("BBZ_BUILD_CACHE") or self.scratch / "cache"))
            inputs = [(path.as_posix(), path.read_bytes()) for path in sources()]
            binaries = self.cache.entry(digest(self.toolchain(), inputs), self.build_engine)
            shutil.copytree(binaries, self.build_lib, dirs_exist_ok=True)
            self.cache.trim()
        except (EngineError, *BUILD_ERRORS) as error:
            sys.exit(
                f"error: A C compiler works, but the engine did not build: {error}\n"
                "Please report this. To install it interpreted meanwhile, set BBZ_COMPILE=0."
            )

    def try_compiler(self) -> None:
        """Build an empty extension, which needs a compiler, a linker and Python's headers."""
        text = "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n"
        self.link(Extension("probe", [self.write("probe.c", text)]), self.scratch)

    def toolchain(self) -> str:
        """A digest of all but the source that decides what the binaries are."""
        return digest(
            [path.read_bytes() for path in sorted(HERE.glob("*.*"))],
            [getattr(self.compiler, command, None) for command in ("compiler_so", "linker_so")],
            [sys.version, sysconfig.get_platform(), self.get_ext_filename(LIBRARY)],
            importlib.metadata.version("mypy"),
        )

    def build_engine(self, folder: Path) -> None:
        self.say("Translating the engine to C")
        engine = translate(self.scratch / "mypyc")
        for name, text in engine.headers.items():
            self.write(name, text)
        names = sorted(engine.units, key=lambda name: (name != HOT_UNIT, -len(engine.units[name])))
        self.say(f"Compiling it in {len(names)} parts, {min(cores(), len(names))} at a time")
        if self.is_msvc and not self.compiler.initialized:
            self.compiler.initialize()  # else several threads would do it at once
        pool = ThreadPoolExecutor(cores())
        try:
            units = {pool.submit(self.compile_unit, engine, name): name for name in names}
            shims = [pool.submit(self.build_shims, *shim, folder) for shim in engine.shims.items()]
            for count, unit in enumerate(as_completed(units), 1):
                unit.result()
                self.say(f"{count} of {len(units)}: {units[unit]}")
            objects = [unit.result() for unit in units]
            self.link(Extension(LIBRARY, [], extra_objects=objects), folder)
            for shim in shims:
                shim.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def compile_unit(self, engine: Translation, name: str) -> str:
        """The path of the unit's object file."""
        flags = engine.flags
        if not self.is_msvc:
            flags = flags + FLAGS + (HOT_FLAGS if name == HOT_UNIT else [])
            flags += ["-DQUICK_CALLS"] if name in QUICK_UNITS else []

        def compile_into(entry: Path) -> None:
            [made] = self.compiler.compile(
                [self.write(f"{name}.c", engine.units[name])],
                output_dir=self.build_temp,
                include_dirs=engine.include_dirs,
                extra_postargs=flags,
            )
            shutil.move(made, entry)

        key = digest(self.toolchain(), flags, sorted(engine.headers.items()), engine.units[name])
        [made] = self.cache.entry(key, compile_into).iterdir()
        return str(made)

    def build_shims(self, modules: tuple[str, ...], text: str, folder: Path) -> None:
        """Build one library that can load any of the modules, and copy it under each one's name."""
        first, *others = modules
        built = self.link(Extension(first, [self.write(f"{first}.shim.c", text)]), folder)
        for module in others:
            shutil.copy(built, folder / self.get_ext_filename(module))

    def link(self, extension: Extension, folder: Path) -> Path:
        """Build an extension that has next to no C of its own, and give its path in the folder."""
        extension.extra_compile_args = [] if self.is_msvc else ["-O0", "-g0"]
        distribution = Distribution({"ext_modules": [extension]})
        command = build_ext(distribution, build_lib=str(folder), build_temp=self.build_temp)
        command.ensure_finalized()
        command.run()
        return folder / self.get_ext_filename(extension.name)

    @property
    def is_msvc(self) -> bool:
        return self.compiler.compiler_type == "msvc"

    def write(self, name: str, text: str) -> str:
        self.scratch.mkdir(parents=True, exist_ok=True)
        (self.scratch / name).write_text(text, encoding="utf-8")
        return str(self.scratch / name)

    def say(self, progress: str) -> None:
        print(f"{time.monotonic() - self.began:4.0f} s  {progress}", file=sys.stderr, flush=True)
