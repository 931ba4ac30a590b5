#include "snapshot.h"

#include <stdlib.h>

#include "svm.h"
#include "waiting.h"

#define UNREADABLE "its memory could not be read"
#define HIDDEN_FROM_HOST (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)

static const size_t ORIGIN[3];

/* Takes the result of an enqueue, and the event that it made if it went well. */
static cl_int complete(cl_int result, const cl_event *event) {
    if (result == CL_SUCCESS) {
        result = waiting_for(*event);
        driver->clReleaseEvent(*event);
    }
    return result;
}

static const char *keep(const struct region *region, const void *bytes, struct content *content) {
    const size_t size = region->end - region->start;
    if (region->host && svm_is_pointed_to_by(bytes, size)) {
        return "its memory holds pointers into SVM";
    }
    *content = store_put(bytes, size);
    return NULL;
}

/* On a CPU, mapping copies nothing. Elsewhere it would write to the program's memory if the buffer uses that. */
static bool is_free_to_map(cl_command_queue queue, const struct region *region) {
    cl_device_id device;
    cl_device_type type;
    cl_uint mappings;
    return region->kind == REGION_BUFFER && !(region->flags & HIDDEN_FROM_HOST) &&
           !driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) &&
           !driver->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) &&
           (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU &&
           !driver->clGetMemObjectInfo(region->handle, CL_MEM_MAP_COUNT, sizeof mappings, &mappings, NULL) &&
           mappings == 0;
}

/* The program's flags stay as they are, so what the host may not read goes through a buffer of ours. */
static cl_int read_hidden(cl_command_queue queue, const struct region *region, size_t size, void *bytes) {
    cl_context context = NULL;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    cl_int status;
    const cl_mem copy = driver->clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (!copy) {
        return status;
    }
    cl_event event;
    status =
        complete(region->kind == REGION_IMAGE ? driver->clEnqueueCopyImageToBuffer(queue, region->handle, copy, ORIGIN,
                                                                                   region->extent, 0, 0, NULL, &event)
                                              : driver->clEnqueueCopyBuffer(queue, region->handle, copy, region->start,
                                                                            0, size, 0, NULL, &event),
                 &event);
    if (status == CL_COMPLETE) {
        status = complete(driver->clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, size, bytes, 0, NULL, &event), &event);
    }
    driver->clReleaseMemObject(copy);
    return status;
}

static cl_int read_into(cl_command_queue queue, const struct region *region, size_t size, void *bytes) {
    cl_event event;
    cl_int result;
    if (region->kind == REGION_SVM) {
        result = driver->clEnqueueSVMMemcpy(queue, CL_FALSE, bytes, region->handle, size, 0, NULL, &event);
    } else if (region->flags & HIDDEN_FROM_HOST) {
        return read_hidden(queue, region, size, bytes);
    } else if (region->kind == REGION_IMAGE) {
        result = driver->clEnqueueReadImage(queue, region->handle, CL_FALSE, ORIGIN, region->extent, 0, 0, bytes, 0,
                                            NULL, &event);
    } else {
        result =
            driver->clEnqueueReadBuffer(queue, region->handle, CL_FALSE, region->start, size, bytes, 0, NULL, &event);
    }
    return complete(result, &event);
}

const char *snapshot_take(cl_command_queue queue, const struct region *region, struct content *content) {
    const size_t size = region->end - region->start;
    *content = (struct content){""};
    if (!store_admit_reading(size)) {
        return NULL;
    }
    cl_event event;
    void *bytes = is_free_to_map(queue, region)
                      ? driver->clEnqueueMapBuffer(queue, region->handle, CL_FALSE, CL_MAP_READ, region->start, size, 0,
                                                   NULL, &event, NULL)
                      : NULL;
    if (bytes) {
        const char *const obstacle = waiting_for(event) == CL_COMPLETE ? keep(region, bytes, content) : UNREADABLE;
        cl_event unmapped;
        complete(driver->clEnqueueUnmapMemObject(queue, region->handle, bytes, 1, &event, &unmapped), &unmapped);
        driver->clReleaseEvent(event);
        return obstacle;
    }
    bytes = malloc(size);
    const cl_int status = bytes ? read_into(queue, region, size, bytes) : CL_OUT_OF_HOST_MEMORY;
    if (status == GAVE_UP) {
        /* The driver may still write there, so it is never freed, and that must not happen again. */
        store_stop(STOP_MEMORY);
        return UNREADABLE;
    }
    const char *const obstacle = status == CL_COMPLETE ? keep(region, bytes, content) : UNREADABLE;
    free(bytes);
    return obstacle;
}
