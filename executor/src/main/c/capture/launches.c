/* Runs each launch alone, between a snapshot of its memory and another. */
#include <pthread.h>
#include <stdlib.h>

#include "../clock.h"
#include "calls.h"
#include "layer.h"
#include "snapshot.h"
#include "waiting.h"

#define MAX_DIMENSIONS 3

struct launch {
    bool is_task;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
    cl_uint wait_count;
    const cl_event *waits;
};

/* Held from a launch's first snapshot to its last, so that no other thread's kernel writes in between. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static const char *call_of(const struct launch *launch) {
    return launch->is_task ? "clEnqueueTask" : "clEnqueueNDRangeKernel";
}

static cl_int enqueue(const struct launch *launch, cl_event *event) {
    if (launch->is_task) {
        return driver->clEnqueueTask(launch->queue, launch->kernel, launch->wait_count, launch->waits, event);
    }
    return driver->clEnqueueNDRangeKernel(launch->queue, launch->kernel, launch->dimensions, launch->offset,
                                          launch->global, launch->local, launch->wait_count, launch->waits, event);
}

static struct entry describe(const struct launch *launch, int64_t id, const struct object *kernel,
                             cl_device_id device) {
    struct entry entry = journal_step("launch", id, call_of(launch), device);
    entry_number(&entry, "program", kernel->program);
    entry_text(&entry, "kernel", kernel->text);
    entry_sizes(&entry, "offset", launch->offset, launch->dimensions);
    entry_sizes(&entry, "global", launch->global, launch->dimensions);
    entry_sizes(&entry, "local", launch->local, launch->dimensions);
    return entry;
}

/* Adds a "memory" part for each region, with its content until there is an obstacle. Returns that. */
static const char *add_memory(struct entry *entry, cl_command_queue queue, const struct reach *reach,
                              const char *obstacle) {
    static const char *const KINDS[] = {[REGION_BUFFER] = "BUFFER", [REGION_IMAGE] = "IMAGE", [REGION_SVM] = "SVM"};
    for (const struct region *region = reach->regions; region < reach->regions + reach->count; region++) {
        entry_part(entry, "memory");
        entry_text(entry, "kind", KINDS[region->kind]);
        entry_number(entry, "size", (int64_t)(region->end - region->start));
        entry_number(entry, "flags", (int64_t)region->flags);
        if (!obstacle) {
            struct content content;
            obstacle = snapshot_take(queue, region, &content);
            entry_content(entry, "content", content);
        }
    }
    return obstacle;
}

static cl_int run_captured(const struct launch *launch, int64_t id, const struct reach *reach, cl_event *event_ret) {
    const int64_t start_ns = now_ns();
    cl_event event = NULL;
    const cl_int result = enqueue(launch, &event);
    /* A faulty driver may accept a launch and give no event. */
    const bool running = result == CL_SUCCESS && event;
    struct entry entry = journal_end(id, running ? "RUNNING" : "RETURNED", result);
    entry_write(&entry);
    if (!running) {
        return result;
    }
    const cl_int status = waiting_for(event);
    entry = status == GAVE_UP ? journal_end(id, "RETURNED", CL_SUCCESS) : journal_end(id, "COMPLETED", status);
    if (status == CL_COMPLETE) {
        entry_number(&entry, "ns", now_ns() - start_ns);
    }
    if (status == GAVE_UP || (status == CL_COMPLETE && add_memory(&entry, launch->queue, reach, NULL))) {
        journal_gap("the memory after some launches was not captured");
    }
    entry_write(&entry);
    if (event_ret) {
        *event_ret = event;
    } else {
        driver->clReleaseEvent(event);
    }
    return result;
}

/* Writes all that is known before the launch. Returns whether it is captured, and sets the id to 0 if nothing is. */
static bool begin(const struct launch *launch, const struct object *kernel, cl_device_id device, int64_t *id,
                  struct reach *reach) {
    struct entry entry = describe(launch, *id, kernel, device);
    *reach = reach_of(kernel, &entry);
    const char *obstacle = reach->obstacle;
    if (waiting_is_forbidden()) {
        obstacle = "it was enqueued in an event's callback";
    } else if (calls_made_device_queue()) {
        obstacle = "it may enqueue more work on the device";
    } else if (!obstacle) {
        obstacle = waiting_for_turn(launch->queue, launch->wait_count, launch->waits);
    }
    obstacle = add_memory(&entry, launch->queue, reach, obstacle);
    if (!store_is_capturing()) {
        entry_discard(&entry);
        *id = 0;
        return false;
    }
    if (obstacle) {
        entry_part(&entry, "omitted");
        entry_text(&entry, "why", obstacle);
    }
    entry_write(&entry);
    return !obstacle;
}

static cl_int capture(const struct launch *launch, cl_event *event) {
    const struct object *const kernel = objects_find(launch->kernel, OBJECT_KERNEL);
    cl_device_id device;
    if (!kernel || !launch->queue || !launch->global || launch->dimensions < 1 || launch->dimensions > MAX_DIMENSIONS ||
        driver->clGetCommandQueueInfo(launch->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL)) {
        return call_note(call_of(launch), enqueue(launch, event), NULL);
    }
    const bool takes_turn = !waiting_is_forbidden();
    if (takes_turn) {
        pthread_mutex_lock(&turn);
    }
    int64_t id = store_admit_launch() ? store_new_id() : 0;
    struct reach reach = {0};
    const bool captured = id && begin(launch, kernel, device, &id, &reach);
    cl_int result = captured ? run_captured(launch, id, &reach, event) : CL_SUCCESS;
    if (takes_turn) {
        pthread_mutex_unlock(&turn);
    }
    free(reach.regions);
    if (!captured) {
        result = enqueue(launch, event);
        call_end(id, result, NULL);
    }
    return result;
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                        const size_t *offset, const size_t *global, const size_t *local,
                                        cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return capture(&(struct launch){false, queue, kernel, dimensions, offset, global, local, wait_count, waits}, event);
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                       const cl_event *waits, cl_event *event) {
    static const size_t ONE = 1;
    return capture(&(struct launch){true, queue, kernel, 1, NULL, &ONE, &ONE, wait_count, waits}, event);
}

static cl_int CL_API_CALL enqueue_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *arguments,
                                         size_t size, cl_uint memory_count, const cl_mem *memory, const void **places,
                                         cl_uint wait_count, const cl_event *waits, cl_event *event) {
    journal_gap("native kernels were not captured");
    return driver->clEnqueueNativeKernel(queue, function, arguments, size, memory_count, memory, places, wait_count,
                                         waits, event);
}

void launches_intercept(cl_icd_dispatch *table) {
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
    table->clEnqueueNativeKernel = enqueue_native;
}
