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
uint64_t ring_process;

/* A place that the reader has passed. Its own word is written often, so it is slow to read. */
static _Atomic uint64_t known_tail;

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
    ring_process = atomic_fetch_add(&ring->processes, 1);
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
        const uint64_t tail = known_tail;
        uint64_t head = atomic_load(&ring->head);
        if (head + size - tail <= RING_CAPACITY) {
            if (atomic_compare_exchange_weak(&ring->head, &head, head + size)) {
                return head;
            }
        } else if (reader_moves_on(tail)) {
            known_tail = ring->tail;
        } else {
            return RING_NOT_WRITTEN;
        }
    }
}

static _Atomic uint64_t *word_at(uint64_t place) {
    return (_Atomic uint64_t *)(ring->records + place % RING_CAPACITY);
}

/* By words, because ThreadSanitizer would take two laps of memcpy for a race. */
static uint64_t copy(uint64_t place, const void *source, size_t size) {
    const unsigned char *bytes = source;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), bytes += sizeof(uint64_t), place += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        atomic_store_explicit(word_at(place), word, memory_order_relaxed);
    }
    volatile unsigned char *const rest = ring->records + place % RING_CAPACITY;
    for (size_t i = 0; i < size; i++) {
        rest[i] = bytes[i];
    }
    return place + size;
}

uint64_t ring_write_bytes(enum record_type type, const void *fields, size_t size, const void *text, size_t text_size) {
    const struct description description = {type, size, text_size};
    const uint64_t place = reserve(sizeof(uint64_t) + sizeof description + size + (text_size + 7) / 8 * 8);
    if (place == RING_NOT_WRITTEN) {
        atomic_fetch_add(&ring->dropped, 1);
        return place;
    }
    uint64_t next = copy(place + sizeof(uint64_t), &description, sizeof description);
    next = copy(next, fields, size);
    copy(next, text, text_size);
    atomic_store_explicit(word_at(place), place ^ RING_MAGIC, memory_order_release);
    return place;
}

uint64_t ring_write(enum record_type type, const void *fields, size_t size, const char *text) {
    return ring_write_bytes(type, fields, size, text, *text ? strnlen(text, RING_MAX_TEXT) : 0);
}
