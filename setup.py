"""Builds the extensions. Everything else is in pyproject.toml."""

import os
import platform
import sysconfig
from glob import glob

from Cython.Build import cythonize
from Cython.Compiler import Errors
from setuptools import Extension, setup

FLAGS = ["-std=c++17", "-O3", "-g1", "-fno-wrapv", "-fno-strict-aliasing", "-Wno-psabi"]
FLAGS += ["-Wno-unused-function"]  # not every specialisation of a fused routine is called
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
EXTRA_FLAGS = os.environ.get("QUARTOFOUR_FLAGS", "").split()  # these come last, so they prevail
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}


def extension(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"quartofour._{name}",
        [f"ext/{name}.pyx"],
        language="c++",
        include_dirs=["ext"],
        depends=glob("ext/*.h"),
        define_macros=[("CYTHON_INLINE", "inline __attribute__((always_inline))")],
        extra_compile_args=[*FLAGS, *flags, "-pthread", *EXTRA_FLAGS],
        extra_link_args=["-pthread", *EXTRA_FLAGS],
    )


# A missing `noexcept` makes a kernel ten times slower, and Cython only hints at it.
Errors.performance_hint = lambda position, message, env: Errors.error(position, message)

extensions = [extension("cpu", []), extension("portable", [])]
if platform.machine() == "x86_64" and "universal" not in sysconfig.get_platform():
    extensions.append(extension("avx2", AVX2_FLAGS))

setup(
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
