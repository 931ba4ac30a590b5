/* The last moment of a program that crashes. */
#ifndef CLPULSE_FATAL_H
#define CLPULSE_FATAL_H

/* Has a crash first record its stack, save an unfinished line and note which commands have finished. */
void fatal_watch_signals(void);

/* A driver's LLVM takes SIGABRT when it starts, and abort() never gets past it. So this goes in front, once. */
void fatal_retake_abort(void);

#endif
