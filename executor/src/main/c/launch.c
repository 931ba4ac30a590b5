#include "launch.h"

#include "output.h"
#include "pending.h"
#include "queues.h"
#include "watcher.h"

void launch_begin(struct launch *launch, cl_command_queue queue, cl_event *event, struct enqueued *command,
                  const char *kernel) {
    command->output_position = output_position();
    command->sequence = queues_are_in_order() ? (uintptr_t)queue ^ ring_process << 48 : 0;
    launch->queue = queue;
    launch->id = ring_write(RECORD_ENQUEUED, command, sizeof *command, kernel);
    launch->own_event = NULL;
    launch->event = event || launch->id == RING_NOT_WRITTEN ? event : &launch->own_event;
}

static bool await_stamps(const struct launch *launch) {
    const cl_event event = *launch->event;
    if (!event || (!launch->own_event && driver->clRetainEvent(event) != CL_SUCCESS)) {
        return false;
    }
    watcher_ensure();
    if (pending_add(launch->queue, event, launch->id)) {
        return true;
    }
    driver->clReleaseEvent(event);
    return false;
}

cl_int launch_end(struct launch *launch, cl_bool blocking, cl_int result) {
    if (launch->id != RING_NOT_WRITTEN && (result != CL_SUCCESS || !await_stamps(launch))) {
        const struct ended ended = {.id = launch->id, .error = result};
        ring_write(RECORD_ENDED, &ended, sizeof ended, "");
    }
    if (blocking) {
        pending_collect(NO_FINISH);
    }
    output_note_return();
    return result;
}
