#include "sentry.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "callers.h"
#include "clock.h"
#include "portable.h"
#include "stack.h"
#include "watcher.h"

#define PERIOD_NS (10 * MILLISECOND_NS)
#define STACK_SIGNAL (SIGRTMAX - 3)

/* The process in which the thread runs. */
static _Atomic pid_t guarded;

/* Never returns: the signal may have cut short the very wait that ran out of time, and the test would then pass. */
static void give_stack(int number) {
    (void)number;
    stack_record(STACK_ASKED_FOR, __builtin_return_address(0));
    ring->stack_wanted = 0;
    for (;;) {
        sleep_ns(SECOND_NS);
    }
}

static void *stand_guard(void *unused) {
    const pid_t process = getpid();
    while (ring->stack_wanted != process) {
        sleep_ns(PERIOD_NS);
    }
    /* Only now, when the process is about to be killed, is a signal taken from it. */
    struct sigaction action = {.sa_handler = give_stack};
    sigfillset(&action.sa_mask);
    sigaction(STACK_SIGNAL, &action, NULL);
    const struct caller *const busy = callers_find_busy(process);
    syscall(SYS_tgkill, process, busy ? busy->thread : process, STACK_SIGNAL);
    return unused;
}

void sentry_ensure(void) {
    const pid_t process = getpid();
    /* ThreadSanitizer holds signals back, and kills a forked child that starts a thread. */
    if (!__tsan_acquire && atomic_exchange(&guarded, process) != process && watcher_start_aside(stand_guard)) {
        ring->answers_for_stacks = true;
    }
}
