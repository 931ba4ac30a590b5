/* Follows kernels and what their arguments are set to. */
#ifndef CLPULSE_CAPTURE_KERNELS_H
#define CLPULSE_CAPTURE_KERNELS_H

#include "journal.h"
#include "objects.h"

/* Describes a value, a size of local memory or a sampler, and says nothing of any other argument. */
void kernels_add_plain_argument(struct entry *entry, const struct argument *argument);

#endif
