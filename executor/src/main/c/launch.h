/* What every wrapper of an enqueue call does before and after it calls the driver. */
#ifndef CLPULSE_LAUNCH_H
#define CLPULSE_LAUNCH_H

#include "layer.h"
#include "ring.h"

struct launch {
    cl_command_queue queue;
    uint64_t id;
    /* What to pass to the driver: the program's pointer, or one to own_event when the program wants no event. */
    cl_event *event;
    cl_event own_event;
};

/* Records the command before the driver sees it, so that it survives a crash or a hang inside the call. */
void launch_begin(struct launch *launch, cl_command_queue queue, cl_event *event, struct enqueued *command,
                  const char *kernel);

/* Returns the driver's result. */
cl_int launch_end(struct launch *launch, cl_bool blocking, cl_int result);

#endif
