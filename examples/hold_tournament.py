"""Grade an agent beside the random player and two levels. Put yours in `careful`."""

import random

from quartofour import Quarto, QuartoMove, tournament


def careful(state: Quarto) -> QuartoMove:
    """Take a win. Otherwise give a piece that is safe as the board stands, if there is one."""
    moves = state.legal_moves()
    winning = [move for move in moves if state.play(move).winner is not None]
    safe = [move for move in moves if move.give in state.safe_pieces]
    return random.choice(winning or safe or moves)


def main(games: int = 40) -> None:
    agents = {"careful": careful, "random": "random", "level 2": 2, "level 4": 4}
    result = tournament(Quarto(), agents, games=games, openings=2, seed=1)
    print(result)
    for mistake in result.mistakes("careful")[:3]:
        print(f"in {mistake.state.notation()}, {mistake.better} is better than {mistake.move}")


if __name__ == "__main__":
    main()
