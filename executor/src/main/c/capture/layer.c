/* The start and the end of the capture layer. */
#include "layer.h"

#include <stdlib.h>

#include "objects.h"

bool layer_open(cl_icd_dispatch *table) {
    const char *const folder = getenv("CLPULSE_CAPTURE");
    if (!folder || !store_open(folder)) {
        return false;
    }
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
