// A short one-thread Quarto solver to measure against.
//
//   c++ -std=c++17 -O3 -march=native quarto.cpp -o quarto
//   ./quarto [table-bits N] [distance 1] < positions
//
// Each line holds an unfinished position and is answered with "value seconds nodes". A line that
// is already full can no longer win. The table is cleared before each position, outside the timing.
// With `distance 1` the value is multiplied by the number of moves to the end of the game.
#include <algorithm>

#include "common.hpp"

namespace {

constexpr int MOST_PLACED_FOR_SYMMETRY = 7;
constexpr int FEWEST_EMPTY_FOR_TABLE = 6;

// Trait 2a is "has attribute a", and trait 2a + 1 is "lacks it". Each lane is one trait's bit set.
using PerTrait = uint32_t __attribute__((vector_size(32)));
constexpr PerTrait PIECES_WITH = {0xaaaa, 0x5555, 0xcccc, 0x3333, 0xf0f0, 0x0f0f, 0xff00, 0x00ff};

struct Position {
    PerTrait live;              // the unfinished lines that can still share each trait
    uint32_t ones, twos;        // the two bits of each line's piece count
    uint32_t empty, spare;      // cells; pieces that are neither placed nor in hand
    uint64_t planes;            // 16 bits for each attribute: the cells whose piece has it
};

class Search {
public:
    uint64_t nodes = 0;

    Search(Table& table, bool squares, bool torus) : table(table) {
        std::vector<uint32_t> lines = {0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111,
                                       0x2222, 0x4444, 0x8888, 0x8421, 0x1248};
        if (squares)
            for (int corner : {0, 1, 2, 4, 5, 6, 8, 9, 10}) lines.push_back(0x33u << corner);
        for (size_t line = 0; torus && line < lines.size(); line++) {
            uint32_t cells = lines[line];
            uint32_t right = (cells << 1 & 0xeeee) | (cells >> 3 & 0x1111);
            for (uint32_t shifted : {right, (cells << 4 | cells >> 12) & 0xffff})
                if (!std::count(lines.begin(), lines.end(), shifted)) lines.push_back(shifted);
        }
        for (size_t line = 0; line < lines.size(); line++)
            for (int cell = 0; cell < 16; cell++)
                lines_through[cell] |= (lines[line] >> cell & 1) << line;
        all_lines = (1ull << lines.size()) - 1;
        find_symmetries(lines);
    }

    Position start(uint32_t attributes) {
        counted = attributes;
        PerTrait counts = PerTrait(((PerTrait{} + counted) & PerTrait{1, 1, 2, 2, 4, 4, 8, 8}) != 0);
        return {counts & all_lines, 0, 0, 0xffff, 0xffff, 0};
    }

    Position place(const Position& before, int piece, int cell) const {
        uint32_t through = lines_through[cell];
        uint32_t finished = through & before.ones & before.twos;
        PerTrait lacked = (PIECES_WITH >> piece & 1) - 1;
        uint64_t attributes = (piece & counted) * 0x200040008001ull & 0x1000100010001;
        return {before.live & ~((lacked & through) | finished),
                before.ones ^ through,
                before.twos ^ (before.ones & through),
                before.empty & ~(1u << cell),
                before.spare & ~(1u << piece),
                before.planes | attributes << cell};
    }

    int value(Position position, int hand) {
        position.spare &= ~(1u << hand);
        if (winning_pieces(position) >> hand & 1) return 1;
        if (succeeds<false>(position, hand, 1)) return 1;
        return succeeds<false>(position, hand, 0) ? 0 : -1;
    }

    int signed_distance(Position position, int hand) {
        int sign = value(position, hand), plies = sign > 0 ? 1 : 2;
        position.spare &= ~(1u << hand);
        if (!sign || winning_pieces(position) >> hand & 1) return sign;
        while (succeeds<true>(position, hand, plies) != (sign > 0)) plies += 2;
        return sign * plies;
    }

private:
    struct Symmetry {
        uint16_t low[256], high[256];
        uint32_t operator()(uint32_t cells) const {
            return low[cells & 255] | high[cells >> 8 & 255];
        }
    };

    Table& table;
    uint32_t counted, all_lines, lines_through[16] = {};
    std::vector<Symmetry> symmetries;

    // Tries every reordering of rows and columns, transposed or not, for those that keep the lines.
    void find_symmetries(const std::vector<uint32_t>& lines) {
        int rows[] = {0, 1, 2, 3}, columns[] = {0, 1, 2, 3};
        do do for (bool transposed : {false, true}) {
            auto image = [&](uint32_t cells) {
                uint32_t mapped = 0;
                for (; cells; cells &= cells - 1) {
                    int cell = __builtin_ctz(cells), y = rows[cell / 4], x = columns[cell % 4];
                    mapped |= 1u << (transposed ? 4 * x + y : 4 * y + x);
                }
                return mapped;
            };
            auto stays_a_line = [&](uint32_t line) {
                return std::count(lines.begin(), lines.end(), image(line));
            };
            if (!std::all_of(lines.begin(), lines.end(), stays_a_line)) continue;
            Symmetry& symmetry = symmetries.emplace_back();
            for (uint32_t byte = 0; byte < 256; byte++) {
                symmetry.low[byte] = image(byte);
                symmetry.high[byte] = image(byte << 8);
            }
        }
        while (std::next_permutation(columns, columns + 4));
        while (std::next_permutation(rows, rows + 4));
    }

    static uint32_t union_of(const PerTrait& sets) {
        uint64_t words[4];
        std::memcpy(words, &sets, sizeof words);
        uint64_t all = words[0] | words[1] | words[2] | words[3];
        return all | all >> 32;
    }

    static uint32_t winning_pieces(const Position& position) {
        PerTrait threats = position.live & (position.ones & position.twos);
        return union_of(PerTrait(threats != 0) & PIECES_WITH);
    }

    // Flips the attributes so that the hand is 0, sorts them, and takes the least board image.
    uint64_t symmetric_key(const Position& position, int hand) const {
        uint32_t occupied = position.empty ^ 0xffff, least_cells = ~0u;
        for (const Symmetry& image : symmetries)
            least_cells = std::min(least_cells, image(occupied));
        uint64_t least_planes = ~0ull;
        for (const Symmetry& image : symmetries) {
            if (image(occupied) != least_cells) continue;
            uint64_t planes[4];
            for (int a = 0; a < 4; a++)
                planes[a] = image((position.planes >> 16 * a) ^ (hand >> a & 1 ? occupied : 0));
            std::sort(planes, planes + 4);
            least_planes = std::min(
                least_planes, planes[0] << 48 | planes[1] << 32 | planes[2] << 16 | planes[3]);
        }
        // A seed that equalled the cells could give the key 0, which matches an unused entry.
        return fold(fold(1 << 16, least_cells), least_planes);
    }

    static uint64_t live_lines_key(const Position& position, int hand) {
        uint64_t words[4];
        std::memcpy(words, &position.live, sizeof words);
        uint64_t key = fold(2, uint64_t(hand) << 40 | position.spare << 16 | position.empty);
        for (uint64_t word : words) key = fold(key, word);
        return key;
    }

    // Does the mover win, for an odd goal, or else at least draw? With a horizon, the goal is also
    // the number of moves that count. The piece in hand cannot win at once.
    template <bool has_horizon>
    bool succeeds(const Position& position, int hand, int goal) {
        nodes++;
        int empty_cells = __builtin_popcount(position.empty);
        if (empty_cells == 1 || (has_horizon && goal <= 1)) return !(goal & 1);
        if (empty_cells < FEWEST_EMPTY_FOR_TABLE)
            return some_move_works<has_horizon>(position, hand, goal);
        uint64_t key = 16 - empty_cells <= MOST_PLACED_FOR_SYMMETRY
                           ? symmetric_key(position, hand & counted)
                           : live_lines_key(position, hand);
        key = fold(key, goal);
        bool result;
        if (table.find(key, result)) return result;
        result = some_move_works<has_horizon>(position, hand, goal);
        table.store(key, result, empty_cells);
        return result;
    }

    template <bool has_horizon>
    bool some_move_works(const Position& position, int hand, int goal) {
        // Cells are tried by the fewest safe pieces left to give, and then by the most lines of two
        // pieces that can still win. Those take 8 bits each of the sort key, and the cell takes 4.
        uint32_t order[16], safe[16];
        int count = 0, their_goal = has_horizon ? goal - 1 : !goal;
        for (uint32_t cells = position.empty; cells; cells &= cells - 1) {
            int cell = __builtin_ctz(cells);
            Position next = place(position, hand, cell);
            safe[cell] = next.spare & ~winning_pieces(next);
            if (!safe[cell]) continue;
            int pairs = __builtin_popcount(union_of(next.live) & next.twos & ~next.ones);
            uint32_t rank = __builtin_popcount(safe[cell]) << 12 | (255 - pairs) << 4 | cell;
            int at = count++;
            for (; at && order[at - 1] > rank; at--) order[at] = order[at - 1];
            order[at] = rank;
        }
        for (int i = 0; i < count; i++) {
            int cell = order[i] & 15;
            Position next = place(position, hand, cell);
            uint32_t spare = next.spare;
            for (uint32_t pieces = safe[cell]; pieces; pieces &= pieces - 1) {
                int give = __builtin_ctz(pieces);
                next.spare = spare & ~(1u << give);
                if (!succeeds<has_horizon>(next, give, their_goal)) return true;
            }
        }
        return false;
    }
};

int read_piece(char digit) {
    size_t piece = std::string("0123456789abcdef").find(digit);
    if (piece == std::string::npos) fail(std::string("expected a piece, not ") + digit);
    return piece;
}

uint32_t read_attributes(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        auto names = [&](const char* name) { return word.find(name) != std::string::npos; };
        if (names("attributes="))
            return 8 * names("height") + 4 * names("colour") + 2 * names("shape") + names("fill");
    }
    return 15;
}

}  // namespace

int main(int argc, char** argv) {
    Table table = table_from_arguments(argc, argv);
    auto solve = argument(argc, argv, "distance", 0) ? &Search::signed_distance : &Search::value;
    Search searches[2][2] = {{{table, false, false}, {table, false, true}},
                             {{table, true, false}, {table, true, true}}};
    for (std::vector<std::string> words; read_words(words);) {
        auto says = [&](const char* word) { return std::count(words.begin(), words.end(), word); };
        if (words[0].size() != 19) fail("expected four rows of four cells: " + words[0]);
        Search& search = searches[says("squares")][says("torus")];
        Position position = search.start(read_attributes(words));
        for (int cell = 0; cell < 16; cell++) {
            char digit = words[0][cell + cell / 4];
            if (digit != '.') position = search.place(position, read_piece(digit), cell);
        }
        int hand = read_piece(words[1][0]);
        bool can_claim = says("missed");
        table.clear();
        search.nodes = 0;
        answer([&] { return can_claim ? 1 : (search.*solve)(position, hand); }, search.nodes);
    }
}
