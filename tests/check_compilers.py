"""Compiles every build with Clang for x86-64 and with GCC for Arm, and installs nothing.

It needs x86-64 Linux, and Debian's clang and g++-aarch64-linux-gnu.
"""

import sys

from tools import kernels, wheels
from tools.compilers import STABLE_ABI, Compiler

DRIVERS = {"x86_64": "clang++", "aarch64": "aarch64-linux-gnu-g++"}


def main() -> None:
    python = [f"-I{wheels.python_headers()}", STABLE_ABI]
    for processor, driver in DRIVERS.items():
        compiler = Compiler(processor, [driver, "-fPIC", *python], [driver, "-shared"], ".so")
        try:
            built = kernels.build(kernels.modules(compiler), compiler)
        except kernels.BuildError as error:
            sys.exit(str(error))
        print(f"{driver}:", *(module.name for module in built), flush=True)


if __name__ == "__main__":
    main()
