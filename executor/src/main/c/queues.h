#ifndef CLPULSE_QUEUES_H
#define CLPULSE_QUEUES_H

#include <stdbool.h>

/* Whether every queue so far runs its commands in order. */
bool queues_are_in_order(void);

#endif
