#include "calls.h"

#include <stdatomic.h>

#include "layer.h"

#define MAX_FAILURES 1000
#define MAX_DEVICES 64

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

static atomic_bool device_queue;

bool call_failed(struct entry *entry, const char *call, cl_device_id device, cl_int result) {
    static _Atomic int64_t failures;
    if (result == CL_SUCCESS || !store_is_capturing()) {
        return false;
    }
    if (++failures > MAX_FAILURES) {
        journal_gap("of a process's failed calls, only the first 1,000 were captured");
        return false;
    }
    *entry = journal_step("call", store_new_id(), call, device);
    entry_text(entry, "stage", "RETURNED");
    entry_number(entry, "error", result);
    return true;
}

cl_int call_note(const char *call, cl_int result, cl_int *error_ret) {
    struct entry entry;
    if (call_failed(&entry, call, NULL, result)) {
        entry_write(&entry);
    }
    call_end(0, result, error_ret);
    return result;
}

void call_end(int64_t id, cl_int result, cl_int *error_ret) {
    if (id) {
        struct entry entry = journal_end(id, "RETURNED", result);
        entry_write(&entry);
    }
    if (error_ret) {
        *error_ret = result;
    }
}

cl_device_id device_of_context(cl_context context) {
    cl_device_id devices[MAX_DEVICES] = {NULL};
    if (context) {
        driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    }
    return devices[0];
}

bool calls_made_device_queue(void) {
    return device_queue;
}

static int64_t begin_context(const char *call, cl_device_id device) {
    if (!store_is_capturing()) {
        return 0;
    }
    const int64_t id = store_new_id();
    struct entry entry = journal_step("call", id, call, device);
    entry_text(&entry, "request", "context");
    entry_write(&entry);
    return id;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback callback, void *data,
                                             cl_int *error_ret) {
    const int64_t id = begin_context("clCreateContext", count && devices ? devices[0] : NULL);
    cl_int error = CL_SUCCESS;
    const cl_context context = driver->clCreateContext(properties, count, devices, callback, data, &error);
    call_end(id, error, error_ret);
    return context;
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                                       context_callback callback, void *data, cl_int *error_ret) {
    const int64_t id = begin_context("clCreateContextFromType", NULL);
    cl_int error = CL_SUCCESS;
    const cl_context context = driver->clCreateContextFromType(properties, type, callback, data, &error);
    call_end(id, error, error_ret);
    return context;
}

static void end_queue(const char *call, cl_device_id device, cl_command_queue_properties properties, cl_int error,
                      cl_int *error_ret) {
    struct entry entry;
    if (call_failed(&entry, call, error == CL_INVALID_DEVICE ? NULL : device, error)) {
        entry_text(&entry, "request", "queue");
        entry_number(&entry, "flags", (int64_t)properties);
        entry_write(&entry);
    }
    if (error == CL_SUCCESS && (properties & CL_QUEUE_ON_DEVICE)) {
        device_queue = true;
    }
    call_end(0, error, error_ret);
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_command_queue queue = driver->clCreateCommandQueue(context, device, properties, &error);
    end_queue("clCreateCommandQueue", device, properties, error, error_ret);
    return queue;
}

static cl_command_queue CL_API_CALL create_queue_with_properties(cl_context context, cl_device_id device,
                                                                 const cl_queue_properties *list, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_command_queue queue = driver->clCreateCommandQueueWithProperties(context, device, list, &error);
    cl_command_queue_properties properties = 0;
    for (; list && *list; list += 2) {
        properties = *list == CL_QUEUE_PROPERTIES ? list[1] : properties;
    }
    end_queue("clCreateCommandQueueWithProperties", device, properties, error, error_ret);
    return queue;
}

#define LIST(...) __VA_ARGS__
#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
#define SIZES const size_t *

/* A command's parameters between its queue and its events, and their names. */
#define COMMANDS(X)                                                                                                    \
    X(clEnqueueReadBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, void *e), (a, b, c, d, e))                        \
    X(clEnqueueWriteBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, const void *e), (a, b, c, d, e))                 \
    X(clEnqueueCopyBuffer, (cl_mem a, cl_mem b, size_t c, size_t d, size_t e), (a, b, c, d, e))                        \
    X(clEnqueueFillBuffer, (cl_mem a, const void *b, size_t c, size_t d, size_t e), (a, b, c, d, e))                   \
    X(clEnqueueReadImage, (cl_mem a, cl_bool b, SIZES c, SIZES d, size_t e, size_t f, void *g), (a, b, c, d, e, f, g)) \
    X(clEnqueueWriteImage, (cl_mem a, cl_bool b, SIZES c, SIZES d, size_t e, size_t f, const void *g),                 \
      (a, b, c, d, e, f, g))                                                                                           \
    X(clEnqueueCopyImage, (cl_mem a, cl_mem b, SIZES c, SIZES d, SIZES e), (a, b, c, d, e))                            \
    X(clEnqueueUnmapMemObject, (cl_mem a, void *b), (a, b))

#define DEFINE(name, parameters, arguments)                                                                            \
    static cl_int CL_API_CALL noted_##name(cl_command_queue queue, LIST parameters, EVENTS) {                          \
        return call_note(#name, driver->name(queue, LIST arguments, count, waits, event), NULL);                       \
    }
COMMANDS(DEFINE)

static cl_int CL_API_CALL finish(cl_command_queue queue) {
    return call_note("clFinish", driver->clFinish(queue), NULL);
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events) {
    return call_note("clWaitForEvents", driver->clWaitForEvents(count, events), NULL);
}

void calls_intercept(cl_icd_dispatch *table) {
#define INSTALL(name, parameters, arguments) table->name = noted_##name;
    COMMANDS(INSTALL)
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
}
