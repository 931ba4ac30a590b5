/* Turns profiling on for every queue, and hides that from a program that did not ask for it. */
#include "queues.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "device.h"
#include "extensions.h"
#include "fatal.h"
#include "pending.h"

#define MAX_QUEUES 4096
#define MAX_PROPERTIES 17

/* A queue as the program asked for it. */
struct request {
    cl_command_queue queue;
    bool profiling_added;
    /* The length of the list, with its closing zero; zero when the program gave none. */
    size_t count;
    cl_queue_properties list[MAX_PROPERTIES];
};

/* The latest queues, released or not: an event can outlive its queue. */
static struct request requests[MAX_QUEUES];
static size_t created;
static _Atomic bool any_added;
static _Atomic bool any_out_of_order;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

bool queues_are_in_order(void) {
    return !any_out_of_order;
}

static struct request *find(cl_command_queue queue) {
    for (size_t i = 0; i < created && i < MAX_QUEUES; i++) {
        if (requests[i].queue == queue) {
            return &requests[i];
        }
    }
    return NULL;
}

static cl_command_queue remember(const struct request *request, cl_device_id device) {
    if (request->queue) {
        cl_command_queue_properties flags = 0;
        driver->clGetCommandQueueInfo(request->queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
        if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            any_out_of_order = true;
        }
        pthread_mutex_lock(&mutex);
        /* A driver reuses the handles of released queues. */
        struct request *place = find(request->queue);
        *(place ? place : &requests[created++ % MAX_QUEUES]) = *request;
        any_added = any_added || request->profiling_added;
        pthread_mutex_unlock(&mutex);
        device_announce(device);
        fatal_retake_signals();
    }
    return request->queue;
}

static bool was_altered(cl_command_queue queue, struct request *request) {
    pthread_mutex_lock(&mutex);
    const struct request *found = find(queue);
    const bool altered = found && found->profiling_added;
    if (altered) {
        *request = *found;
    }
    pthread_mutex_unlock(&mutex);
    return altered;
}

static cl_command_queue CL_API_CALL create(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                           cl_int *error_ret) {
    struct request request = {0};
    if (!(flags & CL_QUEUE_PROFILING_ENABLE)) {
        request.queue = driver->clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error_ret);
        request.profiling_added = request.queue != NULL;
    }
    if (!request.queue) {
        request.queue = driver->clCreateCommandQueue(context, device, flags, error_ret);
    }
    return remember(&request, device);
}

/* Copies the list into the request, and into `profiled` with profiling on. False when it must be left as it is. */
static bool add_profiling(const cl_queue_properties *list, struct request *request, cl_queue_properties *profiled) {
    cl_queue_properties *flags = NULL;
    size_t count = 0;
    for (; list && list[count]; count += 2) {
        if (count + 2 >= MAX_PROPERTIES) {
            return false;
        }
        request->list[count] = profiled[count] = list[count];
        request->list[count + 1] = profiled[count + 1] = list[count + 1];
        if (list[count] == CL_QUEUE_PROPERTIES) {
            flags = &profiled[count + 1];
        }
    }
    request->count = list ? count + 1 : 0;
    if (!flags) {
        profiled[count] = CL_QUEUE_PROPERTIES;
        flags = &profiled[count + 1];
    }
    if (*flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) {
        return false;
    }
    *flags |= CL_QUEUE_PROFILING_ENABLE;
    return true;
}

typedef cl_command_queue(CL_API_CALL *queue_creator)(cl_context, cl_device_id, const cl_queue_properties *, cl_int *);

static cl_command_queue create_by(queue_creator creator, cl_context context, cl_device_id device,
                                  const cl_queue_properties *list, cl_int *error_ret) {
    struct request request = {0};
    cl_queue_properties profiled[MAX_PROPERTIES + 2] = {0};
    if (add_profiling(list, &request, profiled)) {
        request.queue = creator(context, device, profiled, error_ret);
        request.profiling_added = request.queue != NULL;
    }
    if (!request.queue) {
        request.queue = creator(context, device, list, error_ret);
    }
    return remember(&request, device);
}

static cl_command_queue CL_API_CALL create_with_properties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *list, cl_int *error_ret) {
    return create_by(driver->clCreateCommandQueueWithProperties, context, device, list, error_ret);
}

static cl_command_queue CL_API_CALL create_by_extension(cl_context context, cl_device_id device,
                                                        const cl_queue_properties *list, cl_int *error_ret) {
    return create_by((queue_creator)extension_original(queue_extensions, device), context, device, list, error_ret);
}

struct extension queue_extensions[] = {
    {.name = "clCreateCommandQueueWithPropertiesKHR", .wrapper = create_by_extension},
    {0},
};

static cl_int get_requested_list(const struct request *request, size_t size, void *value, size_t *size_ret) {
    /* A driver that does not know the query refuses it here. */
    size_t ignored;
    const cl_int result = driver->clGetCommandQueueInfo(request->queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &ignored);
    const size_t needed = request->count * sizeof *request->list;
    if (result != CL_SUCCESS) {
        return result;
    }
    if (value && size < needed) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        memcpy(value, request->list, needed);
    }
    if (size_ret) {
        *size_ret = needed;
    }
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                                   size_t *size_ret) {
    struct request request;
    if (name == CL_QUEUE_PROPERTIES_ARRAY && was_altered(queue, &request)) {
        return get_requested_list(&request, size, value, size_ret);
    }
    const cl_int result = driver->clGetCommandQueueInfo(queue, name, size, value, size_ret);
    if (result == CL_SUCCESS && value && name == CL_QUEUE_PROPERTIES && was_altered(queue, &request)) {
        *(cl_command_queue_properties *)value &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    }
    return result;
}

static cl_int CL_API_CALL get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                             size_t *size_ret) {
    cl_command_queue queue;
    struct request request;
    if (any_added && event &&
        driver->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) == CL_SUCCESS &&
        was_altered(queue, &request)) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    const cl_int result = driver->clGetEventProfilingInfo(event, name, size, value, size_ret);
    /* A program may poll for this stamp. */
    if (result == CL_SUCCESS && name == CL_PROFILING_COMMAND_END) {
        pending_collect(NO_FINISH);
    }
    return result;
}

void queues_intercept(cl_icd_dispatch *table) {
    table->clCreateCommandQueue = create;
    table->clCreateCommandQueueWithProperties = create_with_properties;
    table->clGetCommandQueueInfo = get_info;
    table->clGetEventProfilingInfo = get_profiling_info;
}
