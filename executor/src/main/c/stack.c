/*
 * Unwinding takes locks and follows pointers, in a process where neither can be trusted. So a copy of the process does
 * it, which may crash or hang without changing how the program ends.
 */
#include "stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "callers.h"
#include "clock.h"
#include "output.h"
#include "portable.h"

OLDEST_VERSION(dladdr);

#define MAX_FRAMES 72
#define PATIENCE_NS SECOND_NS
#define COPY_LIFE_SECONDS 3

static atomic_bool recording;

/* Only the copy writes to these, and it shares the text with the program. */
static void *frames[MAX_FRAMES];
static const void *last_own_frame;
static char *text;

struct place {
    uintptr_t address;
    uintptr_t offset;
    const char *module;
};

static int find_module(struct dl_phdr_info *module, size_t size, void *wanted) {
    (void)size;
    struct place *const place = wanted;
    const uintptr_t offset = place->address - module->dlpi_addr;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && offset - part->p_vaddr < part->p_memsz) {
            *place = (struct place){place->address, offset, module->dlpi_name};
            return 1;
        }
    }
    return 0;
}

static void write_frame(uintptr_t address, const char *program) {
    struct place place = {address, address, NULL};
    dl_iterate_phdr(find_module, &place);
    const char *const module = !place.module ? "" : *place.module ? place.module : program;
    size_t used = strlen(text);
    snprintf(text + used, RING_MAX_TEXT - used, "\n%zx\t%s\t", (size_t)place.offset, module);
    Dl_info symbol;
    if (dladdr((void *)address, &symbol) && symbol.dli_sname) {
        used = strlen(text);
        snprintf(text + used, RING_MAX_TEXT - used, "%.500s", symbol.dli_sname);
    }
}

static void quit(int number) {
    syscall(SYS_exit_group, number);
}

/* Also the handler of a fault on a broken stack, which leaves the frames found so far. */
static void write_frames(int number) {
    static char program[PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        *program = '\0';
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = quit}, NULL);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = quit}, NULL);
    size_t first = 0;
    while (first < MAX_FRAMES && frames[first++] != last_own_frame) {
    }
    for (size_t i = first; i < MAX_FRAMES && (i == first || frames[i]); i++) {
        /* The others are return addresses, which can lie in the next function. */
        write_frame((uintptr_t)frames[i] - (i > first), program);
    }
    quit(number);
}

static void unwind_in_copy(void) {
    const struct sigaction on_fault = {.sa_handler = write_frames, .sa_flags = SA_NODEFER};
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaction(SIGBUS, &on_fault, NULL);
    sigaction(SIGABRT, &on_fault, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = quit}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(COPY_LIFE_SECONDS);
    backtrace(frames, MAX_FRAMES);
    write_frames(0);
}

static void await_copy(pid_t copy) {
    const int64_t deadline_ns = now_ns() + PATIENCE_NS;
    while (syscall(SYS_wait4, copy, NULL, WNOHANG | __WALL, NULL) == 0) {
        if (now_ns() > deadline_ns) {
            kill(copy, SIGKILL);
            return;
        }
        sleep_ns(MILLISECOND_NS);
    }
}

static void record(int signal_number) {
    const struct caller *const busy = callers_find_busy(syscall(SYS_gettid));
    const struct stack stack = {signal_number == STACK_ASKED_FOR ? OUTPUT_UNKNOWN : output_position(), signal_number,
                                busy ? busy->call : 0};
    text = mmap(NULL, RING_MAX_TEXT, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (text == MAP_FAILED) {
        ring_write(RECORD_STACK, &stack, sizeof stack, "");
        return;
    }
    /* Unlike fork, this runs none of the program's handlers, and sends it no SIGCHLD. */
    const pid_t copy = syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    if (copy == 0) {
        unwind_in_copy();
    } else if (copy > 0) {
        await_copy(copy);
    }
    ring_write(RECORD_STACK, &stack, sizeof stack, text);
    munmap(text, RING_MAX_TEXT);
}

void stack_prepare(void) {
    void *frame;
    backtrace(&frame, 1);
}

void stack_record(int signal_number, const void *handler_return) {
    const int error = errno;
    if (!atomic_exchange(&recording, true)) {
        last_own_frame = handler_return;
        record(signal_number);
        recording = false;
    } else {
        /* A kernel often crashes in several threads at once, and the others must not end the process yet. */
        for (const int64_t deadline_ns = now_ns() + PATIENCE_NS; recording && now_ns() < deadline_ns;) {
            sleep_ns(MILLISECOND_NS);
        }
    }
    errno = error;
}
