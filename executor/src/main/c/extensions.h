/* The functions that a program gets from a driver by name, and calls without the loader. */
#ifndef CLPULSE_EXTENSIONS_H
#define CLPULSE_EXTENSIONS_H

#include <stdatomic.h>

#include "layer.h"

#define MAX_PLATFORMS 16

/* A function that the layer wraps, and each platform's own. */
struct extension {
    const char *name;
    void *wrapper;
    _Atomic(void *) originals[MAX_PLATFORMS];
    _Atomic(void *) latest;
};

/* Each ends with an entry that has no name. */
extern struct extension command_buffer_extensions[];
extern struct extension program_extensions[];
extern struct extension queue_extensions[];

/* The function that a wrapper stands for. Without a device, as in a faulty call, it is the one handed out last. */
void *extension_original(struct extension *extension, cl_device_id device);

void extensions_forget_all(void);

#endif
