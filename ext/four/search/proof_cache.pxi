# The table of partition search: proofs on narrow sets, stored with their grounds. A stored proof
# answers every position of the same numbering, hands and horizon that agrees with it in its
# grounds.
#
# Each worker has its own cache. A new proof replaces the oldest in a ring buffer, and a bucket
# lists the proofs of one numbering, pair of hands and horizon. Nine in ten do not apply because a
# spot that their winner plays is closed. So a bucket's entry holds the likeliest such spots, to
# reject a proof without reading it:
#
#     63                42 41               18 17                 0
#     [ the first dominoes | the first singles | the index in the ring ]

cdef enum:
    RING_BITS = 18
    BUCKET_PROOFS = 62
    RING_PER_BUCKET = 4  # the ring's length for each bucket
    FEWEST_PROOFS = 256
    FIRST_PROOFS = 4096  # the part in use then grows, so small solves stay in the cache

cdef struct StoredProof:
    Narrow grounds[5]  # the masks: `open` for each colour, and then `touching`
    Narrow bits[5]     # the same sets of the position that was proven
    u128 tag           # names the numbering, hands and horizon; a bucket keeps only the low half
    u32 pieces         # the piece that succeeds, or all the pieces that fail
    int answer
    u64 hands  # only the checking build reads it; it gives the struct one size in every build

cdef struct ProofBucket:
    u64 tag
    u64 count
    u64 entries[BUCKET_PROOFS]  # the most recently used comes first

cdef struct ProofCache:  # the head of the worker's cache; the ring and the buckets follow it
    StoredProof* ring
    ProofBucket* buckets
    u64 capacity    # the length of the ring
    u64 in_use      # how much of it is used so far
    u64 next_index  # where the next proof goes
    u64 salt        # part of each tag, so changing it drops all proofs at no cost


cdef inline ProofCache* proof_cache_of(const Worker* worker) noexcept nogil:
    return <ProofCache*>worker.cache


cdef bint prepare_proof_cache(Worker* worker) noexcept nogil:
    """Set up the worker's cache, and return False if there is no memory.

    Its proofs last from one question to the next, until the transposition table is cleared.
    """
    cdef u64 each = sizeof(StoredProof) + sizeof(ProofBucket) // RING_PER_BUCKET
    cdef u64 count = min(2 * worker.team.spare_memory // each, <u64>1 << RING_BITS)
    cdef u64 salt = (1 + load_shared(&worker.table.clears)) * HASH_CONSTANTS[0]
    count = max(count - count % RING_PER_BUCKET, <u64>FEWEST_PROOFS)
    cdef ProofCache* cache = <ProofCache*>reserve_cache(worker, sizeof(ProofBucket) + count * each)
    if not cache:
        return False
    if cache.salt != salt:
        cache.ring = <StoredProof*>(<ProofBucket*>cache + 1)  # skipping a bucket keeps it aligned
        cache.buckets = <ProofBucket*>(cache.ring + count)
        cache.capacity, cache.in_use = count, min(count, <u64>FIRST_PROOFS)
        cache.next_index, cache.salt = 0, salt
    return True


cdef inline (ProofBucket*, u128) bucket_and_tag(
    const ProofCache* cache, const Position[Narrow]& position, int plies
) noexcept nogil:
    """Return a position's bucket and tag. The tag's high half chooses the bucket.

    Within one numbering, different hands or horizons never share a tag.
    """
    cdef u64 hands = <u64>horizon_of(position, plies) << 32 | position.mine << 16 | position.theirs
    cdef u128 slot = <u64>(position.numbering.identity >> 64) + hands * HASH_CONSTANTS[1]
    return (
        cache.buckets + <u64>(slot * (cache.in_use // RING_PER_BUCKET) >> 64),
        slot << 64 | (<u64>position.numbering.identity + hands) ^ cache.salt,
    )


cdef inline u64 first_spots(Narrow spots) noexcept nogil:
    return word_of(spots, 1) << 42 | word_of(spots, 0) << 40 >> 22


cdef inline bint proof_applies(
    const StoredProof* proof, const Position[Narrow]& position
) noexcept nogil:
    """Whether the position agrees with the proof in its grounds, and in the allowed pieces.

    A success needs its piece to be allowed, and a failure must have refuted every allowed piece.
    """
    cdef Narrow differs = (position.touching ^ proof.bits[4]) & proof.grounds[4]
    cdef int colour
    for colour in range(4):
        differs = differs | (position.open[colour] ^ proof.bits[colour]) & proof.grounds[colour]
    return not any_spot(differs) and not (
        proof.pieces & ~position.allowed if proof.answer else position.allowed & ~proof.pieces
    )


cdef inline int probe_proofs(
    ProofCache* cache, const Position[Narrow]& position, int plies, Grounds[Narrow]* grounds
) noexcept nogil:
    """Return the answer of a stored proof that applies, and write its grounds, or return UNKNOWN.
    """
    cdef u64 closed = first_spots(~all_spots(position)), entry, index
    cdef u128 tag
    cdef ProofBucket* bucket
    cdef StoredProof* proof
    cdef int colour
    bucket, tag = bucket_and_tag(cache, position, plies)
    for index in range(bucket.count if bucket.tag == <u64>tag else 0):
        entry = bucket.entries[index]
        if entry & closed:
            continue
        proof = &cache.ring[entry & (1 << RING_BITS) - 1]
        if proof_applies(proof, position) and proof.tag == tag:  # the ring may have replaced it
            require(proof.hands == position.mine << 16 | position.theirs, "a proof's hands fit")
            memmove(bucket.entries + 1, bucket.entries, index * sizeof(entry))
            bucket.entries[0] = entry
            for colour in range(4):
                grounds.open[colour] = proof.grounds[colour]
            grounds.touching = proof.grounds[4]
            return proof.answer
    return UNKNOWN


cdef void grow_proof_cache(ProofCache* cache) noexcept nogil:
    """Enlarge the part in use, and copy each bucket to every index that its tag may now choose."""
    cdef u64 index, before = cache.in_use
    cache.in_use = min(4 * before, cache.capacity)
    for index in reversed(range(1, cache.in_use // RING_PER_BUCKET)):
        cache.buckets[index] = cache.buckets[index * before // cache.in_use]


cdef inline void store_proof(
    ProofCache* cache, const Position[Narrow]& position, int plies, int answer,
    const Grounds[Narrow]* grounds,
) noexcept nogil:
    cdef u64 ring_index = cache.next_index
    cdef ProofBucket* bucket
    cdef StoredProof* proof = &cache.ring[ring_index]
    cdef Narrow played = no_spots(position)
    cdef int colour
    bucket, proof.tag = bucket_and_tag(cache, position, plies)
    require(ring_index < cache.in_use, "a stored proof lies in the part in use")
    if IS_CHECKING and answer:
        require(position.allowed >> (grounds.piece & 31) & 1, "a win names an allowed piece")
    if IS_CHECKING:
        proof.hands = position.mine << 16 | position.theirs
    proof.answer = answer
    proof.pieces = 1 << grounds.piece if answer else position.allowed
    for colour in range(4):
        proof.grounds[colour], proof.bits[colour] = grounds.open[colour], position.open[colour]
        played = played | grounds.open[colour] & position.open[colour]
    proof.grounds[4], proof.bits[4] = grounds.touching, position.touching
    cdef bint is_ours = bucket.tag == <u64>proof.tag
    bucket.count = min(bucket.count + 1, <u64>BUCKET_PROOFS) if is_ours else 1
    memmove(bucket.entries + 1, bucket.entries, (bucket.count - 1) * sizeof(ring_index))
    bucket.tag, bucket.entries[0] = <u64>proof.tag, first_spots(played) | ring_index
    cache.next_index += 1
    if cache.next_index == cache.capacity:
        cache.next_index = 0
    elif cache.next_index == cache.in_use:
        grow_proof_cache(cache)
