/* The entry points that an OpenCL loader calls on a library named in OPENCL_LAYERS. */
#include "layer.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "extensions.h"
#include "fatal.h"
#include "output.h"
#include "pending.h"
#include "portable.h"
#include "ring.h"
#include "streams.h"
#include "watcher.h"

OLDEST_VERSION(dladdr);
OLDEST_VERSION(dlopen);

#define EXPORTED __attribute__((visibility("default")))

const cl_icd_dispatch *driver;

/* The loader fills the entries left null from the driver's table. */
static cl_icd_dispatch table;

static atomic_bool attached;

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version)) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        memcpy(value, &version, sizeof version);
    }
    if (size_ret) {
        *size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

/* Once for each process: the library stays when a loader closes it. */
static bool open_process(void) {
    const char *path = getenv("CLPULSE_TRACE_RING");
    const char *output = getenv("CLPULSE_TRACE_OUTPUT");
    if (!path || !output || !ring_open(path)) {
        return false;
    }
    output_open(output);
    if (output_is_direct()) {
        streams_buffer_lines();
    }
    fatal_watch_signals();
    builds_intercept(&table);
    extensions_intercept(&table);
    kernels_intercept(&table);
    queues_intercept(&table);
    transfers_intercept(&table);
    waits_intercept(&table);
    return true;
}

static cl_int attach(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                     const cl_icd_dispatch **table_ret) {
    const cl_uint needed = offsetof(cl_icd_dispatch, clEnqueueSVMUnmap) / sizeof(void *) + 1;
    /* A second loader in the same process would have its calls sent through the first one's table. */
    if (!target || !entries_ret || !table_ret || entries < needed || atomic_exchange(&attached, true)) {
        return CL_INVALID_VALUE;
    }
    if (!ring && !open_process()) {
        attached = false;
        return CL_INVALID_OPERATION;
    }
    driver = target;
    *entries_ret = needed;
    *table_ret = &table;
    return CL_SUCCESS;
}

static void keep_loaded(const void *code) {
    Dl_info library;
    if (dladdr(code, &library)) {
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

/* A loader that calls this gives no notice before it is unloaded, and the watcher calls the driver through it. */
EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                                        const cl_icd_dispatch **table_ret) {
    const cl_int result = attach(entries, target, entries_ret, table_ret);
    if (result == CL_SUCCESS) {
        keep_loaded(__builtin_return_address(0));
    }
    return result;
}

EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                                      cl_uint *entries_ret, const cl_icd_dispatch **table_ret,
                                                      const cl_properties *properties) {
    (void)properties;
    return attach(entries, target, entries_ret, table_ret);
}

/* The drivers may be unloaded as soon as this returns, and a loader may attach again later. */
EXPORTED cl_int CL_API_CALL clDeinitLayer(void) {
    pending_close();
    watcher_forget_driver();
    device_forget_all();
    extensions_forget_all();
    attached = false;
    return CL_SUCCESS;
}
