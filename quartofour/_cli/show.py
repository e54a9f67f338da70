"""`show`: a position's board."""

from argparse import Namespace

from .. import replay
from .game_files import game_of, save_picture
from .screen import Screen


def run(options: Namespace) -> int:
    state = replay(*game_of(options))[-1]
    if options.svg:
        save_picture(options.svg, state.svg())
    Screen().draw(state)
    print(state.status, state.notation(), sep="\n")
    return 0
