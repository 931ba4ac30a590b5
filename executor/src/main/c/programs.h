/* The calls that create a program. Each program gets a number, by which its builds and launches name it. */
#ifndef CLPULSE_PROGRAMS_H
#define CLPULSE_PROGRAMS_H

#include <stdint.h>

#include "layer.h"

void programs_remember(cl_program program, uint64_t number);

/* Zero for an unknown one. Takes no lock. */
uint64_t programs_number(cl_program program);

uint64_t programs_number_behind(cl_kernel kernel);

#endif
