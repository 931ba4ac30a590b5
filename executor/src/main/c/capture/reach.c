#include "reach.h"

#include <stdlib.h>
#include <string.h>

#include "kernels.h"
#include "svm.h"

#define MAX_LAUNCH_BYTES ((size_t)512 << 20)

/* A sub-buffer's parent is kept whole up to this size, so that a replay has the same origins. */
#define MAX_WHOLE_PARENT_BYTES ((size_t)4 << 20)

#define UNKNOWN_OBJECT "an argument is a queue, or an object of OpenGL or of an extension"

/* Where an argument leads. The region is null if nowhere. */
struct place {
    const struct region *region;
    size_t offset;
    size_t size;
    bool has_parent;
    cl_mem_object_type type;
};

/* For the answers that are as wide as a pointer. */
static size_t memory_info(cl_mem memory, cl_mem_info question) {
    size_t answer = 0;
    driver->clGetMemObjectInfo(memory, question, sizeof answer, &answer, NULL);
    return answer;
}

static size_t image_info(cl_mem image, cl_image_info question) {
    size_t answer = 0;
    driver->clGetImageInfo(image, question, sizeof answer, &answer, NULL);
    return answer;
}

static cl_mem_object_type type_of(cl_mem memory) {
    cl_mem_object_type type = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static cl_mem parent_of(cl_mem memory) {
    const cl_mem parent = (cl_mem)memory_info(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent || type_of(memory) == CL_MEM_OBJECT_BUFFER ? parent : (cl_mem)image_info(memory, CL_IMAGE_BUFFER);
}

static const struct region *join(struct reach *reach, struct region region) {
    for (struct region *known = reach->regions; known < reach->regions + reach->count; known++) {
        if (known->handle == region.handle && known->kind == region.kind) {
            known->start = region.start < known->start ? region.start : known->start;
            known->end = region.end > known->end ? region.end : known->end;
            return known;
        }
    }
    reach->regions[reach->count] = region;
    return &reach->regions[reach->count++];
}

static struct region whole(enum region_kind kind, cl_mem memory) {
    struct region region = {.kind = kind, .handle = memory, .end = memory_info(memory, CL_MEM_SIZE)};
    driver->clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof region.flags, &region.flags, NULL);
    region.host = region.flags & CL_MEM_USE_HOST_PTR ? (const char *)memory_info(memory, CL_MEM_HOST_PTR) : NULL;
    return region;
}

/* Width, height, depth and layers, with 0 for those that the type lacks. */
static void measure(cl_mem image, cl_mem_object_type type, size_t *sizes) {
    const bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    const bool has_rows = is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool has_layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    sizes[0] = image_info(image, CL_IMAGE_WIDTH);
    sizes[1] = has_rows ? image_info(image, CL_IMAGE_HEIGHT) : 0;
    sizes[2] = is_3d ? image_info(image, CL_IMAGE_DEPTH) : 0;
    sizes[3] = has_layers ? image_info(image, CL_IMAGE_ARRAY_SIZE) : 0;
}

static struct place place_image(struct reach *reach, cl_mem image, cl_mem_object_type type) {
    struct region region = whole(REGION_IMAGE, image);
    size_t sizes[4];
    measure(image, type, sizes);
    region.extent[0] = region.extent[1] = region.extent[2] = 1;
    for (size_t i = 0, used = 0; i < 4; i++) {
        if (sizes[i]) {
            region.extent[used++] = sizes[i];
        }
    }
    region.end = region.extent[0] * region.extent[1] * region.extent[2] * image_info(image, CL_IMAGE_ELEMENT_SIZE);
    return (struct place){.region = join(reach, region), .type = type};
}

static struct place place_memory(struct reach *reach, const struct argument *argument) {
    const struct object *const object = objects_find(argument->pointer, OBJECT_MEMORY);
    if (!object || object->id != argument->id || object->references <= 0) {
        reach->obstacle = "an argument is a memory object that the program has released";
        return (struct place){0};
    }
    if (object->obstacle) {
        reach->obstacle = object->obstacle;
        return (struct place){0};
    }
    cl_mem buffer = (cl_mem)argument->pointer;
    const cl_mem_object_type type = type_of(buffer);
    if (type != CL_MEM_OBJECT_BUFFER) {
        buffer = parent_of(buffer);
        if (!buffer || type_of(buffer) != CL_MEM_OBJECT_BUFFER) {
            return place_image(reach, (cl_mem)argument->pointer, type);
        }
    }
    const cl_mem parent = parent_of(buffer);
    struct region region = whole(REGION_BUFFER, parent ? parent : buffer);
    const size_t offset = parent ? memory_info(buffer, CL_MEM_OFFSET) : 0;
    const size_t size = memory_info(buffer, CL_MEM_SIZE);
    if (region.end > MAX_WHOLE_PARENT_BYTES) {
        region.start = offset;
        region.end = offset + size;
    }
    return (struct place){join(reach, region), offset, size, parent != NULL, type};
}

static struct place place_pointer(struct reach *reach, const char *pointer) {
    const struct allocation allocation = svm_find(pointer);
    if (!allocation.start || (allocation.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)) {
        reach->obstacle =
            allocation.start ? "it uses fine-grained SVM" : "it points outside all of clSVMAlloc's memory";
        return (struct place){0};
    }
    const struct region region = {.kind = REGION_SVM,
                                  .handle = allocation.start,
                                  .flags = allocation.flags,
                                  .end = allocation.size,
                                  .host = allocation.start};
    return (struct place){.region = join(reach, region), .offset = pointer - allocation.start};
}

static struct place place_of(struct reach *reach, const struct argument *argument) {
    if (argument->kind == ARGUMENT_MEMORY) {
        return place_memory(reach, argument);
    }
    if (argument->kind == ARGUMENT_SVM && argument->pointer) {
        return place_pointer(reach, argument->pointer);
    }
    if (argument->kind == ARGUMENT_UNKNOWN_OBJECT) {
        reach->obstacle = UNKNOWN_OBJECT;
    } else if (argument->kind == ARGUMENT_VALUE && svm_is_pointed_to_by(argument->bytes, argument->size)) {
        reach->obstacle = "an argument holds pointers into SVM";
    }
    return (struct place){0};
}

/* Returns the address space, or 0 if the driver does not tell. */
static cl_kernel_arg_address_qualifier add_declaration(struct entry *entry, cl_kernel kernel, cl_uint position) {
    cl_kernel_arg_address_qualifier address;
    if (driver->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address, NULL)) {
        return 0;
    }
    char name[256] = "";
    char type[256] = "";
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    driver->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    driver->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    driver->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    driver->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    entry_text(entry, "name", name);
    entry_text(entry, "type", type);
    entry_number(entry, "address", address);
    entry_number(entry, "access", access);
    entry_number(entry, "qualifiers", (int64_t)qualifiers);
    return address;
}

static void add_image(struct entry *entry, cl_mem image, const struct place *place) {
    static const char *const DIMENSIONS[] = {"width", "height", "depth", "layers"};
    cl_image_format format = {0};
    driver->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    entry_text(entry, "is", "image");
    entry_number(entry, "shape", place->type);
    entry_number(entry, "order", format.image_channel_order);
    entry_number(entry, "channel", format.image_channel_data_type);
    entry_number(entry, "pixel", (int64_t)image_info(image, CL_IMAGE_ELEMENT_SIZE));
    size_t sizes[4];
    measure(image, place->type, sizes);
    for (size_t i = 0; i < 4; i++) {
        entry_number(entry, DIMENSIONS[i], (int64_t)sizes[i]);
    }
    if (place->region->kind == REGION_BUFFER && place->type == CL_MEM_OBJECT_IMAGE2D) {
        entry_number(entry, "pitch", (int64_t)image_info(image, CL_IMAGE_ROW_PITCH));
    }
}

static void add_placed(struct entry *entry, const struct reach *reach, cl_mem handle, const struct place *place) {
    entry_number(entry, "memory", place->region - reach->regions);
    entry_number(entry, "offset", (int64_t)(place->offset - place->region->start));
    if (place->region->kind == REGION_SVM) {
        entry_text(entry, "is", "svm");
    } else if (place->type == CL_MEM_OBJECT_BUFFER) {
        entry_text(entry, "is", "buffer");
        entry_number(entry, "size", (int64_t)place->size);
        entry_number(entry, "sub", place->has_parent);
    } else {
        add_image(entry, handle, place);
    }
}

static bool is_null(const struct argument *argument) {
    static const void *const NOTHING = NULL;
    return argument->kind == ARGUMENT_LOCAL || (argument->kind == ARGUMENT_VALUE && argument->size == sizeof NOTHING &&
                                                memcmp(argument->bytes, &NOTHING, sizeof NOTHING) == 0);
}

static void add_argument(struct entry *entry, struct reach *reach, const struct object *kernel, cl_uint position,
                         const struct place *place) {
    const struct argument *const argument = &kernel->arguments[position];
    entry_part(entry, "argument");
    const cl_kernel_arg_address_qualifier address = add_declaration(entry, (cl_kernel)kernel->handle, position);
    const bool wants_memory = address == CL_KERNEL_ARG_ADDRESS_GLOBAL || address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (place->region) {
        add_placed(entry, reach, (cl_mem)argument->pointer, place);
    } else if ((argument->kind == ARGUMENT_SVM && !argument->pointer) || (wants_memory && is_null(argument))) {
        entry_text(entry, "is", "null");
    } else if (wants_memory && argument->kind == ARGUMENT_VALUE) {
        reach->obstacle = UNKNOWN_OBJECT;
    } else {
        kernels_add_plain_argument(entry, argument);
    }
}

static void check_regions(struct reach *reach) {
    size_t total = 0;
    for (const struct region *one = reach->regions; one < reach->regions + reach->count; one++) {
        total += one->end - one->start;
        for (const struct region *other = reach->regions; one->host && other < one; other++) {
            if (other->host && one->host + one->start < other->host + other->end &&
                other->host + other->start < one->host + one->end) {
                reach->obstacle = "two of its memory objects share the host's memory";
            }
        }
    }
    if (total > MAX_LAUNCH_BYTES) {
        reach->obstacle = "its memory is larger than 512 MiB";
    }
}

struct reach reach_of(const struct object *kernel, struct entry *entry) {
    const cl_uint count = kernel->argument_count;
    struct reach reach = {.obstacle = kernel->obstacle, .regions = calloc(count + 1, sizeof *reach.regions)};
    struct place *const places = calloc(count + 1, sizeof *places);
    if (reach.regions && places) {
        /* An offset is known only when every argument has had its say in where the region starts. */
        for (cl_uint i = 0; i < count; i++) {
            places[i] = place_of(&reach, &kernel->arguments[i]);
        }
        for (cl_uint i = 0; i < count; i++) {
            add_argument(entry, &reach, kernel, i, &places[i]);
        }
        check_regions(&reach);
    } else {
        store_stop(STOP_MEMORY);
    }
    free(places);
    return reach;
}
