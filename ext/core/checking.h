// The checking build, which -DCHECKING chooses. In any other build, all of this compiles to nothing.
//
// A sanitizer cannot see a stale read inside memory that the search manages itself. So this build
// fills such memory with random bytes whenever it is handed out, and aborts as soon as something
// that a search assumes is false.
#pragma once

#ifdef CHECKING

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS_CHECKING 1
#define require(holds, assumption) ((holds) ? (void)0 : fail_requirement(assumption))

[[noreturn]] static inline void fail_requirement(const char* assumption) {
    fprintf(stderr, "quartofour's checking build found this false: %s\n", assumption);
    abort();
}

static inline void scramble(void* memory, size_t size) {
    static __thread uint64_t stream;
    uint64_t state = stream, word = 0;
    size_t done = 0;
    for (;; done += sizeof word) {
        state += 0x9E3779B97F4A7C15;
        word = (state ^ state >> 29) * 0xBF58476D1CE4E5B9;
        if (size - done < sizeof word) break;
        memcpy((char*)memory + done, &word, sizeof word);
    }
    memcpy((char*)memory + done, &word, size - done);
    stream = state;
}

#else

#define IS_CHECKING 0
#define require(holds, assumption) ((void)0)
#define scramble(memory, size) ((void)0)

#endif
