"""A copy of the checkout whose kernels are compiled with other flags."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from quartofour import BUILD
from tools.kernels import CACHE, ROOT

FOLDERS = ("benchmarks", "docs", "examples", "ext", "quartofour", "tests", "tools")


class Copy:
    def __init__(self, folder):
        self.root = Path(folder)
        for name in FOLDERS:
            shutil.copytree(ROOT / name, self.root / name, ignore=shutil.ignore_patterns("*.so"))
        shutil.copy(ROOT / "pyproject.toml", self.root)
        self.environment = {"PYTHONPATH": str(self.root), "QUARTOFOUR_BUILD": BUILD}

    def build(self, flags, cache=CACHE):
        """Only the build in use, which QUARTOFOUR_BUILD may choose."""
        self.environment |= {"QUARTOFOUR_FLAGS": flags, "QUARTOFOUR_CACHE": str(cache)}
        self.run("tools.kernels", BUILD, check=True)

    def run(self, module, *arguments, **options):
        command = [sys.executable, "-m", module, *arguments]
        return subprocess.run(command, cwd=self.root, env=os.environ | self.environment, **options)
