# Entry points that let the tests look inside FOUR's search.

def table_key(search, bytes packed not None):
    """Return the key, open spots and hands that a position has as the root of a search."""
    cdef Record record = searchable(packed)
    cdef Scratch* scratch = prepare_scratch(team_of(search).workers, &record)
    if not scratch:
        raise MemoryError
    cdef Position[Wide] position
    number_spots(&position, &scratch.wide, &scratch.listing, &record, &scratch.coverage, NULL)
    reduce_position(&position)
    cdef Key key = key_of(position, LONGEST_GAME + 1)
    spots = (<const char*>position.open)[:sizeof(position.open)]
    return (key.slot, key.check), spots, (position.mine, position.theirs, position.allowed)


cdef tuple prove_after(
    Worker* worker, Numbering[FewerSpots]* numbering, const Record* record, list moves, int plies
):
    cdef Scratch* scratch = scratch_of(worker)
    cdef Position[FewerSpots] position, before
    cdef Grounds[FewerSpots] grounds
    cdef Refutations[FewerSpots] refuted
    cdef ProofNode node
    cdef int move = NO_MOVE, answer, shape, index, spot, colour
    number_spots(&position, numbering, &scratch.listing, record, &scratch.coverage, NULL)
    cdef Layout layout = root_layout(numbering, &scratch.listing, record)
    spots = {}
    for shape in range(4):
        for index in range(scratch.listing.counts[shape]):
            spot = spot_number(shape, index)
            spots[numbering.places[spot]] = spot
    for place, colour in moves:
        move, before = 4 * spots[place] + colour, position
        scratch.layouts[plies + 1], layout = layout, layout_after(&layout, on_grid(before, move))
        play(&position, before, move)
    reduce_position(&position)
    node = node_from_network(worker, before, move, plies + 1)
    cdef ProofTask task = ProofTask(&node, plies, INFINITY, INFINITY)
    answer = explore(worker, position, on_grid(before, move), task, &grounds)
    free_replies(worker, &node)
    begin_refuting(&refuted, before)
    answer = take_result(&refuted, before, move, position, answer, &grounds)
    rows = {}
    for place, spot in spots.items():
        rows[place] = [has_spot(grounds.touching, spot), not has_spot(refuted.left[move & 3], spot)]
        for colour in range(4):
            rows[place].append(has_spot(grounds.open[colour], spot))
    return answer == YES, rows


def judge_last_move(search, bytes packed not None, list moves, int plies, bint is_medium):
    """Play some legal moves, and return whether the last succeeds with `plies` after it.

    A move is a spot's place (`Numbering.places`) and a colour. The second result maps each place to
    flags about the position before the last move: whether the spot's `touching` bit is among the
    grounds, whether the spot is refuted along with the move, and for each colour whether its `open`
    bit is among the grounds.
    """
    cdef Record record = searchable(packed)
    cdef Worker* worker = team_of(search).workers
    cdef Scratch* scratch = prepare_scratch(worker, &record)
    if not scratch:
        raise MemoryError
    if width_for(scratch.listing.most) != NARROW or not moves or plies > LONGEST_GAME:
        raise ValueError("expected a late position, a move and a horizon within the game")
    worker.halted = worker.team.finished = False
    if is_medium:
        return prove_after(worker, &scratch.medium, &record, moves, plies)
    return prove_after(worker, &scratch.narrow, &record, moves, plies)
