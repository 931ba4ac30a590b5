#include "journal.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "objects.h"

#define MAX_GAPS 32

static void add(struct entry *entry, const char *text, size_t size) {
    if (!entry->broken && entry->size + size > entry->capacity) {
        entry->capacity = 2 * (entry->size + size) + 1024;
        char *const grown = realloc(entry->text, entry->capacity);
        entry->broken = !grown;
        entry->text = grown ? grown : entry->text;
    }
    if (!entry->broken) {
        memcpy(entry->text + entry->size, text, size);
        entry->size += size;
    }
}

static void add_word(struct entry *entry, const char *word) {
    add(entry, word, strlen(word));
}

static void add_key(struct entry *entry, const char *key) {
    add_word(entry, " ");
    add_word(entry, key);
    add_word(entry, "=");
}

static void add_number(struct entry *entry, int64_t number) {
    char digits[24];
    add(entry, digits, snprintf(digits, sizeof digits, "%" PRId64, number));
}

static void add_byte(struct entry *entry, unsigned char byte) {
    static const char DIGITS[] = "0123456789abcdef";
    add(entry, (char[]){DIGITS[byte >> 4], DIGITS[byte & 15]}, 2);
}

struct entry entry_begin(const char *kind) {
    struct entry entry = {0};
    /* The line before may have been cut by another process's death. */
    add_word(&entry, "\n");
    add_word(&entry, kind);
    return entry;
}

void entry_part(struct entry *entry, const char *kind) {
    add_word(entry, "\t");
    add_word(entry, kind);
}

void entry_number(struct entry *entry, const char *key, int64_t number) {
    add_key(entry, key);
    add_number(entry, number);
}

void entry_hex(struct entry *entry, const char *key, const void *bytes, size_t size) {
    add_key(entry, key);
    for (size_t i = 0; i < size; i++) {
        add_byte(entry, ((const unsigned char *)bytes)[i]);
    }
}

void entry_text(struct entry *entry, const char *key, const char *text) {
    if (!text) {
        return;
    }
    add_key(entry, key);
    for (; *text; text++) {
        const unsigned char byte = *text;
        if (byte > ' ' && byte < 127 && byte != '%' && byte != '+') {
            add(entry, text, 1);
        } else {
            add_word(entry, "%");
            add_byte(entry, byte);
        }
    }
}

void entry_sizes(struct entry *entry, const char *key, const size_t *sizes, size_t count) {
    if (!sizes) {
        return;
    }
    add_key(entry, key);
    for (size_t i = 0; i < count; i++) {
        add_word(entry, i ? "," : "");
        add_number(entry, (int64_t)sizes[i]);
    }
}

void entry_content(struct entry *entry, const char *key, struct content content) {
    entry_text(entry, key, *content.name ? content.name : NULL);
}

void entry_write(struct entry *entry) {
    add_word(entry, "\t.");
    if (entry->broken) {
        store_stop(STOP_MEMORY);
    } else {
        store_append(entry->text, entry->size);
    }
    entry_discard(entry);
}

void entry_discard(struct entry *entry) {
    free(entry->text);
}

static void add_device_text(struct entry *entry, const char *key, cl_device_id device, cl_device_info question) {
    char text[1024] = "";
    driver->clGetDeviceInfo(device, question, sizeof text - 1, text, NULL);
    entry_text(entry, key, text);
}

/* Describes the device the first time. 0 if it is none. */
static int64_t device_id(cl_device_id device) {
    const struct object *known = objects_find(device, OBJECT_DEVICE);
    cl_platform_id platform;
    if (known || !device || driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL)) {
        return known ? known->id : 0;
    }
    known = objects_add(device, OBJECT_DEVICE);
    if (!known) {
        return 0;
    }
    char platform_name[1024] = "";
    driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    struct entry entry = entry_begin("device");
    entry_number(&entry, "id", known->id);
    entry_text(&entry, "platform", platform_name);
    add_device_text(&entry, "name", device, CL_DEVICE_NAME);
    add_device_text(&entry, "driver", device, CL_DRIVER_VERSION);
    add_device_text(&entry, "version", device, CL_DEVICE_VERSION);
    entry_write(&entry);
    return known->id;
}

struct entry journal_step(const char *kind, int64_t id, const char *call, cl_device_id device) {
    struct entry entry = entry_begin(kind);
    entry_number(&entry, "id", id);
    entry_text(&entry, "call", call);
    entry_number(&entry, "device", device_id(device));
    return entry;
}

struct entry journal_end(int64_t id, const char *stage, cl_int error) {
    struct entry entry = entry_begin("end");
    entry_number(&entry, "id", id);
    entry_text(&entry, "stage", stage);
    entry_number(&entry, "error", error);
    return entry;
}

void journal_gap(const char *text) {
    static _Atomic(const char *) said[MAX_GAPS];
    for (size_t i = 0; i < MAX_GAPS && store_is_capturing(); i++) {
        const char *present = NULL;
        if (atomic_compare_exchange_strong(&said[i], &present, text)) {
            struct entry entry = entry_begin("gap");
            entry_text(&entry, "text", text);
            entry_write(&entry);
            return;
        }
        if (present == text) {
            return;
        }
    }
}
