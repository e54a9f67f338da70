"""Feeds spoilt input to every reader. Each must read it rightly, or refuse it with its own error.

python -m tests.fuzz --rounds 20000
"""

import argparse
import csv
import gzip
import io
import json
import random
import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from quartofour import (
    CheckpointError,
    IllegalMoveError,
    InvalidPositionError,
    Limit,
    NotationError,
    ProofError,
    Solver,
    parse,
    random_positions,
    read_game,
    read_positions,
    replay,
    write_game,
)

RELEASE = Path(__file__).parent / "release" / "0.1.0"
STARTS = ["quarto", "quarto squares calls", "four", "four size=5 shapes=1,2,3L"]
TOKENS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#',-./0179:;=![]{}abfRGy\x1b\x7f\x80\xff"),
    *(text.encode() for text in ("é", "²", "٣", "İ", "\u2028", "\ufeff", "-1", "9" * 5000)),
    *(b"size=", b"shapes=", b"attributes=", b"torus", b"calls", b"missed", b"position", b"null"),
    *(b"\tleaf", b"\tinner", b"[" * 2000, b"\xff\xfe", b"\x1f\x8b"),
]
BAD_TEXT = (NotationError, InvalidPositionError, IllegalMoveError)
SOLVER = Solver(memory=2**22, book=False)


def spoilt(content, generator):
    content = bytearray(content)
    for _ in range(generator.choice([1, 1, 1, 2, 5])):
        start = generator.randrange(len(content) + 1)
        end = start + generator.choice([0, 1, 1, 1, 4, 30])
        source = generator.randrange(len(content) + 1)
        flipped = bytes(byte ^ 1 << generator.randrange(8) for byte in content[start:end])
        choices = [b"", flipped, generator.choice(TOKENS), content[source : source + end - start]]
        content[start:end] = generator.choice(choices)
    return bytes(content)


def some_position(generator):
    start = parse(generator.choice(STARTS))
    return next(random_positions(start, generator.randrange(6), 1, seed=generator.getrandbits(32)))


def fuzz_position(generator, folder):
    text = spoilt(some_position(generator).notation().encode(), generator)
    try:
        state = parse(text.decode(errors="surrogateescape"))
    except BAD_TEXT:
        return "refused"
    assert parse(state.notation()) == state and state.is_over == (not state.legal_moves())
    return "read"


def fuzz_list(generator, folder):
    """Whatever the csv module writes is read back, and no damage to it raises."""
    states, text = [some_position(generator) for _ in range(4)], io.StringIO()
    quoting = generator.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(text, delimiter=generator.choice(",;\t"), quoting=quoting)
    column = generator.randrange(3)
    for cell in ["position", *(state.notation() for state in states)]:
        parts = ['"', "\n", "\r\n", ",", ";", "\t", "a", "é", "b#", "c ", "quarto"]
        cells = ["".join(generator.choices(parts, k=generator.randrange(5))) for _ in range(2)]
        writer.writerow([*cells[:column], cell, *cells[column:]])
    content = text.getvalue().encode(generator.choice(["utf-8", "utf-16", "cp1252"]))
    assert [entry.state for entry in read_positions(io.BytesIO(content))] == states, content
    entries = list(read_positions(io.BytesIO(spoilt(content, generator))))
    assert all((entry.state is None) == bool(entry.error) for entry in entries)
    return "refused" if any(entry.error for entry in entries) else "read"


def fuzz_record(generator, folder):
    start = state = parse(generator.choice(STARTS))
    moves = []
    while len(moves) < 5 and not state.is_over:
        moves.append(generator.choice(state.legal_moves()))
        state = state.play(moves[-1])
    download = {"header": {"game": {"name": "FOUR"}}, "moves": [["R1,0,0", "G2,1,0"], ["resign"]]}
    text = generator.choice([write_game(start, moves), json.dumps(download)])
    try:
        start, moves = read_game(spoilt(text.encode(), generator))
    except BAD_TEXT:
        return "refused"
    assert len(replay(start, moves)) == len(moves) + 1
    assert read_game(write_game(start, moves)) == (start, moves)
    return "read"


@cache
def small_proof(text):
    """The root and each distinct move, with their true values."""
    root, lines = parse(text), ["# quartofour proof 1", "position\tlowest\thighest\tkind"]
    moves = dict.fromkeys(root.play(move).canonical() for move in root.legal_moves())
    for state in (root, *moves):
        value, kind = value_of(state), "inner" if state is root else "leaf"
        lines.append(f"{state.notation()}\t{value}\t{value}\t{kind}")
    return "\n".join(lines).encode()


@cache
def value_of(state):
    return SOLVER.solve(state, distance=False).value


def fuzz_proof(generator, folder):
    """A file that passes with nothing unchecked is true, even where its bounds were changed."""
    content = small_proof(generator.choice(["four size=3", "0c.1/97.2/b.a4/e.5d 3"]))

    def rebound(match):
        bounds = sorted(generator.choices((-1, 0, 1), k=2))
        return b"\t%d\t%d" % tuple(bounds) if generator.random() < 0.3 else match[0]

    match generator.randrange(3):
        case 0:
            content = re.sub(rb"\t-?\d\t-?\d", rebound, content)
        case 1:
            content = spoilt(content, generator)
        case 2:
            content = spoilt(gzip.compress(content, mtime=0), generator)
    (path := folder / "proof").write_bytes(content)
    try:
        if not (report := SOLVER.verify(path, sample=0)).holds:
            return "refused"
    except ProofError:
        return "refused"
    if report.state.notation() not in {"- - size=3", "0c.1/97.2/b.a4/e.5d 3"}:
        return "read"  # another root may be out of reach
    if not (report := SOLVER.verify(path, sample=1000)).holds:
        return "refused"
    assert report.leaves_unchecked == 0
    assert report.bounds[0] <= value_of(report.state) <= report.bounds[1], content
    return "read"


@cache
def checkpoint_of(name, text):
    """The release's file, that file upgraded, and what they say."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(old := (RELEASE / name).read_bytes())
        for _ in ("to upgrade", "to read"):
            solution = SOLVER.prove(parse(text), checkpoint=path, limit=Limit(nodes=0))
        return old, path.read_bytes(), solution


def fuzz_checkpoint(generator, folder):
    """Damage to format 2 changes no result. Format 1 has no checksums, but must not crash."""
    kinds = {"finished.db": STARTS[3], "unfinished.db": "four size=6 shapes=1,2,3L"}
    old, new, truth = checkpoint_of(*generator.choice(list(kinds.items())))
    original = generator.choice([old, new, new])
    content = bytearray(original)
    index = generator.randrange(generator.choice([100, len(content), len(content), len(content)]))
    while not any(content[index : index + 8]) and index < len(content) - 1:  # free space
        index = generator.randrange(len(content))
    content[index] ^= 1 << generator.randrange(8)
    (path := folder / "proof.db").write_bytes(content)
    try:
        found = SOLVER.prove(truth.state, checkpoint=path, limit=Limit(nodes=0))
    except (CheckpointError, OSError):
        assert path.read_bytes() == content, index
        return "refused"
    assert found.value in (None, truth.value), index
    if original is new:
        parts = ("bounds", "best_move", "nodes", "settled")
        assert [getattr(found, p) for p in parts] == [getattr(truth, p) for p in parts], index
    return "read"


FUZZERS = {
    "positions": fuzz_position,
    "lists": fuzz_list,
    "records": fuzz_record,
    "proofs": fuzz_proof,
    "checkpoints": fuzz_checkpoint,
}


def fuzz(name, rounds, seed=0):
    """Round n has the seed `seed + n`, so a failure can be run alone."""
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for own_seed in range(seed, seed + rounds):
            try:
                outcomes[FUZZERS[name](random.Random(own_seed), Path(folder))] += 1
            except Exception as error:
                error.add_note(f"python -m tests.fuzz --only {name} --rounds 1 --seed {own_seed}")
                raise
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=FUZZERS)
    options = parser.parse_args()
    for name in [options.only] if options.only else FUZZERS:
        print(name, dict(fuzz(name, options.rounds, options.seed)), flush=True)
