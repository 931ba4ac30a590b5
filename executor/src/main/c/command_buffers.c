/*
 * cl_khr_command_buffer. It is provisional, and headers know one version of it or none, so its types are spelt out
 * here. Every version agrees on the calls that are wrapped, except as `update` says. The calls that record a transfer
 * changed.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "extensions.h"
#include "kernels.h"
#include "launch.h"
#include "programs.h"

#define COMMAND_BUFFER 0x12A8
#define MUTABLE_DISPATCH "cl_khr_command_buffer_mutable_dispatch"
#define FIRST_VERSION_WITH_ARRAYS CL_MAKE_VERSION(0, 9, 2)
#define DISPATCH_CONFIG 0
#define BUCKETS 251

enum { CREATE, RETAIN, RELEASE, RECORD_RANGE, UPDATE, REMAP, ENQUEUE };

/* The driver's own function, which has the type of its wrapper. */
#define ORIGINAL(function, wrapper, device)                                                                            \
    ((__typeof__(&wrapper))extension_original(&command_buffer_extensions[function], device))

/* cl_mutable_dispatch_config_khr */
struct dispatch_config {
    void *command;
    cl_uint counts[3];
    cl_uint dimensions;
    const void *lists[3];
    const size_t *offset;
    const size_t *global;
    const size_t *local;
};

struct recorded {
    struct recorded *next;
    void *mutable_handle;
    struct enqueued range;
    char name[];
};

struct buffer {
    struct buffer *next;
    void *handle;
    cl_command_queue queue;
    cl_device_id device;
    unsigned references;
    struct recorded *first;
    struct recorded **end;
};

/* Never held across a call to the driver. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct buffer *buckets[BUCKETS];

static struct buffer **link_to(void *handle) {
    struct buffer **link = &buckets[(uintptr_t)handle % BUCKETS];
    while (*link && (*link)->handle != handle) {
        link = &(*link)->next;
    }
    return link;
}

static void forget(struct buffer **link) {
    struct buffer *const buffer = *link;
    *link = buffer->next;
    for (struct recorded *kernel = buffer->first, *next; kernel; kernel = next) {
        next = kernel->next;
        free(kernel);
    }
    free(buffer);
}

static struct buffer *remember(void *handle, cl_command_queue queue, cl_device_id device) {
    if (*link_to(handle)) {
        forget(link_to(handle));
    }
    struct buffer *const buffer = malloc(sizeof *buffer);
    if (buffer) {
        *buffer =
            (struct buffer){.handle = handle, .queue = queue, .device = device, .references = 1, .end = &buffer->first};
        *link_to(handle) = buffer;
    }
    return buffer;
}

static void append(struct buffer *buffer, void *mutable_handle, struct enqueued range, const char *name) {
    struct recorded *const kernel = buffer ? malloc(sizeof *kernel + strlen(name) + 1) : NULL;
    if (kernel) {
        *kernel = (struct recorded){.mutable_handle = mutable_handle, .range = range};
        strcpy(kernel->name, name);
        *buffer->end = kernel;
        buffer->end = &kernel->next;
    }
}

/* A copy, of which only the queue and device are of use. They are null for an unknown handle. */
static struct buffer look_up(void *handle) {
    pthread_mutex_lock(&mutex);
    const struct buffer *const found = *link_to(handle);
    const struct buffer copy = found ? *found : (struct buffer){0};
    pthread_mutex_unlock(&mutex);
    return copy;
}

static cl_device_id device_of(cl_uint count, const cl_command_queue *queues) {
    cl_device_id device = NULL;
    if (count > 0 && queues && queues[0]) {
        driver->clGetCommandQueueInfo(queues[0], CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    }
    return device;
}

static void *CL_API_CALL create(cl_uint count, const cl_command_queue *queues, const void *properties,
                                cl_int *error_ret) {
    const cl_device_id device = device_of(count, queues);
    void *const handle = ORIGINAL(CREATE, create, device)(count, queues, properties, error_ret);
    if (handle && device) {
        pthread_mutex_lock(&mutex);
        remember(handle, queues[0], device);
        pthread_mutex_unlock(&mutex);
    }
    return handle;
}

static void count_references(void *handle, int change) {
    pthread_mutex_lock(&mutex);
    struct buffer **const link = link_to(handle);
    if (*link && ((*link)->references += change) == 0) {
        forget(link);
    }
    pthread_mutex_unlock(&mutex);
}

static cl_int CL_API_CALL retain(void *handle) {
    count_references(handle, 1);
    return ORIGINAL(RETAIN, retain, look_up(handle).device)(handle);
}

static cl_int CL_API_CALL release(void *handle) {
    const cl_device_id device = look_up(handle).device;
    /* First, because the driver may give the handle to another thread at once. */
    count_references(handle, -1);
    return ORIGINAL(RELEASE, release, device)(handle);
}

static cl_int CL_API_CALL record_range(void *handle, cl_command_queue queue, const void *properties, cl_kernel kernel,
                                       cl_uint dimensions, const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint waits, const cl_uint *wait_list, cl_uint *point,
                                       void **mutable_handle) {
    const cl_int result = ORIGINAL(RECORD_RANGE, record_range, look_up(handle).device)(
        handle, queue, properties, kernel, dimensions, offset, global, local, waits, wait_list, point, mutable_handle);
    if (result == CL_SUCCESS) {
        char room[256];
        char *const name = kernel_name(kernel, room, sizeof room);
        struct enqueued range = kernel_range(dimensions, global, local);
        range.program = *name ? programs_number_behind(kernel) : 0;
        pthread_mutex_lock(&mutex);
        append(*link_to(handle), mutable_handle ? *mutable_handle : NULL, range, name);
        pthread_mutex_unlock(&mutex);
        if (name != room) {
            free(name);
        }
    }
    return result;
}

static void resize(struct recorded *kernel, cl_uint count, const cl_uint *types, const void **configs) {
    for (cl_uint i = 0; i < count; i++) {
        const struct dispatch_config *const config = configs[i];
        if (types[i] != DISPATCH_CONFIG || config->command != kernel->mutable_handle) {
            continue;
        }
        for (cl_uint axis = 0; axis < kernel->range.dimensions; axis++) {
            if (config->global) {
                kernel->range.global_size[axis] = config->global[axis];
            }
            if (config->local) {
                kernel->range.local_size[axis] = config->local[axis];
            }
        }
    }
}

/* Early versions pass one pointer in place of the last three arguments. Their sizes become unknown. */
static cl_int CL_API_CALL update(void *handle, uintptr_t count, const cl_uint *types, const void **configs) {
    const cl_device_id device = look_up(handle).device;
    const cl_int result = ORIGINAL(UPDATE, update, device)(handle, count, types, configs);
    if (result != CL_SUCCESS || !device) {
        return result;
    }
    const bool readable = device_extension_version(device, MUTABLE_DISPATCH) >= FIRST_VERSION_WITH_ARRAYS;
    pthread_mutex_lock(&mutex);
    const struct buffer *const buffer = *link_to(handle);
    for (struct recorded *kernel = buffer ? buffer->first : NULL; kernel; kernel = kernel->next) {
        if (kernel->mutable_handle && readable) {
            resize(kernel, (cl_uint)count, types, configs);
        } else if (kernel->mutable_handle) {
            kernel->range.dimensions = 0;
        }
    }
    pthread_mutex_unlock(&mutex);
    return result;
}

static void *CL_API_CALL remap(void *handle, cl_bool automatic, cl_uint count, const cl_command_queue *queues,
                               cl_uint handle_count, void *const *handles, void **handles_ret, cl_int *error_ret) {
    void *const remapped = ORIGINAL(REMAP, remap, look_up(handle).device)(
        handle, automatic, count, queues, handle_count, handles, handles_ret, error_ret);
    const cl_device_id device = remapped ? device_of(count, queues) : NULL;
    if (!device) {
        return remapped;
    }
    pthread_mutex_lock(&mutex);
    struct buffer *const copy = remember(remapped, queues[0], device);
    const struct buffer *const buffer = *link_to(handle);
    for (const struct recorded *kernel = buffer ? buffer->first : NULL; kernel; kernel = kernel->next) {
        void *mutable_handle = NULL;
        for (cl_uint i = 0; i < handle_count; i++) {
            mutable_handle = handles[i] == kernel->mutable_handle ? handles_ret[i] : mutable_handle;
        }
        append(copy, mutable_handle, kernel->range, kernel->name);
    }
    pthread_mutex_unlock(&mutex);
    return remapped;
}

static void write_kernels(void *handle, const struct enqueued *whole, uint64_t id) {
    pthread_mutex_lock(&mutex);
    const struct buffer *const buffer = *link_to(handle);
    for (const struct recorded *kernel = buffer ? buffer->first : NULL; kernel; kernel = kernel->next) {
        struct enqueued part = kernel->range;
        part.output_position = whole->output_position;
        part.whole_id = id;
        ring_write(RECORD_PART, &part, sizeof part, kernel->name);
    }
    pthread_mutex_unlock(&mutex);
}

static cl_int CL_API_CALL enqueue(cl_uint count, cl_command_queue *queues, void *handle, cl_uint waits,
                                  const cl_event *wait_list, cl_event *event) {
    const struct buffer buffer = look_up(handle);
    struct enqueued whole = {.command = COMMAND_BUFFER};
    struct launch launch;
    launch_begin(&launch, count > 0 && queues ? queues[0] : buffer.queue, event, &whole, "");
    if (launch.id != RING_NOT_WRITTEN) {
        write_kernels(handle, &whole, launch.id);
    }
    return launch_end(&launch, CL_FALSE,
                      ORIGINAL(ENQUEUE, enqueue, buffer.device)(count, queues, handle, waits, wait_list, launch.event));
}

struct extension command_buffer_extensions[] = {
    [CREATE] = {.name = "clCreateCommandBufferKHR", .wrapper = create},
    [RETAIN] = {.name = "clRetainCommandBufferKHR", .wrapper = retain},
    [RELEASE] = {.name = "clReleaseCommandBufferKHR", .wrapper = release},
    [RECORD_RANGE] = {.name = "clCommandNDRangeKernelKHR", .wrapper = record_range},
    [UPDATE] = {.name = "clUpdateMutableCommandsKHR", .wrapper = update},
    [REMAP] = {.name = "clRemapCommandBufferKHR", .wrapper = remap},
    [ENQUEUE] = {.name = "clEnqueueCommandBufferKHR", .wrapper = enqueue},
    {0},
};
