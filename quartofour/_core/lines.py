"""Lines of text as people save them: in any common encoding, with any line ending."""

import codecs
import io
import re
from collections.abc import Iterator

LONGEST_LINE = 100_000
LINE_END = re.compile(r"\r\n?|\n")


def as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("quartofour-windows-1252", as_windows_1252)


def decoder_for(start: bytes) -> codecs.IncrementalDecoder:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return codecs.getincrementaldecoder("utf-16")("replace")
    if 0 in start[:2]:
        return codecs.getincrementaldecoder("utf-16-le" if start[0] else "utf-16-be")("replace")
    return codecs.getincrementaldecoder("utf-8-sig")("quartofour-windows-1252")


def read_lines(file: io.BufferedIOBase | io.RawIOBase) -> Iterator[str | None]:
    """Each line as soon as it arrives, or None for one that is too long to hold."""
    read = getattr(file, "read1", file.read)
    block = read(2**16) or b""
    if len(block) == 1:
        block += read(2**16) or b""
    decoder, rest, after_return = decoder_for(block), "", False
    while True:
        if text := decoder.decode(block, final=not block):
            *lines, rest = LINE_END.split(rest + text.removeprefix("\n" if after_return else ""))
            rest, after_return = rest[: LONGEST_LINE + 1], text.endswith("\r")
            yield from (line if len(line) <= LONGEST_LINE else None for line in lines)
        if not block:
            break
        block = read(2**16) or b""
    if rest:
        yield rest if len(rest) <= LONGEST_LINE else None
