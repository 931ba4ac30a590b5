#ifndef CLPULSE_DEVICE_H
#define CLPULSE_DEVICE_H

#include "layer.h"

/* Records the driver's answers to the ring's questions about a device that the program uses. */
void device_announce(cl_device_id device);

/* A driver that is loaded later may have the same handles. */
void device_forget_all(void);

/* Zero when the device does not say. */
cl_version device_extension_version(cl_device_id device, const char *name);

#endif
