/* The thread that has a hung program give its stack. Unlike the watcher it never calls the driver, so it cannot hang.
 */
#ifndef CLPULSE_SENTRY_H
#define CLPULSE_SENTRY_H

void sentry_ensure(void);

#endif
