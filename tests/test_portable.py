"""The tests of the kernels, once more on the portable build."""

import os
import subprocess
import sys

import pytest

from quartofour import BUILD

from .helpers import ROOT


@pytest.mark.skipif(BUILD == "portable", reason="the other tests already run this build")
def test_the_portable_build_passes_too():
    files = [f"tests/test_{name}.py" for name in ("rules", "symmetry", "solver", "exactness")]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", *files],
        cwd=ROOT,
        env={**os.environ, "QUARTOFOUR_PORTABLE": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
