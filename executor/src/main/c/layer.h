#ifndef CLPULSE_LAYER_H
#define CLPULSE_LAYER_H

#include "entry.h"

/* Each puts its wrappers into the layer's table. */
void builds_intercept(cl_icd_dispatch *table);
void extensions_intercept(cl_icd_dispatch *table);
void kernels_intercept(cl_icd_dispatch *table);
void programs_intercept(cl_icd_dispatch *table);
void queues_intercept(cl_icd_dispatch *table);
void transfers_intercept(cl_icd_dispatch *table);
void waits_intercept(cl_icd_dispatch *table);

#endif
