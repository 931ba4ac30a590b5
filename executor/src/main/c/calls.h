/* What the layer does around every call: it notes that the call is in progress, and records an error. */
#ifndef CLPULSE_CALLS_H
#define CLPULSE_CALLS_H

#include "layer.h"

enum call {
    NO_CALL,
#define STATUS(name, ...) CALL_##name,
#define OBJECT STATUS
#define ODD(name) CALL_##name,
#include "calls.def"
#undef STATUS
#undef OBJECT
#undef ODD
    CALL_COUNT
};

typedef void(CL_CALLBACK *program_callback)(cl_program, void *);

/* Fills the loader's table, and returns the one for wrappers. A call goes on to its wrapper, or else to the driver. */
cl_icd_dispatch *calls_guard(cl_icd_dispatch *table);

#endif
