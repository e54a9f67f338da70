# Quarto's kernels, as one unit, so that the C++ compiler can inline across the files. Each file
# uses only those above it.

from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcmp, memcpy, memset

from core.buffers cimport *
from core.checking cimport *
from core.orders cimport *
from core.standing cimport *
from core.system cimport *
from core.table cimport *
from core.workers cimport *
from simd.vectors cimport *

include "rules/patterns.pxi"
include "rules/moves.pxi"
include "rules/perft.pxi"

include "search/kinds.pxi"
include "search/weights.pxi"
include "search/board.pxi"
include "search/keys.pxi"
include "search/ending.pxi"
include "search/ordering.pxi"
include "search/lower.pxi"
include "search/frames.pxi"
include "search/lanes.pxi"
include "search/nodes.pxi"
include "search/upper.pxi"
include "search/tree.pxi"

include "bindings/game.pxi"

include "../core/game.pxi"
include "../core/positions.pxi"
include "../core/rows.pxi"
include "../core/random_play.pxi"
include "../core/position_set.pxi"
include "../core/counting.pxi"
include "../core/driver.pxi"
include "../core/together.pxi"
include "../core/every_move.pxi"
include "../core/inquiry.pxi"
include "../core/labels.pxi"
include "../core/choosing.pxi"
include "../core/traps.pxi"

include "bindings/api.pxi"
include "bindings/survey.pxi"

set_up_rules()
set_up_boards()
set_up_keys()
set_up_endings()
set_up_ordering()
set_up_frames()
