/* The commands that have been enqueued and not yet seen to finish. */
#ifndef CLPULSE_PENDING_H
#define CLPULSE_PENDING_H

#include <stdbool.h>
#include <stdint.h>

#include "layer.h"

/* Takes over one reference to the event. False when too many commands are pending: the reference stays the caller's. */
bool pending_add(cl_command_queue queue, cl_event event, uint64_t id);

/* Wraps around. */
unsigned pending_ever_added(void);

bool pending_exist(void);

/* The id of the event's command, if that is one of the latest; else RING_NOT_WRITTEN. */
uint64_t pending_find(cl_event event);

/* A call to clFinish: the commands of this queue with a lower id have finished. */
struct finish {
    cl_command_queue queue;
    uint64_t next_id;
};

#define NO_FINISH ((struct finish){0})

/* Records the stamps of the commands that have finished, and lets go of their events. Never waits for the device. */
void pending_collect(struct finish finish);

/* The same, at a time when the program has not called the driver. Does nothing once the process is exiting. */
void pending_collect_unasked(void);

void pending_collect_at_exit(void);

/* Only records: in a program that has crashed, the heap is not to be trusted. */
void pending_record_finished(void);

/* Lets go of every event, finished or not. */
void pending_close(void);

/* For a forked child, in which the parent's events mean nothing. */
void pending_forget_all(void);

/* Answers CL_EVENT_REFERENCE_COUNT without the layer's own reference. */
cl_int pending_count_references(cl_event event, size_t size, void *value, size_t *size_ret);

#endif
