#include "kernels.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "calls.h"
#include "layer.h"

/* No device takes a larger one, and a size that the driver refused may be anything. */
#define MAX_VALUE_BYTES 65536

static struct object *add_kernel(cl_kernel handle, int64_t program) {
    struct object *const kernel = objects_add(handle, OBJECT_KERNEL);
    if (!kernel) {
        return NULL;
    }
    size_t size = 0;
    cl_uint count = 0;
    driver->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    driver->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    kernel->program = program;
    kernel->text = calloc(size + 1, 1);
    kernel->arguments = calloc(count + 1, sizeof *kernel->arguments);
    if (!kernel->text || !kernel->arguments) {
        store_stop(STOP_MEMORY);
        return NULL;
    }
    kernel->argument_count = count;
    driver->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->text, NULL);
    return kernel;
}

static int64_t id_of(cl_program handle) {
    const struct object *const program = objects_find(handle, OBJECT_PROGRAM);
    return program ? program->id : 0;
}

static cl_device_id device_of(cl_program program) {
    cl_context context = NULL;
    driver->clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    return device_of_context(context);
}

/* Some drivers compile a kernel only now. */
static int64_t begin_creating(const char *call, cl_program handle, const char *name) {
    const int64_t program = id_of(handle);
    if (!program) {
        return 0;
    }
    const int64_t id = store_new_id();
    struct entry entry = journal_step("call", id, call, device_of(handle));
    entry_text(&entry, "request", "kernel");
    entry_number(&entry, "program", program);
    entry_text(&entry, "kernel", name);
    entry_write(&entry);
    return id;
}

static cl_kernel CL_API_CALL create(cl_program program, const char *name, cl_int *error_ret) {
    const int64_t id = begin_creating("clCreateKernel", program, name ? name : "");
    cl_int error = CL_SUCCESS;
    const cl_kernel kernel = driver->clCreateKernel(program, name, &error);
    call_end(id, error, error_ret);
    add_kernel(kernel, id_of(program));
    return kernel;
}

static cl_int CL_API_CALL create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_ret) {
    const int64_t id = begin_creating("clCreateKernelsInProgram", program, NULL);
    cl_uint own_count = 0;
    cl_uint *const count = count_ret ? count_ret : &own_count;
    const cl_int result = driver->clCreateKernelsInProgram(program, room, kernels, count);
    call_end(id, result, NULL);
    for (cl_uint i = 0; result == CL_SUCCESS && kernels && i < *count && i < room; i++) {
        add_kernel(kernels[i], id_of(program));
    }
    return result;
}

static void set(struct object *kernel, cl_uint position, struct argument argument) {
    if (position >= kernel->argument_count) {
        return;
    }
    if (argument.kind == ARGUMENT_VALUE) {
        void *const copy = malloc(argument.size + 1);
        if (!copy) {
            store_stop(STOP_MEMORY);
            return;
        }
        argument.bytes = memcpy(copy, argument.bytes, argument.size);
    }
    free(kernel->arguments[position].bytes);
    kernel->arguments[position] = argument;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel handle, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_kernel clone = driver->clCloneKernel(handle, &error);
    const struct object *const original = objects_find(handle, OBJECT_KERNEL);
    struct object *const kernel = add_kernel(clone, original ? original->program : 0);
    if (original && kernel) {
        kernel->obstacle = original->obstacle;
        for (cl_uint i = 0; i < original->argument_count; i++) {
            set(kernel, i, original->arguments[i]);
        }
    }
    call_note("clCloneKernel", error, error_ret);
    return clone;
}

/* Every object of a driver starts with the address of one table. The system call fails where a read would crash. */
static bool is_object_of_same_driver(void *candidate, cl_kernel kernel) {
    void *table = NULL;
    const struct iovec into = {&table, sizeof table};
    const struct iovec from = {candidate, sizeof table};
    return (uintptr_t)candidate > UINT16_MAX && (uintptr_t)candidate % sizeof table == 0 &&
           process_vm_readv(getpid(), &into, 1, &from, 1, 0) > 0 && table == *(void **)kernel;
}

/* A value's bytes are still the program's. */
static struct argument classify(cl_kernel kernel, size_t size, const void *value) {
    if (!value) {
        return (struct argument){.kind = ARGUMENT_LOCAL, .size = size};
    }
    void *handle = NULL;
    if (size == sizeof handle) {
        memcpy(&handle, value, size);
    }
    const struct object *object = objects_find(handle, OBJECT_MEMORY);
    if (object) {
        return (struct argument){.kind = ARGUMENT_MEMORY, .pointer = handle, .id = object->id};
    }
    object = objects_find(handle, OBJECT_SAMPLER);
    if (object && !object->obstacle) {
        return (struct argument){.kind = ARGUMENT_SAMPLER, .sampler = object->sampler};
    }
    if (object || is_object_of_same_driver(handle, kernel)) {
        return (struct argument){.kind = ARGUMENT_UNKNOWN_OBJECT};
    }
    return (struct argument){.kind = ARGUMENT_VALUE, .size = size, .bytes = (void *)value};
}

void kernels_add_plain_argument(struct entry *entry, const struct argument *argument) {
    if (argument->kind == ARGUMENT_VALUE) {
        entry_text(entry, "is", "value");
        entry_hex(entry, "bytes", argument->bytes, argument->size);
    } else if (argument->kind == ARGUMENT_LOCAL) {
        entry_text(entry, "is", "local");
        entry_number(entry, "size", (int64_t)argument->size);
    } else if (argument->kind == ARGUMENT_SAMPLER) {
        entry_text(entry, "is", "sampler");
        entry_number(entry, "normalized", argument->sampler.normalized);
        entry_number(entry, "addressing", argument->sampler.addressing);
        entry_number(entry, "filter", argument->sampler.filter);
    }
}

static bool is_readable(const void *value, size_t size) {
    char byte;
    const struct iovec into = {&byte, 1};
    const struct iovec from = {(char *)value + size - 1, 1};
    return size <= sizeof(cl_long) ||
           (size <= MAX_VALUE_BYTES && process_vm_readv(getpid(), &into, 1, &from, 1, 0) > 0);
}

/* Whether it is one that can be set again alone. */
static bool add_refused_argument(struct entry *entry, cl_kernel kernel, size_t size, const void *value) {
    if (value && !is_readable(value, size)) {
        return false;
    }
    const struct argument argument = classify(kernel, size, value);
    if (argument.kind != ARGUMENT_MEMORY) {
        kernels_add_plain_argument(entry, &argument);
        return argument.kind != ARGUMENT_UNKNOWN_OBJECT;
    }
    const struct object *const memory = objects_find(argument.pointer, OBJECT_MEMORY);
    cl_mem_object_type type = 0;
    if (memory && memory->references > 0) {
        driver->clGetMemObjectInfo((cl_mem)argument.pointer, CL_MEM_TYPE, sizeof type, &type, NULL);
        driver->clGetMemObjectInfo((cl_mem)argument.pointer, CL_MEM_SIZE, sizeof size, &size, NULL);
    }
    entry_text(entry, "is", "buffer");
    entry_number(entry, "size", (int64_t)size);
    return type == CL_MEM_OBJECT_BUFFER;
}

static cl_int CL_API_CALL set_argument(cl_kernel handle, cl_uint position, size_t size, const void *value) {
    const cl_int result = driver->clSetKernelArg(handle, position, size, value);
    struct object *const kernel = objects_find(handle, OBJECT_KERNEL);
    if (!kernel || result == CL_INVALID_KERNEL) {
        return call_note("clSetKernelArg", result, NULL);
    }
    if (result == CL_SUCCESS) {
        set(kernel, position, classify(handle, size, value));
        return result;
    }
    cl_context context = NULL;
    driver->clGetKernelInfo(handle, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
    struct entry entry;
    if (call_failed(&entry, "clSetKernelArg", device_of_context(context), result)) {
        entry_number(&entry, "program", kernel->program);
        entry_text(&entry, "kernel", kernel->text);
        entry_number(&entry, "position", position);
        entry_text(&entry, "request", add_refused_argument(&entry, handle, size, value) ? "argument" : NULL);
        entry_write(&entry);
    }
    return result;
}

static cl_int CL_API_CALL set_pointer(cl_kernel handle, cl_uint position, const void *pointer) {
    const cl_int result = driver->clSetKernelArgSVMPointer(handle, position, pointer);
    struct object *const kernel = objects_find(handle, OBJECT_KERNEL);
    if (kernel && result == CL_SUCCESS) {
        set(kernel, position, (struct argument){.kind = ARGUMENT_SVM, .pointer = pointer});
    }
    return call_note("clSetKernelArgSVMPointer", result, NULL);
}

static cl_int CL_API_CALL set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void *value) {
    const cl_int result = driver->clSetKernelExecInfo(handle, name, size, value);
    struct object *const kernel = objects_find(handle, OBJECT_KERNEL);
    if (kernel && result == CL_SUCCESS && size > 0 &&
        (name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM || *(const cl_bool *)value)) {
        kernel->obstacle = "it reaches memory through clSetKernelExecInfo";
    }
    return call_note("clSetKernelExecInfo", result, NULL);
}

void kernels_intercept(cl_icd_dispatch *table) {
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_pointer;
    table->clSetKernelExecInfo = set_exec_info;
}
