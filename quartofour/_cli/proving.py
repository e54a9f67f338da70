"""`prove` and `verify`: a long proof that resumes, and the check of its file."""

from __future__ import annotations

import logging
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any

from .. import ExternalPlayer, ProofSize, ProofSolution, Solver, Verification, WorkerError
from .._model.solution import VALUE_NAMES
from .._model.words import duration
from .._solver import TWENTY_SECONDS
from .agents import split_command
from .arguments import limit_of, read_position
from .interrupts import tidy_termination
from .output import (
    DOES_NOT_HOLD,
    StatusLine,
    is_closed_pipe,
    print_error,
    print_json,
    print_note,
    print_solution,
    work_of,
)

SECONDS_BETWEEN_LOG_LINES = 60
SECONDS_TO_CONNECT, SECONDS_TO_DISCONNECT = 10, 2
DASKS_LOGS = ("distributed", "tornado", "asyncio", "concurrent.futures")


def run_prove(options: Namespace) -> int:
    state = read_position(options.position)
    solver = Solver(threads=options.workers or options.threads, memory=options.memory)
    if options.dry_run:
        files = {"checkpoint": options.checkpoint, "known": options.known or ()}
        size = solver.proof_size(state, limit=limit_of(options) or TWENTY_SECONDS, **files)
        print_size(size, options)
        return 0
    with ExitStack() as stack:
        stack.enter_context(tidy_termination())
        client = stack.enter_context(connected(options.scheduler)) if options.scheduler else None
        watcher = Watcher(stack.enter_context(StatusLine()))
        try:
            solution = solver.prove(
                state,
                executor=client,
                checkpoint=options.checkpoint,
                limit=limit_of(options),
                progress=watcher,
                export=options.export,
                known=options.known or (),
                workers=options.workers,
                leaf_nodes=options.leaf_nodes,
            )
        except (WorkerError, BrokenExecutor, RuntimeError) as error:
            hint = "; the same command resumes" if options.checkpoint else ""
            raise OSError(f"the workers failed: {error}{hint}") from None
        except OSError:  # an export that failed must not take the result with it
            if watcher.latest and options.export:
                with suppress(OSError):
                    print_result(watcher.latest, options)
            raise
        print_result(solution, options)
    return 0


def print_size(size: ProofSize, options: Namespace) -> None:
    if options.json:
        print_json(**size.to_dict())
        return
    print(f"position   {size.state.notation()}")
    if size.error:
        assumption = "" if size.winner is None else f", if player {size.winner} wins"
        print(f"nodes      {size.nodes:.1e} ± {size.error:.0e}, by sampling{assumption}")
        print(f"time       {duration(size.core_seconds)} of one core")
    else:
        print(f"work       {work_of(size.nodes, size.core_seconds)}, counted on one core")


def print_result(solution: ProofSolution, options: Namespace) -> None:
    StatusLine.clear()
    if options.json:
        print_json(**solution.to_dict())
        return
    print_solution(solution)
    if solution.value is None:
        print(f"settled    {settled_of(solution)}")
        if left := left_of(solution):
            print(f"progress   {left}")


def left_of(solution: ProofSolution) -> str:
    if not solution.nodes_left or solution.seconds_left is None:
        return ""
    share = solution.nodes / (solution.nodes + solution.nodes_left)
    return f"{share:.0%} done, {duration(solution.seconds_left)} left"


def settled_of(solution: ProofSolution) -> str:
    first, *deeper = (f"{settled}/{moves}" for settled, moves in solution.settled)
    return f"{first} moves" + (f" (below: {' '.join(deeper)})" if deeper else "")


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client. The proof reports its failures, so Dask's own tracebacks are left out."""
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("--scheduler needs Dask: pip install 'quartofour[dask]'") from None
    for name in [*DASKS_LOGS, *logging.root.manager.loggerDict]:
        if name.startswith(DASKS_LOGS):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:
        raise OSError(f"cannot reach Dask's scheduler at {address}: {error}") from None
    try:
        yield client
    finally:
        with suppress(Exception):
            client.close(timeout=SECONDS_TO_DISCONNECT)


class Watcher:
    """Shows the progress, in a log too."""

    def __init__(self, status: StatusLine) -> None:
        self._status = status
        self._logged_at = 0.0
        self.latest: ProofSolution | None = None

    def __call__(self, solution: ProofSolution) -> None:
        if self.latest is None:
            self._logged_at = solution.seconds
        self.latest = solution
        speed = solution.nodes / max(solution.seconds, 1e-6)
        work = f"{work_of(solution.nodes, solution.seconds)}, {speed / 1e6:.1f}M/s"
        parts = left_of(solution), f"settled {settled_of(solution)}", solution.verdict, work
        text = "; ".join(filter(None, parts))
        self._status.show(text)
        if solution.seconds > self._logged_at + SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = solution.seconds
            if not self._status.is_visible:
                print_note(text)


def run_verify(options: Namespace) -> int:
    engine = None
    if options.engine is not None:
        engine = ExternalPlayer(split_command(options.engine, "an engine's command"), limit=None)
    with tidy_termination(), StatusLine() as status, engine or nullcontext():
        status.show("checking the inner rows")
        report = Solver(threads=options.threads, memory=options.memory).verify(
            options.file,
            sample=options.sample,
            seed=options.seed,
            engine=engine,
            progress=lambda done, count: status.show(f"{done:,} of {count:,} leaves solved again"),
        )
    try:
        if options.json:
            print_json(**report.to_dict())
        elif report.holds:
            print_report(report)
    except OSError as error:  # a closed pipe must not turn a fault into status 0
        if report.holds or not is_closed_pipe(error):
            raise
    if report.fault:
        print_error(f"the proof does not hold: {report.fault}")
    return 0 if report.holds else DOES_NOT_HOLD


def print_report(report: Verification) -> None:
    (lowest, highest), solved = report.bounds, report.leaves_solved
    claim = VALUE_NAMES[lowest] if lowest == highest else "unfinished"
    print(f"position   {report.state.notation()}")
    print(f"claim      {claim}: the value is from {lowest} to {highest}")
    print(f"inner rows all {report.inner_rows:,} hold")
    outcome = ", and all of those hold" if solved else ""
    print(f"leaves     {solved:,} of {report.leaves:,} solved again{outcome}")
    if report.leaves_unchecked:
        print(
            f"unproven   {report.leaves_unchecked:,} of the {report.leaves_needed:,} leaves that "
            "the claim rests on were not checked"
        )
    if others := report.leaves - solved - report.leaves_unchecked:
        print(f"left out   {others:,} leaves were not checked, and the claim does not rest on them")
