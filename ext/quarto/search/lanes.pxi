# Depth-first searches of the last eight cells, one in each SIMD lane, which run in lockstep.
#
# There is a frame for each ply from eight to five empty cells. In a turn, the lanes at one ply try
# a move while the others wait. No branch depends on a single lane, so the branches predict well.
#
# A lane starts with a placement that has been made, and some gifts to try after it. Its `at` is one
# bit: the ply where it must try a move, or how its search ended.
#
#          6          5         4     3     2     1     0
#     [ ODD_LOST | EVEN_LOST | GIFT |  8  |  7  |  6  |  5 empty cells ]
#
# EVEN_LOST means that the player who places with an even number of empty cells has failed. The two
# players' bits alternate. So when a variation ends, its loser backtracks to the lowest of its own
# bits that has an untried move, or else arrives at its LOST bit.

cdef enum:
    LOW_PLIES = 3  # the bits of five and six empty cells
    GIFT = 16
    EVEN_LOST = 32
    ODD_LOST = 64
    ENDED = ODD_LOST | EVEN_LOST

cdef cppclass LaneSearches:
    PlyFrame frames[4]   # [empty cells - 5]
    PlyFrame start       # the gift before the top frame; only `pool` and `piece` are used
    LaneBytes gifts      # the untried gifts, as bits that index `start.pool`
    LaneBytes at         # the bit of the diagram above, or 0 in an idle lane
    LaneBytes has_moves  # the plies that have an untried move, as the same bits
    LaneBytes tries      # how many moves the top frame has begun
    int top              # the empty cells at the start of each search, or 0 if no lane is used
    int last_look        # if above 3: the empty cells at which any safe move reaches the horizon
    int line_count
    bint has_copies      # some attribute does not count, so pieces come in kinds
    bint even_attacks    # the attacker is the player who places with eight or six cells empty
    u64 nodes


cdef inline int ply_bit(int empties) noexcept nogil:
    return 1 << empties - 5


cdef inline LaneBytes own_plies(int fewest_empties) noexcept nogil:
    """Return the bits of one player, from the ply with so many empty cells upwards."""
    return in_all_lanes(0b1010101 * ply_bit(fewest_empties) & 127)


cdef inline LaneBytes backtrack(const LaneSearches* searches, LaneBytes plies) noexcept nogil:
    """Return the lowest of one player's bits that has an untried move, or else its LOST bit."""
    cdef LaneBytes open_plies = (searches.has_moves | in_all_lanes(ENDED)) & plies
    return open_plies & (in_all_lanes(0) - open_plies)


cdef inline int count_at(const LaneSearches* searches, int plies) noexcept nogil:
    return count_bits(lanes_with(searches.at, plies))


cdef void scramble_lanes(void* first, const void* end, LaneBytes lanes) noexcept nogil:
    """Fill these lanes with random bytes, in each vector from `first` up to `end`."""
    cdef LaneBytes* vector = <LaneBytes*>first
    cdef LaneBytes noise[1]
    while vector < <LaneBytes*>end:
        scramble(noise, sizeof(noise))
        vector[0] = blend(lanes, noise[0], vector[0])
        vector += 1


cdef void scramble_lane(LaneSearches* searches, int lane) noexcept nogil:
    cdef LaneBytes lanes = in_all_lanes(0)
    require(not searches.at[lane] and not searches.gifts[lane], "an idle lane has no work")
    lanes[lane] = 255
    scramble_lanes(searches.frames, &searches.top, lanes)


cdef void check_entry(
    const LaneSearches* searches, const PlyFrame* frame, LaneBytes fresh
) noexcept nogil:
    cdef LaneBytes complete = in_all_lanes(0)
    cdef int index
    for index in range(searches.line_count):
        complete = complete | frame.lines[index].shared & is_zero(frame.lines[index].gaps)
    require(not lanes_with(complete & fresh, 255), "a lane gives no piece that completes a line")


cdef inline void enter_ply(
    LaneSearches* searches, int empties, bint attacking, bint is_top, LaneBytes fresh
) noexcept nogil:
    """Generate the moves of the `fresh` lanes, which have just come down to this ply.

    A lane with no safe move has lost here, and one with a safe move at `last_look` has succeeded.
    In both cases the loser backtracks.
    """
    cdef PlyFrame* frame = searches.frames + empties - 5
    if IS_CHECKING:
        scramble_lanes(frame.untried, frame.lines, fresh)
    cdef LaneBytes onward = in_all_lanes(ply_bit(empties)), is_stuck = is_zero(list_moves(
        frame, <PlyFrame*>NULL if is_top else frame + 1, searches.line_count, searches.has_copies,
        empties, attacking, fresh,
    ))
    if IS_CHECKING:
        check_entry(searches, frame, fresh)
    if empties == searches.last_look:
        onward = backtrack(searches, own_plies(empties + 1))
    onward = blend(is_stuck, backtrack(searches, own_plies(empties + 2)), onward)
    searches.at = blend(fresh, onward, searches.at)


cdef inline void take_turn(LaneSearches* searches, int empties, bint attacking) noexcept nogil:
    """Let each lane at this ply try its next move."""
    cdef LaneBytes fails, moving = same(searches.at, in_all_lanes(ply_bit(empties)))
    cdef LaneBytes left = take_move(searches.frames + empties - 5, empties, attacking, moving)
    searches.has_moves = blend(in_all_lanes(ply_bit(empties)), ~is_zero(left), searches.has_moves)
    searches.nodes += count_bits(lanes_with(moving, 255))
    if empties == searches.top:
        searches.tries = searches.tries - moving
    if empties > 5:
        enter_ply(searches, empties - 1, not attacking, False, moving)
        return
    if attacking and searches.last_look == 4:
        fails = is_zero(last_four_succeed(searches.frames, searches.line_count, False, True))
    else:
        fails = is_zero(
            last_four_succeed(searches.frames, searches.line_count, not attacking, False)
        )
    searches.at = blend(
        moving, backtrack(searches, blend(fails, own_plies(6), own_plies(5))), searches.at
    )


cdef inline void take_gift_turn(LaneSearches* searches, int empties, bint attacking) noexcept nogil:
    """Let each lane at GIFT give its next piece. `attacking` tells whether the receiver attacks."""
    cdef PlyFrame* frame = searches.frames + empties - 5
    cdef LaneBytes giving = same(searches.at, in_all_lanes(GIFT)), piece = in_all_lanes(0)
    cdef int index
    for index in range(empties - 1):
        piece = piece - is_zero(searches.gifts & in_all_lanes((2 << index) - 1))
    searches.start.piece = blend(giving, piece, searches.start.piece)
    searches.gifts = searches.gifts & (searches.gifts - (giving & 1))
    searches.has_moves = searches.has_moves & <u8>(ply_bit(empties + 1) - 1)
    searches.has_moves = searches.has_moves | ~is_zero(searches.gifts) & <u8>GIFT
    searches.tries = searches.tries & ~giving
    frame.hand = take_gift(&searches.start, empties, frame.pool)
    enter_ply(searches, empties, attacking, True, giving)


cdef inline void take_turns(LaneSearches* searches, bint even_attacks, bint once) noexcept nogil:
    while True:
        if count_at(searches, GIFT):
            if searches.top == 8:
                take_gift_turn(searches, 8, even_attacks)
            elif searches.top == 7:
                take_gift_turn(searches, 7, not even_attacks)
            else:
                take_gift_turn(searches, 6, even_attacks)
        if count_at(searches, ply_bit(8)):
            take_turn(searches, 8, even_attacks)
        if searches.top >= 7:
            take_turn(searches, 7, not even_attacks)
        while True:  # until about two fifths of the lanes wait for a higher ply
            take_turn(searches, 6, even_attacks)
            if searches.last_look < 5:
                take_turn(searches, 5, not even_attacks)
            if 3 * count_at(searches, LOW_PLIES) <= 4 * count_at(searches, 127 ^ LOW_PLIES):
                break
        if once or 10 * count_at(searches, ENDED) >= count_at(searches, EVEN_LOST - 1):
            return


cdef u32 advance_lanes(LaneSearches* searches, bint once) noexcept nogil:
    """Run all plies once, or else until about a tenth of the lanes have ended.

    Returns those lanes.
    """
    if searches.even_attacks:
        take_turns(searches, True, once)
    else:
        take_turns(searches, False, once)
    return lanes_with(searches.at, ENDED)


cdef inline u32 lengthy_lanes(const LaneSearches* searches) noexcept nogil:
    """Return the lanes worth splitting: those with an untried gift, or else with an untried top
    move after two have been begun.
    """
    cdef u32 has_gifts = lanes_with(searches.has_moves, GIFT)
    cdef u32 has_moves = lanes_with(searches.has_moves, ply_bit(searches.top))
    has_moves &= lanes_with(searches.tries, 254) & lanes_with(
        searches.at, ply_bit(searches.top) - 1
    )
    return has_gifts & lanes_with(searches.at, GIFT - 1) | ~has_gifts & has_moves


cdef inline void load_lane(
    LaneSearches* searches, int lane, const Board[Lines]& board, u32 gifts
) noexcept nogil:
    """Start a lane on a board with `top` empty cells. Below eight, `gifts` must hold one piece."""
    cdef PlyFrame* frame = searches.frames + searches.top - 5
    cdef const Geometry[Lines]* geometry = board.geometry
    cdef Lines gaps[1]
    cdef Lines shared[1]
    cdef u32 pool = board.pool
    cdef int index, piece, untried = 0
    gaps[0] = geometry.gaps[0][board.empty & 255] | shift_left(
        geometry.gaps[1][board.empty >> 8], count_bits(board.empty & 255)
    )
    shared[0] = board.shared & ~is_zero(gaps[0])  # with `calls`, a full line may have traits
    for index in range(searches.line_count):
        frame.lines[index].shared[lane] = (<u8*>shared)[geometry.bytes[index]]
        frame.lines[index].gaps[lane] = (<u8*>gaps)[geometry.bytes[index]]
    for index in range(8):
        piece = take_lowest(&pool) & 15
        searches.start.pool[index][lane] = TRAITS[piece & board.kinds - 1][0]
        untried |= (gifts >> piece & 1) << index
    searches.gifts[lane], searches.at[lane] = untried & (1 << searches.top) - 1, GIFT


cdef void copy_lane(LaneSearches* searches, int source, int lane) noexcept nogil:
    """Copy the source's starting position to a lane, with no moves to try."""
    cdef PlyFrame* frame = searches.frames + searches.top - 5
    cdef int index
    for index in range(searches.line_count):
        frame.lines[index].shared[lane] = frame.lines[index].shared[source]
        frame.lines[index].gaps[lane] = frame.lines[index].gaps[source]
    for index in range(8):
        searches.start.pool[index][lane] = searches.start.pool[index][source]
    searches.start.piece[lane], searches.gifts[lane] = searches.start.piece[source], 0
    searches.has_moves[lane] = 0


cdef void move_gift(LaneSearches* searches, int source, int lane) noexcept nogil:
    """Hand one of the source's untried gifts to an idle lane."""
    cdef int gifts = searches.gifts[source]
    copy_lane(searches, source, lane)
    searches.gifts[source], searches.gifts[lane] = gifts & gifts - 1, gifts & -gifts
    searches.at[lane] = GIFT
    if not gifts & gifts - 1:
        searches.has_moves[source] = searches.has_moves[source] & ~GIFT


cdef void copy_moves(LaneSearches* searches, int source, int lane, int piece) noexcept nogil:
    """Hand the source's untried top moves that give this piece to an idle lane."""
    cdef PlyFrame* frame = searches.frames + searches.top - 5
    cdef int index
    copy_lane(searches, source, lane)
    for index in range(7):
        frame.pool[index][lane], frame.untried[index][lane] = frame.pool[index][source], 0
    frame.untried[piece][lane], frame.untried[piece][source] = frame.untried[piece][source], 0
    frame.hand[lane], frame.liked[lane] = frame.hand[source], frame.liked[source]
    searches.at[lane], searches.tries[lane] = ply_bit(searches.top), 1


cdef int last_top_move(LaneSearches* searches, int lane, u32 empty) noexcept nogil:
    """Return the move that the lane tried last in its top frame, as cell << 4 | piece."""
    cdef PlyFrame* frame = searches.frames + searches.top - 5
    for _ in range(lowest_bit(frame.cell[lane])):
        empty &= empty - 1
    return lowest_bit(empty) << 4 | frame.pool[frame.piece[lane]][lane] & 15
