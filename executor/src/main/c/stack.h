/* The native stack of a thread that has crashed or hangs. */
#ifndef CLPULSE_STACK_H
#define CLPULSE_STACK_H

/* In place of a signal's number. */
#define STACK_ASKED_FOR 0

/* Loads the unwinder, which a signal handler could not. */
void stack_prepare(void);

/* For a signal handler, which passes its own return address. Takes a second at most. */
void stack_record(int signal_number, const void *handler_return);

#endif
