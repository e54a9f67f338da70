# What the core asks of a game. A unit includes this after its own code, and the build stops here
# if anything is missing or has another type. Beside these functions, the game defines:
#
#     Packed         its position, as a struct without padding; Python keeps its bytes
#     Question       what `pose_question` hands to `search_task`
#     ACTION_COUNT   the actions are numbered below this, and ACTION_WORDS 64-bit words hold a set
#     ARRAY_SIZE     the bytes that `write_planes` fills
#     CAN_DRAW       whether a game can end without a winner

cdef struct Game:
    # The rules. Only these first two may be given any bytes.
    bint (*is_valid)(const Packed*) noexcept nogil   # the other functions can take it
    bint (*is_lawful)(const Packed*) noexcept nogil  # `parse` could have given it
    int (*options_of)(const Packed*) noexcept nogil  # equal for positions under the same rules
    int (*count_placed)(const Packed*) noexcept nogil
    Standing (*standing_of)(const Packed*) noexcept nogil
    void (*find_legal)(const Packed*, u64* actions) noexcept nogil
    Packed (*packed_after)(const Packed*, int legal_action) noexcept nogil
    bint (*wins_at_once)(const Packed*) noexcept nogil
    void (*write_planes)(const Packed*, int viewer, u8* planes) noexcept nogil  # -1 is the mover
    u128 (*count_from)(Worker*, const Packed*, int depth) noexcept nogil  # perft's plain walk

    # Symmetries. `image_of` also sets mapped[action] for each of the actions.
    Packed (*canonical_of)(const Packed*) noexcept nogil  # the canonical position
    int (*count_images)(const Packed*) noexcept nogil
    Packed (*image_of)(
        const Packed*, int symmetry, const int* actions, int count, short* mapped
    ) noexcept nogil

    # The search, for an unfinished position. If it is not searchable, all its children are.
    # `pose_question` fills in the question, and answers it if that takes no search. Otherwise every
    # worker runs `search_task` on it, which leaves the action that succeeds in `worker.action`.
    bint (*is_searchable)(const Packed*) noexcept nogil
    int (*pose_question)(Question*, const Packed*, int plies, int* action) noexcept nogil
    int (*search_task)(Worker*) noexcept nogil

    # If any position beyond the book suits a group, `search_group` answers Queries about many such
    # under the same rules. It may reorder them.
    bint (*suits_a_group)(const Packed*) noexcept nogil
    int (*search_group)(Worker*) noexcept nogil


# The core calls them by name, so that they are inlined.
cdef Game GAME = Game(
    is_valid, is_lawful, options_of, count_placed, standing_of, find_legal, packed_after,
    wins_at_once, write_planes, count_from, canonical_of, count_images, image_of, is_searchable,
    pose_question, search_task, suits_a_group, search_group,
)
