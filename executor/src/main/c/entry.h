/* What every layer of ours has in common, and the two functions that each one provides. */
#ifndef CLPULSE_ENTRY_H
#define CLPULSE_ENTRY_H

#include <CL/cl_layer.h>
#include <stdbool.h>

/* The next layer or the driver. */
extern const cl_icd_dispatch *driver;

/* Puts the wrappers into the table, once for each process: the library stays when a loader closes it. */
bool layer_open(cl_icd_dispatch *table);

/* Forgets the driver's objects. */
void layer_detach(void);

#endif
