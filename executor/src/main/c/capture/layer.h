#ifndef CLPULSE_CAPTURE_LAYER_H
#define CLPULSE_CAPTURE_LAYER_H

#include "../entry.h"

/* Each puts its wrappers into the layer's table. */
void calls_intercept(cl_icd_dispatch *table);
void kernels_intercept(cl_icd_dispatch *table);
void launches_intercept(cl_icd_dispatch *table);
void memory_intercept(cl_icd_dispatch *table);
void programs_intercept(cl_icd_dispatch *table);
void svm_intercept(cl_icd_dispatch *table);
void waiting_intercept(cl_icd_dispatch *table);

#endif
