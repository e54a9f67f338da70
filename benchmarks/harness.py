"""What all the benchmarks share: the way to declare a subcommand, and the timer."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
Option = tuple[tuple[str, ...], dict[str, Any]]
Command = Callable[..., int | None]  # returns the exit status

COMMANDS: dict[str, tuple[Command, tuple[Option, ...]]] = {}


def option(*flags: str, **settings: Any) -> Option:
    """Takes the arguments of argparse's `add_argument`, and adds a number's default to its help."""
    if isinstance(settings.get("default"), int | float):
        settings["help"] = f"{settings.get('help', '')} (default: %(default)s)"
    return flags, settings


def command(*options: Option) -> Callable[[Command], Command]:
    """Make a function a subcommand. Its docstring is the help, and it gets each option by name."""

    def register(function: Command) -> Command:
        COMMANDS[function.__name__] = function, options
        return function

    return register


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def timed(function: Callable[..., T], *arguments: Any, **keywords: Any) -> tuple[float, T]:
    """Call a function, and return the seconds that it took and its result."""
    started = perf_counter()
    result = function(*arguments, **keywords)
    return perf_counter() - started, result


def rate(work: Callable[[], int], seconds: float) -> float:
    """Return the best of three runs, in steps a second. `work` returns how many steps it made."""
    rates = []
    for _ in range(3):
        spent = steps = 0.0
        while not steps or spent < seconds:
            elapsed, count = timed(work)
            spent, steps = spent + elapsed, steps + count
        rates.append(steps / spent)
    return max(rates)


def print_times(name: str, seconds: float, other: str, other_seconds: float) -> None:
    ratio = other_seconds / seconds
    print(f"{name}: {seconds:.3f} s; {other}: {other_seconds:.3f} s; {ratio:.2f}×")
