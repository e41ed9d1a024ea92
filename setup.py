"""Compiles each module that has a .pxd beside it. With no C compiler, the same source runs as it is."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# For testing: an index out of range raises IndexError instead of corrupting memory.
CHECKED = bool(os.environ.get("SHIKAKU_SAT_BOUNDS_CHECKS"))
# Cython's support code for arrays, compiled once instead of into every module.
SHARED = "shikaku_sat._cython_shared"
# Debugging symbols and -O3 would double the time to install, and gain nothing measurable.
FLAGS = [] if os.name == "nt" else ["-O2", "-g0"]

sources = [path.with_suffix(".py") for path in sorted(Path("shikaku_sat").rglob("*.pxd"))]
modules = [Extension(".".join(path.with_suffix("").parts), [path.as_posix()]) for path in sources]
extensions = cythonize(
    [Extension(SHARED, ["shikaku_sat/_cython_shared.c"]), *modules],
    build_dir="build/checked" if CHECKED else "build/cython",
    shared_utility_qualified_name=SHARED,
    quiet=True,
    compiler_directives={
        "language_level": 3,
        # The annotations are for mypy. C types come from the .pxd, and are inferred for locals.
        "annotation_typing": False,
        "infer_types": True,
        "auto_pickle": False,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
        "wraparound": False,
    },
)
for extension in extensions:
    extension.optional = True
    extension.extra_compile_args = FLAGS

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count(), "force": CHECKED}})
