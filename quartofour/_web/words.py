"""The library's messages, in a player's words."""

import re

SHAPE_NAMES = {"1": "single", "2": "domino", "3L": "L", "4O": "square"}
SHAPE = re.compile(r"(?:(?<=red )|(?<=green )|(?<=blue )|(?<=yellow )|shape )(1|2|3L|4O)\b")
REWORDINGS = {
    re.compile(r"the bounding box would outgrow the size, (\d) cells each way"): (
        r"the pieces would no longer fit in \1×\1 cells"
    ),
    re.compile(r"the bounding box is (\d+) wide and (\d+) high, but the size is (\d)"): (
        r"the pieces span \1×\2 cells, but must fit in \3×\3 cells"
    ),
    re.compile(r"no shape of the game \([^()]*\)"): "no shape of the game",
    re.compile(
        r"the mark 'missed' needs a piece in hand"
    ): "after a missed line, a piece must be in hand",
    re.compile(
        r"the mark '(\w+)' needs a complete line"
    ): r"no line is complete, so none can have been \1",
    re.compile(
        r"the mark '(\w+)' needs the option 'calls'"
    ): r"a line is only \1 in a game with Calls",
    re.compile(r"play after a win: '(\w+)' leaves no piece in hand"): (
        r"a line that is \1 ends the game, so no piece can be in hand"
    ),
    re.compile(r"play after a win: ([^:;]*); dead lines need the option 'calls'"): (
        r"\1 unless the game is played with Calls"
    ),
    re.compile(r"'calls'"): "Calls",
    re.compile(r"expected four rows parted by '/', but (.{1,100}) has (\d+)"): (
        r"a board of Quarto has four rows, with / between them, and \1 has \2"
    ),
}


def plainly(message: str) -> str:
    for pattern, words in REWORDINGS.items():
        message = pattern.sub(words, message)
    return SHAPE.sub(lambda shape: SHAPE_NAMES[shape[1]], message)
