"""The questions about the rules, which are answered at once."""

import re
from typing import Any

from quartofour import Move, State, parse, read_game

from .fields import Json, field
from .line import VIEWS, Line

# After any number: one with a colon, Quarto's last, or Abstract Play's. No position begins so.
BEGINS_WITH_MOVE = re.compile(
    r"\s*(\d+[.)]\s+)?(\w{0,2}:|([a-d][1-4]!?|!)\s*$|[RGBY][1-4](\([1-3]\))?,)", re.IGNORECASE
)


def start(request: Json) -> Json:
    """The position that the request names."""
    return Line.read(request).step()


def play(request: Json) -> Json:
    """A step for each of the `attempts`, up to the first that is refused, and then the reason."""
    line = Line.read(request)
    steps: list[Json] = []
    for attempt in field(request, "attempts", list):
        try:
            line.play(attempt if isinstance(attempt, dict) else str(attempt))
        except ValueError as error:
            return {"steps": steps, "refusal": str(error)}
        steps.append(line.step())
    return {"steps": steps, "refusal": None}


def read(request: Json) -> Json:
    """The start and moves of a game file, of Abstract Play's download, or of a position.

    Moves alone go on from the line that is `shown`.
    """
    text = field(request, "text", str)
    if request.get("shown") is not None and BEGINS_WITH_MOVE.match(text):
        first, moves = continued(Line.read(field(request, "shown", dict)), text)
    else:
        first, moves = game_in(text)
    return {"start": first.notation(), "moves": [str(move) for move in moves]}


def game_in(text: str) -> tuple[State[Any], list[Move]]:
    try:
        return read_game(text)
    except ValueError as error:
        try:
            # Its rows may stand on separate lines, and a command line has it in quotes.
            return parse(text.strip().strip("\"'")), []
        except ValueError:
            raise error from None


def continued(line: Line, text: str) -> tuple[State[Any], list[Move]]:
    """Moves that do not fit the line's end may be a whole game from its start."""
    try:
        return line.start, line.moves + read_game(f"{line.end.state.notation()}\n{text}")[1]
    except ValueError as error:
        try:
            return read_game(f"{line.start.notation()}\n{text}")
        except ValueError:
            raise error from None


def set_up(request: Json) -> Json:
    """The start with some options, or a position that was put together by hand."""
    views = {view.NAME: view for view in VIEWS.values()}
    if (view := views.get(field(request, "game", str))) is None:
        raise ValueError(f"'game' must be {' or '.join(views)}")
    draft = None if request.get("draft") is None else field(request, "draft", dict)
    return Line(view.set_up(field(request, "options", dict), draft).state).step()
