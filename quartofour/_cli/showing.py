"""`show` and `web`: a board in the terminal, or in the browser."""

import os
import sys
import threading
import webbrowser
from argparse import Namespace

from .. import replay
from .arguments import read_position, solver_of
from .game_files import game_of, save_picture
from .screen import Screen


def run_show(options: Namespace) -> int:
    record = game_of(options)
    state = replay(record.start, record.moves)[-1]
    if options.svg:
        save_picture(options.svg, state.svg())
    Screen().draw(state)
    print(state.status, state.notation(), sep="\n")
    return 0


USUAL_PORT = 8416  # the same each time, so that bookmarked games open again


def run_web(options: Namespace) -> int:
    start = None if options.position is None else read_position(options.position)
    try:
        from .._web.server import PageServer
    except ModuleNotFoundError as error:
        raise ImportError(
            f"the page needs {error.name}; install the extra 'web': pip install 'quartofour[web]', "
            "or in a checkout pip install -e '.[web]'"
        ) from None

    solver = solver_of(options)
    try:
        server = PageServer(solver, USUAL_PORT if options.port is None else options.port)
    except OSError as error:
        if options.port is not None:
            fault = f"cannot listen on port {options.port}: {os.strerror(error.errno or 0)}"
            raise ValueError(f"{fault}; --port 0 takes a free one") from None
        server = PageServer(solver, 0)
    address = server.address(start)
    print(address, flush=True)
    print("Ctrl-C stops the server. The page's address keeps your game.", file=sys.stderr)
    if not options.no_browser:
        # A browser that runs in the terminal returns only when it is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run_until_stopped()
    return 0
