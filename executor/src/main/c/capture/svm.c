#include "svm.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "layer.h"
#include "store.h"

typedef void(CL_CALLBACK *free_callback)(cl_command_queue, cl_uint, void **, void *);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Ordered by start. */
static struct allocation *allocations;
static size_t count;
static size_t capacity;

/* How many start at or before the address. */
static size_t rank_of(uintptr_t address) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)allocations[middle].start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static struct allocation *around(uintptr_t address) {
    const size_t rank = rank_of(address);
    struct allocation *const candidate = rank ? &allocations[rank - 1] : NULL;
    return candidate && address - (uintptr_t)candidate->start < candidate->size ? candidate : NULL;
}

struct allocation svm_find(const void *pointer) {
    pthread_mutex_lock(&lock);
    const struct allocation *const found = around((uintptr_t)pointer);
    const struct allocation copy = found ? *found : (struct allocation){0};
    pthread_mutex_unlock(&lock);
    return copy;
}

bool svm_is_pointed_to_by(const void *bytes, size_t size) {
    bool found = false;
    pthread_mutex_lock(&lock);
    const uintptr_t lowest = count ? (uintptr_t)allocations[0].start : 0;
    const uintptr_t span = count ? (uintptr_t)allocations[count - 1].start + allocations[count - 1].size - lowest : 0;
    for (size_t at = 0; span && !found && at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        found = word - lowest < span && around(word);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void remember(struct allocation allocation) {
    pthread_mutex_lock(&lock);
    struct allocation *const grown = count < capacity ? NULL : realloc(allocations, (2 * count + 16) * sizeof *grown);
    if (grown) {
        allocations = grown;
        capacity = 2 * count + 16;
    }
    if (count < capacity) {
        const size_t rank = rank_of((uintptr_t)allocation.start);
        memmove(&allocations[rank + 1], &allocations[rank], (count++ - rank) * sizeof *allocations);
        allocations[rank] = allocation;
    } else {
        store_stop(STOP_MEMORY);
    }
    pthread_mutex_unlock(&lock);
}

static void forget(const void *pointer) {
    pthread_mutex_lock(&lock);
    struct allocation *const found = around((uintptr_t)pointer);
    if (found) {
        memmove(found, found + 1, (&allocations[--count] - found) * sizeof *found);
    }
    pthread_mutex_unlock(&lock);
}

static void *CL_API_CALL allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    void *const start = driver->clSVMAlloc(context, flags, size, alignment);
    if (start && store_is_capturing()) {
        remember((struct allocation){start, size, flags});
    }
    return start;
}

static void CL_API_CALL free_now(cl_context context, void *pointer) {
    forget(pointer);
    driver->clSVMFree(context, pointer);
}

static cl_int CL_API_CALL free_later(cl_command_queue queue, cl_uint pointer_count, void **pointers,
                                     free_callback callback, void *data, cl_uint wait_count, const cl_event *waits,
                                     cl_event *event) {
    /* With a callback, it is the program that frees them. */
    for (cl_uint i = 0; !callback && pointers && i < pointer_count; i++) {
        forget(pointers[i]);
    }
    return driver->clEnqueueSVMFree(queue, pointer_count, pointers, callback, data, wait_count, waits, event);
}

void svm_intercept(cl_icd_dispatch *table) {
    table->clSVMAlloc = allocate;
    table->clSVMFree = free_now;
    table->clEnqueueSVMFree = free_later;
}
