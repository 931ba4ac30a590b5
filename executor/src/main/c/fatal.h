/* The last moment of a program that crashes. */
#ifndef CLPULSE_FATAL_H
#define CLPULSE_FATAL_H

/* Has a crash first record its stack, save an unfinished line and note which commands have finished. */
void fatal_watch_signals(void);

/* A driver's LLVM takes the signals when it starts, and some crashes never get past it. So this goes in front, once. */
void fatal_retake_signals(void);

#endif
