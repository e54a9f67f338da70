// What the C++ programs share: a hash, a table of yes/no answers and the line protocol.
#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

constexpr int DEFAULT_TABLE_BITS = 24;  // 2^24 entries of 8 bytes: 128 MiB

[[noreturn]] inline void fail(const std::string& cause) {
    std::cerr << cause << '\n';
    std::exit(2);
}

inline uint64_t fold(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return hash ^ hash >> 32;
}

// An entry is its key, with the tree's height and the answer in the six lowest bits. The key's top
// bits choose a pair of entries, of which the first keeps the higher tree.
class Table {
public:
    explicit Table(int bits) : shift(64 - bits), bytes(sizeof(uint64_t) << bits) {
        void* memory =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) fail("cannot allocate the table");
#ifdef MADV_HUGEPAGE
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
        entries = static_cast<uint64_t*>(memory);
    }
    void clear() { std::memset(entries, 0, bytes); }
    void prefetch(uint64_t key) const { __builtin_prefetch(&entries[key >> shift]); }
    void store(uint64_t key, bool answer, unsigned height = 0) {
        uint64_t* pair = &entries[key >> shift & ~1ull];
        pair[(pair[0] >> 1 & 31) > height] = (key & ~63ull) | height << 1 | answer;
    }
    bool find(uint64_t key, bool& answer) const {
        const uint64_t* pair = &entries[key >> shift & ~1ull];
        uint64_t entry = (pair[0] ^ key) < 64 ? pair[0] : pair[1];
        answer = entry & 1;
        return (entry ^ key) < 64;
    }

private:
    int shift;
    size_t bytes;
    uint64_t* entries;
};

// The number after `name` among the program's arguments.
inline int argument(int argc, char** argv, const std::string& name, int fallback) {
    for (int i = 1; i + 1 < argc; i += 2)
        if (argv[i] == name) return std::atoi(argv[i + 1]);
    return fallback;
}

inline Table table_from_arguments(int argc, char** argv) {
    int bits = argument(argc, argv, "table-bits", DEFAULT_TABLE_BITS);
    if (bits < 1 || bits > 34) fail("table-bits runs from 1 to 34");
    return Table(bits);
}

// The words of the next line of standard input; false at its end.
inline bool read_words(std::vector<std::string>& words) {
    std::string line;
    if (!std::getline(std::cin, line)) return false;
    words.clear();
    std::istringstream stream(line);
    for (std::string word; stream >> word;) words.push_back(word);
    if (words.size() < 2) fail("not a position: " + line);
    return true;
}

// Times `work` and prints "value seconds nodes".
template <class Work>
void answer(Work work, const uint64_t& nodes) {
    auto start = std::chrono::steady_clock::now();
    long long value = work();
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::printf("%lld %.9f %llu\n", value, elapsed.count(), (unsigned long long)nodes);
    std::fflush(stdout);
}
