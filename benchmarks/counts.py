"""Time perft with merging beside the plain walk, and two threads beside one."""

from __future__ import annotations

from time import perf_counter

from quartofour import Four, Quarto, perft, random_positions

AnyState = Quarto | Four
DEEP: list[tuple[AnyState, int, int]] = [(Quarto(), 7, 5), (Four(), 6, 5)]  # merged, and plain
THREADED: list[tuple[AnyState, int]] = [(Quarto(), 8), (Four(), 6)]
MIDDLE = [(Quarto(), range(3, 13)), (Four(), range(6, 22, 2)), (Four(size=5), range(1, 6))]
MOST_SECONDS = 0.02  # of a plain walk in the middle of a game, before the last depth


def seconds_of(state: AnyState, depth: int, *, threads: int = 1, merge: bool = True) -> float:
    started = perf_counter()
    perft(state, depth, threads=threads, merge=merge)
    return perf_counter() - started


def middle_games() -> None:
    ratios = []
    for start, plies in MIDDLE:
        for state in (next(random_positions(start, count, 1, seed=count)) for count in plies):
            for depth in range(1, 12):
                plain = merged = float("inf")
                started, turns = perf_counter(), 0
                while (turns := turns + 1) <= 5 or perf_counter() < started + 0.02:
                    plain = min(plain, seconds_of(state, depth, merge=False))
                    merged = min(merged, seconds_of(state, depth))
                ratios.append((merged / plain, plain, depth, state.notation()))
                if plain > MOST_SECONDS / 4:
                    break
    ratio, plain, depth, text = max(ratios)
    print(f"{len(ratios)} counts in the middle of a game: merging takes {min(ratios)[0]:.2f} to")
    print(f"{ratio:.2f} times as long; the worst is depth {depth} of {text}, in {plain:.2g} s")


def main() -> None:
    for state, depth, plain_depth in DEEP:
        merged, plain = seconds_of(state, depth), seconds_of(state, plain_depth, merge=False)
        print(f"{state.notation()}: depth {depth} takes {merged:.2f} s,", end=" ")
        print(f"{merged / plain:.2f} times the plain walk to depth {plain_depth}")
    for state, depth in THREADED:
        one, two = (seconds_of(state, depth, threads=threads) for threads in (1, 2))
        print(f"{state.notation()}: depth {depth} takes {one:.2f} s,", end=" ")
        print(f"{one / two:.2f} times as long as on two threads")
    middle_games()


if __name__ == "__main__":
    main()
