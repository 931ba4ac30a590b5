/*
 * Waits that the program did not ask for. Only the program can end a user event, or let a callback return that waits
 * for one of its locks, and it does neither while we hold it up. So a wait gives up when one of those lasts.
 */
#ifndef CLPULSE_CAPTURE_WAITING_H
#define CLPULSE_CAPTURE_WAITING_H

#include "../entry.h"

#define GAVE_UP CL_RUNNING

/* Whether this thread is in an event's callback, where nothing may wait. */
bool waiting_is_forbidden(void);

/* Waits for all that a launch could depend on. Returns null, or why the launch cannot be captured. */
const char *waiting_for_turn(cl_command_queue queue, cl_uint count, const cl_event *events);

/* Returns CL_COMPLETE, an error or GAVE_UP. */
cl_int waiting_for(cl_event event);

#endif
