#include "waiting.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "../clock.h"
#include "../portable.h"
#include "layer.h"

OLDEST_VERSION(pthread_key_create);
OLDEST_VERSION(pthread_getspecific);
OLDEST_VERSION(pthread_setspecific);

#define PATIENCE_NS (3 * SECOND_NS)
#define LEAST_PATIENCE_NS (2 * MILLISECOND_NS)

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

struct callback {
    event_callback function;
    void *data;
};

static atomic_int open_user_events;
static atomic_int pending_callbacks;
static atomic_int running_callbacks;
static pthread_key_t in_callback;

/* Each halves when it runs out, as a program that held up one launch will hold up more. */
static _Atomic int64_t turn_patience_ns = 200 * MILLISECOND_NS;
static _Atomic int64_t callback_patience_ns = PATIENCE_NS;
static _Atomic int64_t command_patience_ns = PATIENCE_NS;

bool waiting_is_forbidden(void) {
    return pthread_getspecific(in_callback);
}

static cl_int status_of(cl_event event) {
    cl_int status;
    const cl_int error = driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return error ? error : status;
}

static bool runs_out(_Atomic int64_t *patience_ns, int64_t waited_ns) {
    const int64_t limit_ns = *patience_ns;
    if (waited_ns > limit_ns && limit_ns > LEAST_PATIENCE_NS) {
        *patience_ns = limit_ns / 2;
    }
    return waited_ns > limit_ns;
}

static cl_int await(cl_event event, _Atomic int64_t *user_patience_ns) {
    cl_int status = status_of(event);
    cl_command_queue queue = NULL;
    if (status > CL_COMPLETE && !driver->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL)) {
        if (!queue) {
            return GAVE_UP;
        }
        driver->clFlush(queue);
    }
    const int64_t start_ns = now_ns();
    for (; status > CL_COMPLETE; status = status_of(event)) {
        const int64_t waited_ns = now_ns() - start_ns;
        if ((open_user_events > 0 && runs_out(user_patience_ns, waited_ns)) ||
            (running_callbacks > 0 && runs_out(&callback_patience_ns, waited_ns))) {
            return GAVE_UP;
        }
        /* A driver may learn of a failed kernel only in a blocking call. */
        if (open_user_events <= 0 && running_callbacks == 0 && (pending_callbacks == 0 || waited_ns > SECOND_NS)) {
            const cl_int error = driver->clWaitForEvents(1, &event);
            status = status_of(event);
            return status < CL_COMPLETE ? status : error;
        }
        sleep_ns(waited_ns < 8 * MILLISECOND_NS ? waited_ns / 8 + 1 : MILLISECOND_NS);
    }
    return status;
}

cl_int waiting_for(cl_event event) {
    return await(event, &command_patience_ns);
}

const char *waiting_for_turn(cl_command_queue queue, cl_uint count, const cl_event *events) {
    cl_int status = CL_COMPLETE;
    for (cl_uint i = 0; events && i < count && status == CL_COMPLETE; i++) {
        status = events[i] ? await(events[i], &turn_patience_ns) : CL_INVALID_EVENT;
    }
    cl_event marker;
    if (status == CL_COMPLETE && (status = driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker)) == 0) {
        status = await(marker, &turn_patience_ns);
        driver->clReleaseEvent(marker);
    }
    if (status == GAVE_UP) {
        return open_user_events > 0 ? "it waits on a user event" : "it waits on an event's callback";
    }
    return status == CL_COMPLETE ? NULL : "a command before it failed";
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *error_ret) {
    const cl_event event = driver->clCreateUserEvent(context, error_ret);
    open_user_events += event != NULL;
    return event;
}

static cl_int CL_API_CALL end_user_event(cl_event event, cl_int status) {
    const cl_int result = driver->clSetUserEventStatus(event, status);
    open_user_events -= result == CL_SUCCESS;
    return result;
}

static void CL_CALLBACK run_callback(cl_event event, cl_int status, void *data) {
    const struct callback callback = *(struct callback *)data;
    free(data);
    void *const outer = pthread_getspecific(in_callback);
    pthread_setspecific(in_callback, &in_callback);
    running_callbacks++;
    callback.function(event, status, callback.data);
    running_callbacks--;
    pending_callbacks--;
    pthread_setspecific(in_callback, outer);
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int status, event_callback function, void *data) {
    struct callback *const callback = function ? malloc(sizeof *callback) : NULL;
    if (!callback) {
        return driver->clSetEventCallback(event, status, function, data);
    }
    *callback = (struct callback){function, data};
    pending_callbacks++;
    const cl_int result = driver->clSetEventCallback(event, status, run_callback, callback);
    if (result != CL_SUCCESS) {
        pending_callbacks--;
        free(callback);
    }
    return result;
}

void waiting_intercept(cl_icd_dispatch *table) {
    pthread_key_create(&in_callback, NULL);
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = end_user_event;
    table->clSetEventCallback = set_callback;
}
