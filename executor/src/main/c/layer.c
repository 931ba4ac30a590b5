/* The entry points that an OpenCL loader calls on a library named in OPENCL_LAYERS. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "ring.h"

#define EXPORTED __attribute__((visibility("default")))

const cl_icd_dispatch *driver;

/* The loader fills the entries left null from the driver's table. */
static cl_icd_dispatch table;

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

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                                        const cl_icd_dispatch **table_ret) {
    const cl_uint needed = offsetof(cl_icd_dispatch, clEnqueueSVMUnmap) / sizeof(void *) + 1;
    /* A second loader in the same process would have its calls sent through the first one's table. */
    if (driver || !target || !entries_ret || !table_ret || entries < needed) {
        return CL_INVALID_VALUE;
    }
    const char *ring = getenv("CLPULSE_TRACE_RING");
    const char *output = getenv("CLPULSE_TRACE_OUTPUT");
    if (!ring || !output || !ring_open(ring)) {
        return CL_INVALID_OPERATION;
    }
    output_open(output);
    driver = target;
    builds_intercept(&table);
    kernels_intercept(&table);
    queues_intercept(&table);
    transfers_intercept(&table);
    waits_intercept(&table);
    *entries_ret = needed;
    *table_ret = &table;
    return CL_SUCCESS;
}
