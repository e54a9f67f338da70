"""Measure how often an agent throws away a won position of FOUR. Put your own in `agent`."""

from quartofour import Four, FourMove, Solver, random_positions


def agent(state: Four) -> FourMove:
    """Leave the opponent as few moves as possible."""
    return min(state.legal_moves(), key=lambda move: len(state.play(move).legal_moves()))


def main() -> None:
    solver = Solver()
    states = random_positions(Four.beginner(), plies=10, count=200, seed=1)
    won = [state for state in states if solver.solve(state, distance=False).value == 1]
    after = solver.solve_many((state.play(agent(state)) for state in won), distance=False)
    thrown = sum(solution.value != -1 for solution in after)
    print(f"the agent threw away {thrown} of {len(won)} won positions ({thrown / len(won):.0%})")


if __name__ == "__main__":
    main()
