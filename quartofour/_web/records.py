"""Reads the text that a player opens: a game, a position, or moves alone."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from quartofour import Move, NotationError, Player, State, parse, read_game, replay

from .fields import Json
from .line import Line

# After any number: one with a colon, Quarto's last, or Abstract Play's. No position begins so.
BEGINS_WITH_MOVE = re.compile(
    r"\s*(\d+[.)]\s+)?(\w{0,2}:(?!//)|([a-d][1-4]!?|!)\s*$|[RGBY][1-4](\([1-3]\))?,)", re.IGNORECASE
)
# Some line has a game's name, rows of pieces, a move, or the start of Abstract Play's record.
RESEMBLES_A_GAME = re.compile(
    r"""^(?:[^\S\n]|["'])*((quarto|four)\b|-\s+-|\# *quartofour|[0-9a-frgy.]+/[0-9a-frgy.]"""
    r"""|\w{0,2}:\w|[0-9a-f.]{4}\s+[0-9a-f.]{4}\s|[rgby.]+\s+[a-i]\d)|"header"\s*:""",
    re.IGNORECASE | re.MULTILINE,
)
WHAT_OPENS = (
    "Open takes a game file, a position, moves, a link to this page, or a download from "
    "Abstract Play"
)
ENDING = re.compile(r"\b(resign|timeout|draw|abandoned)\b", re.IGNORECASE)
COMMENT = re.compile(r"#.*")
SIDES = ("first player", "second player")
LEVELS = {f"level {level}": level for level in Player.LEVELS}
LONGEST_NAME = LONGEST_QUOTE = 40


def game_in(text: str) -> tuple[State[Any], list[Move]]:
    try:
        return read_game(text)
    except ValueError as error:
        with suppress(ValueError):
            # Its rows may stand on separate lines, and a command line has it in quotes.
            return parse(text.strip().strip("\"'")), []
        if isinstance(error, NotationError) and not RESEMBLES_A_GAME.search(text):
            raise NotationError(f"{quoted(text)} is no game. {WHAT_OPENS}") from None
        raise


def quoted(text: str) -> str:
    words = " ".join(text.split())
    is_legible = 0 < len(words) <= LONGEST_QUOTE and words.isprintable()
    return f"“{words}”" if is_legible else "it"


def continued(line: Line, text: str) -> list[Move]:
    """The moves from the line's start. Those that do not fit its end may be a whole game."""
    try:
        return line.moves + read_game(f"{line.end.state.notation()}\n{text}")[1]
    except ValueError as error:
        try:
            return read_game(f"{line.start.notation()}\n{text}")[1]
        except ValueError:
            raise error from None


def details_of(text: str, start: State[Any], moves: list[Move]) -> Json:
    """What a record says beside its moves: the `names`, the solver's `seats`, and an `ending`."""
    names, winner, words = download_details(text) or file_details(text)
    names = [" ".join(name.split())[:LONGEST_NAME] for name in names]
    details: Json = {"names": names} if any(names) else {}
    seats = [LEVELS.get(comment_in(text, f"solver for the {side}"), 0) for side in SIDES]
    if any(seats):
        details["seats"] = seats
    end = replay(start, moves)[-1]
    if (found := ENDING.search(words)) and not end.is_over:
        how = found[1].lower()
        if winner is None and how in ("resign", "timeout"):
            winner = 1 - end.player
        details["ending"] = {"how": how, "winner": None if how == "draw" else winner}
    return details


Details = tuple[list[str], int | None, str]  # the names, the winner, and the text of the moves


def download_details(text: str) -> Details | None:
    """A player may resign out of turn there, so the results say who won."""
    try:
        record = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return None
    match record:
        case {"header": {"players": [dict(first), dict(second)]}, "moves": list(rounds)}:
            results = first.get("result"), second.get("result")
            winner = 0 if results == (1, 0) else 1 if results == (0, 1) else None
            names = [str(player.get("name") or "") for player in (first, second)]
            return names, winner, " ".join(moves_in(rounds))
        case {"header": _, "moves": list(rounds)}:
            return [], None, " ".join(moves_in(rounds))
    return None


def moves_in(rounds: list[Any]) -> Iterator[str]:
    for turns in rounds:
        for turn in turns if isinstance(turns, list) else [turns]:
            yield str(turn.get("move") if isinstance(turn, dict) else turn)


def file_details(text: str) -> Details:
    winner = SIDES.index(side) if (side := comment_in(text, "winner")) in SIDES else None
    return [comment_in(text, side) for side in SIDES], winner, COMMENT.sub("", text)


def comment_in(text: str, key: str) -> str:
    """The page's Save writes a record's details as comments."""
    found = re.search(f"^# {key}: (.*)", text, re.MULTILINE)
    return found[1].strip() if found else ""
