#ifndef CLPULSE_DEVICE_H
#define CLPULSE_DEVICE_H

#include "layer.h"

/* Records the name, driver version and platform of a device that the program uses. */
void device_announce(cl_device_id device);

#endif
