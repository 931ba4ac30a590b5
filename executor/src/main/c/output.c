/* The position in the output ties a launch to the test whose start was printed last, however short the tests are. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "ring.h"

#define PATIENCE_NS SECOND_NS
#define MAX_UNSEEN_NS 250
#define MAX_USES 32
#define MAX_SAMPLES 251
/* Out of the way of a program that closes its files and opens others. */
#define FIRST_FILE_NUMBER 700

static char pipe_path[PATH_MAX];
static _Atomic int pipe_file = -1;
static struct stat pipe_status;

/* Stays set: tests redirect their output for a while, but their starts and verdicts still reach the pipe. */
static atomic_bool in_step;

/* The value of output_taken when a thread last gave up waiting for it to change. */
static _Atomic uint64_t stalled;

/*
 * Writing to the pipe takes longer than asking how much is in it. So a thread that comes back sooner than the quickest
 * answer has printed nothing, and keeps its last position. Other threads may have, hence the limit on uses.
 */
static struct sample {
    _Alignas(64) _Atomic pthread_t owner;
    int64_t position;
    int64_t returned_ns;
    int64_t quickest_ask_ns;
    int uses;
} samples[MAX_SAMPLES];

/* Null when another thread has taken this one's place. */
static struct sample *own_sample(void) {
    const pthread_t self = pthread_self();
    struct sample *const sample = &samples[(uintptr_t)self % MAX_SAMPLES];
    pthread_t owner = sample->owner;
    return owner == self || (!owner && atomic_compare_exchange_strong(&sample->owner, &owner, self)) ? sample : NULL;
}

/* fstat itself would ask for glibc 2.33. */
static bool read_status(int file, struct stat *status) {
    return syscall(SYS_fstat, file, status) == 0;
}

bool output_is_direct(void) {
    struct stat status;
    return pipe_file >= 0 && read_status(STDOUT_FILENO, &status) && status.st_dev == pipe_status.st_dev &&
           status.st_ino == pipe_status.st_ino;
}

static void open_pipe(void) {
    const int low = open(pipe_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    const int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, FIRST_FILE_NUMBER);
    if (high >= 0) {
        close(low);
    }
    pipe_file = high >= 0 ? high : low;
}

void output_open(const char *path) {
    snprintf(pipe_path, sizeof pipe_path, "%s", path);
    open_pipe();
    if (pipe_file < 0 || !read_status(pipe_file, &pipe_status)) {
        return;
    }
    const pid_t direct = ring->direct_process;
    if (output_is_direct()) {
        ring->direct_process = getpid();
        in_step = true;
    } else {
        /* A helper whose output is captured by a test that itself prints into the pipe. */
        in_step = direct > 0 && kill(direct, 0) == 0;
    }
    /* pytest captures its own output, so our plug-in marks its tests in the pipe, and sets this. */
    if (getenv("CLPULSE_TRACE_MARKED") != NULL) {
        in_step = true;
    }
}

void output_flush(void) {
    if (__fpending(stdout) > 0 && output_is_direct() && ftrylockfile(stdout) == 0) {
        fflush_unlocked(stdout);
        funlockfile(stdout);
    }
}

static bool ask_waiting(int *waiting) {
    if (ioctl(pipe_file, FIONREAD, waiting) == 0) {
        return true;
    }
    if (errno == EBADF && pipe_file >= 0) {
        open_pipe();
    }
    return ioctl(pipe_file, FIONREAD, waiting) == 0;
}

static int64_t ask_position(void) {
    int64_t deadline_ns = 0;
    for (;;) {
        const uint64_t taken = atomic_load(&ring->output_taken);
        if (taken % 2 == 0) {
            int waiting;
            if (!ask_waiting(&waiting)) {
                return OUTPUT_UNKNOWN;
            }
            if (atomic_load(&ring->output_taken) == taken) {
                return taken / 2 + waiting;
            }
        } else if (deadline_ns == 0) {
            deadline_ns = now_ns() + PATIENCE_NS;
        } else if (taken == stalled || now_ns() > deadline_ns) {
            stalled = taken;
            return OUTPUT_UNKNOWN;
        } else {
            sched_yield();
        }
    }
}

int64_t output_position(void) {
    if (!in_step) {
        if (!output_is_direct()) {
            return OUTPUT_UNKNOWN;
        }
        in_step = true;
    }
    /* Besides making the position exact, this saves the name of a test that the launch is about to crash. */
    output_flush();
    struct sample *const sample = own_sample();
    if (!sample) {
        return ask_position();
    }
    const int64_t start_ns = now_ns();
    if (start_ns - sample->returned_ns < sample->quickest_ask_ns && sample->uses < MAX_USES) {
        sample->uses++;
        return sample->position;
    }
    sample->position = ask_position();
    sample->uses = 0;
    const int64_t ask_ns = now_ns() - start_ns;
    if (sample->quickest_ask_ns == 0 || ask_ns < sample->quickest_ask_ns) {
        sample->quickest_ask_ns = ask_ns < MAX_UNSEEN_NS ? ask_ns : MAX_UNSEEN_NS;
    }
    return sample->position;
}

void output_note_return(void) {
    struct sample *const sample = own_sample();
    if (sample) {
        sample->returned_ns = now_ns();
    }
}
