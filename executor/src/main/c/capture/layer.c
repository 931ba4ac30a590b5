/* The start and the end of the capture layer. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

#include "objects.h"

/* ocl-icd cuts the list in place at its first colon, so the program's children would load only the first layer. */
static void mend_layer_list(void) {
    const char *const whole = getenv("CLPULSE_CAPTURE_LAYERS");
    const char *const present = getenv("OPENCL_LAYERS");
    if (whole && present && strncmp(whole, present, strlen(present)) == 0 && whole[strlen(present)] == ':') {
        setenv("OPENCL_LAYERS", whole, 1);
    }
}

bool layer_open(cl_icd_dispatch *table) {
    const char *const folder = getenv("CLPULSE_CAPTURE");
    if (!folder || !store_open(folder)) {
        return false;
    }
    mend_layer_list();
    calls_intercept(table);
    kernels_intercept(table);
    launches_intercept(table);
    memory_intercept(table);
    programs_intercept(table);
    svm_intercept(table);
    waiting_intercept(table);
    return true;
}

void layer_detach(void) {
    objects_forget_all();
}
