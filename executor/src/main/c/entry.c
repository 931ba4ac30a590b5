/* The entry points that an OpenCL loader calls on a library named in OPENCL_LAYERS. */
#include "entry.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "portable.h"

OLDEST_VERSION(dladdr);
OLDEST_VERSION(dlopen);

#define EXPORTED __attribute__((visibility("default")))

const cl_icd_dispatch *driver;

/* The loader fills the entries left null from the driver's table. */
static cl_icd_dispatch table;

static atomic_bool attached;
static bool opened;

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

/* ocl-icd cuts the list in place at its first colon, so the program's children would load only the first layer. */
static void mend_list_of_layers(void) {
    const char *const whole = getenv("CLPULSE_LAYERS");
    const char *const present = getenv("OPENCL_LAYERS");
    if (whole && present && strncmp(whole, present, strlen(present)) == 0 && whole[strlen(present)] == ':') {
        setenv("OPENCL_LAYERS", whole, 1);
    }
}

static cl_int attach(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                     const cl_icd_dispatch **table_ret) {
    const cl_uint needed = offsetof(cl_icd_dispatch, clEnqueueSVMUnmap) / sizeof(void *) + 1;
    /* A second loader in the same process would have its calls sent through the first one's table. */
    if (!target || !entries_ret || !table_ret || entries < needed || atomic_exchange(&attached, true)) {
        return CL_INVALID_VALUE;
    }
    opened = opened || layer_open(&table);
    if (!opened) {
        attached = false;
        return CL_INVALID_OPERATION;
    }
    mend_list_of_layers();
    driver = target;
    const cl_uint known = sizeof table / sizeof(void *);
    *entries_ret = entries < known ? entries : known;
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
    layer_detach();
    attached = false;
    return CL_SUCCESS;
}
