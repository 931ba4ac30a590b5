#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_JOURNAL_BYTES (INT64_C(64) << 20)
#define MAX_READ_BYTES (INT64_C(64) << 30)
#define BLOCK_BYTES 4096
#define LANES 4

/* CaptureState.java writes and reads the first five. */
static struct state {
    int64_t max_bytes;
    int64_t max_launches;
    int64_t keep_free_bytes;
    _Atomic int64_t processes;
    _Atomic int64_t stop;
    _Atomic int64_t ids;
    _Atomic int64_t bytes;
    _Atomic int64_t journal_bytes;
    _Atomic int64_t read_bytes;
    _Atomic int64_t launches;
} * state;

static char root[PATH_MAX - 128];

bool store_open(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(root, sizeof root, "%s", folder) >= (int)sizeof root) {
        return false;
    }
    snprintf(path, sizeof path, "%s/state", root);
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (state == MAP_FAILED) {
        return false;
    }
    state->processes++;
    return true;
}

bool store_is_capturing(void) {
    return !state->stop;
}

void store_stop(enum stop reason) {
    int64_t none = 0;
    atomic_compare_exchange_strong(&state->stop, &none, reason);
}

int64_t store_new_id(void) {
    return ++state->ids;
}

static bool holds(bool condition, enum stop otherwise) {
    if (!condition) {
        store_stop(otherwise);
    }
    return condition;
}

bool store_admit_launch(void) {
    return holds(++state->launches <= state->max_launches, STOP_LAUNCHES);
}

bool store_admit_reading(size_t bytes) {
    return holds((state->read_bytes += (int64_t)bytes) <= MAX_READ_BYTES, STOP_READING);
}

static uint64_t mix(uint64_t lane, uint64_t word) {
    lane += word * UINT64_C(0xc2b2ae3d27d4eb4f);
    return (lane << 31 | lane >> 33) * UINT64_C(0x9e3779b185ebca87);
}

static inline void absorb(uint64_t *lanes, const char *bytes) {
    uint64_t words[LANES];
    memcpy(words, bytes, sizeof words);
    lanes[0] = mix(lanes[0], words[0]);
    lanes[1] = mix(lanes[1], words[1]);
    lanes[2] = mix(lanes[2], words[2]);
    lanes[3] = mix(lanes[3], words[3]);
}

/* Every buffer is hashed twice for each launch, so this has to run at the speed of memory. It resists no attacker. */
struct content store_name(const void *bytes, size_t size) {
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    char rest[sizeof lanes] = {0};
    size_t done = 0;
    for (; size - done >= sizeof lanes; done += sizeof lanes) {
        absorb(lanes, (const char *)bytes + done);
    }
    if (done < size) {
        memcpy(rest, (const char *)bytes + done, size - done);
    }
    absorb(lanes, rest);
    uint64_t high = 5;
    uint64_t low = 6;
    for (size_t i = 0; i < LANES; i++) {
        high = mix(high, lanes[i]);
        low = mix(low, lanes[LANES - 1 - i]);
    }
    struct content content;
    snprintf(content.name, sizeof content.name, "%016" PRIx64 "%016" PRIx64 "-%zu", high, low, size);
    return content;
}

/* A file that outgrows the limit of ulimit -f would kill the program. */
static bool may_grow_to(uint64_t size) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || size <= limit.rlim_cur;
}

static bool disk_has_room(size_t size) {
    struct statvfs disk;
    return statvfs(root, &disk) != 0 || (uint64_t)disk.f_bavail * disk.f_frsize >= size + state->keep_free_bytes;
}

/* No file stays open, because a program may close descriptors that are not its own and reuse their numbers. */
static bool write_file(const char *path, int flags, const char *bytes, size_t size) {
    const int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    if (file < 0) {
        return false;
    }
    while (size > 0) {
        const ssize_t written = write(file, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= written;
        } else if (written == 0 || errno != EINTR) {
            break;
        }
    }
    return close(file) == 0 && size == 0;
}

struct content store_put(const void *bytes, size_t size) {
    const struct content content = store_name(bytes, size);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/contents/%s", root, content.name);
    if (access(path, F_OK) == 0) {
        return content;
    }
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s/contents/partial-%" PRId64, root, store_new_id());
    const int64_t on_disk = (size / BLOCK_BYTES + 1) * BLOCK_BYTES;
    if (holds((state->bytes += on_disk) <= state->max_bytes, STOP_BYTES) &&
        holds(may_grow_to(size) && disk_has_room(size) && write_file(partial, O_CREAT | O_EXCL, bytes, size) &&
                  rename(partial, path) == 0,
              STOP_DISK)) {
        return content;
    }
    unlink(partial);
    return (struct content){""};
}

void store_append(const char *line, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/journal", root);
    const int64_t length = state->journal_bytes += (int64_t)size;
    holds(length <= MAX_JOURNAL_BYTES, STOP_JOURNAL);
    holds((state->bytes += (int64_t)size) <= state->max_bytes, STOP_BYTES);
    holds(may_grow_to(length) && write_file(path, O_APPEND, line, size), STOP_DISK);
}
