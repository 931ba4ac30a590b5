/* Writes the lines that JournalEntry.java reads. */
#ifndef CLPULSE_CAPTURE_JOURNAL_H
#define CLPULSE_CAPTURE_JOURNAL_H

#include "../entry.h"
#include "store.h"

struct entry {
    char *text;
    size_t size;
    size_t capacity;
    bool broken;
};

struct entry entry_begin(const char *kind);
void entry_part(struct entry *entry, const char *kind);
void entry_number(struct entry *entry, const char *key, int64_t number);
void entry_hex(struct entry *entry, const char *key, const void *bytes, size_t size);

/* These leave out what is null, and content that was not stored. */
void entry_text(struct entry *entry, const char *key, const char *text);
void entry_sizes(struct entry *entry, const char *key, const size_t *sizes, size_t count);
void entry_content(struct entry *entry, const char *key, struct content content);

/* One of these ends every entry. */
void entry_write(struct entry *entry);
void entry_discard(struct entry *entry);

/* Begins a "build", "launch" or "call". The device may be null. */
struct entry journal_step(const char *kind, int64_t id, const char *call, cl_device_id device);

/* Says how far the step has come, by a name of CapturedStep.Stage. */
struct entry journal_end(int64_t id, const char *stage, cl_int error);

/* Says what is not captured. The text is a literal, and is written once. */
void journal_gap(const char *text);

#endif
