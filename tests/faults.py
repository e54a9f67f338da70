"""Shows that the checks can fail: plants small faults in the kernels, for tests.checking to find.

All go into one copy of the checking build, where a variable of the environment turns one on. The
status is 1 if any fault passes every step.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .checking import FLAGS, STEPS
from .rebuilding import Copy

# By file: the code, with the part that changes between « and », and what takes its place.
# None leaves a statement out, and `if CONDITION` leaves it out only then.
FAULTS = {
    "quarto/search/frames.pxi": [
        ("line.shared & («one | two & hand»)", "one"),
        ("together = «two[j][b] | three»", "two[j][b]"),
        ("«left, sought = left | frame.untried[index], sought ^ found»", None),
    ],
    "quarto/search/lanes.pxi": [
        ("if «empties == searches.last_look»:", "False"),
        ("if «attacking and searches.last_look == 4»:", "False"),
        ("shared[0] = «board.shared & ~is_zero(gaps[0])»", "board.shared"),
        ("range(«8»):\n        searches.start.pool[index][lane] = searches", "7"),
        ("«searches.has_moves[lane] = 0»", None),
        ("gifts & gifts - 1, «gifts & -gifts»", "gifts & gifts - 1 or 1"),
        ("«frame.hand[lane], frame.liked[lane] = frame.hand[source], frame.liked[source]»", None),
        ("range(«lowest_bit(frame.cell[lane])»)", "max(lowest_bit(frame.cell[lane]), 1)"),
    ],
    "quarto/search/nodes.pxi": [
        ("range(«node.rank_count» + 15 & ~15)", "node.listed"),
        ("node.failed < «node.listed»:", "node.rank_count"),
        ("lowest = node.last + «1»", "2"),
        ("KEYED_CELLS and «node.unrefuted[cell] != SETTLED»:", "True"),
        ("if succeeds or «not node.unrefuted[cell]»:", "node.unrefuted[cell] <= 1"),
        ("remember(tree.worker, node.key, «succeeds»,", "not succeeds"),
        ("if «not node.pending»:", "node.pending <= 1"),
    ],
    "quarto/search/upper.pxi": [
        ("memset(node.ranks + count, 0, «64»)", "32"),
        ("proven[0] = cell << 4\n            return «1 << cell»", "cells ^ 1 << cell"),
        ("not any_bit(replies) and «node.empties > 2»:", "True"),
        ("gifts &= «unlike[first] | ~unlike[second]»", "~unlike[second]"),
    ],
    "quarto/search/tree.pxi": [
        ("if «answer == YES and not parent»:", "False"),
        ("answer = «NO if answer == YES else YES»", "answer"),
        ("«node.ranks[index] += DEFERRED»", None),
        ("«parent.pending -= 1»", None),
        ("searches.even_attacks = empties - plies + 2, «(empties + plies) & 1»", "empties & 1"),
        ("«searches.gifts = searches.gifts & ~is_zero(searches.at)»", None),
        ("lost >> lane & 1 ^ «is_part»", "False"),
        ("back_up_answer(tree, origin, «answer == NO», 0)", "answer == YES"),
        ("and «empties == count_bits((<const Quarto*>other.position).empty)»", "True"),
        ("back_up_answer(tree, origin, «move < 0», move)", "move <= 0"),
    ],
    "quarto/search/keys.pxi": [
        ("| «plies << 8» |", "(plies & 1) << 8"),
        ("| «rules.number << 1» |", "0"),
    ],
    "four/search/keys.pxi": [("return 1 if endless else «2 + plies»", "2 + (plies & 1)")],
    "four/search/proof_cache.pxi": [("and «proof.tag == tag»:", "True")],
    "core/driver.pxi": [
        ("known.highest -= «1 if CAN_DRAW else 2»", "2"),
        ("plies = «1 if is_won else 2»", "3 if is_won else 2"),
        ("if «answer == YES and action != NO_ACTION»:", "answer == YES and is_won"),
        ("«left if left % 2 else left - 2»", "left + 2 if left % 2 else left - 2"),
        ("ask(team, &child, «plies - 1», &reply)", "plies + 1"),
    ],
    "core/every_move.pxi": [("max(after.lowest, «-root.highest»)", "-root.lowest")],
    "core/table.pxd": [
        ("least_difference <= «EFFORT_AND_ANSWER» else", "0xFFFFF"),
        ("key.check | «effort << 1» | answer", "effort"),
    ],
    "core/workers.pxd": [
        ("return «worker.resume_answer»", "not worker.resume_answer"),
        ("«team.workers.nodes_reported = team.workers.nodes»", None),
    ],
    "core/search.pyx": [
        ("entry & «~62ULL» |", "~63ULL"),
        ("«store_shared(bucket + 1, 0)»", None),
        ("«add_shared(&self.entries.clears, 1)»", None),
        ("«first = &team.workers[index]»", None),
    ],
    "four/search/quick_proofs.pxi": [
        ("«success_grounds(grounds, position, move)»", None),
        ("return plies if plies <= HOLD_PLIES else «<int>QUICK_PLIES»", "<int>HOLD_PLIES"),
        # Each ground of a hold. Its mover is at an even horizon, and the opponent at an odd one.
        ("«success_grounds(grounds, position, move)»", "if plies == 2"),
        ("«success_grounds(grounds, position, move)»", "if plies == 0"),
        ("«rest_on_move(grounds_of(&refuted), position, move)»", "if plies & 1"),
        ("«join_grounds(grounds_of(&refuted), grounds)»", "if plies & 1"),
        ("«failure_grounds(&refuted, position, grounds)»", "if plies & 1"),
    ],
}
NUMBERED = dict(enumerate(((file, *fault) for file in FAULTS for fault in FAULTS[file]), 1))
SWITCH = """
static const int PLANTED = atoi(getenv("PLANTED_FAULT"));
#define is_planted(number) (PLANTED == number)
"""
MOST_SECONDS = 300  # of a step; a fault may make a search endless


def planted(source, number, code, other):
    before, own, after = re.split("[«»]", code)
    if source.count(before + own + after) != 1:
        raise ValueError(f"fault {number} needs this code exactly once: {code}")
    if other is None or other.startswith("if "):
        indent = source[: source.index(before + own + after)].rpartition("\n")[2]
        condition = other.removeprefix("if ") if other else "True"
        either = f"if not (is_planted({number}) and ({condition})):\n{indent}    {own}"
    else:
        either = f"(({other}) if is_planted({number}) else ({own}))"
    return source.replace(before + own + after, before + either + after)


def sources_with_faults(ext):
    sources = {name: (ext / name).read_text(encoding="utf-8") for name in FAULTS}
    for number, (name, *fault) in NUMBERED.items():
        sources[name] = planted(sources[name], number, *fault)
    for name in (name for name in sources if not name.endswith(".pxi")):
        sources[name] = "from core.checking cimport is_planted\n" + sources[name]
    sources["core/checking.h"] = (ext / "core/checking.h").read_text() + SWITCH
    sources["core/checking.pxd"] = (ext / "core/checking.pxd").read_text()
    sources["core/checking.pxd"] += "    bint is_planted(int number)\n"
    return sources


def first_failure(copy, number):
    copy.environment["PLANTED_FAULT"] = str(number)
    for step in STEPS:
        try:
            result = copy.run(*step, capture_output=True, text=True, timeout=MOST_SECONDS)
        except subprocess.TimeoutExpired:
            return f"{' '.join(step)} does not end"
        if result.returncode:
            output = result.stderr + result.stdout
            reason = re.search("(?:found this false:|FAILED|DISAGREE|Error:) .{,80}", output)
            return reason[0] if reason else " ".join(step)
    return None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="default: all; 0 plants none")
    numbers, missed = parser.parse_args().numbers or [0, *NUMBERED], False
    with TemporaryDirectory() as folder:
        copy = Copy(folder)
        for name, source in sources_with_faults(copy.root / "ext").items():
            Path(copy.root, "ext", name).write_text(source, encoding="utf-8")
        copy.build(FLAGS)
        for number in numbers:
            failure = first_failure(copy, number)
            missed |= bool(failure) != (number in NUMBERED)
            name, code, _ = NUMBERED.get(number, ("no fault", "", None))
            print(f"{number} {name} {code!r}\n    {failure or 'every step passes'}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
