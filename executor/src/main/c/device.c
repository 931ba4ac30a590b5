#include "device.h"

#include <stdlib.h>
#include <string.h>

#include "ring.h"

#define MAX_REMEMBERED 16

static _Atomic(cl_device_id) announced[MAX_REMEMBERED];
static atomic_uint announcements;

static cl_int ask(cl_platform_id platform, cl_device_id device, cl_uint question, size_t size, void *value,
                  size_t *size_ret) {
    if (question >= CL_DEVICE_TYPE) {
        return driver->clGetDeviceInfo(device, question, size, value, size_ret);
    }
    return platform ? driver->clGetPlatformInfo(platform, question, size, value, size_ret) : CL_INVALID_PLATFORM;
}

static size_t write_answers(cl_device_id device, char *text) {
    cl_platform_id platform = NULL;
    driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    size_t used = 0;
    for (size_t i = 0; i < RING_MAX_QUESTIONS && ring->questions[i]; i++) {
        const cl_uint question = ring->questions[i];
        const size_t start = used + sizeof(struct answer);
        size_t size;
        if (start < RING_MAX_TEXT && ask(platform, device, question, 0, NULL, &size) == CL_SUCCESS &&
            size <= RING_MAX_TEXT - start &&
            (size == 0 || ask(platform, device, question, size, text + start, NULL) == CL_SUCCESS)) {
            memcpy(text + used, &(struct answer){question, size}, sizeof(struct answer));
            used = start + size;
        }
    }
    return used;
}

void device_announce(cl_device_id device) {
    for (size_t i = 0; i < MAX_REMEMBERED; i++) {
        if (announced[i] == device) {
            return;
        }
    }
    announced[announcements++ % MAX_REMEMBERED] = device;
    char *const text = malloc(RING_MAX_TEXT);
    if (text) {
        ring_write_bytes(RECORD_DEVICE, NULL, 0, text, write_answers(device, text));
        free(text);
    }
}

void device_forget_all(void) {
    for (size_t i = 0; i < MAX_REMEMBERED; i++) {
        announced[i] = NULL;
    }
}

cl_version device_extension_version(cl_device_id device, const char *name) {
    size_t size;
    if (driver->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size) != CL_SUCCESS) {
        return 0;
    }
    cl_version version = 0;
    cl_name_version *const all = malloc(size);
    if (all && driver->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, all, NULL) == CL_SUCCESS) {
        for (size_t i = 0; i < size / sizeof *all; i++) {
            version = strncmp(all[i].name, name, sizeof all[i].name) == 0 ? all[i].version : version;
        }
    }
    free(all);
    return version;
}
