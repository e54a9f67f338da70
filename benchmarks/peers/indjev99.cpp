// A `main` that makes indjev99/Quarto-Solver (commit f915bc0) speak the line protocol. It takes the
// place of that program's own `main`, and uses its state, its search and its tables as they are.
//
// Each line holds an unfinished position of "squares torus" with a piece in hand, and is answered
// with "value seconds nodes". The search gets the window (-1, 1), since only the value is wanted.
// Its tables are cleared before each position, outside the timing.
#include "../baselines/common.hpp"

static int piece_of(char digit) {
    size_t piece = std::string("0123456789abcdef").find(digit);
    if (piece == std::string::npos) fail(std::string("not a piece: ") + digit);
    return piece;
}

// The words are the board, as four rows with slashes between, the piece in hand, and the rules.
static State state_of(const std::vector<std::string>& words) {
    if (words.size() != 4 || words[0].size() != 19 || words[2] != "squares" || words[3] != "torus")
        fail("this solver plays only positions of 'squares torus'");
    State state;
    for (int cell = 0; cell < 16; ++cell) {
        char digit = words[0][cell + cell / 4];
        if (digit == '.') continue;
        state.moveSelect(piece_of(digit));
        state.movePlace(cell);
    }
    state.moveSelect(piece_of(words[1][0]));
    if (state.isWon()) fail("the game is over");
    return state;
}

// Its search requires that no placement wins at once, and that the window holds only scores that
// can still occur: with two cells left, the mover can no longer win.
static int value_of(State state) {
    if (checkWinInOne(state)) return 1;
    if (state.movesLeft == 1) return 0;
    int score = evalPlace(state, -1, state.movesLeft > 2 ? 1 : 0);
    return (score > 0) - (score < 0);
}

int main() {
    for (std::vector<std::string> words; read_words(words);) {
        State state = state_of(words);
        for (TransTable& table : transTables) table.clear();
        totalEvalStates = 0;
        answer([&] { return value_of(state); }, totalEvalStates);
    }
}
