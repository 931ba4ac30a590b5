/* The start and the end of the trace layer. */
#include "layer.h"

#include <stdlib.h>

#include "callers.h"
#include "calls.h"
#include "device.h"
#include "extensions.h"
#include "fatal.h"
#include "output.h"
#include "pending.h"
#include "ring.h"
#include "streams.h"
#include "watcher.h"

bool layer_open(cl_icd_dispatch *table) {
    const char *path = getenv("CLPULSE_TRACE_RING");
    const char *output = getenv("CLPULSE_TRACE_OUTPUT");
    if (!path || !output || !callers_open() || !ring_open(path)) {
        return false;
    }
    output_open(output);
    if (output_is_direct()) {
        streams_buffer_lines();
    }
    fatal_watch_signals();
    cl_icd_dispatch *const wrappers = calls_guard(table);
    builds_intercept(wrappers);
    extensions_intercept(wrappers);
    kernels_intercept(wrappers);
    programs_intercept(wrappers);
    queues_intercept(wrappers);
    transfers_intercept(wrappers);
    waits_intercept(wrappers);
    return true;
}

void layer_detach(void) {
    pending_close();
    watcher_forget_driver();
    device_forget_all();
    extensions_forget_all();
}
