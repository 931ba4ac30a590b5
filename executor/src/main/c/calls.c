#include "calls.h"

#include <string.h>

#include "callers.h"
#include "output.h"
#include "ring.h"

_Static_assert(CALL_COUNT <= RING_MAX_CALLS, "the ring has room for each call's name");

/* No call gives a positive code. */
#define UNWRITTEN 1

typedef void(CL_CALLBACK *error_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_callback)(cl_context, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);
typedef void(CL_CALLBACK *svm_callback)(cl_command_queue, cl_uint, void **, void *);
typedef void(CL_CALLBACK *native_function)(void *);

static const char *const NAMES[CALL_COUNT] = {
    "",
#define STATUS(name, ...) #name,
#define OBJECT STATUS
#define ODD(name) #name,
#include "calls.def"
#undef STATUS
#undef OBJECT
#undef ODD
};

static cl_icd_dispatch wrappers;

#define NEXT(name) (wrappers.name ? wrappers.name : driver->name)

struct visit {
    struct caller *caller;
    /* A callback can make a call within another. */
    uint32_t outer;
};

static inline struct visit enter(enum call call) {
    struct caller *const caller = callers_own();
    const struct visit visit = {caller, atomic_load_explicit(&caller->call, memory_order_relaxed)};
    atomic_store_explicit(&caller->call, call, memory_order_relaxed);
    return visit;
}

static __attribute__((cold, noinline)) void record_error(enum call call, cl_int error) {
    ring_write(RECORD_ERROR, &(struct error){output_position(), error}, sizeof(struct error), NAMES[call]);
}

static inline cl_int leave(struct visit visit, enum call call, cl_int error) {
    atomic_store_explicit(&visit.caller->call, visit.outer, memory_order_relaxed);
    if (error < CL_SUCCESS) {
        record_error(call, error);
    }
    return error;
}

/* Applies a macro to each type and a name for its parameter. */
#define EACH_1(apply, type) apply(type, p1)
#define EACH_2(apply, type, ...) apply(type, p2), EACH_1(apply, __VA_ARGS__)
#define EACH_3(apply, type, ...) apply(type, p3), EACH_2(apply, __VA_ARGS__)
#define EACH_4(apply, type, ...) apply(type, p4), EACH_3(apply, __VA_ARGS__)
#define EACH_5(apply, type, ...) apply(type, p5), EACH_4(apply, __VA_ARGS__)
#define EACH_6(apply, type, ...) apply(type, p6), EACH_5(apply, __VA_ARGS__)
#define EACH_7(apply, type, ...) apply(type, p7), EACH_6(apply, __VA_ARGS__)
#define EACH_8(apply, type, ...) apply(type, p8), EACH_7(apply, __VA_ARGS__)
#define EACH_9(apply, type, ...) apply(type, p9), EACH_8(apply, __VA_ARGS__)
#define EACH_10(apply, type, ...) apply(type, p10), EACH_9(apply, __VA_ARGS__)
#define EACH_11(apply, type, ...) apply(type, p11), EACH_10(apply, __VA_ARGS__)
#define EACH_12(apply, type, ...) apply(type, p12), EACH_11(apply, __VA_ARGS__)
#define EACH_13(apply, type, ...) apply(type, p13), EACH_12(apply, __VA_ARGS__)
#define EACH_14(apply, type, ...) apply(type, p14), EACH_13(apply, __VA_ARGS__)
#define EACH_OF(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) EACH_##count
#define EACH(apply, ...) EACH_OF(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(apply, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name

#define STATUS(name, ...)                                                                                              \
    static cl_int CL_API_CALL guard_##name(EACH(PARAMETER, __VA_ARGS__)) {                                             \
        const struct visit visit = enter(CALL_##name);                                                                 \
        return leave(visit, CALL_##name, NEXT(name)(EACH(ARGUMENT, __VA_ARGS__)));                                     \
    }
#define OBJECT(name, result, ...)                                                                                      \
    static result CL_API_CALL guard_##name(EACH(PARAMETER, __VA_ARGS__), cl_int *error_ret) {                          \
        const struct visit visit = enter(CALL_##name);                                                                 \
        cl_int error = UNWRITTEN;                                                                                      \
        result const object = NEXT(name)(EACH(ARGUMENT, __VA_ARGS__), &error);                                         \
        if (leave(visit, CALL_##name, error) != UNWRITTEN && error_ret) {                                              \
            *error_ret = error;                                                                                        \
        }                                                                                                              \
        return object;                                                                                                 \
    }
#define ODD(name)
#include "calls.def"
#undef STATUS
#undef OBJECT
#undef ODD

#define POINTER(name, ...)                                                                                             \
    static void *CL_API_CALL guard_##name(EACH(PARAMETER, __VA_ARGS__)) {                                              \
        const struct visit visit = enter(CALL_##name);                                                                 \
        void *const pointer = NEXT(name)(EACH(ARGUMENT, __VA_ARGS__));                                                 \
        leave(visit, CALL_##name, CL_SUCCESS);                                                                         \
        return pointer;                                                                                                \
    }
POINTER(clGetExtensionFunctionAddress, const char *)
POINTER(clGetExtensionFunctionAddressForPlatform, cl_platform_id, const char *)
POINTER(clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, unsigned)

static void CL_API_CALL guard_clSVMFree(cl_context context, void *pointer) {
    const struct visit visit = enter(CALL_clSVMFree);
    NEXT(clSVMFree)(context, pointer);
    leave(visit, CALL_clSVMFree, CL_SUCCESS);
}

static cl_int CL_API_CALL guard_clUnloadCompiler(void) {
    const struct visit visit = enter(CALL_clUnloadCompiler);
    return leave(visit, CALL_clUnloadCompiler, NEXT(clUnloadCompiler)());
}

cl_icd_dispatch *calls_guard(cl_icd_dispatch *table) {
    for (size_t call = 0; call < CALL_COUNT; call++) {
        strncpy(ring->call_names[call], NAMES[call], RING_MAX_CALL_NAME - 1);
    }
#define ODD(name) table->name = guard_##name;
#define STATUS(name, ...) ODD(name)
#define OBJECT STATUS
#include "calls.def"
    return &wrappers;
}
