/* Records the calls, other than builds and launches, that fail. */
#ifndef CLPULSE_CAPTURE_CALLS_H
#define CLPULSE_CAPTURE_CALLS_H

#include "journal.h"

/* Whether the result is an error for which there is room. If so, the caller adds to the entry and writes it. */
bool call_failed(struct entry *entry, const char *call, cl_device_id device, cl_int result);

/* Records an error by the call's name alone. Returns the result, and stores it where the program asked. */
cl_int call_note(const char *call, cl_int result, cl_int *error_ret);

/* Ends a call that was written down before it was made, as the driver may not return from it. Does nothing for 0. */
void call_end(int64_t id, cl_int result, cl_int *error_ret);

/* The context's first, or null. */
cl_device_id device_of_context(cl_context context);

/* Whether the process has made a queue on a device, to which any kernel may then add work. */
bool calls_made_device_queue(void);

#endif
