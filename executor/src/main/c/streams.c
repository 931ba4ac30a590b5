#include "streams.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <wchar.h>

#include "portable.h"

OLDEST_VERSION(dlsym);
OLDEST_VERSION(dlerror);

/* The start of libstdc++'s std::ios_base. Its ABI fixes this, since programs inline what reads it. */
struct ios_base {
    const void *methods;
    ptrdiff_t precision;
    ptrdiff_t width;
    int flags;
};

#define UNITBUF (1 << 13)
/* Where the Itanium ABI keeps the offset of an object's virtual base. */
#define VIRTUAL_BASE_ENTRY (-3)

/* std::cout writes through stdout, except after std::ios::sync_with_stdio(false). */
static void unbuffer_cout(void) {
    bool (*const sync_with_stdio)(bool) = (bool (*)(bool))dlsym(RTLD_DEFAULT, "_ZNSt8ios_base15sync_with_stdioEb");
    char *const cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
    /* A failed look-up is not the program's to hear of. */
    dlerror();
    /* Passing true only asks. */
    if (sync_with_stdio && cout && !sync_with_stdio(true)) {
        const ptrdiff_t *const methods = *(const ptrdiff_t **)cout;
        if (methods) {
            ((struct ios_base *)(cout + methods[VIRTUAL_BASE_ENTRY]))->flags |= UNITBUF;
        }
    }
}

void streams_buffer_lines(void) {
    /* On a stream that is in use, glibc changes the mode for certain only along with the buffer. */
    static char line[BUFSIZ];
    const bool unbuffered = __fbufsize(stdout) == 1;
    if (!unbuffered && !__flbf(stdout) && fwide(stdout, 0) <= 0) {
        setvbuf(stdout, line, _IOLBF, sizeof line);
    }
    unbuffer_cout();
}
