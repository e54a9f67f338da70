// A short one-thread FOUR solver to measure against.
//
//   c++ -std=c++17 -O3 -march=native four.cpp -o four
//   ./four [table-bits N] [perft D] [distance 1] < positions
//
// Each line holds a position with at least one piece and is answered with "value seconds nodes".
// The table is cleared before each position, outside the timing. With `perft D` the value is the
// number of move sequences of length D. With `distance 1` it is multiplied by the number of moves to
// the end of the game.
#include <algorithm>

#include "common.hpp"

namespace {

// Bit 11y + x of an 11×11 frame. The bounding box starts at row and column `margin`, which leaves
// room for every legal piece and for the cells beside the box.
using Cells = unsigned __int128;
constexpr int FRAME = 11;
constexpr int margin(int extent) { return extent <= 7 ? 2 : 1; }

// The weights of the move order, chosen on random positions outside the graded sets.
constexpr int THEIR_MOVE_COST = 4, OWN_MOVE_GAIN = 1, PIECE_CELL_GAIN = 64;

struct Orientation {
    int shape, width, height;  // the shape is the number of cells less one
    uint32_t cells;
};
constexpr uint32_t NW = 1, NE = 2, SW = 1 << FRAME, SE = 2 << FRAME;
constexpr Orientation ORIENTATIONS[] = {
    {0, 1, 1, NW},           {1, 2, 1, NW | NE},      {1, 1, 2, NW | SW},
    {2, 2, 2, NW | NE | SW}, {2, 2, 2, NW | NE | SE}, {2, 2, 2, NW | SW | SE},
    {2, 2, 2, NE | SW | SE}, {3, 2, 2, NW | NE | SW | SE},
};

constexpr Cells rectangle(int left, int right, int top, int bottom) {
    Cells cells = 0;
    for (int y = std::max(top, 0); y < std::min(bottom, FRAME); y++)
        for (int x = std::max(left, 0); x < std::min(right, FRAME); x++)
            cells |= Cells(1) << (FRAME * y + x);
    return cells;
}
constexpr Cells NOT_LAST_COLUMN = rectangle(0, FRAME - 1, 0, FRAME);

int count(Cells cells) { return __builtin_popcountll(cells) + __builtin_popcountll(cells >> 64); }
int first(Cells cells) {
    return uint64_t(cells) ? __builtin_ctzll(cells) : 64 + __builtin_ctzll(cells >> 64);
}
Cells grown(Cells cells) {
    return cells | cells << 1 | cells >> 1 | cells << FRAME | cells >> FRAME;
}
uint64_t fold_cells(uint64_t hash, Cells cells) { return fold(fold(hash, cells), cells >> 64); }

// Sets of pieces have bit 4 * colour + shape.
constexpr uint32_t of_shape(int shape) { return 0x1111 << shape; }
constexpr uint32_t of_colour(int colour) { return 0xf << 4 * colour; }

struct Position {
    Cells occupied, near_colour[4], near_shape[4];  // "near" is on or beside such a piece
    uint32_t own, theirs, barred;                   // pieces; `barred` are like the last one
    int width, height;
};

void add_piece(Position& position, Cells cells, int colour, int shape) {
    position.occupied |= cells;
    position.near_colour[colour] |= grown(cells);
    position.near_shape[shape] |= grown(cells);
}

struct Move {
    int cost;
    uint8_t colour, orientation, corner;
};

class Search {
public:
    uint64_t nodes = 0;

    Search(Table& table, int size) : table(table) {
        for (int extent = 1; extent <= size; extent++) {
            int low = margin(extent) + extent - size, high = margin(extent) + size;
            columns_in_reach[extent] = rectangle(low, high, 0, FRAME);
            rows_in_reach[extent] = rectangle(0, FRAME, low, high);
        }
    }

    uint64_t perft(const Position& position, int depth) {
        nodes++;
        if (depth == 0) return 1;
        if (depth == 1) return mobility(position, position.own & ~position.barred);
        uint64_t leaves = 0;
        Move moves[MOST_MOVES];
        for (int i = 0, total = list_moves(position, moves); i < total; i++)
            leaves += perft(play(position, moves[i]), depth - 1);
        return leaves;
    }

    // With a horizon, it asks whether the mover wins within `plies` if odd, or survives them if even.
    template <bool has_horizon = false>
    bool wins(const Position& position, int plies = 0) {
        nodes++;
        uint64_t key = has_horizon ? fold(key_of(position), plies) : key_of(position);
        bool result;
        if (table.find(key, result)) return result;
        result = some_move_wins<has_horizon>(position, plies);
        table.store(key, result);
        return result;
    }

    int signed_distance(const Position& position) {
        bool is_won = wins(position);
        int plies = is_won ? 1 : 2;
        while (wins<true>(position, plies) != is_won) plies += 2;
        return is_won ? plies : -plies;
    }

private:
    static constexpr int MOST_MOVES = 4 * 8 * FRAME * FRAME;
    Table& table;
    Cells columns_in_reach[10], rows_in_reach[10];

    // The free cells that keep the box within its size.
    Cells vacant(const Position& position) const {
        Cells reach = columns_in_reach[position.width] & rows_in_reach[position.height];
        return reach & ~position.occupied;
    }

    static Cells near_any(const Position& position) {
        const Cells* near = position.near_shape;
        return near[0] | near[1] | near[2] | near[3];
    }

    // Calls visit(colour, orientation, corners) with the top left corners where `pieces` may go.
    template <class Visit>
    void for_placements(const Position& position, uint32_t pieces, Visit visit) const {
        Cells reach = vacant(position), near = near_any(position);
#pragma GCC unroll 4
        for (int shape = 0; shape < 4; shape++) {
            if (!(pieces & of_shape(shape))) continue;
            Cells open = reach & ~position.near_shape[shape];
            for (uint32_t rest = pieces & of_shape(shape); rest; rest &= rest - 1) {
                int colour = __builtin_ctz(rest) / 4;
                Cells free = open & ~position.near_colour[colour];
#pragma GCC unroll 8
                for (int index = 0; index < 8; index++) {
                    const Orientation& piece = ORIENTATIONS[index];
                    if (piece.shape != shape) continue;
                    Cells fits = piece.width == 2 ? NOT_LAST_COLUMN : ~Cells(0), touches = 0;
                    auto cover = [&](int offset) {
                        if (piece.cells >> offset & 1)
                            fits &= free >> offset, touches |= near >> offset;
                    };
                    cover(0), cover(1), cover(FRAME), cover(FRAME + 1);
                    visit(colour, index, fits & touches);
                }
            }
        }
    }

    int mobility(const Position& position, uint32_t pieces) const {
        int total = 0;
        for_placements(position, pieces, [&](int, int, Cells corners) { total += count(corners); });
        return total;
    }

    int list_moves(const Position& position, Move* moves) const {
        int total = 0;
        auto add = [&](uint8_t colour, uint8_t orientation, Cells corners) {
            for (; corners; corners &= corners - 1)
                moves[total++] = {0, colour, orientation, uint8_t(first(corners))};
        };
        for_placements(position, position.own & ~position.barred, add);
        return total;
    }

    static Position play(const Position& before, Move move) {
        const Orientation& piece = ORIENTATIONS[move.orientation];
        int x = move.corner % FRAME, y = move.corner / FRAME;
        int left = std::min(x, margin(before.width)), top = std::min(y, margin(before.height));
        Position after = before;
        after.width = std::max(x + piece.width, margin(before.width) + before.width) - left;
        after.height = std::max(y + piece.height, margin(before.height) + before.height) - top;
        int shift = margin(after.width) - left + FRAME * (margin(after.height) - top);
        if (shift) {
            auto slide = [&](Cells& cells) { cells = shift > 0 ? cells << shift : cells >> -shift; };
            for (Cells& cells : after.near_colour) slide(cells);
            for (Cells& cells : after.near_shape) slide(cells);
            slide(after.occupied);
        }
        add_piece(after, Cells(piece.cells) << (move.corner + shift), move.colour, piece.shape);
        after.own = before.theirs;
        after.theirs = before.own & ~(1u << (4 * move.colour + piece.shape));
        after.barred = of_colour(move.colour) | of_shape(piece.shape);
        return after;
    }

    // Hashes only what still constrains play. The colours' hashes are summed, so their order is free.
    uint64_t key_of(const Position& position) const {
        Cells free = vacant(position);
        uint32_t unplayed = position.own | position.theirs;
        uint64_t key = fold_cells(position.width << 4 | position.height, free & near_any(position));
        for (int shape = 0; shape < 4; shape++)
            if (unplayed & of_shape(shape))
                key = fold_cells(key, free & ~position.near_shape[shape]);
        uint64_t holdings = position.own | position.theirs << 16 |
                            uint64_t(position.own & position.barred) << 32;
        for (int colour = 0; colour < 4; colour++)
            if (unplayed & of_colour(colour))
                key += fold_cells(fold(1, holdings >> 4 * colour & 0xf000f000f),
                                  free & ~position.near_colour[colour]);
        return key;
    }

    template <bool has_horizon>
    bool some_move_wins(const Position& position, int plies) {
        Move moves[MOST_MOVES];
        int total = list_moves(position, moves);
        for (int i = 0; i < total; i++) {
            Position next = play(position, moves[i]);
            int replies = mobility(next, next.own & ~next.barred);
            if (replies == 0) return true;
            moves[i].cost = THEIR_MOVE_COST * replies - OWN_MOVE_GAIN * mobility(next, next.theirs) -
                            PIECE_CELL_GAIN * ORIENTATIONS[moves[i].orientation].shape;
        }
        if (has_horizon && plies == 1) return false;
        std::sort(moves, moves + total, [](Move a, Move b) { return a.cost < b.cost; });
        int plies_left = has_horizon ? plies - 1 : 0;
        for (int i = 0; i < total; i++)
            if (!wins<has_horizon>(play(position, moves[i]), plies_left)) return true;
        return false;
    }
};

Position read_position(const std::string& rows, const std::string& last, uint32_t pieces, int size) {
    Position position = {};
    position.width = std::min(rows.find('/'), rows.size());
    position.height = (rows.size() + 1) / (position.width + 1);
    if (rows == "-" || !position.width || std::max(position.width, position.height) > size)
        fail("expected at least one piece, within the size: " + rows);
    auto cell = [&](int x, int y) {
        return Cells(1) << (FRAME * (y + margin(position.height)) + x + margin(position.width));
    };
    int last_x = last[0] - 'a', last_y = std::atoi(last.c_str() + 1) - 1;
    if (last_x < 0 || last_x >= position.width || last_y < 0 || last_y >= position.height)
        fail("the last piece is outside the rows: " + last);
    uint32_t hands[2] = {pieces, pieces};
    int placed = 0;
    for (int letter = 0; letter < 8; letter++) {
        Cells rest = 0;
        for (int y = 0; y < position.height; y++)
            for (int x = 0; x < position.width; x++)
                if (rows[y * (position.width + 1) + x] == "RGBYrgby"[letter]) rest |= cell(x, y);
        for (Cells piece; rest; rest &= ~piece, placed++) {
            piece = grown(grown(rest & -rest) & rest) & rest;
            int colour = letter % 4, shape = count(piece) - 1;
            if (shape > 3) fail("a piece is too large: " + rows);
            add_piece(position, piece, colour, shape);
            hands[letter / 4] &= ~(1u << (4 * colour + shape));
            if (piece & cell(last_x, last_y)) position.barred = of_colour(colour) | of_shape(shape);
        }
    }
    position.own = hands[placed % 2];
    position.theirs = hands[1 - placed % 2];
    return position;
}

}  // namespace

int main(int argc, char** argv) {
    Table table = table_from_arguments(argc, argv);
    int depth = argument(argc, argv, "perft", -1);
    bool with_distance = argument(argc, argv, "distance", 0);
    for (std::vector<std::string> words; read_words(words);) {
        int size = 9;
        uint32_t pieces = 0xffff;
        for (const std::string& word : words) {
            if (word.rfind("size=", 0) == 0) size = std::atoi(word.c_str() + 5);
            if (word.rfind("shapes=", 0) != 0) continue;
            for (int shape = 0; shape < 4; shape++)
                if (word.find('1' + shape) == std::string::npos) pieces &= ~of_shape(shape);
        }
        if (size < 3 || size > 9) fail("size runs from 3 to 9");
        Position position = read_position(words[0], words[1], pieces, size);
        Search search(table, size);
        if (depth >= 0) {
            answer([&] { return search.perft(position, depth); }, search.nodes);
        } else if (with_distance) {
            table.clear();
            answer([&] { return search.signed_distance(position); }, search.nodes);
        } else {
            table.clear();
            answer([&] { return search.wins(position) ? 1 : -1; }, search.nodes);
        }
    }
}
