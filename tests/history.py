"""Finds work whose nodes or moves depend on what the solver did before its last `clear`.

It imports only the package, so that it can run on any build, in WebAssembly too.
"""

import json
import random
import sys
from importlib.util import find_spec
from itertools import combinations, product

from quartofour import BUILD, Batch, Four, Limit, Player, Quarto, Solver

ATTRIBUTES = Quarto().attributes
STARTS = [
    *(
        Quarto(squares=squares, torus=torus, attributes=ATTRIBUTES[:count], calls=calls)
        for squares, torus, calls in product((False, True), repeat=3)
        for count in (4, 3, 2, 1)
    ),
    *(
        Four(size=size, shapes=shapes)
        for size in range(3, 10)
        for count in (4, 3, 2)
        for shapes in combinations(("1", "2", "3L", "4O"), count)
    ),
]
MEMORY = 2**22


def quiet_game(start, generator):
    """Its unfinished positions. A player gives away no win at once, if it has a choice."""
    player, states = Player(level=2, seed=generator.getrandbits(32)), [start]
    while not states[-1].is_over:
        states.append(states[-1].play(player.choose(states[-1])))
    return states[1:-1]


def facts(solution):
    return solution.bounds, solution.distance, solution.pv, solution.nodes, solution.estimate


def solving(state, nodes):
    return lambda solver: facts(solver.solve(state, limit=Limit(nodes=nodes)))


def analysing(state, nodes):
    limit = nodes and Limit(nodes=nodes)
    return lambda solver: [*map(facts, solver.analyse(state, limit=limit).values())]


def labelling(state):
    children = Batch([state.play(move) for move in state.legal_moves()])
    return lambda solver: solver.label(children).best_action.tolist()


def jobs(rounds, generator):
    """Triples of a position, a name and some work. Small limits stop many of the searches."""
    for start in STARTS:
        if isinstance(start, Four):
            game = quiet_game(start, generator)
            state, late = generator.choice(game), game[-2:][0]
            yield state, "solve", solving(state, 20 * rounds)
            yield late, "analyse", analysing(late, 20 * rounds)
            continue
        for _ in range(rounds):
            game = quiet_game(start, generator)
            state, late = game[: generator.randint(5, 7)][-1], game[:9][-1]
            yield state, "solve", solving(state, generator.choice([5_000, 200_000, 200_000]))
        yield late, "analyse", analysing(late, None)
        if find_spec("numpy"):  # labels need it, and the static site has none
            yield late, "label", labelling(late)


def differences(rounds):
    """Each job runs on a new solver, and then in another order on one that is only cleared."""
    generator = random.Random(1)
    first = [(*job, job[2](Solver(memory=MEMORY, book=False))) for job in jobs(rounds, generator)]
    generator.shuffle(first)
    solver, found = Solver(memory=MEMORY, book=False), []
    for state, name, work, expected in first:
        solver.clear()
        if work(solver) != expected:
            found.append(f"{name} {state.notation()}")
    return {"build": BUILD, "jobs": len(first), "differences": found}


if __name__ == "__main__":
    print(json.dumps(differences(int(sys.argv[1]))))
