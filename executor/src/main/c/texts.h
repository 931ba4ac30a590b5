/* Sources, options and logs, which go to clpulse in pieces and are then known by a number. */
#ifndef CLPULSE_TEXTS_H
#define CLPULSE_TEXTS_H

#include "ring.h"

/* Its number is zero if it is empty or too long, and appending then does nothing. */
struct piece text_begin(size_t whole_size);

void text_append(struct piece *text, const void *bytes, size_t size);

/* Returns its number. */
uint64_t text_write(const void *bytes, size_t size);

#endif
