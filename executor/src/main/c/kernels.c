/* The calls that enqueue a kernel. */
#include "kernels.h"

#include <stdlib.h>

#include "launch.h"
#include "programs.h"

char *kernel_name(cl_kernel kernel, char *room, size_t room_size) {
    size_t size = 0;
    /* Asking with too small a buffer would be an error, which some drivers report to the program's callback. */
    if (kernel && driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) == CL_SUCCESS && size > 0) {
        char *const name = size <= room_size ? room : malloc(size);
        if (name && driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL) == CL_SUCCESS) {
            return name;
        }
        if (name != room) {
            free(name);
        }
    }
    *room = '\0';
    return room;
}

struct enqueued kernel_range(cl_uint dimensions, const size_t *global, const size_t *local) {
    struct enqueued command = {.command = CL_COMMAND_NDRANGE_KERNEL};
    command.dimensions = global && dimensions <= 3 ? dimensions : 0;
    for (cl_uint i = 0; i < command.dimensions; i++) {
        command.global_size[i] = global[i];
        command.local_size[i] = local ? local[i] : 0;
    }
    return command;
}

static void begin(struct launch *launch, cl_command_queue queue, cl_event *event, struct enqueued *command,
                  cl_kernel kernel) {
    char room[256];
    char *const name = kernel_name(kernel, room, sizeof room);
    command->program = *name ? programs_number_behind(kernel) : 0;
    launch_begin(launch, queue, event, command, name);
    if (name != room) {
        free(name);
    }
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                        const size_t *offset, const size_t *global, const size_t *local, cl_uint waits,
                                        const cl_event *wait_list, cl_event *event) {
    struct enqueued command = kernel_range(dimensions, global, local);
    struct launch launch;
    begin(&launch, queue, event, &command, kernel);
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list,
                                                     launch.event));
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                                       const cl_event *wait_list, cl_event *event) {
    struct enqueued command = {.command = CL_COMMAND_TASK, .dimensions = 1, .global_size = {1}, .local_size = {1}};
    struct launch launch;
    begin(&launch, queue, event, &command, kernel);
    return launch_end(&launch, CL_FALSE, driver->clEnqueueTask(queue, kernel, waits, wait_list, launch.event));
}

void kernels_intercept(cl_icd_dispatch *table) {
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
}
