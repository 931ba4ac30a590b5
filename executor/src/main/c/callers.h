/* The threads that call OpenCL. Each has a place in the shared file, so that its call outlives even kill -9. */
#ifndef CLPULSE_CALLERS_H
#define CLPULSE_CALLERS_H

#include "ring.h"

bool callers_open(void);

/* Never null: threads that find no room share a place that nobody reads. */
struct caller *callers_own(void);

/* A thread of this process that is in a call, or null. The given thread is preferred. Safe in a signal handler. */
const struct caller *callers_find_busy(int32_t preferred_thread);

/* For a process that has said where it died. Safe in a signal handler. */
void callers_forget_calls(void);

#endif
