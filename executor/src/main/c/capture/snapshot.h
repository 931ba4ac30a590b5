#ifndef CLPULSE_CAPTURE_SNAPSHOT_H
#define CLPULSE_CAPTURE_SNAPSHOT_H

#include "reach.h"

/*
 * Stores what the region holds, by commands on a queue that is idle. Returns null, or why that cannot be done. The
 * content is empty then, and also when a limit was reached.
 */
const char *snapshot_take(cl_command_queue queue, const struct region *region, struct content *content);

#endif
