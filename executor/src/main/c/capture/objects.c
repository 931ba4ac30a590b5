#include "objects.h"

#include <pthread.h>
#include <stdlib.h>

#define BUCKET_BITS 14
#define MAX_OBJECTS 500000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *buckets[1 << BUCKET_BITS];
static size_t count;

static struct object **place_of(const void *handle) {
    struct object **place = &buckets[(uint64_t)(uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
    while (*place && (*place)->handle != handle) {
        place = &(*place)->next;
    }
    return place;
}

static void remove_at(struct object **place) {
    struct object *const object = *place;
    *place = object->next;
    for (cl_uint i = 0; i < object->argument_count; i++) {
        free(object->arguments[i].bytes);
    }
    free(object->arguments);
    free(object->text);
    free(object);
    count--;
}

struct object *objects_add(const void *handle, enum object_kind kind) {
    if (!handle || !store_is_capturing()) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    struct object **const place = place_of(handle);
    /* Two threads may meet a device at once. */
    if (*place && (kind != OBJECT_DEVICE || (*place)->kind != kind)) {
        remove_at(place);
    }
    struct object *object = *place && (*place)->handle == handle ? *place : NULL;
    if (!object && count < MAX_OBJECTS && (object = malloc(sizeof *object))) {
        *object =
            (struct object){.handle = handle, .kind = kind, .id = store_new_id(), .references = 1, .next = *place};
        *place = object;
        count++;
    }
    pthread_mutex_unlock(&lock);
    if (!object) {
        store_stop(STOP_MEMORY);
    }
    return object;
}

struct object *objects_find(const void *handle, enum object_kind kind) {
    if (!handle || !store_is_capturing()) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    struct object *object = *place_of(handle);
    object = object && object->kind == kind ? object : NULL;
    pthread_mutex_unlock(&lock);
    return object;
}

void objects_forget_all(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sizeof buckets / sizeof *buckets; i++) {
        while (buckets[i]) {
            remove_at(&buckets[i]);
        }
    }
    pthread_mutex_unlock(&lock);
}
