"""Describes what a release promised, and writes the files that its users may have stored.

To pin a release, run this and links.py with that release's Python:

    python -I tests/release/record.py tests/release/0.3.0
"""

import contextlib
import dataclasses
import hashlib
import inspect
import io
import json
import pickle
import random
import re
import sys
from pathlib import Path

import quartofour
from quartofour import Batch, Four, Limit, Player, Quarto, Solver, parse, random_positions
from quartofour._cli import main

WON = "..4./..../3b../.c85 2"
PROVEN = "four size=5 shapes=1,2,3L"
UNFINISHED = "four size=6 shapes=1,2,3L"
STARTS = {
    **{f"quarto {options}": 12 for options in ("", "squares", "calls", "squares calls")},
    **{"four": 16, "four-beginner": 10, "four size=5": 4, "four size=8 shapes=2,3L,4O": 6},
}
LATER_STARTS = {"quarto torus": 8, "quarto squares torus attributes=height,fill calls": 6}
COMMANDS = (
    *("solve", "analyse", "perft", "prove", "verify", "review", "explain", "puzzles"),
    *("tournament", "engine", "play", "show", "web", "bench"),
)
MATCH = "tournament", "four size=4", "level:1", "level:2", "--games", 1, "--threads", 1


def parameters_of(function):
    """Each parameter as its name, its kind and its default."""
    return [
        [parameter.name, parameter.kind.name, repr(parameter.default)]
        for parameter in inspect.signature(function).parameters.values()
    ]


def names():
    """Every public name: a function's parameters, or None for anything else."""
    found = {}
    for name in quartofour.__all__:
        thing = getattr(quartofour, name)
        is_error = inspect.isclass(thing) and issubclass(thing, Exception)
        is_made = callable(thing) and not is_error and name not in ("Move", "State")
        found[name] = parameters_of(thing) if is_made else None
        if is_error:
            found[f"{name} is a {thing.__base__.__name__}"] = None
        elif inspect.isclass(thing):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            found |= {f"{name}.{field.name}": None for field in fields}
            for part, member in inspect.getmembers(thing):
                if not part.startswith("_") and not inspect.ismethoddescriptor(member):
                    found[f"{name}.{part}"] = parameters_of(member) if callable(member) else None
    return found


def output_of(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        main([*map(str, arguments)])
    return output.getvalue()


def flags():
    usages = {command: output_of(command, "--help").split("\n\n")[0] for command in COMMANDS}
    return {command: sorted(re.findall(r"--[a-z-]+", usage)) for command, usage in usages.items()}


def json_keys(folder):
    calls = {
        "solve": ["solve", WON],
        "solve --file": ["solve", "--file", folder / "list.txt"],
        "analyse": ["analyse", WON],
        "perft": ["perft", "four", 2, "--divide"],
        "prove": ["prove", WON],
        "verify": ["verify", folder / "proof.tsv.gz", "--sample", 1],
        "review": ["review", WON, "b1:7"],
        "explain": ["explain", WON, "b1:7"],
        "puzzles": ["puzzles", "quarto", "--win-in", 3, "--seed", 1],
        "tournament": MATCH,
        "bench": ["bench"],
    }
    return {
        name: sorted(json.loads(output_of(*call, "--json").splitlines()[0]))
        for name, call in calls.items()
    }


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def positions():
    """Seeded random positions, each with its canonical form, its actions and its array."""
    rows = []
    for start, most_plies in (STARTS | LATER_STARTS).items():
        for plies in range(most_plies + 1):
            for state in random_positions(parse(start), plies, 2, seed=plies):
                actions = [f"{state.action(move)} {move}" for move in state.legal_moves()]
                array, mask = state.to_array(), state.action_mask()
                arrays = f"{array.dtype} {array.shape} {mask.dtype} {mask.shape}".encode()
                rows.append(
                    [
                        state.notation(),
                        state.canonical().notation(),
                        digest(" ".join(actions).encode()),
                        digest(arrays + array.tobytes() + mask.tobytes()),
                    ]
                )
    return rows


def games():
    """A seeded random game under each of the rules, as its positions and its moves."""
    for start in STARTS | LATER_STARTS:
        generator, states, moves = random.Random(1), [parse(start)], []
        while not states[-1].is_over:
            moves.append(generator.choice(states[-1].legal_moves()))
            states.append(states[-1].play(moves[-1]))
        yield states, moves


def stored_games():
    """Each game as a file, and its positions as text, as bytes and as a batch's bytes."""
    return [
        {
            "file": quartofour.write_game(states[0], moves),
            "positions": [state.notation() for state in states],
            "states": [state.to_bytes().hex() for state in states],
            "batch": Batch(states).to_bytes().hex(),
        }
        for states, moves in games()
    ]


def objects(folder):
    """One of every public type that pickles."""
    solver, four = Solver(), parse("RR./Rg./.gB c3")
    batch = Batch([parse(WON), parse(WON).play("b1:7")])
    agents = {"first": lambda state: state.legal_moves()[0], "last": lambda s: s.legal_moves()[-1]}
    played = quartofour.tournament(parse(WON), agents)
    return {
        "Quarto": parse("0123/..../..../.... 4 squares calls missed"),
        "Quarto's start": Quarto(),
        "Four": four,
        "Four's start": Four.beginner(),
        "QuartoMove": parse(WON).move("b1:f"),
        "FourMove": four.move("Y:z1,z2"),
        "FourPiece": four.last,
        "Limit": Limit(seconds=1.5, nodes=1000),
        "Solution": solver.solve(parse(WON)),
        "analysis": solver.analyse(parse("RRg c1 size=3")),
        "ReviewedMove": solver.review(parse(WON), "b1:7")[0],
        "Batch": batch,
        "Four's batch": Batch([four, Four()]),
        "Labels": solver.label(batch, actions=True, distance=True),
        "ListedPosition": next(quartofour.read_positions(folder / "list.txt")),
        "Player": Player(level=3, limit=Limit(nodes=1000), seed=1),
        "ProofSolution": solver.prove(parse(WON)),
        "Solver": Solver(threads=2, memory=2**20, book=False),
        "Verification": solver.verify(folder / "proof.tsv.gz", sample=1, seed=1),
        "Explanation": solver.explain(parse(WON), "b1:7"),
        "Puzzle": next(quartofour.puzzles(Quarto(), win_in=3, count=1, seed=1)),
        "RandomPlayer": quartofour.RandomPlayer(seed=1),
        "Tournament": played,
        "Standing": played.standings["first"],
        **{
            name: getattr(quartofour, name)("a message")
            for name in quartofour.__all__
            if name.endswith("Error")
        },
    }


def record(folder):
    folder.mkdir(parents=True)
    (folder / "list.txt").write_text(WON + "\n")
    stored = ["--checkpoint", folder / "finished.db", "--export", folder / "proof.tsv.gz"]
    output_of("prove", PROVEN, *stored)
    stored = ["--checkpoint", folder / "unfinished.db", "--export", folder / "unfinished.tsv"]
    output_of("prove", UNFINISHED, *stored, "--nodes", 400_000)
    output_of(*MATCH, "--out", folder)
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects(folder)))
    (folder / "games.json").write_text(json.dumps(stored_games(), indent=0) + "\n")
    facts = {"names": names(), "flags": flags(), "keys": json_keys(folder)}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items()]
    (folder / "promises.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (folder / "positions.tsv").write_text("".join("\t".join(row) + "\n" for row in positions()))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
