/* What keeps the library at home in any process: under an old glibc, and under a sanitizer. */
#ifndef CLPULSE_PORTABLE_H
#define CLPULSE_PORTABLE_H

/* The default versions of these symbols would ask for glibc 2.34. */
#if defined(__GLIBC__) && defined(__x86_64__)
#define OLDEST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#elif defined(__GLIBC__) && defined(__aarch64__)
#define OLDEST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.17")
#else
#define OLDEST_VERSION(name) _Static_assert(1, #name)
#endif

/* Present only under ThreadSanitizer, which sees the locks and allocations of this library but not its atomics. */
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

static inline void sanitizer_acquire(void *address) {
    if (__tsan_acquire) {
        __tsan_acquire(address);
    }
}

static inline void sanitizer_release(void *address) {
    if (__tsan_release) {
        __tsan_release(address);
    }
}

/* LeakSanitizer can crash on the thread-local storage of a library that was opened with dlopen. */
#pragma GCC poison _Thread_local __thread

#endif
