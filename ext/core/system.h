// What the kernels need from the operating system.
#pragma once

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define load_shared(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define store_shared(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define add_shared(word, value) __atomic_add_fetch(word, value, __ATOMIC_RELAXED)

typedef pthread_t Thread;

static inline bool start_thread(Thread* thread, void* (*run)(void*), void* argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    int error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static inline void join_thread(Thread thread) { pthread_join(thread, NULL); }

static inline double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static inline void* allocate_aligned(size_t size) {
    void* memory;
    return posix_memalign(&memory, 64, size) ? NULL : memory;
}

static inline void free_aligned(void* memory) { free(memory); }
