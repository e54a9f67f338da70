"""The README's figures of speed, as one table: what `python -m benchmarks` prints."""

import os
import platform
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from quartofour import BUILD, Quarto, __version__

from .harness import rate
from .run import time_set
from .throughput import connect_four, self_play

PEER_HELP = "the program built from indjev99/Quarto-Solver; see docs/benchmarks.md"
PEER_SET, EMPTY_BOARD = "squares-torus-3", "quarto-empty"
SETS = {
    PEER_SET: "Quarto, squares torus, 3 placed",
    EMPTY_BOARD: "Quarto, the empty board",
    **{f"quarto-{placed}": f"Quarto, {placed} placed" for placed in (6, 5, 4, 3)},
    **{f"four7-{placed}": f"FOUR 7x7, {placed} placed" for placed in (10, 8)},
    **{f"four9-{placed}": f"FOUR 9x9, {placed} placed" for placed in (16, 14)},
}
ROW = "{:<32}{:>8}{:>13}  {:<23}{:>13}{:>15}"


def processor_name() -> str:
    if sys.platform == "darwin":
        return subprocess.getoutput("sysctl -n machdep.cpu.brand_string")
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return found[1] if found else platform.processor() or platform.machine()


def headline(peer: list[str] | None) -> int:
    """Print the table. Returns the exit status, which is 1 after a wrong answer."""
    print(f"quartofour {__version__}, {BUILD} build, on {processor_name()} ({os.cpu_count()} CPUs)")
    print("One thread and no book. Each ratio compares two times from this run.\n")
    print(ROW.format("work", "seconds", "nodes", "beside", "its nodes", "times as fast"))
    wrong = 0
    for name, title in SETS.items():
        peers = [peer] if peer and name == PEER_SET else []
        ours, *others = time_set(name, peers=peers, no_baseline=name == EMPTY_BOARD)
        wrong += sum(result.wrong for result in (ours, *others))
        own = title, f"{ours.seconds:.3f}", f"{ours.nodes:,}"
        if not others:
            print(ROW.format(*own, "", "", "").rstrip())
        for label, other in zip(("C++ baseline", "indjev99/Quarto-Solver"), others, strict=False):
            print(ROW.format(*own, label, f"{other.nodes:,}", f"{other.ratio:.1f}"))
    steps = rate(self_play(Quarto()), 1)
    own = "Quarto, 10^7 steps of self-play", f"{1e7 / steps:.3f}", ""
    beside = "", "", ""
    if find_spec("pyspiel"):
        beside = "OpenSpiel connect_four", "", f"{steps / rate(connect_four(), 1):.1f}"
    print(ROW.format(*own, *beside).rstrip())
    if not peer:
        print("\n--peer adds indjev99/Quarto-Solver; see docs/benchmarks.md.")
    if wrong:
        print(f"\n{wrong} answers were WRONG.")
    return int(wrong > 0)
