#include "device.h"

#include <stdio.h>

#include "ring.h"

#define MAX_FACT 1024

static _Atomic(cl_device_id) announced;

void device_announce(cl_device_id device) {
    if (atomic_exchange(&announced, device) == device) {
        return;
    }
    char name[MAX_FACT] = "", version[MAX_FACT] = "", platform_name[MAX_FACT] = "";
    cl_platform_id platform;
    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    driver->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version - 1, version, NULL);
    if (driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) == CL_SUCCESS) {
        driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    }
    char text[3 * MAX_FACT];
    snprintf(text, sizeof text, "%s\n%s\n%s", name, version, platform_name);
    ring_write(RECORD_DEVICE, NULL, 0, text);
}
