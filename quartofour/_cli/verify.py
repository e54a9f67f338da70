"""`verify`: check a proof file."""

import random
from argparse import Namespace

from .. import Solver
from .._proofs.files import read_proof
from .._proofs.verify import check_leaves, faults_of_inner_rows
from .output import DOES_NOT_HOLD, VALUE_NAMES, StatusLine, print_error, print_json


def run(options: Namespace) -> int:
    rows = read_proof(options.file)
    root, leaves = rows[0], [row for row in rows if row.is_leaf]
    count = len(leaves) if options.sample is None else min(options.sample, len(leaves))
    solved = 0
    with StatusLine() as status:
        status.show(f"checking {len(rows) - len(leaves):,} inner rows")
        fault = next(faults_of_inner_rows(rows), None)
        if not fault:
            solver = Solver(threads=options.threads, memory=options.memory, book=False)
            for fault in check_leaves(random.Random(options.seed).sample(leaves, count), solver):
                solved += 1
                status.show(f"{solved:,} of {count:,} leaves solved again")
                if fault:
                    break
    if options.json:
        print_json(
            position=root.position,
            bounds=(root.lowest, root.highest),
            holds=not fault,
            fault=fault,
            inner_rows=len(rows) - len(leaves),
            leaves=len(leaves),
            leaves_solved=solved,
        )
    elif not fault:
        claim = VALUE_NAMES[root.lowest] if root.lowest == root.highest else "unfinished"
        print(f"position   {root.position}")
        print(f"claim      {claim}: the value is from {root.lowest} to {root.highest}")
        print(f"inner rows all {len(rows) - len(leaves):,} hold")
        print(f"leaves     {solved:,} of {len(leaves):,} solved again, and all of those hold")
    if fault:
        print_error(f"the proof does not hold: {fault}")
    return DOES_NOT_HOLD if fault else 0
