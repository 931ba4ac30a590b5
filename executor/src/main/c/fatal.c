#include "fatal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "callers.h"
#include "clock.h"
#include "output.h"
#include "portable.h"
#include "stack.h"
#include "watcher.h"

/* A program that recovers from signals may take very many. */
#define MAX_HANDLED_STACKS 8

static const int SIGNALS[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

static _Atomic pid_t dying;

static struct sigaction handled[NSIG];
static struct sigaction next_abort;
static struct sigaction one_shot[NSIG];

static void save_last_moment(int number, const void *handler_return) {
    dying = getpid();
    stack_record(number, handler_return);
    watcher_look_last();
    output_flush();
}

static void die(int number, siginfo_t *cause, void *context);

static const struct sigaction DIE = {.sa_sigaction = die, .sa_flags = SA_SIGINFO | SA_ONSTACK};

static void die_below(const void *handler_return, int number, siginfo_t *cause) {
    save_last_moment(number, handler_return);
    callers_forget_calls();
    struct sigaction ours;
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    /* Delivered on return, so a core dump shows the crash itself. A program that restored us with signal() gave no
     * cause. */
    const bool has_cause = ours.sa_sigaction == die && (ours.sa_flags & SA_SIGINFO);
    if (!has_cause || syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, cause) != 0) {
        raise(number);
    }
}

static void die(int number, siginfo_t *cause, void *context) {
    (void)context;
    die_below(__builtin_return_address(0), number, cause);
}

static void call(const struct sigaction *handler, int number, siginfo_t *cause, void *context) {
    if (handler->sa_flags & SA_SIGINFO) {
        handler->sa_sigaction(number, cause, context);
    } else {
        handler->sa_handler(number);
    }
}

static void before_handler(int number, const void *handler_return) {
    static atomic_uint seen;
    if (seen < MAX_HANDLED_STACKS) {
        seen++;
        save_last_moment(number, handler_return);
        /* The handler may recover. */
        dying = 0;
    }
}

static void pass_on(int number) {
    before_handler(number, __builtin_return_address(0));
    handled[number].sa_handler(number);
}

static void pass_abort_on(int number, siginfo_t *cause, void *context) {
    before_handler(number, __builtin_return_address(0));
    call(&next_abort, number, cause, context);
}

/* As SA_RESETHAND does, whose default action would let a second thread's fault end the process with no stack. */
static void pass_on_once(int number, siginfo_t *cause, void *context) {
    static atomic_bool spent[NSIG];
    if (atomic_exchange(&spent[number], true)) {
        die_below(__builtin_return_address(0), number, cause);
    } else {
        sigaction(number, &DIE, NULL);
        call(&one_shot[number], number, cause, context);
    }
}

static void retake(int number) {
    static atomic_bool retaken[NSIG];
    struct sigaction present;
    if (retaken[number] || sigaction(number, NULL, &present) != 0 || present.sa_sigaction == die ||
        present.sa_handler == pass_on || present.sa_handler == SIG_DFL || present.sa_handler == SIG_IGN ||
        (number != SIGABRT && !(present.sa_flags & SA_RESETHAND)) || atomic_exchange(&retaken[number], true)) {
        return;
    }
    if (number == SIGABRT) {
        next_abort = present;
        present.sa_sigaction = pass_abort_on;
    } else {
        one_shot[number] = present;
        present.sa_sigaction = pass_on_once;
        present.sa_flags &= ~SA_RESETHAND;
    }
    present.sa_flags |= SA_SIGINFO;
    sigaction(number, &present, NULL);
}

void fatal_retake_signals(void) {
    for (size_t i = 0; !__tsan_acquire && i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        retake(SIGNALS[i]);
    }
}

/* Other threads run on during that moment, and none may turn the crash into a clean exit. */
static void await_death(void) {
    if (dying == getpid()) {
        sleep_ns(10 * SECOND_NS);
    }
}

void fatal_watch_signals(void) {
    /* ThreadSanitizer hides its own handlers from sigaction. */
    if (__tsan_acquire) {
        return;
    }
    stack_prepare();
    atexit(await_death);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        struct sigaction present;
        if (sigaction(SIGNALS[i], NULL, &present) != 0 || present.sa_handler == SIG_IGN) {
            continue;
        }
        if (present.sa_handler == SIG_DFL) {
            sigaction(SIGNALS[i], &DIE, NULL);
        } else if (!(present.sa_flags & SA_SIGINFO)) {
            /* A reporter, as in pytest or Catch2. One that asks for the cause is a sanitizer's, or mends the fault. */
            handled[SIGNALS[i]] = present;
            present.sa_handler = pass_on;
            sigaction(SIGNALS[i], &present, NULL);
        }
    }
}
