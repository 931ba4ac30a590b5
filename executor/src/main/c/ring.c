/* Writers take no lock, so a process that is killed in mid-write holds up no other. */
#include "ring.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"

#define PATIENCE_NS (2 * SECOND_NS)

/* A record is a seal, this, its fields and its text, padded to eight bytes. The seal is written last. */
struct description {
    uint16_t type;
    uint16_t fields_size;
    uint32_t text_size;
};

struct ring *ring;

/* Where the reader stood when a writer last gave up waiting for it. */
static _Atomic uint64_t stalled_tail = UINT64_MAX;

bool ring_open(const char *path) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct ring *mapped = MAP_FAILED;
    if (lseek(file, 0, SEEK_END) == sizeof *mapped) {
        mapped = mmap(NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    close(file);
    if (mapped == MAP_FAILED) {
        return false;
    }
    if (mapped->magic != RING_MAGIC) {
        munmap(mapped, sizeof *mapped);
        return false;
    }
    ring = mapped;
    atomic_fetch_add(&ring->processes, 1);
    return true;
}

/* A slow reader slows the program down; one that has stopped costs it a single wait. */
static bool reader_moves_on(uint64_t tail) {
    const int64_t deadline_ns = now_ns() + PATIENCE_NS;
    while (atomic_load(&ring->tail) == tail) {
        if (atomic_load(&stalled_tail) == tail || now_ns() > deadline_ns) {
            atomic_store(&stalled_tail, tail);
            return false;
        }
        sleep_ns(MILLISECOND_NS);
    }
    return true;
}

static uint64_t reserve(size_t size) {
    for (;;) {
        const uint64_t tail = atomic_load(&ring->tail);
        uint64_t head = atomic_load(&ring->head);
        if (head + size - tail <= RING_CAPACITY) {
            if (atomic_compare_exchange_weak(&ring->head, &head, head + size)) {
                return head;
            }
        } else if (!reader_moves_on(tail)) {
            return RING_NOT_WRITTEN;
        }
    }
}

static uint64_t copy(uint64_t place, const void *bytes, size_t size) {
    if (size > 0) {
        const size_t offset = place % RING_CAPACITY;
        const size_t first = size < RING_CAPACITY - offset ? size : RING_CAPACITY - offset;
        memcpy(ring->records + offset, bytes, first);
        memcpy(ring->records, (const unsigned char *)bytes + first, size - first);
    }
    return place + size;
}

uint64_t ring_write(enum record_type type, const void *fields, size_t size, const char *text) {
    const struct description description = {type, size, strnlen(text, RING_MAX_TEXT)};
    const size_t padded_text = (description.text_size + 7) / 8 * 8;
    const uint64_t place = reserve(sizeof(uint64_t) + sizeof description + size + padded_text);
    if (place == RING_NOT_WRITTEN) {
        atomic_fetch_add(&ring->dropped, 1);
        return place;
    }
    uint64_t next = copy(place + sizeof(uint64_t), &description, sizeof description);
    next = copy(next, fields, size);
    copy(next, text, description.text_size);
    _Atomic uint64_t *seal = (_Atomic uint64_t *)(ring->records + place % RING_CAPACITY);
    atomic_store_explicit(seal, place ^ RING_MAGIC, memory_order_release);
    return place;
}
