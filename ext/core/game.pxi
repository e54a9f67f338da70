# What the core asks of a game. A unit includes this after its own code, and the build stops here
# if anything is missing or has another type. Beside these functions, the game defines:
#
#     Packed         its position, as a struct without padding; Python keeps its bytes
#     Question       what `pose_question` hands to `search_task`
#     ACTION_COUNT   the actions are numbered below this, and ACTION_WORDS 64-bit words hold a set
#     ARRAY_SIZE     the bytes that `write_planes` fills
#     CAN_DRAW       whether a game can end without a winner

cdef struct Game:
    # The rules. Only the first two accept arbitrary bytes.
    bint (*is_valid)(const Packed*) noexcept nogil   # the other functions can take it safely
    bint (*is_lawful)(const Packed*) noexcept nogil  # it obeys the rules, as `parse` checks
    int (*options_of)(const Packed*) noexcept nogil  # equal for positions under the same rules
    int (*count_placed)(const Packed*) noexcept nogil
    Standing (*standing_of)(const Packed*) noexcept nogil
    void (*find_legal)(const Packed*, u64* actions) noexcept nogil
    Packed (*packed_after)(const Packed*, int legal_action) noexcept nogil
    bint (*wins_at_once)(const Packed*) noexcept nogil
    void (*write_planes)(const Packed*, int viewer, u8* planes) noexcept nogil  # -1 is the mover
    u128 (*count_from)(Worker*, const Packed*, int depth) noexcept nogil  # recursive perft

    # Symmetries. `image_of` applies one, and sets mapped[action] to each given action's image.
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

    # Searching many positions at once, without the book. `suits_a_group` picks the positions that
    # gain by it. `search_group` answers Queries about such positions under the same rules, and may
    # reorder them. It may be NULL if no position suits a group.
    bint (*suits_a_group)(const Packed*) noexcept nogil
    int (*search_group)(Worker*) noexcept nogil


# This only checks the types. The core calls the functions by name, so that they are inlined.
cdef Game GAME = Game(
    is_valid, is_lawful, options_of, count_placed, standing_of, find_legal, packed_after,
    wins_at_once, write_planes, count_from, canonical_of, count_images, image_of, is_searchable,
    pose_question, search_task, suits_a_group, search_group,
)
