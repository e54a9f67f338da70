"""Runs the tests of both searches, and a comparison, on the checking build (ext/core/checking.h).

It compiles a copy of the checkout, and leaves the installed kernels as they are.
"""

import sys
from tempfile import TemporaryDirectory

from .rebuilding import Copy

FLAGS = "-DCHECKING -O2"
PYTEST = ("pytest", "--quiet", "--exitfirst", "--capture=sys")  # so an abort's reason is shown
COMPARE = ("benchmarks", "compare", "--count", "100", "--seed", "1")
STEPS = [
    (*PYTEST, "tests/test_history.py", "-k", "not other_builds"),
    (*PYTEST, "tests/test_exactness.py", "-k", "not fours_blunders"),
    (*PYTEST, "tests/test_solver.py", "tests/test_labels.py", "tests/test_contradictions.py"),
    (*PYTEST, "tests/test_four_grounds.py"),
    (*COMPARE, "--nodes", "20000", "--only", "^quarto"),
    (*COMPARE, "--only", "^four"),
]


def main():
    with TemporaryDirectory() as folder:
        copy = Copy(folder)
        copy.build(FLAGS)
        return any(copy.run(*step).returncode for step in STEPS)


if __name__ == "__main__":
    sys.exit(main())
