/*
 * The file that clpulse shares with every traced process: a header, then a ring of records. A record is safe from a
 * crash or a kill as soon as it is written. Ring.java and RecordDecoder.java read this layout.
 */
#ifndef CLPULSE_RING_H
#define CLPULSE_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RING_CAPACITY (UINT64_C(32) << 20)
#define RING_MAGIC UINT64_C(0x636c70756c736531)
#define RING_NOT_WRITTEN UINT64_MAX
#define RING_MAX_TEXT 60000
#define RING_MAX_WHOLE_TEXT (16 << 20)
#define RING_MAX_QUESTIONS 256
#define RING_MAX_CALLERS 1024
#define RING_MAX_CALLS 256
#define RING_MAX_CALL_NAME 64

/* A thread that has called OpenCL. */
struct caller {
    /* Zero when the place is free. The rest then stays as it was. */
    _Alignas(64) _Atomic int32_t thread;
    _Atomic int32_t process;
    /* The place in call_names of the call in progress, or zero. */
    _Atomic uint32_t call;
    /* Higher for a thread that came later. */
    _Atomic uint64_t turn;
};

struct ring {
    _Alignas(64) uint64_t magic;
    /* Processes that have loaded the layer. */
    _Alignas(64) _Atomic uint64_t processes;
    /* Bytes ever reserved by writers, and bytes ever read. */
    _Alignas(64) _Atomic uint64_t head;
    _Alignas(64) _Atomic uint64_t tail;
    /* Records that found the ring full. */
    _Alignas(64) _Atomic uint64_t dropped;
    /* Twice the bytes that clpulse has taken from the output pipe, plus one while it is taking more. */
    _Alignas(64) _Atomic uint64_t output_taken;
    /* The last process to load the layer whose output goes straight into that pipe. */
    _Alignas(64) _Atomic int32_t direct_process;
    /* Programs, builds and texts that have been given a number. */
    _Alignas(64) _Atomic uint64_t numbers;
    _Alignas(64) _Atomic uint64_t caller_turns;
    /* The process whose stack clpulse wants before it kills it. Zero again once the stack is written. */
    _Alignas(64) _Atomic int64_t stack_wanted;
    _Alignas(64) _Atomic uint64_t answers_for_stacks;
    /* The CL_DEVICE_ and CL_PLATFORM_ queries that clpulse wants answered, up to a zero. */
    _Alignas(1024) uint32_t questions[RING_MAX_QUESTIONS];
    _Alignas(4096) unsigned char records[RING_CAPACITY];
    struct caller callers[RING_MAX_CALLERS];
    char call_names[RING_MAX_CALLS][RING_MAX_CALL_NAME];
};

enum record_type {
    RECORD_ENQUEUED = 1,
    RECORD_ENDED,
    RECORD_BUILT,
    RECORD_DEVICE,
    RECORD_PART,
    RECORD_FINISHED,
    RECORD_PIECE,
    RECORD_PROGRAM,
    RECORD_BUILD_BEGUN,
    RECORD_BUILD_ENDED,
    RECORD_ERROR,
    RECORD_STACK
};

/* Its text is the kernel's name. As a RECORD_PART it is a kernel in a command buffer, and ends with that. */
struct enqueued {
    int64_t output_position;
    union {
        /* The same for commands that finish in the order of their ids; zero when there is no such order. */
        uint64_t sequence;
        uint64_t whole_id;
    };
    /* The number of the kernel's program, or zero. */
    uint64_t program;
    uint32_t command;
    uint32_t dimensions;
    uint64_t global_size[3];
    uint64_t local_size[3];
    uint64_t size_bytes;
};

struct ended {
    /* Where its struct enqueued was written. */
    uint64_t id;
    int64_t error;
    /* Queued, submit, start and end; zero when unknown. */
    uint64_t stamps_ns[4];
};

struct built {
    int64_t output_position;
    int64_t duration_ns;
};

/* The command is complete. Its stamps follow, if the process lives long enough. */
struct finished {
    uint64_t id;
};

/* Its text is a part of a longer one. Other records give the number of the whole, or zero for none. */
struct piece {
    uint64_t text;
    uint64_t offset;
    uint64_t whole_size;
};

enum form { FORM_SOURCE, FORM_IL, FORM_BINARY };

struct program {
    uint64_t number;
    uint64_t form;
    uint64_t source;
    /* Tells programs apart that have no source. */
    uint64_t digest;
};

/* Its text is a row of program numbers: the headers of a compilation, or the inputs of a link. */
struct build_begun {
    int64_t output_position;
    uint64_t build;
    uint64_t program;
    uint64_t call;
    uint64_t options;
};

/* Its text is the kernels' names. */
struct build_ended {
    uint64_t build;
    int64_t error;
    uint64_t log;
};

/* Its text is the call's name. */
struct error {
    int64_t output_position;
    int64_t code;
};

/* Its text has a line for each frame: the hexadecimal offset, the module and the symbol, with tabs between. */
struct stack {
    int64_t output_position;
    int64_t signal_number;
    uint64_t call;
};

/* The text of a device record is a row of these, each followed by its bytes. */
struct answer {
    uint32_t question;
    uint32_t size;
};

extern struct ring *ring;

/* This process's number among those that have loaded the layer. */
extern uint64_t ring_process;

bool ring_open(const char *path);

/* Never zero, and never the same in two processes. */
static inline uint64_t ring_new_number(void) {
    return atomic_fetch_add(&ring->numbers, 1) + 1;
}

/* Returns the record's place in the stream, or RING_NOT_WRITTEN. The size of the fields is a multiple of eight. */
uint64_t ring_write(enum record_type type, const void *fields, size_t size, const char *text);

uint64_t ring_write_bytes(enum record_type type, const void *fields, size_t size, const void *text, size_t text_size);

#endif
