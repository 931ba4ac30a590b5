package io.clpulse.executor.schedule;

/** One of a device's places to run something. A job does one thing at a time, so it can keep a worker or a pipe. */
public record Job(int device, int number) {}
