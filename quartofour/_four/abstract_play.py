"""Reads FOUR as Abstract Play records it: the JSON download, and moves such as `G3(3),0,0`."""

import json
import re
from itertools import accumulate
from typing import Any

from .._core.errors import IllegalMoveError, NotationError, quoted
from .._core.state import Move
from .pieces import Cell, FourMove, cells_of, corner_of
from .position import Four

FORMS = {"1": 1, "2": 3, "2(1)": 5, "3": 11, "3(1)": 14, "3(2)": 13, "3(3)": 7, "4": 15}
PATTERN = re.compile(r"([RGBY])([0-9](?:\([0-9]\))?),(-?[0-9]{1,9}),(-?[0-9]{1,9})")
LOOKS_LIKE_THEIRS = re.compile(r"\s*[^:\s]\s*[0-9][^:,]*,[^:]*")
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


class FixedFrame:
    """Follows a game, to know where its bounding box lies in the record's coordinates."""

    def __init__(self) -> None:
        self._corner: Cell | None = None

    def read(self, state: Four, given: Move | str | int) -> FourMove:
        """The next legal move, in either notation."""
        if isinstance(given, str) and LOOKS_LIKE_THEIRS.fullmatch(given):
            try:
                move = state.move(self._translate(state, given))
            except IllegalMoveError as error:
                raise IllegalMoveError(f"{quoted(given)}, here {error}") from None
        else:
            move = state.move(given)
        if self._corner is not None:
            top, left = corner_of([(0, 0), *move.cells])
            self._corner = self._corner[0] + top, self._corner[1] + left
        return move

    def _translate(self, state: Four, text: str) -> FourMove:
        match = PATTERN.fullmatch("".join(text.split()).upper())
        if not match or match[2] not in FORMS:
            raise NotationError(
                f"{quoted(text)} is not a FOUR move; expected one like Y:z1,z2, or Abstract "
                f"Play's colour, shape ({' '.join(FORMS)}), x and y, like G3(3),0,0"
            )
        top, left = -int(match[4]), int(match[3])
        if state.last is None:
            self._corner = top, left
        if self._corner is None:
            raise NotationError(
                f"{quoted(text)} is in Abstract Play's frame, which only a record's first piece "
                "fixes; replay the whole record from the start"
            )
        cells = cells_of(FORMS[match[2]], top - self._corner[0], left - self._corner[1])
        return FourMove(colour=match[1], cells=cells)
