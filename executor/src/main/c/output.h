#ifndef CLPULSE_OUTPUT_H
#define CLPULSE_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>

#define OUTPUT_UNKNOWN (-1)

/* The path is the named pipe from which clpulse reads the program's output. */
void output_open(const char *path);

/* Whether the standard output is that pipe just now. */
bool output_is_direct(void);

/* Writes out an unfinished line, unless another thread is printing. */
void output_flush(void);

/* How many bytes the program has printed, or OUTPUT_UNKNOWN when another process, such as ctest, relays them. */
int64_t output_position(void);

/* The calling thread is about to return to the program from an enqueue call. */
void output_note_return(void);

#endif
