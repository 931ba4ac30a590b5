/*
 * Stamps are read in batches, when the program has just waited for the device: a callback per event costs several
 * times as much. The watcher covers a program that hangs or never waits.
 *
 * Enqueueing takes no lock, because a driver may run the program's callbacks, which may enqueue, under its own locks.
 */
#include "pending.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "clock.h"
#include "portable.h"
#include "queues.h"
#include "ring.h"

#define MAX_PENDING 262144
#define MAX_SLOTS_TRIED 64
#define MAX_SLOTS_SEARCHED 1024
#define PATIENCE_NS (100 * MILLISECOND_NS)
#define CLOSING_PATIENCE_NS (5 * SECOND_NS)

/*
 * Where queues run out of order, a finished command can stand behind any number of unfinished ones. Asking about those
 * spends from an allowance, so that a program which waits for each of very many commands does not pay their square.
 */
#define MAX_ALLOWANCE 65536
#define ALLOWANCE_PER_WAIT 8
#define ALLOWANCE_PER_WATCH 1024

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
static atomic_bool collected_lately;

/* The thread that is named here owns the rest. */
static _Atomic pthread_t collector;
static struct backlog *backlogs;
static struct backlog *spare_backlogs;
static int allowance = MAX_ALLOWANCE;
/* The driver's exit handlers may have run, so only the program knows whether it can still be called. */
static bool exiting;

static bool begin_collecting(int64_t patience_ns) {
    const pthread_t self = pthread_self();
    int64_t deadline_ns = 0;
    for (pthread_t present = 0; !atomic_compare_exchange_strong(&collector, &present, self); present = 0) {
        /* Releasing an event can run a callback of the program's, which can come back here. */
        if (present == self) {
            return false;
        }
        if (deadline_ns == 0) {
            deadline_ns = now_ns() + patience_ns;
        } else if (now_ns() > deadline_ns) {
            return false;
        }
        sched_yield();
    }
    sanitizer_acquire((void *)&collector);
    return true;
}

static void end_collecting(void) {
    sanitizer_release((void *)&collector);
    atomic_store_explicit(&collector, 0, memory_order_release);
}

static void let_go(struct command *command) {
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
static bool record_if_finished(const struct command *command, bool waited_for) {
    sanitizer_acquire((void *)&arrivals);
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
    ring_write(RECORD_ENDED, &ended, sizeof ended, "");
    return true;
}

static struct backlog *take_backlog(void) {
    struct backlog *const spare = spare_backlogs;
    if (!spare) {
        return malloc(sizeof *spare);
    }
    spare_backlogs = spare->next;
    return spare;
}

static void retire(struct backlog *backlog) {
    backlog->next = spare_backlogs;
    spare_backlogs = backlog;
}

static struct backlog *backlog_of(cl_command_queue queue) {
    struct backlog *backlog = backlogs;
    while (backlog && backlog->queue != queue) {
        backlog = backlog->next;
    }
    if (!backlog && (backlog = take_backlog())) {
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
            ring_write(RECORD_ENDED, &(struct ended){.id = command->id}, sizeof(struct ended), "");
            let_go(command);
        }
    }
}

static void collect_backlog(struct backlog *backlog, uint64_t waited_until) {
    struct command **link = &backlog->first;
    for (struct command *command; (command = *link);) {
        if (record_if_finished(command, command->id < waited_until)) {
            *link = command->next;
            let_go(command);
        } else if (allowance > 0 && !queues_are_in_order()) {
            link = &command->next;
            allowance--;
        } else {
            return;
        }
    }
    backlog->end = link;
}

static void collect(struct finish finish, int earned) {
    allowance = allowance < MAX_ALLOWANCE ? allowance + earned : allowance;
    sort_arrivals();
    for (struct backlog **link = &backlogs, *backlog; (backlog = *link);) {
        collect_backlog(backlog, backlog->queue == finish.queue ? finish.next_id : 0);
        if (backlog->first) {
            link = &backlog->next;
        } else {
            *link = backlog->next;
            retire(backlog);
        }
    }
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
    command->queue = queue;
    command->event = event;
    command->id = id;
    sanitizer_release((void *)&arrivals);
    command->next = arrivals;
    while (!atomic_compare_exchange_weak(&arrivals, &command->next, command)) {
    }
    return true;
}

unsigned pending_ever_added(void) {
    return next_slot;
}

bool pending_exist(void) {
    return arrivals || collector || __atomic_load_n(&backlogs, __ATOMIC_ACQUIRE);
}

uint64_t pending_find(cl_event event) {
    const unsigned end = next_slot;
    for (unsigned back = 1; back <= MAX_SLOTS_SEARCHED; back++) {
        const struct command *const command = &slots[(end - back) % MAX_PENDING];
        const uint64_t id = command->id;
        if (command->event == event) {
            return command->taken ? id : RING_NOT_WRITTEN;
        }
    }
    return RING_NOT_WRITTEN;
}

void pending_collect(struct finish finish) {
    if (pending_exist() && begin_collecting(PATIENCE_NS)) {
        atomic_store_explicit(&collected_lately, true, memory_order_relaxed);
        collect(finish, ALLOWANCE_PER_WAIT);
        end_collecting();
    }
}

void pending_collect_unasked(void) {
    if (!atomic_exchange(&collected_lately, false) && pending_exist() && begin_collecting(0)) {
        if (!exiting) {
            collect(NO_FINISH, ALLOWANCE_PER_WATCH);
        }
        end_collecting();
    }
}

void pending_collect_at_exit(void) {
    if (begin_collecting(PATIENCE_NS)) {
        if (!exiting) {
            allowance = MAX_PENDING;
            collect(NO_FINISH, 0);
        }
        exiting = true;
        end_collecting();
    }
}

static void record_each_finished(const struct command *command) {
    for (; command; command = command->next) {
        record_if_finished(command, false);
    }
}

void pending_record_finished(void) {
    if (begin_collecting(PATIENCE_NS)) {
        if (!exiting) {
            for (const struct backlog *backlog = backlogs; backlog; backlog = backlog->next) {
                record_each_finished(backlog->first);
            }
            record_each_finished(arrivals);
        }
        end_collecting();
    }
}

void pending_close(void) {
    /* A collector that is still in the driver would crash when that is unloaded. */
    if (!begin_collecting(CLOSING_PATIENCE_NS)) {
        return;
    }
    sort_arrivals();
    for (struct backlog *backlog; !exiting && (backlog = backlogs);) {
        for (struct command *command = backlog->first, *next; command; command = next) {
            next = command->next;
            record_if_finished(command, false);
            let_go(command);
        }
        backlogs = backlog->next;
        retire(backlog);
    }
    end_collecting();
}

void pending_forget_all(void) {
    arrivals = NULL;
    for (struct backlog *backlog; !collector && (backlog = backlogs);) {
        backlogs = backlog->next;
        retire(backlog);
    }
    if (collector) {
        backlogs = spare_backlogs = NULL;
        collector = 0;
    }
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
    const bool owner = begin_collecting(PATIENCE_NS);
    const cl_int result = driver->clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, size, value, size_ret);
    if (owner) {
        if (result == CL_SUCCESS && value && is_held(event)) {
            --*(cl_uint *)value;
        }
        end_collecting();
    }
    return result;
}
