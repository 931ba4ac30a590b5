/* The calls after which the program knows that commands have finished. */
#include "pending.h"
#include "ring.h"

static cl_int CL_API_CALL finish(cl_command_queue queue) {
    const struct finish finish = {queue, ring->head};
    const cl_int result = driver->clFinish(queue);
    pending_collect(result == CL_SUCCESS ? finish : NO_FINISH);
    return result;
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events) {
    const cl_int result = driver->clWaitForEvents(count, events);
    pending_collect(NO_FINISH);
    return result;
}

static cl_int CL_API_CALL get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                                         size_t *size_ret) {
    if (name == CL_EVENT_REFERENCE_COUNT) {
        return pending_count_references(event, size, value, size_ret);
    }
    const cl_int result = driver->clGetEventInfo(event, name, size, value, size_ret);
    if (result == CL_SUCCESS && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value <= CL_COMPLETE) {
        pending_collect(NO_FINISH);
    }
    return result;
}

/* Drivers hold their locks around a callback, so this cannot ask for the stamps. */
static void CL_CALLBACK note_finished(cl_event event, cl_int status, void *id) {
    (void)event;
    if (status == CL_COMPLETE) {
        ring_write(RECORD_FINISHED, &(struct finished){(uintptr_t)id}, sizeof(struct finished), "");
    }
}

static cl_int CL_API_CALL set_event_callback(cl_event event, cl_int status,
                                             void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data) {
    const uint64_t id = status == CL_COMPLETE && event && callback ? pending_find(event) : RING_NOT_WRITTEN;
    if (id != RING_NOT_WRITTEN) {
        driver->clSetEventCallback(event, CL_COMPLETE, note_finished, (void *)(uintptr_t)id);
    }
    return driver->clSetEventCallback(event, status, callback, data);
}

void waits_intercept(cl_icd_dispatch *table) {
    table->clSetEventCallback = set_event_callback;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_event_info;
}
