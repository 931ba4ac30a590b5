#ifndef CLPULSE_KERNELS_H
#define CLPULSE_KERNELS_H

#include "layer.h"
#include "ring.h"

/* The kernel's name: in the room given, or else in memory that the caller frees. Empty when it has none. */
char *kernel_name(cl_kernel kernel, char *room, size_t room_size);

struct enqueued kernel_range(cl_uint dimensions, const size_t *global, const size_t *local);

#endif
