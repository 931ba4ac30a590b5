#include "extensions.h"

#include <stdbool.h>
#include <string.h>

static struct extension *const LISTS[] = {command_buffer_extensions, program_extensions, queue_extensions};

#define LIST_COUNT (sizeof LISTS / sizeof *LISTS)

static _Atomic(cl_platform_id) platforms[MAX_PLATFORMS];

/* MAX_PLATFORMS when there is no room. */
static size_t place_of(cl_platform_id platform) {
    size_t place = 0;
    for (; place < MAX_PLATFORMS; place++) {
        cl_platform_id present = NULL;
        if (atomic_compare_exchange_strong(&platforms[place], &present, platform) || present == platform) {
            break;
        }
    }
    return place;
}

static struct extension *named(const char *name) {
    for (size_t list = 0; list < LIST_COUNT; list++) {
        for (struct extension *extension = LISTS[list]; extension->name; extension++) {
            if (strcmp(extension->name, name) == 0) {
                return extension;
            }
        }
    }
    return NULL;
}

static void *wrap(cl_platform_id platform, const char *name, void *original) {
    struct extension *const extension = original && name ? named(name) : NULL;
    if (!extension) {
        return original;
    }
    if (platform) {
        const size_t place = place_of(platform);
        if (place == MAX_PLATFORMS) {
            return original;
        }
        extension->originals[place] = original;
    }
    extension->latest = original;
    return extension->wrapper;
}

void *extension_original(struct extension *extension, cl_device_id device) {
    cl_platform_id platform;
    const bool several = platforms[1] != NULL;
    if (several && device &&
        driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) == CL_SUCCESS) {
        const size_t place = place_of(platform);
        if (place < MAX_PLATFORMS && extension->originals[place]) {
            return extension->originals[place];
        }
    }
    return extension->latest;
}

void extensions_forget_all(void) {
    for (size_t place = 0; place < MAX_PLATFORMS; place++) {
        platforms[place] = NULL;
        for (size_t list = 0; list < LIST_COUNT; list++) {
            for (struct extension *extension = LISTS[list]; extension->name; extension++) {
                extension->originals[place] = NULL;
            }
        }
    }
}

static void *CL_API_CALL get_for_platform(cl_platform_id platform, const char *name) {
    return wrap(platform, name, driver->clGetExtensionFunctionAddressForPlatform(platform, name));
}

static void *CL_API_CALL get(const char *name) {
    return wrap(NULL, name, driver->clGetExtensionFunctionAddress(name));
}

void extensions_intercept(cl_icd_dispatch *table) {
    table->clGetExtensionFunctionAddressForPlatform = get_for_platform;
    table->clGetExtensionFunctionAddress = get;
}
