"""The questions about the rules, which are answered at once."""

from quartofour import parse, read_game

from .fields import Json, field
from .line import VIEWS, Line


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
    """The start and moves of a game file, of Abstract Play's download, or of a position."""
    text = field(request, "text", str)
    try:
        first, moves = read_game(text)
    except ValueError as error:
        try:
            first, moves = parse(text), []  # its rows may stand on separate lines
        except ValueError:
            raise error from None
    return {"start": first.notation(), "moves": [str(move) for move in moves]}


def set_up(request: Json) -> Json:
    """The start with some options, or a position that was put together by hand."""
    views = {view.NAME: view for view in VIEWS.values()}
    if (view := views.get(field(request, "game", str))) is None:
        raise ValueError(f"'game' must be {' or '.join(views)}")
    draft = None if request.get("draft") is None else field(request, "draft", dict)
    return Line(view.set_up(field(request, "options", dict), draft).state).step()
