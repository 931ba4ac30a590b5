/* The thread that sees commands finish in a program that hangs, crashes or never waits. */
#ifndef CLPULSE_WATCHER_H
#define CLPULSE_WATCHER_H

#include <stdbool.h>

/* Starts a thread that takes none of the program's signals. */
bool watcher_start_aside(void *(*work)(void *));

/* Call for each pending command. */
void watcher_ensure(void);

/* The next command may be that of a driver which is loaded later. */
void watcher_forget_driver(void);

/* Waits briefly for a last look at every pending command. Safe in a signal handler, where a driver's calls are not. */
void watcher_look_last(void);

#endif
