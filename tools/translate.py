"""Runs Cython with the given arguments, the last of which is its output, and edits that output.

The kernels' `inline` functions must always be inlined. Cython marks its own helpers in the same
way, and some of those are recursive, so only the kernels' get the macro FORCE_INLINE.
"""

import gc
import re
import sys
from pathlib import Path

OWN_INLINE = re.compile(rb"^static (?=CYTHON_INLINE [^(\n]*\b__pyx_f(use)?_)", re.MULTILINE)
DEFAULT = b"#ifndef FORCE_INLINE\n#define FORCE_INLINE\n#endif\n"


def main() -> None:
    gc.disable()  # it would take a quarter of the time
    from Cython.Compiler import Main

    Main.main(command_line=True)
    output = Path(sys.argv[-1])
    output.write_bytes(DEFAULT + OWN_INLINE.sub(b"static FORCE_INLINE ", output.read_bytes()))


if __name__ == "__main__":
    main()
