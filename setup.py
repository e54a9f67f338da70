"""Hands the extensions to tools/kernels.py. Everything else is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).resolve().parent))

from tools import compilers, kernels

COMPILER = compilers.native()
MODULES = {f"quartofour._kernels.{module.name}": module for module in kernels.modules(COMPILER)}


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        products = kernels.build(list(MODULES.values()), COMPILER)
        for name, module in MODULES.items():
            kernels.install(products[module], Path(self.get_ext_fullpath(name)))


setup(ext_modules=[Extension(name, []) for name in MODULES], cmdclass={"build_ext": BuildKernels})
