/* The position in the output ties a launch to the test whose start was printed last, however short the tests are. */
#include "output.h"

#include <fcntl.h>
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

static int pipe_file = -1;
static struct stat pipe_status;

/* Stays set: tests redirect their output for a while, but their starts and verdicts still reach the pipe. */
static atomic_bool in_step;

/* The value of output_taken when a thread last gave up waiting for it to change. */
static _Atomic uint64_t stalled;

/*
 * Writing to the pipe takes longer than asking how much is in it. So a thread that comes back sooner than the quickest
 * answer has printed nothing, and keeps its last position. Other threads may have, hence the limit on uses.
 */
static _Thread_local struct sample {
    int64_t position;
    int64_t returned_ns;
    int64_t quickest_ask_ns;
    int uses;
} last_sample;

/* fstat itself would ask for glibc 2.33. */
static bool read_status(int file, struct stat *status) {
    return syscall(SYS_fstat, file, status) == 0;
}

static bool prints_into_pipe(void) {
    struct stat status;
    return pipe_file >= 0 && read_status(STDOUT_FILENO, &status) && status.st_dev == pipe_status.st_dev &&
           status.st_ino == pipe_status.st_ino;
}

void output_open(const char *path) {
    pipe_file = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (pipe_file < 0 || !read_status(pipe_file, &pipe_status)) {
        return;
    }
    const pid_t direct = ring->direct_process;
    if (prints_into_pipe()) {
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

/* Besides making the position exact, this saves the name of a test that the launch is about to crash. */
static void flush_stdout(void) {
    if (__fpending(stdout) > 0 && prints_into_pipe() && ftrylockfile(stdout) == 0) {
        fflush_unlocked(stdout);
        funlockfile(stdout);
    }
}

static int64_t ask_position(void) {
    int64_t deadline_ns = 0;
    for (;;) {
        const uint64_t taken = atomic_load(&ring->output_taken);
        if (taken % 2 == 0) {
            int waiting;
            if (ioctl(pipe_file, FIONREAD, &waiting) != 0) {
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
        if (!prints_into_pipe()) {
            return OUTPUT_UNKNOWN;
        }
        in_step = true;
    }
    flush_stdout();
    struct sample *const sample = &last_sample;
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
    last_sample.returned_ns = now_ns();
}
