/* Follows which handles are memory objects and samplers, as an argument's bytes do not say. */
#include "calls.h"
#include "layer.h"
#include "objects.h"

static cl_mem add(const char *call, cl_mem handle, const char *obstacle, cl_int error, cl_int *error_ret) {
    struct object *const memory = objects_add(handle, OBJECT_MEMORY);
    if (memory) {
        memory->obstacle = obstacle;
    }
    call_note(call, error, error_ret);
    return handle;
}

static cl_mem add_buffer(const char *call, cl_mem buffer, cl_context context, cl_mem_flags flags, size_t size,
                         const void *host, cl_int error, cl_int *error_ret) {
    objects_add(buffer, OBJECT_MEMORY);
    struct entry entry;
    if (call_failed(&entry, call, error && error != CL_INVALID_CONTEXT ? device_of_context(context) : NULL, error)) {
        entry_text(&entry, "request", "buffer");
        entry_number(&entry, "flags", (int64_t)flags);
        entry_number(&entry, "size", (int64_t)size);
        entry_number(&entry, "host", host != NULL);
        entry_write(&entry);
    }
    call_end(0, error, error_ret);
    return buffer;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                        cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem buffer = driver->clCreateBuffer(context, flags, size, host, &error);
    return add_buffer("clCreateBuffer", buffer, context, flags, size, host, error, error_ret);
}

static cl_mem CL_API_CALL create_buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                                        cl_mem_flags flags, size_t size, void *host,
                                                        cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem buffer = driver->clCreateBufferWithProperties(context, properties, flags, size, host, &error);
    return add_buffer("clCreateBufferWithProperties", buffer, context, flags, size, host, error, error_ret);
}

static cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                            const void *region, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem buffer = driver->clCreateSubBuffer(parent, flags, type, region, &error);
    return add("clCreateSubBuffer", buffer, NULL, error, error_ret);
}

static const char *obstacle_of(cl_mem image, const cl_image_desc *shape) {
    return image && (shape->num_mip_levels > 1 || shape->num_samples > 0) ? "it uses mipmaps or multiple samples"
                                                                          : NULL;
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                       const cl_image_desc *shape, void *host, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem image = driver->clCreateImage(context, flags, format, shape, host, &error);
    return add("clCreateImage", image, obstacle_of(image, shape), error, error_ret);
}

static cl_mem CL_API_CALL create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                                       cl_mem_flags flags, const cl_image_format *format,
                                                       const cl_image_desc *shape, void *host, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem image = driver->clCreateImageWithProperties(context, properties, flags, format, shape, host, &error);
    return add("clCreateImageWithProperties", image, obstacle_of(image, shape), error, error_ret);
}

static cl_mem CL_API_CALL create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                          size_t width, size_t height, size_t pitch, void *host, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem image = driver->clCreateImage2D(context, flags, format, width, height, pitch, host, &error);
    return add("clCreateImage2D", image, NULL, error, error_ret);
}

static cl_mem CL_API_CALL create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                          size_t width, size_t height, size_t depth, size_t row_pitch,
                                          size_t slice_pitch, void *host, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem image =
        driver->clCreateImage3D(context, flags, format, width, height, depth, row_pitch, slice_pitch, host, &error);
    return add("clCreateImage3D", image, NULL, error, error_ret);
}

static cl_mem CL_API_CALL create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                                      const cl_pipe_properties *properties, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_mem pipe = driver->clCreatePipe(context, flags, packet_size, packets, properties, &error);
    return add("clCreatePipe", pipe, "it uses a pipe", error, error_ret);
}

static void count_reference(cl_mem handle, int change) {
    struct object *const memory = objects_find(handle, OBJECT_MEMORY);
    if (memory) {
        memory->references += change;
    }
}

static cl_int CL_API_CALL retain(cl_mem handle) {
    count_reference(handle, 1);
    return driver->clRetainMemObject(handle);
}

/* Counted first: afterwards, another thread may be given the same address. */
static cl_int CL_API_CALL release(cl_mem handle) {
    count_reference(handle, -1);
    return driver->clReleaseMemObject(handle);
}

static cl_sampler CL_API_CALL create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                             cl_filter_mode filter, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_sampler handle = driver->clCreateSampler(context, normalized, addressing, filter, &error);
    struct object *const sampler = objects_add(handle, OBJECT_SAMPLER);
    if (sampler) {
        sampler->sampler = (struct sampler){normalized, addressing, filter};
    }
    call_note("clCreateSampler", error, error_ret);
    return handle;
}

static cl_sampler CL_API_CALL create_sampler_with_properties(cl_context context, const cl_sampler_properties *list,
                                                             cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_sampler handle = driver->clCreateSamplerWithProperties(context, list, &error);
    struct object *const sampler = objects_add(handle, OBJECT_SAMPLER);
    if (sampler) {
        sampler->sampler = (struct sampler){CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    }
    for (; sampler && list && *list; list += 2) {
        if (*list == CL_SAMPLER_NORMALIZED_COORDS) {
            sampler->sampler.normalized = list[1];
        } else if (*list == CL_SAMPLER_ADDRESSING_MODE) {
            sampler->sampler.addressing = list[1];
        } else if (*list == CL_SAMPLER_FILTER_MODE) {
            sampler->sampler.filter = list[1];
        } else {
            sampler->obstacle = "its sampler has an extension's properties";
        }
    }
    call_note("clCreateSamplerWithProperties", error, error_ret);
    return handle;
}

void memory_intercept(cl_icd_dispatch *table) {
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clCreatePipe = create_pipe;
    table->clRetainMemObject = retain;
    table->clReleaseMemObject = release;
    table->clCreateSampler = create_sampler;
    table->clCreateSamplerWithProperties = create_sampler_with_properties;
}
