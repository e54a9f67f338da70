# One ply of many depth-first searches at once. Byte i of every vector belongs to the search in SIMD
# lane i.
#
# A lane's position has at most eight empty cells. They are numbered from 0, so a set of cells is
# one byte, and so are a piece's traits. Each function takes the count of empty cells as a constant.

cdef cppclass LaneLine:
    LaneBytes shared  # the traits of all its pieces
    LaneBytes gaps    # its empty cells

cdef cppclass PlyFrame:  # the stack frame of one ply, for all lanes
    LaneBytes hand        # the traits of the piece to place
    LaneBytes pool[8]     # the traits of the other pieces off the board
    LaneBytes untried[7]  # [piece]: the cells after which it is safe to give, less those tried
    LaneBytes liked       # the cells where the hand takes no line's last shared trait
    LaneBytes cell        # the move being tried: its cell as a bit,
    LaneBytes piece       # and its gift as an index into `pool`
    LaneLine lines[MOST_LINES]

# Tables for the ending. A nibble has a bit for each cell a, and the other cells are a ^ 1, a ^ 2
# and a ^ 3, called 0, 1 and 2. The tables are indexed by a line's gaps before a is filled.
cdef LaneBytes HAS_GAPS[4]  # [count]
cdef LaneBytes ONE_LEFT[2]  # nibble k: just cell k is then left
cdef LaneBytes TWO_LEFT[2]  # nibble k: just the two cells other than k
cdef LaneBytes THREE_LEFT[1]


cdef inline LaneLine line_after(
    const LaneLine& line, LaneBytes cell, LaneBytes hand
) noexcept nogil:
    """Place the hand on the cell.

    The higher cells move down a bit, so the numbering has no hole.
    """
    cdef LaneLine after
    cdef LaneBytes rest = line.gaps & ~cell
    after.shared = line.shared & (hand | same(rest, line.gaps))
    after.gaps = average(rest, line.gaps & (cell - 1))
    return after


cdef inline LaneBytes take_gift(const PlyFrame* frame, int pieces, LaneBytes* pool) noexcept nogil:
    """Return the piece that the frame's move gives, and fill `pool`, with the last piece in its
    slot.
    """
    cdef LaneBytes change, last = frame.pool[pieces - 1], gift = last, chosen = frame.piece
    cdef int index
    for index in range(pieces - 1):
        change = same(chosen, in_all_lanes(index)) & (frame.pool[index] ^ last)
        gift, pool[index] = gift ^ change, frame.pool[index] ^ change
    return gift


cdef inline bint prefers_unspoilt(int empties, bint attacking) noexcept nogil:
    """Whether to prefer the cells in `liked`.

    These are the plies where that was measured to pay.
    """
    return empties > 5 and (attacking or empties % 2 == 0)


cdef inline LaneBytes list_moves(
    PlyFrame* frame, const PlyFrame* above, int line_count, bint has_copies, int empties,
    bint attacking, LaneBytes fresh,
) noexcept nogil:
    """Generate the safe moves of the `fresh` lanes, and return each lane's cells with untried
    moves.

    If `above` is given, its move is played first. That happens in every lane and needs no mask,
    since the other lanes recompute what they already had.
    """
    cdef LaneBytes pool[7]
    cdef LaneBytes unsafe[7]
    cdef LaneBytes hand, rest, one, two, hot, cell, placed, spoilt = in_all_lanes(0), cells = spoilt
    cdef LaneLine line
    cdef int index, piece, other
    if above:
        frame.hand, cell, placed = take_gift(above, empties, frame.pool), above.cell, above.hand
    hand = frame.hand
    for piece in range(empties - 1):
        pool[piece], unsafe[piece] = frame.pool[piece], in_all_lanes(0)
    for index in range(line_count):
        if above:
            line = frame.lines[index] = line_after(above.lines[index], cell, placed)
        else:
            line = frame.lines[index]
        # A line with one gap threatens unless that is filled; a line with two, if one of them is.
        rest = line.gaps & (line.gaps - 1)
        one, two = is_zero(rest), is_zero(rest & (rest - 1))
        hot = line.shared & (one | two & hand)
        for piece in range(empties - 1):
            unsafe[piece] = unsafe[piece] | if_meet(hot, pool[piece], line.gaps ^ one)
        if prefers_unspoilt(empties, attacking):
            spoilt = spoilt | line.gaps & is_zero(line.shared & hand) & ~is_zero(line.shared)
    if has_copies:  # of several pieces of one kind, only the first is given
        for piece in range(empties - 1):
            for other in range(piece):
                unsafe[piece] = unsafe[piece] | same(pool[piece], pool[other])
    for piece in range(empties - 1):
        rest = blend(fresh, ~unsafe[piece] & in_all_lanes((1 << empties) - 1), frame.untried[piece])
        frame.untried[piece], cells = rest, cells | rest
    frame.liked = ~spoilt
    return cells


cdef inline LaneBytes prefer(LaneBytes cells, LaneBytes better) noexcept nogil:
    return cells & (better | is_zero(cells & better))


cdef inline LaneBytes take_move(
    PlyFrame* frame, int empties, bint attacking, LaneBytes moving
) noexcept nogil:
    """Take the next move in the `moving` lanes, on the cell that leaves the fewest safe gifts.

    Returns the cells that still have untried moves.
    """
    cdef LaneBytes carry, found, ones = in_all_lanes(0)
    cdef LaneBytes twos = ones, fours = ones, piece = ones, left = ones
    cdef int index
    for index in range(empties - 1):  # each cell's count, in binary
        carry = ones & frame.untried[index]
        ones, twos, fours = ones ^ frame.untried[index], twos ^ carry, fours | twos & carry
    cdef LaneBytes cell = (ones | twos | fours) & moving
    cell = prefer(prefer(prefer(cell, ~fours), ~twos), ~ones)
    if prefers_unspoilt(empties, attacking):
        cell = prefer(cell, frame.liked)
    cdef LaneBytes sought = cell & (in_all_lanes(0) - cell)
    cell = sought
    for index in range(empties - 1):
        found = frame.untried[index] & sought
        frame.untried[index] = frame.untried[index] ^ found
        left, sought = left | frame.untried[index], sought ^ found
        if index < empties - 2:
            piece = piece - same(sought, cell)  # one more, while it is not found
    require(not lanes_with(moving & is_zero(cell), 255), "a moving lane has an untried move")
    require(not lanes_with(cell, 255 << empties & 255), "a lane fills an empty cell")
    frame.cell, frame.piece = blend(moving, cell, frame.cell), blend(moving, piece, frame.piece)
    return left


cdef inline LaneBytes last_four_succeed(
    const PlyFrame* above, int line_count, bint attacking, bint is_last_look
) noexcept nogil:
    """Play the move of a frame with five empty cells.

    The result is non-zero in the lanes where the next player succeeds.

    This is the formula of ending.pxi, with a bit for each cell a in place of a byte. With
    `is_last_look` the horizon is so near that one safe move is enough.
    """
    cdef LaneBytes q[3]
    cdef LaneBytes p = take_gift(above, 4, q), cell = above.cell, placed = above.hand
    cdef LaneBytes one[3][3]  # [j][k]: piece j wins on cell k
    cdef LaneBytes two[3][3]  # [j][k]: the other pieces complete a line on the other cells
    cdef LaneBytes pairs[3]
    cdef LaneBytes traits, fails, three = in_all_lanes(0), reached = three
    cdef LaneBytes xc, xd, yc, yd, together
    cdef LaneLine lines[MOST_LINES]
    cdef LaneLine line
    cdef int index, half, j, b, c, d, x, y
    for j in range(3):
        one[j][0] = one[j][2] = two[j][0] = two[j][2] = in_all_lanes(0)
        pairs[j] = q[(j + 1) % 3] & q[(j + 2) % 3]
    for index in range(line_count):  # a line with one gap more than will be left gets p in that gap
        line = lines[index] = line_after(above.lines[index], cell, placed)
        traits = line.shared & (p | look_up(HAS_GAPS[1], line.gaps))
        for half in range(2):
            for j in range(3):
                one[j][2 * half] = one[j][2 * half] | if_meet(
                    traits, q[j], look_up(ONE_LEFT[half], line.gaps)
                )
    for index in range(0 if is_last_look else line_count):
        line = lines[index]
        traits = line.shared & (p | look_up(HAS_GAPS[2], line.gaps))
        for half in range(2):
            for j in range(3):
                two[j][2 * half] = two[j][2 * half] | if_meet(
                    traits, pairs[j], look_up(TWO_LEFT[half], line.gaps)
                )
        if not attacking:
            traits = line.shared & (p | look_up(HAS_GAPS[3], line.gaps))
            three = three | if_meet(traits, pairs[0] & q[0], look_up(THREE_LEFT[0], line.gaps))
    for j in range(3):
        one[j][1], two[j][1] = upper_nibbles(one[j][0]), upper_nibbles(two[j][0])
    for j in range(3):  # give piece j; the opponent puts it on b, and has x and y for c and d
        x, y, fails = (j + 1) % 3, (j + 2) % 3, one[j][0] | one[j][1] | one[j][2]
        for b in range(0 if is_last_look else 3):
            c, d = (b + 1) % 3, (b + 2) % 3
            if attacking:  # the defender escapes with one safe piece, since it places last
                xc = (one[x][c] | two[y][c]) | (one[x][d] | two[y][d])
                yc = (one[y][c] | two[x][c]) | (one[y][d] | two[x][d])
                fails = fails | ~(xc & yc)
            else:  # the attacker needs one safe piece, and the other to win on either cell
                xc, xd = one[x][c] | two[y][d], one[x][d] | two[y][c]
                yc, yd = one[y][c] | two[x][d], one[y][d] | two[x][c]
                together = two[j][b] | three
                fails = fails | ~(xc | xd) & (yc & yd | together)
                fails = fails | ~(yc | yd) & (xc & xd | together)
        reached = reached | ~fails
    return reached & 15


cdef void set_up_frames() noexcept nogil:
    cdef int lane, a, k, left, cell, bit
    for lane in range(LANE_COUNT):
        for a in range(4):
            left = lane % 16 & ~(1 << a)
            HAS_GAPS[a][lane] = -(count_bits(lane % 16) == a)
            THREE_LEFT[0][lane] = THREE_LEFT[0][lane] | (count_bits(left) == 3) << a
            for k in range(3):
                cell, bit = 1 << (a ^ k + 1), a + k % 2 * 4
                ONE_LEFT[k // 2][lane] = ONE_LEFT[k // 2][lane] | (left == cell) << bit
                left ^= 15 ^ 1 << a
                TWO_LEFT[k // 2][lane] = TWO_LEFT[k // 2][lane] | (left == cell) << bit
                left ^= 15 ^ 1 << a
