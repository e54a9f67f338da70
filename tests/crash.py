"""Kills proofs at random moments, and checks that no finished job is lost. It needs `fork`.

    python -m tests.crash --kills 1000

Each run reports a job as soon as its proof makes use of it. After the kill, a copy of the files
must hold every job that was ever reported, and a whole export. Each proof must end with the value
of a plain search.
"""

import argparse
import json
import logging
import os
import random
import shutil
import signal
import sqlite3
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path

from quartofour import Limit, Solver, parse
from quartofour._proofs import export, prover
from quartofour._proofs.tree import Tree

FORMAT_1 = Path(__file__).parent / "release" / "0.1.0" / "finished.db"
FORMAT_1_POSITION = "four size=5 shapes=1,2,3L"
POSITIONS = [FORMAT_1_POSITION, "four size=4", "0.../.7../..a./e..d 3 squares"]
JOB_NODES = 3000
MEMORY = 2**22


def run_proof(state, folder, pipe):
    """In the child: short jobs on two threads, and an export after each of them."""
    learn, run = Tree.learn, prover.Prover.run

    def report_and_learn(tree, finding):
        os.write(pipe, json.dumps([finding.state._packed.hex(), *finding[1:4]]).encode() + b"\n")
        Tree.learn = learn  # what the tree derives from the finding is no job
        learn(tree, finding)
        Tree.learn = report_and_learn

    def run_and_report(*arguments):
        Tree.learn = report_and_learn
        return run(*arguments)

    prover.Prover.run, prover.Limit = run_and_report, lambda **_: Limit(nodes=JOB_NODES)
    prover.SECONDS_BETWEEN_REPORTS = export.SECONDS_BETWEEN_EXPORTS = 0
    export.MOST_SHARE = float("inf")
    files = {"checkpoint": folder / "proof.db", "export": folder / "proof.tsv.gz"}
    return Solver(threads=2, memory=MEMORY).prove(state, **files).value


def run_and_kill(state, folder, generator):
    """The jobs that were reported, and the value if the proof ended first."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os._exit(10 + run_proof(state, folder, writer))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    os.close(writer)
    with open(reader, "rb") as pipe:
        lines = [pipe.readline() for _ in range(generator.choice([0, 1, 1, 3, 10]))]
        time.sleep(generator.uniform(0, 0.05))
        os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        lines += pipe.readlines()
    assert status in (-signal.SIGKILL, 9, 10, 11), f"a run failed with status {status}"
    return {tuple(json.loads(line)) for line in lines if line}, None if status < 0 else status - 10


def findings_in(path):
    with closing(sqlite3.connect(path)) as database, suppress(sqlite3.OperationalError):
        columns = "lower(hex(position)), lowest, highest, action"
        return set(database.execute(f"SELECT {columns} FROM findings"))
    return set()  # killed before it had tables


def without_splits(findings):
    """A split is deleted once the proof no longer needs it. The last export shows if one was."""
    return {finding for finding in findings if finding[1:3] != (-1, 1)}


def check_files(folder, earlier, reported):
    """On a copy, so that the next run meets the files just as the kill left them."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        findings = findings_in(Path(copy, "proof.db"))
    assert without_splits(earlier) <= findings, "findings of an earlier run are gone"
    assert without_splits(reported) <= findings, "a finished job is lost"
    if (folder / "proof.tsv.gz").exists():
        assert Solver(memory=1).verify(folder / "proof.tsv.gz", sample=0).holds
    return findings


def crash(kills, seed):
    generator, counts = random.Random(seed), Counter()
    values = {text: Solver().solve(parse(text), distance=False).value for text in POSITIONS}
    for text in cycle(POSITIONS):
        with tempfile.TemporaryDirectory() as name:
            folder, state, value = Path(name), parse(text), None
            if text == FORMAT_1_POSITION and counts["proofs"] % 2 == 0:
                start_from_format_1(folder / "proof.db")
            findings = check_files(folder, [], set())
            while value is None and counts["kills"] < kills:
                reported, value = run_and_kill(state, folder, generator)
                findings = check_files(folder, findings, reported)
                counts.update(kills=value is None, jobs=len(reported))
            whole = folder / "whole.tsv"
            solution = Solver().prove(state, checkpoint=folder / "proof.db", export=whole)
            assert Solver(memory=1).verify(whole, sample=0).holds
            assert solution.value == values[text] and value in (None, values[text])
            counts["proofs"] += 1
        if counts["kills"] == kills:
            return counts


def start_from_format_1(path):
    """So that kills hit the upgrade too."""
    shutil.copy(FORMAT_1, path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM findings WHERE rowid > 1")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    logging.disable(logging.WARNING)
    counts = crash(**vars(parser.parse_args()))
    print("{kills} kills in {proofs} proofs lost none of {jobs} jobs".format_map(counts))
