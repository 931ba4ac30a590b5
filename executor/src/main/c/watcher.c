#include "watcher.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "output.h"
#include "pending.h"
#include "portable.h"

OLDEST_VERSION(pthread_create);

#define PERIOD_NS (10 * MILLISECOND_NS)
#define BURST_COMMANDS 100
#define MAX_PERIODS_SKIPPED 25
#define PERIODS_OF_SILENCE 25
#define LAST_LOOK_NS (500 * MILLISECOND_NS)

/* The process in which the thread runs. A forked child has none until it enqueues. */
static _Atomic pid_t watched;
static atomic_bool driver_known;
static _Atomic uint32_t last_look_wanted;
static _Atomic uint32_t last_look_taken;

static bool await(_Atomic uint32_t *flag, int64_t limit_ns) {
    const struct timespec limit = {0, limit_ns};
    syscall(SYS_futex, flag, FUTEX_WAIT_PRIVATE, 0, &limit);
    return *flag;
}

static void announce(_Atomic uint32_t *flag) {
    *flag = 1;
    syscall(SYS_futex, flag, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

/* A program that stops in the middle of a line may be hanging, and is then going to be killed. */
static void save_unfinished_line(void) {
    static size_t last_size;
    static unsigned periods;
    const size_t size = __fpending(stdout);
    periods = size == last_size ? periods + 1 : 0;
    last_size = size;
    if (size > 0 && periods == PERIODS_OF_SILENCE) {
        output_flush();
    }
}

/* Keeps out of a burst of commands for a while, because it would contend for the driver's locks. */
static void *watch(void *unused) {
    unsigned periods_skipped = 0;
    for (unsigned before = pending_ever_added();;) {
        if (await(&last_look_wanted, PERIOD_NS)) {
            pending_record_finished();
            last_look_wanted = 0;
            announce(&last_look_taken);
            continue;
        }
        const unsigned added = pending_ever_added() - before;
        before += added;
        if (added < BURST_COMMANDS || ++periods_skipped > MAX_PERIODS_SKIPPED) {
            periods_skipped = 0;
            pending_collect_unasked();
        }
        save_unfinished_line();
    }
    return unused;
}

bool watcher_start_aside(void *(*work)(void *)) {
    pthread_attr_t detached;
    pthread_attr_init(&detached);
    pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
    /* The thread inherits this mask. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    const bool started = pthread_create(&thread, &detached, work, NULL) == 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&detached);
    return started;
}

static void forget_after_fork(void) {
    driver_known = false;
    pending_forget_all();
}

/* Waits for a driver's first command so that the exit handler, registered after the driver's, runs before it. */
void watcher_ensure(void) {
    if (driver_known || atomic_exchange(&driver_known, true)) {
        return;
    }
    atexit(pending_collect_at_exit);
    if (watched == 0) {
        pthread_atfork(NULL, NULL, forget_after_fork);
    }
    if (watched != getpid() && watcher_start_aside(watch)) {
        watched = getpid();
    }
}

void watcher_forget_driver(void) {
    driver_known = false;
}

void watcher_look_last(void) {
    if (watched == getpid() && pending_exist()) {
        last_look_taken = 0;
        announce(&last_look_wanted);
        await(&last_look_taken, LAST_LOOK_NS);
    }
}
