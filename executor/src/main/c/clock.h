#ifndef CLPULSE_CLOCK_H
#define CLPULSE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)

static inline int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static inline void sleep_ns(int64_t duration_ns) {
    const struct timespec duration = {duration_ns / SECOND_NS, duration_ns % SECOND_NS};
    nanosleep(&duration, NULL);
}

#endif
