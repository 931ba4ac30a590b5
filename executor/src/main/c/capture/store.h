/* The capture's folder, which all of a program's processes share: its limits and its files of content. */
#ifndef CLPULSE_CAPTURE_STORE_H
#define CLPULSE_CAPTURE_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* CaptureState.java has the words for these. */
enum stop { STOP_BYTES = 1, STOP_LAUNCHES, STOP_DISK, STOP_JOURNAL, STOP_READING, STOP_MEMORY };

/* A hash, a dash and the size. Empty if nothing was stored. */
struct content {
    char name[56];
};

bool store_open(const char *folder);

/* False once a limit has been reached. Steps that have begun are still ended. */
bool store_is_capturing(void);
void store_stop(enum stop reason);

/* Unique among all processes, and never 0. */
int64_t store_new_id(void);

/* Each counts towards its limit, and says whether that holds. */
bool store_admit_launch(void);
bool store_admit_reading(size_t bytes);

struct content store_name(const void *bytes, size_t size);
struct content store_put(const void *bytes, size_t size);

/* In one write, so that the lines of several processes do not mix. */
void store_append(const char *line, size_t size);

#endif
