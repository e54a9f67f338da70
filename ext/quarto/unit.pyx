# Quarto's kernels, as one unit, so that the C++ compiler can inline across the files.

from libc.string cimport memcmp, memcpy, memset

from core.counting cimport *
from core.orders cimport *
from core.system cimport *
from core.table cimport *
from core.workers cimport *
from simd.vectors cimport *

include "patterns.pxi"
include "rules.pxi"
include "counting.pxi"
include "kinds.pxi"
include "weights.pxi"
include "board.pxi"
include "keys.pxi"
include "ending.pxi"
include "ordering.pxi"
include "lower.pxi"
include "search.pxi"
include "api.pxi"
include "survey.pxi"
include "arrays.pxi"
include "../core/rows.pxi"
include "../core/chance.pxi"
include "../core/classes.pxi"
include "../core/labels.pxi"
include "../core/values.pxi"

set_up_rules()
set_up_boards()
set_up_keys()
set_up_endings()
set_up_ordering()
