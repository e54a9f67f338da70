# All the kernels, as one unit, so that the C++ compiler can inline across the files.

from itertools import permutations, product
from math import comb

from libc.stdlib cimport malloc
from libc.string cimport memcmp, memcpy, memset
from libcpp cimport bool as cbool
from libcpp.algorithm cimport stable_sort
from libcpp.set cimport set as cpp_set
from libcpp.string cimport string
from posix.stdlib cimport posix_memalign

include "vectors.pxi"
include "system.pxi"
include "table.pxi"
include "workers.pxi"

include "quarto/rules.pxi"
include "four/rules.pxi"
include "four/record.pxi"
include "perft.pxi"

include "quarto/board.pxi"
include "quarto/keys.pxi"
include "quarto/ending.pxi"
include "quarto/ordering.pxi"
include "quarto/search.pxi"
include "quarto/api.pxi"
include "quarto/survey.pxi"

include "four/spots.pxi"
include "four/keys.pxi"
include "four/numbering.pxi"
include "four/shortcuts.pxi"
include "four/quick_proofs.pxi"
include "four/network.pxi"
include "four/search.pxi"
include "four/proof_numbers.pxi"
include "four/root.pxi"
include "four/api.pxi"
include "four/survey.pxi"
