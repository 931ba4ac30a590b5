/* The calls that enqueue a transfer. */
#include "launch.h"

static size_t volume(const size_t *region) {
    return region ? region[0] * region[1] * region[2] : 0;
}

static size_t image_bytes(cl_mem image, const size_t *region) {
    size_t pixel_bytes = 0;
    if (image) {
        driver->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, NULL);
    }
    return pixel_bytes * volume(region);
}

static void begin(struct launch *launch, cl_command_queue queue, cl_event *event, cl_command_type type, size_t bytes) {
    launch_begin(launch, queue, event, &(struct enqueued){.command = type, .size_bytes = bytes}, "");
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                      size_t size, void *host, cl_uint waits, const cl_event *wait_list,
                                      cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_READ_BUFFER, size);
    return launch_end(
        &launch, blocking,
        driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t size, const void *host, cl_uint waits, const cl_event *wait_list,
                                       cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_WRITE_BUFFER, size);
    return launch_end(
        &launch, blocking,
        driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t size, cl_uint waits, const cl_event *wait_list,
                                      cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_COPY_BUFFER, size);
    return launch_end(
        &launch, CL_FALSE,
        driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                      size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                                      cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_FILL_BUFFER, size);
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, waits, wait_list,
                                                  launch.event));
}

static cl_int CL_API_CALL read_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                           const size_t *origin, const size_t *host_origin, const size_t *region,
                                           size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                           size_t host_slice_pitch, void *host, cl_uint waits,
                                           const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_READ_BUFFER_RECT, volume(region));
    return launch_end(&launch, blocking,
                      driver->clEnqueueReadBufferRect(queue, buffer, blocking, origin, host_origin, region, row_pitch,
                                                      slice_pitch, host_row_pitch, host_slice_pitch, host, waits,
                                                      wait_list, launch.event));
}

static cl_int CL_API_CALL write_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                            const size_t *origin, const size_t *host_origin, const size_t *region,
                                            size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                            size_t host_slice_pitch, const void *host, cl_uint waits,
                                            const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_WRITE_BUFFER_RECT, volume(region));
    return launch_end(&launch, blocking,
                      driver->clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin, region, row_pitch,
                                                       slice_pitch, host_row_pitch, host_slice_pitch, host, waits,
                                                       wait_list, launch.event));
}

static cl_int CL_API_CALL copy_buffer_rect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                                           const size_t *to_origin, const size_t *region, size_t from_row_pitch,
                                           size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch,
                                           cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_COPY_BUFFER_RECT, volume(region));
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row_pitch,
                                                      from_slice_pitch, to_row_pitch, to_slice_pitch, waits, wait_list,
                                                      launch.event));
}

static cl_int CL_API_CALL read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                     const size_t *region, size_t row_pitch, size_t slice_pitch, void *host,
                                     cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_READ_IMAGE, image_bytes(image, region));
    return launch_end(&launch, blocking,
                      driver->clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch, slice_pitch, host,
                                                 waits, wait_list, launch.event));
}

static cl_int CL_API_CALL write_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                      const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host,
                                      cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_WRITE_IMAGE, image_bytes(image, region));
    return launch_end(&launch, blocking,
                      driver->clEnqueueWriteImage(queue, image, blocking, origin, region, row_pitch, slice_pitch, host,
                                                  waits, wait_list, launch.event));
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                                     const size_t *to_origin, const size_t *region, cl_uint waits,
                                     const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_COPY_IMAGE, image_bytes(from, region));
    return launch_end(
        &launch, CL_FALSE,
        driver->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL fill_image(cl_command_queue queue, cl_mem image, const void *colour, const size_t origin[3],
                                     const size_t region[3], cl_uint waits, const cl_event *wait_list,
                                     cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_FILL_IMAGE, image_bytes(image, region));
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueFillImage(queue, image, colour, origin, region, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                               const size_t *origin, const size_t *region, size_t offset, cl_uint waits,
                                               const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image_bytes(image, region));
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, waits, wait_list,
                                                         launch.event));
}

static cl_int CL_API_CALL copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                               const size_t *origin, const size_t *region, cl_uint waits,
                                               const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image_bytes(image, region));
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, waits, wait_list,
                                                         launch.event));
}

static cl_int CL_API_CALL unmap_mem_object(cl_command_queue queue, cl_mem memory, void *mapped, cl_uint waits,
                                           const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_UNMAP_MEM_OBJECT, 0);
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueUnmapMemObject(queue, memory, mapped, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL migrate_mem_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                              cl_mem_migration_flags flags, cl_uint waits, const cl_event *wait_list,
                                              cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_MIGRATE_MEM_OBJECTS, 0);
    return launch_end(&launch, CL_FALSE,
                      driver->clEnqueueMigrateMemObjects(queue, count, objects, flags, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL svm_memcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                                     cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_SVM_MEMCPY, size);
    return launch_end(&launch, blocking,
                      driver->clEnqueueSVMMemcpy(queue, blocking, to, from, size, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL svm_memfill(cl_command_queue queue, void *memory, const void *pattern, size_t pattern_size,
                                      size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_SVM_MEMFILL, size);
    return launch_end(
        &launch, CL_FALSE,
        driver->clEnqueueSVMMemFill(queue, memory, pattern, pattern_size, size, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *memory,
                                  size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_SVM_MAP, size);
    return launch_end(&launch, blocking,
                      driver->clEnqueueSVMMap(queue, blocking, flags, memory, size, waits, wait_list, launch.event));
}

static cl_int CL_API_CALL svm_unmap(cl_command_queue queue, void *memory, cl_uint waits, const cl_event *wait_list,
                                    cl_event *event) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_SVM_UNMAP, 0);
    return launch_end(&launch, CL_FALSE, driver->clEnqueueSVMUnmap(queue, memory, waits, wait_list, launch.event));
}

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                    size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                                    cl_event *event, cl_int *error_ret) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_MAP_BUFFER, size);
    cl_int own_error = CL_SUCCESS;
    cl_int *error = error_ret ? error_ret : &own_error;
    void *mapped =
        driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits, wait_list, launch.event, error);
    launch_end(&launch, blocking, *error);
    return mapped;
}

static void *CL_API_CALL map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                   const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                                   cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *error_ret) {
    struct launch launch;
    begin(&launch, queue, event, CL_COMMAND_MAP_IMAGE, image_bytes(image, region));
    cl_int own_error = CL_SUCCESS;
    cl_int *error = error_ret ? error_ret : &own_error;
    void *mapped = driver->clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch, slice_pitch,
                                             waits, wait_list, launch.event, error);
    launch_end(&launch, blocking, *error);
    return mapped;
}

void transfers_intercept(cl_icd_dispatch *table) {
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueReadBufferRect = read_buffer_rect;
    table->clEnqueueWriteBufferRect = write_buffer_rect;
    table->clEnqueueCopyBufferRect = copy_buffer_rect;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueCopyImageToBuffer = copy_image_to_buffer;
    table->clEnqueueCopyBufferToImage = copy_buffer_to_image;
    table->clEnqueueUnmapMemObject = unmap_mem_object;
    table->clEnqueueMigrateMemObjects = migrate_mem_objects;
    table->clEnqueueSVMMemcpy = svm_memcpy;
    table->clEnqueueSVMMemFill = svm_memfill;
    table->clEnqueueSVMMap = svm_map;
    table->clEnqueueSVMUnmap = svm_unmap;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
}
