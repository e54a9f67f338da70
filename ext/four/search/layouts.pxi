# The spots have no board, but the evaluation needs one. So the proof-number search plays each of
# its moves on the rules' board as well.

cdef struct Layout:  # a board, and where it lies on the grid of numbering.pxi
    Board board
    int left  # the grid column and row at which its bounding box starts
    int top


cdef inline Layout root_layout(
    Numbering[Spots]* numbering, const SpotList* listing, const Record* record
) noexcept nogil:
    """Return the root's layout, and fill in the `places` of the root's numbering."""
    cdef const Spot* spot
    cdef int shape, index
    for shape in range(4):
        for index in range(listing.counts[shape]):
            spot = &listing.spots[shape][index]
            numbering.places[spot_number(shape, index)] = spot.corner << 3 | spot.form_number
    return Layout(board_of(record), BOX_START, BOX_START)


cdef inline void carry_places(
    Numbering[FewerSpots]* numbering, const Position[Spots]& position
) noexcept nogil:
    """Fill in the `places` of a narrower numbering, in the order that `renumber` gave the spots."""
    cdef Spots kept = all_spots(position)
    cdef Cursor old = cursor_over(kept)
    cdef int counts[4]
    cdef int shape
    memset(counts, 0, sizeof(counts))
    while next_spot(&old):
        shape = shape_of(old.spot)
        numbering.places[spot_number(shape, counts[shape])] = position.numbering.places[old.spot]
        counts[shape] += 1


cdef inline int on_grid(const Position[Spots]& position, int move) noexcept nogil:
    """Encode a move so that no renumbering changes it: 4 * its spot's place + its colour."""
    return 4 * position.numbering.places[move >> 2] + (move & 3)


cdef Layout layout_after(const Layout* layout, int grid_move) noexcept nogil:
    cdef int x = (grid_move >> 5) % GRID, y = (grid_move >> 5) // GRID
    cdef int placement = (
        FRAME_CELLS * (FORM_COUNT * (grid_move & 3) + (grid_move >> 2 & 7))
        + FRAME * (y - layout.top + margin(layout.board.height))
        + x - layout.left + margin(layout.board.width)
    )
    return Layout(board_after(&layout.board, placement), min(layout.left, x), min(layout.top, y))
