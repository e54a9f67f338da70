"""`perft`: the number of move sequences."""

from argparse import ArgumentTypeError, Namespace
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Event
from time import perf_counter

from .._counting import count_sequences
from .._effort import SECONDS_BETWEEN_REPORTS
from .._state import AnyState, Move
from .arguments import read_position, whole
from .output import StatusLine, print_json


def run(options: Namespace) -> int:
    state = read_position(options.position, [] if options.depth.isdecimal() else [options.depth])
    try:
        depth = whole(0)(options.depth)
    except ArgumentTypeError as error:
        raise ValueError(f"the depth: {error}") from None
    started = perf_counter()
    counts = count_by_move(state, depth, options.threads) if depth else {}
    total = sum(counts.values()) if depth else 1
    if options.json:
        divided = {"divide": {str(move): n for move, n in counts.items()}} if options.divide else {}
        seconds = perf_counter() - started
        print_json(position=state.notation(), depth=depth, count=total, **divided, seconds=seconds)
        return 0
    for move, count in counts.items() if options.divide else ():
        print(move, count)
    print(f"total {total}" if options.divide else total)
    return 0


def count_by_move(state: AnyState, depth: int, threads: int) -> dict[Move, int]:
    interrupted = Event()

    def stop_if_interrupted() -> None:
        if interrupted.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(threads)
    try:
        counts = {
            move: pool.submit(count_sequences, state.play(move), depth - 1, stop_if_interrupted)
            for move in state.legal_moves()
        }
        with StatusLine() as status:
            while left := wait(counts.values(), SECONDS_BETWEEN_REPORTS).not_done:
                status.show(f"{len(counts) - len(left)} of {len(counts)} first moves counted")
        return {move: count.result() for move, count in counts.items()}
    finally:
        interrupted.set()
        pool.shutdown(cancel_futures=True)
