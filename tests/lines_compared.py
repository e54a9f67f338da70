"""Runs `benchmarks compare` with the given arguments, and lists the searches' lines not run.

It compiles a copy of the checkout with GCC's counters, and needs `gcov`.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from .rebuilding import Copy

SEARCHES = re.compile(r"\w+/search/|core/(table|workers|driver|together|every_move|labels)")
# Cython names the source of each statement in a comment, and again after a block has ended.
SOURCE_LINE = re.compile(r' */\* "(?:.*\.\./)?([\w/]+\.p\w\w)":(\d+)')


def lines_run(counts):
    """For each source file and line of one unit, whether any of its C++ ran."""
    report = subprocess.check_output(["gcov", "--json-format", "--stdout", counts])
    [unit] = [file for file in json.loads(report)["files"] if file["file"].endswith(".cpp")]
    origins, origin = [None], None
    for text in Path(unit["file"]).read_text(encoding="utf-8").splitlines():
        if found := SOURCE_LINE.match(text):
            origin = found[1], int(found[2])
        origins.append(origin)
    for line in unit["lines"]:
        if origins[line["line_number"]]:
            yield origins[line["line_number"]], line["count"] > 0


def main():
    has_run = defaultdict(bool)
    with TemporaryDirectory() as folder:
        copy = Copy(folder)
        counters = f"--coverage -fprofile-update=atomic -dumpdir {folder}/"
        copy.build(f"{counters} -O1", cache=copy.root / "cache")
        status = copy.run("benchmarks", "compare", *sys.argv[1:]).returncode
        for counts in copy.root.glob("*.gcda"):
            for place, is_run in lines_run(counts):
                if SEARCHES.match(place[0]):
                    has_run[place] |= is_run
        for name, number in sorted(place for place, is_run in has_run.items() if not is_run):
            text = (copy.root / "ext" / name).read_text(encoding="utf-8").splitlines()[number - 1]
            print(f"{name}:{number}: {text.strip()}")
    print(f"the comparison ran {sum(has_run.values()):,} of {len(has_run):,} lines")
    return status


if __name__ == "__main__":
    sys.exit(main())
