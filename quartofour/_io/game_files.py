"""Games as text: the project's own game files, and the JSON that Abstract Play offers for FOUR."""

import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from typing import Any

from .._four import Four
from .._model.checks import quoted
from .._model.replay import play_through, split_moves
from .._model.state import AnyState, Move
from .._quarto import Quarto
from ..errors import IllegalMoveError, InvalidPositionError, NotationError
from .parse import parse, short_notation
from .text import LINE_END, read_lines

BEGINNER_NAMES = {"learning game", "simplified"}  # as the site shows it, and as it stores it
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]')
NESTING, DEEPEST = {"[": 1, "{": 1, "]": -1, "}": -1}, 50


def read_download(text: str) -> tuple[Four, list[str]]:
    """The start and the moves, which are not checked yet."""
    try:
        record = json.loads(shallow(text))
    except ValueError as error:
        raise NotationError(f"the game begins like JSON, but is none: {error}") from None
    match record:
        case [only]:
            record = only
        case [_, *_]:
            raise NotationError(f"the JSON is a list of {len(record)} items; expected one game")
    match record:
        case {"header": {"game": {"name": str(name)} as game}, "moves": list(rounds)}:
            if name.lower() != "four":
                raise NotationError(f"the record is of the game {quoted(name)}; expected Four")
            return start_for(game.get("variants") or []), moves_in(rounds)
    raise NotationError("expected Abstract Play's record, with header.game.name and moves")


def shallow(text: str) -> str:
    """The parser recurses, which a small stack would not survive."""
    steps = (NESTING.get(token, 0) for token in STRING_OR_BRACKET.findall(text))
    if max(accumulate(steps), default=0) > DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    return text


def start_for(variants: Any) -> Four:
    """The site has one variant, which it names in the player's language."""
    names = variants if isinstance(variants, list) else [variants]
    are_names = all(isinstance(name, str) and name.strip() for name in names)
    if not are_names or (len(names) > 1 and {name.lower() for name in names} - BEGINNER_NAMES):
        raise NotationError(
            f"unknown variants {quoted(str(variants))}; expected none, or one like 'Learning game'"
        )
    return Four.beginner() if variants else Four()


def moves_in(rounds: list[Any]) -> list[str]:
    moves = []
    for number, turns in enumerate(rounds, 1):
        for turn in turns if isinstance(turns, list) else [turns]:
            match turn:
                case str(move) | {"move": str(move)}:
                    moves.append(move)
                case None:
                    pass
                case _:
                    raise NotationError(f"round {number} holds {quoted(str(turn))}, not a move")
    return moves


FORMAT = 1
HEADER = re.compile(r"#\s*quartofour\s+game\s+(\S+)", re.IGNORECASE)
CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # of a game that was pasted from a chat
JSON_START = re.compile(r"^[ \t]*[{\[]", re.MULTILINE)
MOVE_WITH_COLON = re.compile(r"(?:^|\s)(?=(?:1[.)]\s+)?\w{0,2}:)")  # no position holds one
WORDS_OF_A_START = 40
LONGEST_GAME = 100_000


def write_game(start: AnyState, moves: str | Iterable[Move | str | int]) -> str:
    """The text of a game file: a line each for the format, the `start` and the `moves`.

    The moves are taken and checked as in `replay`, with the same errors.
    """
    played = play_through(start, moves)[1]
    return f"# quartofour game {FORMAT}\n{short_notation(start)}\n{' '.join(map(str, played))}\n"


def read_game(text: str | bytes) -> tuple[Quarto | Four, list[Move]]:
    """The start and the moves in `text`, a game file or the JSON that Abstract Play offers.

    Bytes may be in UTF-8, UTF-16 or Windows-1252.

    Raises:
        NotationError: If it is no game, has another format, or is over 100,000 characters long.
        InvalidPositionError, IllegalMoveError: If the start or a move breaks the rules.

    Example:
        >>> read_game("quarto :7")
        (Quarto.parse('..../..../..../.... -'), [<QuartoMove :7>])
    """
    text = CODE_FENCE.sub("", decoded(text))
    start, moves = read_download(text) if JSON_START.search(text) else read_own(text)
    return start, play_through(start, moves)[1]


def decoded(text: str | bytes) -> str:
    if not isinstance(text, str | bytes):
        raise TypeError(f"expected a game's text, not {type(text).__name__}")
    if len(text) > LONGEST_GAME:
        raise NotationError(f"a game has at most {LONGEST_GAME:,} characters")
    if isinstance(text, bytes):
        return "\n".join(line or "" for line in read_lines(io.BytesIO(text)))
    return text.removeprefix("\ufeff")


def read_own(text: str) -> tuple[Quarto | Four, str]:
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(LINE_END.split(text), 1):
        if header := HEADER.match(line.strip()):
            if header[1] != str(FORMAT):
                raise NotationError(
                    f"the game has format {header[1]:.20}, but this version reads format {FORMAT}"
                )
            if lines:
                raise NotationError(f"line {number}: a game begins, but other text came first")
        if content := line.partition("#")[0].strip():
            lines.append((number, content))
    if not lines:
        raise NotationError("the game is empty; expected a position, and its moves on a new line")
    (number, first), *later = lines
    try:
        start, moves = split_start(first)
    except (NotationError, InvalidPositionError) as error:
        raise type(error)(f"line {number} must be the start position: {error}") from None
    return start, "\n".join([moves, *(content for _, content in later)])


def split_start(line: str) -> tuple[Quarto | Four, str]:
    """The longest position at the start of the line, and the moves that follow it."""
    position, *moves = MOVE_WITH_COLON.split(line, maxsplit=1)
    if not position:
        raise NotationError("it holds moves; put the game's name, such as quarto, before them")
    try:
        return parse(position), "".join(moves)
    except (NotationError, InvalidPositionError):
        words = line.split(maxsplit=WORDS_OF_A_START)
        for count in reversed(range(1, len(words))):
            with suppress(NotationError, InvalidPositionError):
                start = parse(" ".join(words[:count]))
                if begins_with_move(start, words[count:WORDS_OF_A_START]):
                    return start, " ".join(words[count:])
        raise


def begins_with_move(start: AnyState, words: list[str]) -> bool:
    """Legal or not. Raises `NotationError` for any other word."""
    moves = split_moves(start, " ".join(words))[:1]
    with suppress(IllegalMoveError):
        play_through(start, moves)
    return bool(moves)
