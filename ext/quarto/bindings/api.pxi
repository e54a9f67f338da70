# The functions for Python that only Quarto has.

def alike_lines(bytes packed not None, int gaps):
    """Return the lines with `gaps` empty cells whose pieces share an attribute that counts.

    Each is a pair of bit sets: its cells, and the shared attributes.
    """
    cdef Quarto position = unpack(packed)
    cdef const Rules* rules = rules_of(&position)
    cdef u32 line, shared
    found = []
    for line in rules.pattern.lines[:rules.pattern.line_count]:
        shared = shared_attributes(position.planes, line & ~position.empty) & rules.counted
        if shared and count_bits(line & position.empty) == gaps:
            found.append((line, shared))
    return found


def book_key(bytes packed not None):
    """Return a key that is unique up to symmetry, given a piece in hand and at most four placed."""
    cdef Quarto position = canonical_position(unpack(packed))
    cdef u64 filled = ALL_CELLS ^ position.empty
    return filled << 16 | extract_bits(position.planes, filled * EACH_PLANE)


def set_weights(bytes weights not None):
    if len(weights) != sizeof(WEIGHTS):
        raise ValueError(f"Quarto's weights take {sizeof(WEIGHTS)} bytes")
    memcpy(WEIGHTS, <const char*>weights, sizeof(WEIGHTS))


def rows_of_boards(bytes model not None, Py_ssize_t count, pieces not None):
    """Build rows with the model's options from 17 bytes each: the cells and the hand, -1 if empty.

    The caller must check them with `first_fault`, which refuses a row made from any other byte.
    """
    cdef Quarto start = unpack(model)
    cdef const signed char* given = <signed char*>content_of(pieces, 17 * count)
    cdef bytes results = new_rows(NULL, count)
    cdef Quarto* out = first_row(results)
    cdef int cell
    with nogil:
        for _ in range(count):
            out[0] = Quarto(0, 0, 0, given[16], QUIET, start.rules, start.calls)
            for cell in range(16):
                if given[cell] == NO_PIECE:
                    out.empty |= 1 << cell
                elif 0 <= given[cell] < 16:
                    out.planes |= planes_of(given[cell]) << cell
                else:
                    out.hand = 16  # an invalid piece, so that `first_fault` refuses the row
            out.pool = pool_of(out.planes, out.empty)
            if not out.calls and has_complete_line(out):
                out.mark = CALLED
            given, out = given + 17, out + 1
    return results
