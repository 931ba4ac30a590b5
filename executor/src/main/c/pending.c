/*
 * Stamps are read in batches, when the program has just waited for the device: a callback per event costs several
 * times as much. A watcher thread covers a program that hangs or never waits.
 *
 * Enqueueing takes no lock, because a driver may run the program's callbacks, which may enqueue, under its own locks.
 */
#include "pending.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "clock.h"
#include "ring.h"

/* The symbol's default version would ask for glibc 2.34. */
#if defined(__GLIBC__) && defined(__x86_64__)
__asm__(".symver pthread_create,pthread_create@GLIBC_2.2.5");
#elif defined(__GLIBC__) && defined(__aarch64__)
__asm__(".symver pthread_create,pthread_create@GLIBC_2.17");
#endif

#define MAX_PENDING 262144
#define MAX_SLOTS_TRIED 64
#define WATCH_PERIOD_NS (10 * MILLISECOND_NS)
#define BURST_COMMANDS 100
#define MAX_PERIODS_SKIPPED 25
#define PATIENCE_NS (100 * MILLISECOND_NS)
/* How many unfinished commands the watcher looks past, for a queue that runs them out of order. */
#define WATCH_LOOKAHEAD 16

struct command {
    atomic_bool taken;
    struct command *next;
    cl_command_queue queue;
    cl_event event;
    uint64_t id;
};

/* One queue's commands, oldest first. */
struct backlog {
    struct backlog *next;
    cl_command_queue queue;
    struct command *first;
    struct command **end;
};

/* Taken in turn. An allocation for each command would slow down the driver's own. */
static struct command slots[MAX_PENDING];
static atomic_uint next_slot;

/* Newest first. */
static _Atomic(struct command *) arrivals;
static atomic_bool watching;
static atomic_bool collected_lately;

/* Whoever sets `collecting` owns the rest. */
static atomic_flag collecting = ATOMIC_FLAG_INIT;
static struct backlog *backlogs;
static bool exited;

/* Releasing an event can run a callback of the program's, which can come back here. */
static _Thread_local bool collecting_here;

static bool begin_collecting(void) {
    if (collecting_here) {
        return false;
    }
    int64_t deadline_ns = 0;
    while (atomic_flag_test_and_set_explicit(&collecting, memory_order_acquire)) {
        if (deadline_ns == 0) {
            deadline_ns = now_ns() + PATIENCE_NS;
        } else if (now_ns() > deadline_ns) {
            return false;
        }
        sched_yield();
    }
    collecting_here = true;
    return true;
}

static void end_collecting(void) {
    collecting_here = false;
    atomic_flag_clear_explicit(&collecting, memory_order_release);
}

static void end(struct command *command, const struct ended *ended) {
    ring_write(RECORD_ENDED, ended, sizeof *ended, "");
    driver->clReleaseEvent(command->event);
    atomic_store_explicit(&command->taken, false, memory_order_release);
}

static cl_int read_status(cl_event event) {
    cl_int status = CL_COMPLETE;
    driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static bool read_stamps(cl_event event, struct ended *ended) {
    for (cl_uint i = 0; i < 4; i++) {
        const cl_profiling_info stamp = CL_PROFILING_COMMAND_QUEUED + i;
        if (driver->clGetEventProfilingInfo(event, stamp, sizeof(cl_ulong), &ended->stamps_ns[i], NULL)) {
            ended->stamps_ns[i] = 0;
        }
    }
    return ended->stamps_ns[3] != 0;
}

/* Asking for the stamps of an unfinished command is an error, which some drivers report to the program. */
static bool end_if_finished(struct command *command, bool waited_for) {
    struct ended ended = {.id = command->id};
    if (!waited_for || !read_stamps(command->event, &ended)) {
        ended.error = read_status(command->event);
        if (ended.error > CL_COMPLETE) {
            return false;
        }
        if (ended.error == CL_COMPLETE) {
            read_stamps(command->event, &ended);
        }
    }
    end(command, &ended);
    return true;
}

static struct backlog *backlog_of(cl_command_queue queue) {
    struct backlog *backlog = backlogs;
    while (backlog && backlog->queue != queue) {
        backlog = backlog->next;
    }
    if (!backlog && (backlog = malloc(sizeof *backlog))) {
        *backlog = (struct backlog){.next = backlogs, .queue = queue, .end = &backlog->first};
        backlogs = backlog;
    }
    return backlog;
}

static void sort_arrivals(void) {
    struct command *oldest = NULL;
    for (struct command *command = atomic_exchange(&arrivals, NULL), *next; command; command = next) {
        next = command->next;
        command->next = oldest;
        oldest = command;
    }
    for (struct command *command = oldest, *next; command; command = next) {
        next = command->next;
        command->next = NULL;
        struct backlog *backlog = backlog_of(command->queue);
        if (backlog) {
            *backlog->end = command;
            backlog->end = &command->next;
        } else {
            end(command, &(struct ended){.id = command->id});
        }
    }
}

static void collect_backlog(struct backlog *backlog, int lookahead, uint64_t waited_until) {
    struct command **link = &backlog->first;
    while (*link && lookahead >= 0) {
        struct command *next = (*link)->next;
        if (end_if_finished(*link, (*link)->id < waited_until)) {
            *link = next;
        } else {
            link = &(*link)->next;
            lookahead--;
        }
    }
    if (!*link) {
        backlog->end = link;
    }
}

static void collect(struct finish finish, int lookahead, bool last) {
    if (!begin_collecting()) {
        return;
    }
    if (!exited) {
        sort_arrivals();
        for (struct backlog **link = &backlogs, *backlog; (backlog = *link);) {
            collect_backlog(backlog, lookahead, backlog->queue == finish.queue ? finish.next_id : 0);
            if (backlog->first) {
                link = &backlog->next;
            } else {
                *link = backlog->next;
                free(backlog);
            }
        }
        exited = last;
    }
    end_collecting();
}

/* Keeps out of a burst of commands for a while, because it would contend for the driver's locks. */
static void *watch(void *unused) {
    for (unsigned periods_skipped = 0;;) {
        const unsigned before = next_slot;
        sleep_ns(WATCH_PERIOD_NS);
        if (atomic_exchange(&collected_lately, false)) {
            periods_skipped = 0;
        } else if (next_slot - before < BURST_COMMANDS || ++periods_skipped > MAX_PERIODS_SKIPPED) {
            periods_skipped = 0;
            collect(NO_FINISH, WATCH_LOOKAHEAD, false);
        }
    }
    return unused;
}

static void collect_at_exit(void) {
    collect(NO_FINISH, MAX_PENDING, true);
}

/* The parent's events mean nothing in a child, and its watcher is not there. */
static void forget_after_fork(void) {
    arrivals = NULL;
    backlogs = NULL;
    watching = false;
    end_collecting();
}

/* Waits for the first command so that the exit handler, registered after the driver's, runs before it. */
static void start_watching(void) {
    atexit(collect_at_exit);
    pthread_atfork(NULL, NULL, forget_after_fork);
    /* The watcher inherits this mask, so it takes none of the program's signals. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pthread_t watcher;
    pthread_create(&watcher, NULL, watch, NULL);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static struct command *take_slot(void) {
    for (int tried = 0; tried < MAX_SLOTS_TRIED; tried++) {
        struct command *slot = &slots[atomic_fetch_add(&next_slot, 1) % MAX_PENDING];
        if (!atomic_exchange(&slot->taken, true)) {
            return slot;
        }
    }
    return NULL;
}

bool pending_add(cl_command_queue queue, cl_event event, uint64_t id) {
    struct command *command = take_slot();
    if (!command) {
        return false;
    }
    if (!watching && !atomic_exchange(&watching, true)) {
        start_watching();
    }
    command->queue = queue;
    command->event = event;
    command->id = id;
    command->next = arrivals;
    while (!atomic_compare_exchange_weak(&arrivals, &command->next, command)) {
    }
    return true;
}

void pending_collect(struct finish finish) {
    atomic_store_explicit(&collected_lately, true, memory_order_relaxed);
    collect(finish, 0, false);
}

static bool is_held(cl_event event) {
    sort_arrivals();
    for (const struct backlog *backlog = backlogs; backlog; backlog = backlog->next) {
        for (const struct command *command = backlog->first; command; command = command->next) {
            if (command->event == event) {
                return true;
            }
        }
    }
    return false;
}

cl_int pending_count_references(cl_event event, size_t size, void *value, size_t *size_ret) {
    const bool owner = begin_collecting();
    const cl_int result = driver->clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, size, value, size_ret);
    if (owner) {
        if (result == CL_SUCCESS && value && is_held(event)) {
            --*(cl_uint *)value;
        }
        end_collecting();
    }
    return result;
}
