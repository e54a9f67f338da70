"""Lines of text as people save them: in UTF-8, UTF-16 or Windows-1252, with any line ending."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

LONGEST_LINE = 100_000  # characters
LONGEST_HELD = 4 * LONGEST_LINE + 4  # no line that fits takes so many bytes
LINE_END = re.compile(r"\r\n?|\n")


def read_lines(file: io.BufferedIOBase | io.RawIOBase) -> Iterator[str | None]:
    """Each line as soon as it arrives, or None for one that is too long.

    ftfy chooses the encoding. It takes bytes and not a stream, so it is asked about each line.
    UTF-16 has its mark only at the start, so there its first answer holds for the whole stream.
    """
    from ftfy import guess_bytes  # slow to import

    read = getattr(file, "read1", file.read)
    start = read(2**16) or b""
    if len(start) == 1:
        start += read(2**16) or b""
    blocks = chain([start], iter(lambda: read(2**16) or b"", b"") if start else [])
    if guess_bytes(start[:2])[1] == "utf-16":
        lines = split_lines(codecs.iterdecode(blocks, "utf-16", "replace"))
    else:  # Latin-1 only carries the bytes through the splitting, one character each
        raw_lines = split_lines(codecs.iterdecode(blocks, "latin-1"))
        lines = (guess_bytes(line.encode("latin-1"))[0] for line in raw_lines)
    for line in lines:
        yield line.removeprefix("\ufeff") if len(line) <= LONGEST_LINE else None


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """A line is yielded at its "\\r", without waiting for a "\\n". An endless one is cut short."""
    rest, after_return = "", False
    for block in blocks:
        *lines, rest = LINE_END.split(rest + block.removeprefix("\n" if after_return else ""))
        rest, after_return = rest[:LONGEST_HELD], block.endswith("\r")
        yield from lines
    if rest:
        yield rest


def decoded(content: bytes) -> str:
    """The text of a whole file. A line that is too long is left empty."""
    return "\n".join(line or "" for line in read_lines(io.BytesIO(content)))
