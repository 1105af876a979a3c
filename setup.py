"""Compiles, with mypyc, every module whose first line is `# compiled`. See engine_build/.

A machine with no working C compiler gets the same source, interpreted. BBZ_COMPILE=1 makes that an
error, and BBZ_COMPILE=0 skips compiling. Any other failure to compile stops the install. An
editable install is never compiled, so no stale binary can hide an edit. BBZ_BUILD_CACHE names a
folder in which to keep what was compiled, for later builds.
"""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).absolute().parent))  # pip does not put it there
from engine_build.command import LIBRARY, BuildEngine

# A new build folder each time, since setuptools would pack whatever an earlier build left there.
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    setup(
        ext_modules=[] if os.environ.get("BBZ_COMPILE") == "0" else [Extension(LIBRARY, [])],
        cmdclass={"build_ext": BuildEngine},
        options={"build": {"build_base": folder}},
    )
