/* The start and the end of the trace layer. */
#include "layer.h"

#include <stdlib.h>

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
    if (!path || !output || !ring_open(path)) {
        return false;
    }
    output_open(output);
    if (output_is_direct()) {
        streams_buffer_lines();
    }
    fatal_watch_signals();
    builds_intercept(table);
    extensions_intercept(table);
    kernels_intercept(table);
    queues_intercept(table);
    transfers_intercept(table);
    waits_intercept(table);
    return true;
}

void layer_detach(void) {
    pending_close();
    watcher_forget_driver();
    device_forget_all();
    extensions_forget_all();
}
