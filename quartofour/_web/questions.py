"""The requests that need only the rules, and are answered at once."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from .. import Four, Move, NotationError, Quarto, State, parse, read_game
from .._io.game_files import GameRecord, read_record, write_record
from .._io.text import decoded
from .._phrases import reworded
from .four import FourView
from .quarto import QuartoView
from .view import Json, View, field, items

VIEWS: dict[type, type[View]] = {Quarto: QuartoView, Four: FourView}
WORDING = {key: words for view in VIEWS.values() for key, words in view.WORDING.items()}


def error_text(error: BaseException) -> str:
    """An error in the page's words."""
    return "".join(reworded(error, WORDING)) or type(error).__name__


class Line:
    """A start and the moves played from it. Every request names its position in this way."""

    def __init__(self, start: State[Any]) -> None:
        self.views = [VIEWS[type(start)](start)]
        self.moves: list[Move] = []

    @classmethod
    def read(cls, request: Json) -> Self:
        line = cls(parse(field(request, "start", str)))
        for move in items(request, "moves", str):
            line.play(move)
        return line

    @property
    def start(self) -> State[Any]:
        return self.views[0].state

    @property
    def end(self) -> View:
        return self.views[-1]

    def play(self, attempt: str | Json) -> None:
        move = self.end.legal(attempt)
        self.views.append(self.end.after(move))
        self.moves.append(move)

    def step(self) -> Json:
        """The last move and its position, with the game's file so far.

        The page keeps that file, so that it can save the game even when the server is gone.
        """
        return {
            "move": self.views[-2].move(self.moves[-1]) if self.moves else None,
            "position": self.end.position(),
            "record": write_record(GameRecord(self.start, self.moves)),
        }


def start(request: Json) -> Json:
    """The position that the request names."""
    return Line.read(request).step()


def play(request: Json) -> Json:
    """Play the `attempts` until one is refused. Gives a step for each, and the refusal."""
    line = Line.read(request)
    steps: list[Json] = []
    for attempt in field(request, "attempts", list):
        try:
            line.play(attempt if isinstance(attempt, dict) else str(attempt))
        except ValueError as error:
            return {"steps": steps, "refusal": error_text(error)}
        steps.append(line.step())
    return {"steps": steps, "refusal": None}


def set_up(request: Json) -> Json:
    """The start with some options, or a position that was put together by hand."""
    views = {view.NAME: view for view in VIEWS.values()}
    if (view := views.get(field(request, "game", str))) is None:
        raise ValueError(f"'game' must be {' or '.join(views)}")
    draft = None if request.get("draft") is None else field(request, "draft", dict)
    return Line(view.set_up(field(request, "options", dict), draft).state).step()


# Open: the text or file that a player pastes, chooses or drops

# A move, perhaps numbered: one with a colon, a lone cell or "!" of Quarto, or Abstract Play's.
BEGINS_WITH_MOVE = re.compile(
    r"\s*(\d+[.)]\s+)?(\w{0,2}:(?!//)|([a-d][1-4]!?|!)\s*$|[RGBY][1-4](\([1-3]\))?,)", re.IGNORECASE
)
# Some line begins with a game's name, rows of pieces, a move, or Abstract Play's header.
RESEMBLES_A_GAME = re.compile(
    r"""^(?:[^\S\n]|["'])*((quarto|four)\b|-\s+-|\# *quartofour|[0-9a-frgy.]+/[0-9a-frgy.]"""
    r"""|\w{0,2}:\w|[0-9a-f.]{4}\s+[0-9a-f.]{4}\s|[rgby.]+\s+[a-i]\d)|"header"\s*:""",
    re.IGNORECASE | re.MULTILINE,
)
WHAT_OPENS = (
    "Open takes a game file, a position, moves, a link to this page, or a download from "
    "Abstract Play"
)
LONGEST_NAME = LONGEST_QUOTE = 40


def decode(request: Json) -> Json:
    """The text of a file, whose bytes come in Base64."""
    return {"text": decoded(b64decode(field(request, "bytes", str)))}


def read(request: Json) -> Json:
    """The game in a game file, in Abstract Play's download, or in a position.

    Moves alone go on from the line that is `shown`, and the answer then says that it `continues`.
    """
    text = field(request, "text", str)
    if request.get("shown") is not None and BEGINS_WITH_MOVE.match(text):
        line = Line.read(field(request, "shown", dict))
        return {**reading_of(GameRecord(line.start, continued(line, text))), "continues": True}
    return reading_of(record_in(text))


def reading_of(record: GameRecord) -> Json:
    """The page's type `Reading`, which leaves out what the record does not say."""
    reading: Json = {"start": record.start.notation(), "moves": list(map(str, record.moves))}
    if any(record.names):
        reading["names"] = [" ".join(name.split())[:LONGEST_NAME] for name in record.names]
    if any(record.levels):
        reading["seats"] = record.levels
    if record.ending:
        reading["ending"] = record.ending._asdict()
    return reading


def record_in(text: str) -> GameRecord:
    try:
        return read_record(text)
    except ValueError as error:
        with suppress(ValueError):
            # A position's rows may be on separate lines, or in quotes from a command line.
            return GameRecord(parse(text.strip().strip("\"'")))
        if isinstance(error, NotationError) and not RESEMBLES_A_GAME.search(text):
            words = " ".join(text.split())
            is_legible = 0 < len(words) <= LONGEST_QUOTE and words.isprintable()
            subject = f"“{words}”" if is_legible else "it"
            raise NotationError(f"{subject} is no game. {WHAT_OPENS}") from None
        raise


def continued(line: Line, text: str) -> list[Move]:
    """The line's moves and then those of the text, or else the text's moves from the start."""
    try:
        return line.moves + read_game(f"{line.end.state.notation()}\n{text}")[1]
    except ValueError as error:
        try:
            return read_game(f"{line.start.notation()}\n{text}")[1]
        except ValueError:
            raise error from None


QUESTIONS: dict[str, Callable[[Json], Json]] = {
    "start": start,
    "play": play,
    "set-up": set_up,
    "decode": decode,
    "read": read,
}
