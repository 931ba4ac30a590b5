#include "callers.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "portable.h"
#include "sentry.h"

OLDEST_VERSION(pthread_key_create);
OLDEST_VERSION(pthread_getspecific);
OLDEST_VERSION(pthread_setspecific);

static pthread_key_t own_key;
static struct caller unread;

static void give_back(void *place) {
    struct caller *const caller = place;
    caller->call = 0;
    caller->thread = 0;
}

static void forget_after_fork(void) {
    pthread_setspecific(own_key, NULL);
}

bool callers_open(void) {
    return pthread_key_create(&own_key, give_back) == 0 && pthread_atfork(NULL, NULL, forget_after_fork) == 0;
}

static bool is_gone(int32_t process) {
    return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

static struct caller *take_place(void) {
    const int32_t self = syscall(SYS_gettid);
    for (int tried = 0; tried < RING_MAX_CALLERS; tried++) {
        const uint64_t turn = atomic_fetch_add(&ring->caller_turns, 1);
        struct caller *const caller = &ring->callers[turn % RING_MAX_CALLERS];
        int32_t present = caller->thread;
        if ((present == 0 || is_gone(caller->process)) &&
            atomic_compare_exchange_strong(&caller->thread, &present, self)) {
            caller->process = getpid();
            caller->call = 0;
            caller->turn = turn;
            return caller;
        }
    }
    return &unread;
}

static __attribute__((cold, noinline)) struct caller *arrive(void) {
    const int error = errno;
    struct caller *const caller = take_place();
    pthread_setspecific(own_key, caller);
    sentry_ensure();
    errno = error;
    return caller;
}

struct caller *callers_own(void) {
    struct caller *const caller = pthread_getspecific(own_key);
    return caller ? caller : arrive();
}

const struct caller *callers_find_busy(int32_t preferred_thread) {
    const pid_t process = getpid();
    const struct caller *found = NULL;
    for (const struct caller *caller = ring->callers; caller < ring->callers + RING_MAX_CALLERS; caller++) {
        if (caller->process == process && caller->call && (!found || caller->thread == preferred_thread)) {
            found = caller;
        }
    }
    return found;
}

void callers_forget_calls(void) {
    const pid_t process = getpid();
    for (struct caller *caller = ring->callers; caller < ring->callers + RING_MAX_CALLERS; caller++) {
        if (caller->process == process) {
            caller->call = 0;
        }
    }
}
